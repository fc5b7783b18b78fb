"""Decide every change to a directory before making any, and order the writes so that a kill loses nothing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from team_creator.errors import InputError
from team_creator.model.base import Value
from team_creator.model.output import LOCK_FILE, Output
from team_creator.model.paths import get_basename, get_parent
from team_creator.schemas.lock import LOCK_VERSION, Lock, PendingEntry
from team_creator.write.baseline import Baseline, find_renames
from team_creator.write.canonical import is_equivalent
from team_creator.write.decide import Change, decide_obsolete_file, decide_output
from team_creator.write.detach import detach_guard
from team_creator.write.disk import acquire_write_lock, read_file, resolve_path, write_files
from team_creator.write.layout import Layout
from team_creator.write.lock import StoredLock, format_lock
from team_creator.write.regions import put_region
from team_creator.write.text import decode_normalized, hash_bytes

type _Step = tuple[str, bytes | None]  # a path and its new content, or None to delete it


class Update(Value, frozen=True):
    """All changes of one run. It holds no absolute path, so it can be decided on one machine and applied on another."""

    changes: tuple[Change, ...]  # sorted by path
    lock: Lock | None  # None if the team is being removed
    lock_change: Change
    steps: tuple[_Step, ...]

    @property
    def written(self) -> tuple[Change, ...]:
        return tuple(change for change in (*self.changes, self.lock_change) if change.writes)

    @property
    def needs_attention(self) -> bool:
        return any(change.needs_attention for change in self.changes)


def decide_outputs(baseline: Baseline, outputs: Iterable[Output]) -> list[Change]:
    """Return the change needed to write each of `outputs`, without modifying any file."""
    outputs = _deduplicate_outputs(baseline, outputs)
    sources = find_renames(baseline, outputs)
    return [_decide_file(baseline, output, sources.get(output.path, "")) for output in outputs]


def decide_obsolete_files(baseline: Baseline, changes: Sequence[Change], paths: Iterable[str]) -> list[Change]:
    """Return the changes for the previously generated `paths` that are not the path of any change in `changes`."""
    sources, obsolete = {change.source for change in changes}, set(paths) - {change.path for change in changes}
    return [
        change for path in obsolete if (change := _decide_obsolete_path(baseline, path, is_renamed=path in sources))
    ]


def build_update(baseline: Baseline, changes: Sequence[Change], lock: Lock | None) -> Update:
    """Return an Update with ordered writes for `changes`, obsolete file removals, backups and the new `lock`.

    If `lock` is None, the update deletes the lock file.
    """
    changes = detach_guard(baseline, [*changes, *decide_obsolete_files(baseline, changes, baseline.entries)])
    changes = sorted((_add_backup(change, baseline.layout) for change in changes), key=lambda change: change.path)
    if lock is None and any(change.action == "blocked" and change.entry for change in changes):
        lock = Lock(LOCK_VERSION)  # so that a second `remove` can finish
    lock = replace(lock, files={change.path: change.entry for change in changes if change.entry}) if lock else None
    lock_change = _decide_lock(baseline, lock)
    return Update(tuple(changes), lock, lock_change, tuple(_order_steps(baseline, changes, lock, lock_change)))


def block_update(stored: StoredLock, reasons: Mapping[str, str]) -> Update:
    """Return an update that writes nothing, and reports each path in `reasons` as blocked."""
    changes = tuple(Change(path, "blocked", reason=reason) for path, reason in reasons.items())
    return Update(changes, stored.lock, Change(LOCK_FILE, "unchanged", stored.data, stored.data), ())


def is_update_current(root: Path, update: Update) -> bool:
    """Return whether the files that `update` writes under `root` are unchanged since `update` was computed."""
    return all(read_file(root, change.path) == change.before for change in (*update.written, update.lock_change))


def apply_update(root: Path, update: Update) -> None:
    if update.steps:
        with acquire_write_lock(root):
            if not is_update_current(root, update):
                raise InputError(f"the team's files in {root} changed during the run: nothing was written")
            write_files(root, update.steps)


def _deduplicate_outputs(baseline: Baseline, outputs: Iterable[Output]) -> list[Output]:
    """Keep the first of `outputs` for each real path, because host directories can be symlinks to each other."""
    by_real_path: dict[Path, Output] = {}
    for output in outputs:
        if not baseline.layout.allows_path(output.path, output.mode):
            raise InputError(f"{output.path!r} is not a path that team-creator writes")
        by_real_path.setdefault(
            resolve_path(baseline.root, get_parent(output.path)) / get_basename(output.path), output
        )
    return list(by_real_path.values())


def _decide_file(baseline: Baseline, output: Output, source: str) -> Change:
    """Return the change that writes `output` over the existing file, which is at `source` if the agent was renamed."""
    entry = baseline.entries.get(source or output.path)
    entry = entry if entry and entry.mode == output.mode else None
    resolution = baseline.policy.get_resolution(output.path, output.agent)
    try:
        change = decide_output(output, read_file(baseline.root, source or output.path), entry, resolution)
    except InputError as error:
        return Change(output.path, "blocked", entry=entry, reason=str(error), source=source)
    if not source:
        return change
    # The new path has no previous content. A backup, if one is due, belongs to the change for `source`.
    action = "created" if change.action in ("updated", "replaced") else change.action
    return replace(change, before=None, action=action, source=source)


def _decide_obsolete_path(baseline: Baseline, path: str, is_renamed: bool) -> Change | None:
    root, entry, policy = baseline.root, baseline.entries[path], baseline.policy
    resolution = "force" if is_renamed and policy.force else policy.get_resolution(path, entry.agent)
    try:
        data = read_file(root, path)
        change = decide_obsolete_file(path, data, entry, resolution)
    except InputError as error:
        # Keep the entry of a shared file, so that the managed region is found once the user has repaired it.
        return Change(path, "blocked", entry=entry if entry.scaffold else None, reason=str(error))
    if change and change.after is None and entry.scaffold:  # delete the file itself; a symlink to it is the user's
        return replace(change, path=resolve_path(root, path).relative_to(root).as_posix())
    return Change(path, "removed", data) if change and is_renamed and change.action == "left" else change


def _add_backup(change: Change, layout: Layout) -> Change:
    """Return `change` with a backup path if its action is `replaced`. A content digest makes the path unique."""
    if change.action != "replaced":
        return change
    name = f"{get_basename(change.path).lstrip('.')}.{hash_bytes(change.before or b'')}.bak"
    return replace(change, saved=f"{layout.backup_directory}/{name}")


def _decide_lock(baseline: Baseline, lock: Lock | None) -> Change:
    stored = baseline.stored
    after = _encode_lock(stored.data, lock) if lock else None
    if stored.data is not None and stored.lock is None:
        return _add_backup(Change(LOCK_FILE, "replaced", stored.data, after), baseline.layout)
    if after == stored.data or (after and is_equivalent(LOCK_FILE, *map(decode_normalized, (stored.data, after)))):
        return Change(LOCK_FILE, "unchanged", stored.data, stored.data)
    return Change(LOCK_FILE, "removed" if not lock else "updated" if stored.lock else "created", stored.data, after)


def _encode_lock(before: bytes | None, lock: Lock) -> bytes:
    """Serialize `lock` with the line endings of `before`, the current content of the lock file."""
    return put_region("merge", before, decode_normalized(before), format_lock(lock), None)[0]


def _order_steps(baseline: Baseline, changes: list[Change], lock: Lock | None, lock_change: Change) -> Iterator[_Step]:
    """Yield the backups, an interim lock file, the writes, the deletions and the final lock file."""
    backups = [(change.saved, change.before) for change in (*changes, lock_change) if change.saved]
    yield from [(f"{baseline.layout.backup_directory}/.gitignore", b"*\n"), *backups] if backups else []
    writes = [change for change in changes if change.writes and change.after is not None]
    if lock and writes:
        yield LOCK_FILE, _encode_lock(lock_change.before, _build_interim_lock(baseline, changes, lock))
    # The guard must exist before the agents and settings that call it.
    writes.sort(key=lambda change: not (change.entry and change.entry.mode == "replace"))
    yield from ((change.path, change.after) for change in writes)
    yield from ((change.path, None) for change in changes if change.writes and change.after is None)
    if lock_change.writes or (lock and writes):
        yield LOCK_FILE, lock_change.after


def _build_interim_lock(baseline: Baseline, changes: list[Change], lock: Lock) -> Lock:
    """Return `lock` with the previous entries, and a pending entry for each file that `changes` write or delete.

    A created or deleted file has no other entry, so its absence after a kill does not count as the user's deletion.
    """
    files = dict(baseline.entries)
    pending, sources = {}, {change.source for change in changes}
    digests = {change.path: hash_bytes(change.before or b"") for change in changes if change.writes}
    for change in (change for change in changes if change.writes):
        if change.after is not None and change.entry:
            source_digest = digests.get(change.source, "")
            pending[change.path] = PendingEntry(hash_bytes(change.after), change.entry, change.source, source_digest)
            if change.action == "created":
                files.pop(change.path, None)
        elif change.after is None and change.path in files and change.path not in sources:
            pending[change.path] = PendingEntry(digests[change.path], files.pop(change.path))
    # The next run needs both the old and the new names to follow an unfinished rename.
    agents = {agent.name: agent for agent in (*lock.agents, *baseline.previous.agents)}
    return replace(lock, files=files, pending=pending, agents=tuple(agents.values()))
