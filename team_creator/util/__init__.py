"""Helpers that depend on no pipeline stage."""
