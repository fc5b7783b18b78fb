"""One module per host, each implementing the `_Host` protocol of `render/outputs.py`."""
