"""Validate agent files, and detect drift between a team and its repository."""
