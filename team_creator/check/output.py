"""Format findings as text or as GitHub Actions annotations."""

from team_creator.check.finding import Finding, Findings

_LEVELS = {"failure": "error", "notice": "notice"}
_MESSAGE_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in "%\r\n"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(character): f"%{ord(character):02X}" for character in ":,"}


def format_text(finding: Finding, path: str) -> str:
    heading = f"{path}:{finding.line}: {finding.severity}: {finding.message} [{finding.code}]"
    # Remove line breaks: one in a file name could inject a workflow command into a CI log.
    return "\n".join(" ".join(line.splitlines()) for line in (heading, f"  fix: {finding.fix}"))


def format_annotation(finding: Finding, path: str) -> str:
    properties = {"file": path, "line": str(finding.line), "title": f"team-creator: {finding.code}"}
    encoded = ",".join(f"{name}={value.translate(_PROPERTY_ESCAPES)}" for name, value in properties.items())
    message = f"{finding.message}\nFix: {finding.fix}".translate(_MESSAGE_ESCAPES)
    return f"::{_LEVELS[finding.severity]} {encoded}::{message}"


def format_summary(findings: Findings) -> str:
    counts = {"file": findings.files, "failure": len(findings.failures), "notice": len(findings.notices)}
    files, failures, notices = (f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    return f"Checked {files}: {failures}, {notices}."
