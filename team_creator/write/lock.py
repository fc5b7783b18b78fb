"""Read, validate and format the lock file, which is untrusted input.

Commands that must start quickly import this module, so it loads no grammar, catalog or template.
"""

import re
from pathlib import Path

import msgspec
from msgspec.structs import replace

from team_creator.errors import InputError, require_directory
from team_creator.model.base import Value
from team_creator.model.output import LOCK_FILE
from team_creator.model.plan_state import MAX_AGENTS
from team_creator.scan.reading import decode_text
from team_creator.schemas.lock import LOCK_VERSION, Lock, PendingEntry
from team_creator.write.disk import read_file
from team_creator.write.layout import PROJECT, Layout
from team_creator.write.text import hash_text, join_lines, split_lines
lazy from team_creator.util.json_text import format_json
lazy from team_creator.write.settings import normalize_region

_SAFE_NAME = re.compile(r"(?:\w[\w.-]*)?")
_BARE_HOOK_ENTRY_LINE = '  "hooks": ['  # in an entry that is keyed by event, this line is indented further
_CONFLICT_MARKER = re.compile(r"^([<|=>])\1{6}(?: .*)?\n", re.MULTILINE)


class StoredLock(Value, frozen=True):
    """The lock file's bytes on disk, and the result of parsing them."""

    data: bytes | None = None
    lock: Lock | None = None  # None if the file is missing or damaged
    warnings: tuple[str, ...] = ()


class _Header(msgspec.Struct):
    version: int


def read_lock(root: Path, layout: Layout = PROJECT) -> StoredLock:
    """Read the lock file in `root`, dropping entries outside `layout`.

    Raise InputError if the file is unreadable or has a newer format version.
    """
    root = root.resolve()
    data = read_file(root, LOCK_FILE)
    if data is None:
        return StoredLock()
    versions = _split_conflict(decode_text(data))
    locks = [lock for text in versions if (lock := _parse_lock(text))]
    if not locks:
        if (root / LOCK_FILE).is_symlink():
            raise InputError(f"{LOCK_FILE} is a link to something other than a lock file: delete the link")
        warning = f"{LOCK_FILE} is damaged, so every file that differs from the generated text counts as yours"
        return StoredLock(data, None, (warning,))
    lock = _merge_locks(*locks) if len(locks) > 1 else locks[0]
    files = {path: entry for path, entry in lock.files.items() if layout.allows_path(path, entry.mode)}
    pending = {path: write for path, write in lock.pending.items() if layout.allows_path(path, write.entry.mode)}
    retained = {path: record for path, record in lock.retained.items() if layout.allows_path(path, "merge")}
    rejected = [path for path in lock.files if path not in files]
    warnings = [f"{LOCK_FILE} names {path!r}, which is not a managed path: ignored" for path in rejected]
    if len(versions) > 1:
        warnings.append(f"{LOCK_FILE} holds git's conflict markers; `team-creator analyze` joins its two sides")
    return StoredLock(data, replace(lock, files=files, pending=pending, retained=retained), tuple(warnings))


def require_lock(root: Path) -> Lock:
    """Return the lock in `root`. Raise InputError if it is missing or damaged."""
    require_directory(root)
    stored = read_lock(root)
    if stored.lock is None:
        problem = f"{root} has no {LOCK_FILE}" if stored.data is None else f"{root / LOCK_FILE} is damaged"
        raise InputError(f"{problem}: run `team-creator analyze` first")
    return stored.lock


def _split_conflict(text: str) -> list[str]:
    """Return the two sides of `text` if it has git conflict markers, otherwise a sequence of only `text`."""
    head, *rest = _CONFLICT_MARKER.split(text)
    hunks = list(zip(rest[::2], rest[1::2], strict=True))
    return [head + "".join(hunk for mark, hunk in hunks if mark in (side, ">")) for side in "<="] if hunks else [text]


def _merge_locks(current: Lock, incoming: Lock) -> Lock:
    """Merge the two sides of a conflicted lock file, preferring `current`.

    The entries of `incoming` become pending entries, each of which applies if the file on disk matches it.
    """
    pending = {
        path: PendingEntry(entry.digest or hash_text(join_lines(entry.base or ())), entry)
        for path, entry in incoming.files.items()
    }
    verifications = tuple({record.key: record for record in (*incoming.verifications, *current.verifications)}.values())
    return replace(current, files=incoming.files | current.files, pending=pending, verifications=verifications)


def _parse_lock(text: str) -> Lock | None:
    """Return the lock in `text`, or None if `text` is invalid. Raise InputError for a newer format version."""
    try:
        version = msgspec.json.decode(text, type=_Header).version
        if version > LOCK_VERSION:
            raise InputError(
                f"{LOCK_FILE} is from a newer team-creator (format {version}; this one reads {LOCK_VERSION}): upgrade"
            )
        lock = msgspec.json.decode(text, type=Lock)
    except msgspec.MsgspecError, RecursionError:
        return None
    # These become file names.
    names = (lock.memory.project, *(area.role for area in lock.memory.areas), *(agent.name for agent in lock.agents))
    is_valid = version > 0 and 0 < lock.choices.max_agents <= MAX_AGENTS and all(map(_SAFE_NAME.fullmatch, names))
    return _upgrade_hook_entries(lock) if is_valid else None


def _upgrade_hook_entries(lock: Lock) -> Lock:
    """Return `lock` with its recorded hook entry keyed by event, which lock files from version 0.1.0 omit."""
    upgraded = {
        path: replace(entry, base=split_lines(normalize_region(join_lines(entry.base))))
        for path, entry in lock.files.items()
        if entry.mode == "hook-entry" and entry.base and _BARE_HOOK_ENTRY_LINE in entry.base
    }
    return replace(lock, files=lock.files | upgraded)


def format_lock(lock: Lock) -> str:
    return format_json(msgspec.to_builtins(lock))
