"""The team: roles, ownership, tools, and the reason for each choice."""
