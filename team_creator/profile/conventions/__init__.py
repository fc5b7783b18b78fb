"""Detect development conventions: co-change rules, commit style, changelogs, guides and the AI policy."""
