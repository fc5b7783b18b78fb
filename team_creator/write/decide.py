"""Decide the change to one file from its recorded base, its current content and the newly generated text."""

import json
import re
from typing import Literal

from msgspec.structs import replace

from team_creator.model.base import Value
from team_creator.model.output import Output
from team_creator.schemas.lock import FileEntry
from team_creator.util.json_text import format_json
from team_creator.write.canonical import compute_digest, is_equivalent, matches_digest
from team_creator.write.lines import Conflict
from team_creator.write.regions import fill_region, find_region, normalize_region, put_region, remove_region
from team_creator.write.text import hash_text, join_lines, split_lines
lazy from team_creator.write.merge import merge_file

# created, updated, removed, unchanged: the file or managed region has no local edits
# merged, edited:  it has local edits, which are kept; `merged` if the rest was regenerated
# replaced:        the generated text overwrote local edits, after a backup
# deleted:         the user deleted it, and it is not recreated
# left:            it is no longer generated, but has local edits
# conflict:        both sides changed the same lines
# yours:           a user-defined file occupies the path
# blocked:         it cannot be read or written safely, or it is an input that stopped parsing
Action = Literal[
    "created", "updated", "removed", "unchanged", "merged", "edited", "replaced", "deleted", "left",
    "conflict", "yours", "blocked",
]  # fmt: skip

# `force` takes the generated text; `restore` also recreates deleted files; `accept` takes the local text.
Resolution = Literal["force", "restore", "accept"]

_INDENT = re.compile(r"\n([ \t]+)")
_CONFLICT_MARKER = re.compile(r"^<{7} ", re.MULTILINE)


class ResolutionPolicy(Value, frozen=True):
    """The flags that resolve differences between local and generated text."""

    force: bool = False
    accept: bool = False
    only: tuple[str, ...] = ()  # agent names or file paths; empty for all

    def get_resolution(self, path: str, agent: str) -> Resolution | None:
        if self.only and path not in self.only and agent not in self.only:
            return None
        if self.force:
            return "restore" if self.only else "force"
        return "accept" if self.accept else None


class Change(Value, frozen=True):
    path: str
    action: Action
    before: bytes | None = None  # the whole file; None if it does not exist
    after: bytes | None = None
    entry: FileEntry | None = None  # for the new lock file
    conflicts: tuple[Conflict, ...] = ()
    reason: str = ""
    saved: str = ""  # the backup path of `before`
    source: str = ""  # the previous path, if the file's agent was renamed

    @property
    def writes(self) -> bool:
        return self.before != self.after

    @property
    def needs_attention(self) -> bool:
        return self.action in ("conflict", "yours", "blocked")

    @property
    def is_user_defined(self) -> bool:
        """Whether the file is an agent that the user wrote, as opposed to a generated file or an edited copy of one."""
        return bool(self.entry and self.entry.agent and self.entry.base is None and not self.conflicts)


def decide_output(output: Output, data: bytes | None, old: FileEntry | None, resolution: Resolution | None) -> Change:
    """Return the change that updates the current file content `data` to `output`.

    `old` is the file's lock entry. It is None if the path is new, or if the file is missing but the user did not delete
    it.
    """
    generated = normalize_region(output.mode, output.text)
    current = find_region(output.mode, data, [generated, join_lines(old.base or ())] if old else [generated])
    new = FileEntry(output.mode, output.agent)
    is_merged = output.mode != "replace"
    new = (
        replace(new, base=split_lines(generated))
        if is_merged
        else replace(new, digest=compute_digest(output.path, generated))
    )

    def make_change(action: Action, text: str, entry: FileEntry = new, conflicts: tuple[Conflict, ...] = ()) -> Change:
        after, scaffold = put_region(output.mode, data, current, text, old.scaffold if old else None)
        return Change(output.path, action, data, after, replace(entry, scaffold=scaffold), conflicts)

    if current is None:
        # Deleted guard files are recreated, since agents that call the guard would stop working.
        if old and old.base is not None and output.mode in ("merge", "block") and resolution != "restore":
            return Change(output.path, "deleted", data, data, replace(old, agent=output.agent, deleted=True))
        return make_change("created", generated)
    if current == generated:
        return make_change("unchanged", generated)
    local = fill_region(output.mode, current, join_lines(old.base or ()) if old else generated)
    if local == generated or (old and _is_verbatim(local, old)):
        return make_change("updated", generated)
    if is_equivalent(output.path, current, generated):
        return make_change("unchanged", current)
    if old and _is_file_unedited(output.path, local, old):
        return make_change("updated", _update_unedited_file(output.path, local, old, generated))
    # Local edits to the guard's files are never kept, so any resolution replaces them.
    if resolution in ("force", "restore") or (old and old.digest) or (resolution and not is_merged):
        return make_change("replaced", generated)
    # A different file at a path that the user had deleted is user-defined.
    if old is None or old.base is None or (old.deleted and not _is_derived_from_generated(current, old.base)):
        return make_change(*_decide_unrecorded_file(current, new, resolution == "accept" or bool(old and old.accepted)))
    if _CONFLICT_MARKER.search(current):
        reason = "it holds git's conflict markers: resolve them, or use --force"
        return Change(output.path, "blocked", data, data, old, reason=reason)
    merged = merge_file(output.path, old.base, split_lines(local), split_lines(generated))
    text = join_lines(merged.lines)
    if merged.conflicts and resolution != "accept":
        conflict = make_change("conflict", text, replace(new, base=merged.base), merged.conflicts)
        return replace(conflict, reason=merged.reason)
    return make_change("edited" if text == current else "merged", text)


def decide_obsolete_file(path: str, data: bytes | None, old: FileEntry, resolution: Resolution | None) -> Change | None:
    """Return the change for the file `path`, which is no longer generated, or None if it is missing or user-defined."""
    current = find_region(old.mode, data, [join_lines(old.base or ())])
    if data is None or current is None or (old.base is None and not old.digest):
        return None
    is_unedited = _is_file_unedited(path, fill_region(old.mode, current, join_lines(old.base or ())), old)
    if is_unedited or resolution in ("force", "restore"):
        after = remove_region(old.mode, data, current, old.scaffold)
        return Change(path, "removed" if is_unedited else "replaced", data, after)
    return Change(path, "left", data, data, None if resolution == "accept" else replace(old, deleted=False))


def _is_verbatim(current: str, old: FileEntry) -> bool:
    return hash_text(current) == old.digest if old.digest else split_lines(current) == old.base


def _is_file_unedited(path: str, current: str, old: FileEntry) -> bool:
    """Return whether the text `current` equals the text recorded in the lock entry `old`, ignoring formatting."""
    if old.digest:
        return matches_digest(path, current, old.digest)
    return old.base is not None and is_equivalent(path, current, join_lines(old.base))


def _update_unedited_file(path: str, current: str, old: FileEntry, generated: str) -> str:
    """Return `generated`, preserving where possible the formatting of `current`, which has no content edits."""
    if path.endswith(".json"):
        indent = _INDENT.search(current)
        return format_json(json.loads(generated), indent[1]) if indent and indent[1] != "  " else generated
    if old.base is None:
        return generated
    merged = join_lines(merge_file(path, old.base, split_lines(current), split_lines(generated)).lines)
    return merged if is_equivalent(path, merged, generated) else generated


def _is_derived_from_generated(current: str, generated: tuple[str, ...]) -> bool:
    """Return whether `current` contains more than half of the distinct lines in `generated`."""
    return 2 * len(set(split_lines(current)) & set(generated)) > len(set(generated))


def _decide_unrecorded_file(
    current: str, new: FileEntry, accepted: bool
) -> tuple[Action, str, FileEntry, tuple[Conflict, ...]]:
    """Return (action, text, lock entry, conflicts) that keep `current`, the text of a file with no recorded merge base.

    If `accepted` is true and `current` is derived from `new.base`, the differences are recorded as local edits.
    """
    generated = new.base or ()
    user_entry = FileEntry(new.mode, new.agent, accepted=accepted)
    is_derived = _is_derived_from_generated(current, generated)
    if not accepted:
        return "yours", current, user_entry, (Conflict(split_lines(current), generated),) if is_derived else ()
    return "edited", current, new if is_derived else user_entry, ()
