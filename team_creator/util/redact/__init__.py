"""The redactor for all text that leaves the repository's files: agents, the lock file, reports, checkpoints, Jira."""

from team_creator.util.redact.commands import redact_command
from team_creator.util.redact.text import REDACTED, Secret, find_secrets, redact_text

__all__ = ["REDACTED", "Secret", "find_secrets", "redact_command", "redact_text"]
