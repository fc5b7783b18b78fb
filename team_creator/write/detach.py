"""Take the guard's call out of an edited agent that outlives the guard, since the call would block its every tool."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from team_creator.util import frontmatter
from team_creator.write.baseline import Baseline
from team_creator.write.decide import Change
from team_creator.write.text import decode_normalized, join_lines

_HOOKS_KEY = re.compile(rb"(?m)^hooks:.*\n(?:(?:[ \t]|- ).*\n)*")


def calls_deleted_script(change: Change, changes: Sequence[Change]) -> bool:
    """Return whether `change` leaves a file that calls a hook script which one of `changes` deletes."""
    scripts = (other.path for other in changes if other.writes and other.after is None and "/hooks/" in other.path)
    return change.action == "left" and any(script.encode() in (change.after or b"") for script in scripts)


def detach_guard(baseline: Baseline, changes: Sequence[Change]) -> list[Change]:
    """Return `changes`, with the generated `hooks` key removed from each file that would call a deleted script."""
    return [_remove_hooks_key(baseline, item) if calls_deleted_script(item, changes) else item for item in changes]


def _remove_hooks_key(baseline: Baseline, change: Change) -> Change:
    """Return `change` without the `hooks` key, or unmodified if the user edited that key or more would be removed."""
    before = change.after or b""
    after = _HOOKS_KEY.sub(b"", before, count=1)
    texts = (join_lines(baseline.entries[change.path].base or ()), *map(decode_normalized, (before, after)))
    try:
        (generated, _), (keys, body), remainder = map(frontmatter.parse_document, texts)
    except frontmatter.FrontmatterError:
        return change
    is_unedited = keys.pop("hooks", None) == generated.get("hooks")
    return replace(change, after=after) if is_unedited and remainder == (keys, body) else change
