"""Print the file changes of an update."""

import sys
from collections.abc import Iterable, Iterator

from team_creator.cli.printing import print_warning, sanitize_text
from team_creator.write.decide import Action, Change
from team_creator.write.text import replace_surrogates
from team_creator.write.update import Update
lazy from team_creator.write.diff import diff_conflict, format_patch

_MAX_LISTED = 3

# Each action's label after a real run, and after a dry run.
_LABELS: dict[Action, tuple[str, str]] = {
    "created": ("Created", "Would create"),
    "updated": ("Updated", "Would update"),
    "merged": ("Updated around your edits", "Would update around your edits"),
    "removed": ("Removed", "Would remove"),
    "edited": ("Kept as you edited", "Would keep as you edited"),
    "left": ("Left, since you edited it", "Would leave, since you edited it"),
    "deleted": ("Deleted by you", "Deleted by you"),
}
_EXPLANATIONS: dict[Action, str] = {
    "conflict": "you and team-creator changed the same lines. Yours stay",
    "yours": "team-creator has no record of writing this, so it is left as it is",
}


def format_changes(update: Update, written: bool) -> Iterator[str]:
    """Yield one line per action in `update`, in the past tense if `written` is true."""
    changes = (*update.changes, update.lock_change)
    for action, labels in _LABELS.items():
        if paths := [change.path for change in changes if change.action == action]:
            yield f"{labels[not written]}: {', '.join(_summarize_paths(paths))}"
    if any(change.action == "deleted" for change in changes):
        yield "  --force --only NAME brings one back."
    for change in changes:
        if change.saved:
            yield f"{'Saved' if written else 'Would save'} your {change.path} as {change.saved}"


def _summarize_paths(paths: list[str]) -> Iterable[str]:
    """Return `paths`, or their directories with file counts if there are more than _MAX_LISTED paths."""
    if len(paths) <= _MAX_LISTED:
        return paths
    groups: dict[str, list[str]] = {}
    for path in paths:
        groups.setdefault("/".join(path.split("/")[:2]), []).append(path)
    return (prefix if group == [prefix] else f"{prefix}/ ({len(group)})" for prefix, group in groups.items())


def print_findings(update: Update) -> None:
    """Print each conflict and blocked file in `update` to standard error, with the flags that resolve conflicts."""
    findings = [change for change in update.changes if change.needs_attention]
    for change in findings:
        print_warning(
            f"{change.path}: {f'not touched: {change.reason}' if change.reason else _EXPLANATIONS[change.action]}"
        )
        for line in _format_conflicts(change):
            print_warning(f"  {line}")
    if any(change.action in _EXPLANATIONS for change in findings):
        print_warning(
            "Run again with --accept to keep yours, or --force to take ours and save a copy; --only NAME picks one."
        )


def _format_conflicts(change: Change) -> Iterator[str]:
    for conflict in change.conflicts:
        for label, lines in zip(("yours:", "ours: "), diff_conflict(conflict), strict=True):
            yield from (f"{label} {line}" for line in lines or ["(no such line)"])


def format_readable_patch(update: Update) -> str:
    return replace_surrogates(format_patch(update.written))


def print_patch(update: Update) -> None:
    """Print `update` as a patch: sanitized on a terminal, and verbatim in a pipe so that `git apply` accepts it."""
    text = format_readable_patch(update)
    sys.stdout.write(sanitize_text(text.replace("\r\n", "\n")) if sys.stdout.isatty() else text)
