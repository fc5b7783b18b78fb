"""Parse, validate and store debugging reports."""
