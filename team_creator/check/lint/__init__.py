"""Lint agents, skills and plugins by any author for mistakes that Claude Code silently ignores."""
