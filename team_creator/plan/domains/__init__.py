"""Classify source files by domain, such as `api`, `database` or `frontend`."""
