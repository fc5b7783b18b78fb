"""Format changes as a patch and as JSON."""

import re
from collections.abc import Iterable, Iterator
from difflib import unified_diff

from team_creator.schemas.report import ChangeReport
from team_creator.util.redact import redact_text
from team_creator.write.decide import Change
from team_creator.write.lines import Conflict, Lines
from team_creator.write.text import replace_surrogates

_MAX_EXCERPT_LINES = 20
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def format_patch(changes: Iterable[Change]) -> str:
    """Return `changes` as a patch that `git apply` accepts once encoded as UTF-8 with `surrogateescape`."""
    return "".join(line for change in changes if change.writes for line in _format_file_patch(change))


def _format_file_patch(change: Change) -> Iterator[str]:
    before, after = (
        _LINE.findall((data or b"").decode(errors="surrogateescape")) for data in (change.before, change.after)
    )
    old, new = f"a/{change.path}", f"b/{change.path}"
    yield f"diff --git {old} {new}\n"
    if change.before is None:
        old = "/dev/null"
        yield "new file mode 100644\n"
    elif change.after is None:
        new = "/dev/null"
        yield "deleted file mode 100644\n"
    for line in unified_diff(before, after, old, new):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def diff_conflict(conflict: Conflict) -> tuple[list[str], list[str]]:
    """Return redacted excerpts of the local and the generated lines of `conflict`, without common lines."""
    common = set(conflict.local) & set(conflict.generated)
    return _excerpt_lines(conflict.local, common), _excerpt_lines(conflict.generated, common)


def _excerpt_lines(side: Lines, common: set[str]) -> list[str]:
    lines = [line for line in side if line not in common]
    ellipsis = [f"(and {len(lines) - _MAX_EXCERPT_LINES} more lines)"] if len(lines) > _MAX_EXCERPT_LINES else []
    # Redacted as one text, since a secret's name and value can be on different lines.
    text = redact_text(replace_surrogates("\n".join(lines[:_MAX_EXCERPT_LINES])))
    return (text.split("\n") if lines else []) + ellipsis


def serialize_change(change: Change) -> ChangeReport:
    """Convert `change` to an element of the report's `changes`, omitting empty details."""
    report = ChangeReport(path=change.path, action=change.action, writes=change.writes)
    if change.conflicts:
        sides = map(diff_conflict, change.conflicts)
        report["conflicts"] = [{"yours": local, "ours": generated} for local, generated in sides]
    if change.reason:
        report["reason"] = change.reason
    if change.saved:
        report["saved"] = change.saved
    return report
