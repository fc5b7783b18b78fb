"""Detect generated files, which must not be edited by hand, and the commands that regenerate them."""
