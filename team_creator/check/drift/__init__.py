"""Detect differences between the team recorded in the lock file and the current repository."""
