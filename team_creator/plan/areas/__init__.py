"""Divide a repository into the areas that builders own."""
