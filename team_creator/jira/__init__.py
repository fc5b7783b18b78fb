"""Prepare a Jira issue offline: its fields, draft file and receipt."""
