"""Read, validate and render Claude Code's task lists. This package never writes them."""
