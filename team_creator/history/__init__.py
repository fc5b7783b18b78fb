"""The git history, and the co-change rules mined from it."""
