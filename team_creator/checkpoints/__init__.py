"""Checkpoints: records of why a commit was made, stored as JSON in git notes."""
