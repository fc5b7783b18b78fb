"""Detect secrets and absolute home directory paths in a document."""

import re
from collections.abc import Iterator

from team_creator.check.finding import Finding, get_severity
from team_creator.check.lint.document import Document
from team_creator.check.lint.tables import HEURISTICS
from team_creator.check.markdown import parse_lines
from team_creator.util.redact import find_secrets

_HOME_PATH = re.compile(r"(?:(?<![\w./}~)-])/(?:home|Users)/|\b[A-Z]:[\\/]{1,2}Users[\\/]{1,2})(\w[\w.-]*)(?=[\\/])")
_PLACEHOLDER_SECRET = re.compile(r"(?i)example|sample|dummy|fake|your|x{4}|0{6}|12345|abcde")


def check_leaks(document: Document) -> Iterator[Finding]:
    for secret in find_secrets(document.text):
        if not _PLACEHOLDER_SECRET.search(document.text, secret.start, secret.end):
            is_certain = secret.kind not in HEURISTICS.heuristic_secret_kinds
            message = f"this line {'contains' if is_certain else 'may contain'} a secret ({secret.kind})"
            fix = "revoke it if it is real, and reference an environment variable instead"
            yield Finding(document.path, secret.line, "secret", message, fix, get_severity(is_certain))
    for line in parse_lines(document.text) if "home" in document.text or "Users" in document.text else ():
        if match := _HOME_PATH.search(line.text):
            user = match[1]
            is_generic = user.lower() in HEURISTICS.generic_users or re.search(HEURISTICS.placeholder_pattern, user)
            message, fix = f"`{match[0]}` is a machine-specific path", "make it relative to the repository or plugin"
            yield Finding(document.path, line.number, "absolute-path", message, fix, get_severity(not is_generic))
