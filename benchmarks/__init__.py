"""Measurements of speed, scaling and fit to history. Run each as `python -m benchmarks.<name> --help`."""
