"""The state that an update starts from: the lock file's entries, reconciled with the files on disk."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from team_creator.model.base import Value
from team_creator.model.output import Output
from team_creator.model.paths import get_basename, get_parent
from team_creator.schemas.lock import LOCK_VERSION, FileEntry, Lock
from team_creator.write.canonical import matches_digest
from team_creator.write.decide import ResolutionPolicy
from team_creator.write.disk import read_text_or_empty
from team_creator.write.layout import Layout
from team_creator.write.lock import StoredLock
from team_creator.write.text import hash_text


class Baseline(Value, frozen=True):
    root: Path  # resolved
    layout: Layout
    policy: ResolutionPolicy
    stored: StoredLock
    previous: Lock  # `stored.lock`, or an empty lock
    entries: dict[str, FileEntry]  # the entries that still apply
    new_names: dict[str, str]  # the new name of each renamed agent, by its previous name


def load_baseline(
    root: Path, layout: Layout, policy: ResolutionPolicy, stored: StoredLock, names: Mapping[str, str]
) -> Baseline:
    """Return the lock data `stored` reconciled with the files under `root`.

    `names` maps each role of the new team to its agent's name.
    """
    previous = stored.lock or Lock(LOCK_VERSION)
    entries = reconcile_entries(root, previous) | _find_duplicates(root, previous, names.values())
    obsolete = [agent for agent in previous.agents if agent.name not in names.values()]
    new_names = {agent.name: names[agent.role] for agent in obsolete if agent.role in names}
    return Baseline(root, layout, policy, stored, previous, entries, new_names)


def reconcile_entries(root: Path, lock: Lock) -> dict[str, FileEntry]:
    """Return the file entries of `lock`, updated with the pending writes that completed under `root`.

    Entries of a host are omitted if none of its agent files exists.
    """
    entries = dict(lock.files)
    for path, pending in lock.pending.items():
        if matches_digest(path, read_text_or_empty(root, path), pending.digest):
            entries[path] = pending.entry
            if pending.source and not os.path.lexists(root / pending.source):  # the rename is complete
                entries.pop(pending.source, None)
    present = {path for path in entries if os.path.exists(root / path)}
    # A missing file counts as deleted only if an agent of its host exists: git may ignore the host's directory.
    hosts = {_get_host_directory(path) for path, entry in entries.items() if entry.agent}
    absent_hosts = hosts - {_get_host_directory(path) for path in present if entries[path].agent}
    return {
        path: entry
        for path, entry in entries.items()
        if path in present or entry.deleted or (present and _get_host_directory(path) not in absent_hosts)
    }


def _get_host_directory(path: str) -> str:
    return path.partition("/")[0]


def _find_duplicates(root: Path, lock: Lock, names: Collection[str]) -> dict[str, FileEntry]:
    """Return lock entries, by path, for the duplicate agent files that an interrupted rename left in `root`.

    Both copies contain the local edits. The copy whose agent is not in `names` is recorded as unedited, so that the
    update removes it.
    """
    duplicates = {}
    for path, write in lock.pending.items():
        digests = {path: write.digest, write.source: write.source_digest}
        source = lock.files.get(write.source)
        if source and all(hash_text(read_text_or_empty(root, key)) == digests[key] for key in digests):
            redundant, agent = (path, write.entry.agent) if source.agent in names else (write.source, source.agent)
            if agent not in names:
                duplicates[redundant] = FileEntry(write.entry.mode, digest=digests[redundant])
    return duplicates


def find_renames(baseline: Baseline, outputs: Iterable[Output]) -> dict[str, str]:
    """Map the path of each renamed agent in `outputs` to its previous path, so that local edits are preserved."""
    sources = {
        (get_parent(path), baseline.new_names[entry.agent]): path
        for path, entry in baseline.entries.items()
        if entry.agent in baseline.new_names and entry.base is not None
    }
    return {
        output.path: source
        for output in outputs
        if (source := sources.get((get_parent(output.path), output.agent)))
        and not os.path.lexists(baseline.root / output.path)
        and not os.path.islink(baseline.root / source)
    }


def find_deleted_paths(baseline: Baseline) -> frozenset[str]:
    """Return the current paths of the agent files that the user deleted and that this run does not restore."""
    agents = {}
    for path, entry in baseline.entries.items():
        if entry.agent and entry.base is not None:
            name = baseline.new_names.get(entry.agent, entry.agent)
            new_path = f"{get_parent(path)}/{get_basename(path).replace(entry.agent, name, 1)}"
            if not any(os.path.exists(baseline.root / candidate) for candidate in (path, new_path)):
                agents[new_path] = name
    return frozenset(path for path, name in agents.items() if baseline.policy.get_resolution(path, name) != "restore")
