"""The result types of a check."""

from collections.abc import Iterable
from typing import Literal

from team_creator.check.markdown import Reference
from team_creator.model.base import Value

# A failure is certain and sets exit code 1. A notice is harmless or may be a false positive.
Severity = Literal["failure", "notice"]

REGENERATE_FIX = "run `team-creator analyze`, and commit the result"


class Finding(Value, frozen=True, order=True):
    file: str  # relative to the checked directory
    line: int
    code: str
    message: str
    fix: str
    severity: Severity = "failure"


class Findings(Value, frozen=True):
    files: int  # the number of files checked
    failures: tuple[Finding, ...]
    notices: tuple[Finding, ...]


class LintResult(Value, frozen=True):
    is_empty: bool  # no agent, skill or plugin was found
    paths: list[str]
    findings: list[Finding]
    references: list[Reference]  # hand-written references, not yet resolved against the repository


def get_severity(is_certain: object) -> Severity:
    return "failure" if is_certain else "notice"


def group_by_severity(file_count: int, findings: Iterable[Finding]) -> Findings:
    ordered = sorted(set(findings))
    failures = tuple(finding for finding in ordered if finding.severity == "failure")
    return Findings(file_count, failures, tuple(finding for finding in ordered if finding.severity == "notice"))
