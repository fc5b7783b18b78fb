"""Save uncommitted work outside the repository, detect changes to it, and restore it."""

import hashlib
import json
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from team_creator.errors import InputError
from team_creator.scan.git import GitError, find_work_tree, run_git
from team_creator.verify.working_tree import FileState, StateReader, list_committed_digests, list_files, read_chunks

_MANIFEST = "manifest.json"
_UNDO_SUFFIX = "-undo"

States = dict[str, FileState]


def _find_checkout(directory: Path) -> Path:
    """Return the root of the git checkout that contains `directory`, or `directory` if it is outside git."""
    checkout = find_work_tree(directory)
    with suppress(GitError):
        if checkout and run_git(directory, "ls-files", "--cached", "--others", "--exclude-standard"):
            return checkout
    return directory


def _get_backup_store_directory(directory: Path) -> Path:
    state_home = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    return state_home / "team-creator/verify" / hashlib.sha256(os.fsencode(directory)).hexdigest()[:16]


class Backup:
    """The files of a working tree at one time. Content that HEAD has is referenced; other content is copied."""

    def __init__(self, directory: Path, root: Path | None = None, suffix: str = "") -> None:
        self.id = datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f") + suffix
        self.path = _get_backup_store_directory(directory) / self.id
        self.root = root or _find_checkout(directory)
        self.states: States = {}
        self.uncommitted_paths: list[str] = []
        self._current: States = {}
        self._reader = StateReader(self.root)

    def save_files(self, paths: Iterable[str] | None = None) -> None:
        """Back up `paths` (default: the whole working tree). Raise InputError if a file cannot be saved."""
        try:
            self.path.mkdir(mode=0o700, parents=True)
            self._current = self.states = self._read_states(list_files(self.root) if paths is None else paths)
            committed = list_committed_digests(self.root)
            for path, state in self.states.items():
                if state.digest not in committed:
                    self.uncommitted_paths.append(path)
                    with (self.path / state.digest).open("wb") as copy:
                        copy.writelines(read_chunks(self.root / path))
            self._write_manifest(self.states)
        except OSError as error:
            shutil.rmtree(self.path, ignore_errors=True)
            raise InputError(f"cannot back up uncommitted work to {self.path}, so nothing was done: {error}") from error

    def detect_changes(self) -> tuple[str, ...]:
        """Return the paths that were modified, deleted or created since the previous call, or since the backup."""
        previous = self._current
        self._current = self._read_states({*previous, *self.states, *list_files(self.root)})
        paths = previous.keys() | self._current.keys()
        return tuple(sorted(path for path in paths if previous.get(path) != self._current.get(path)))

    def keep_changed_files(self) -> bool:
        """Drop the unchanged files from the backup, and return whether any modified or deleted file remains in it."""
        changed = {path: state for path, state in self.states.items() if self._current.get(path) != state}
        if not changed:
            shutil.rmtree(self.path)
            return False
        self._write_manifest(changed)
        for digest in {state.digest for state in self.states.values()} - {state.digest for state in changed.values()}:
            (self.path / digest).unlink(missing_ok=True)
        return True

    def _read_states(self, paths: Iterable[str]) -> States:
        states: States = {}
        for path in paths:
            with suppress(PermissionError):  # such as a container's data directory
                if state := self._reader.read_state(path):
                    states[path] = state
        return states

    def _write_manifest(self, states: States) -> None:
        # Unlike msgspec, `json` escapes the surrogates of a file name that is not UTF-8.
        temporary = self.path / f"{_MANIFEST}.tmp"
        temporary.write_text(json.dumps({"root": str(self.root), "files": msgspec.to_builtins(states)}))
        temporary.replace(self.path / _MANIFEST)


def restore_backup(directory: Path, backup_id: str | None) -> tuple[list[str], str | None]:
    """Restore the backup `backup_id` of `directory`, by default the latest.

    Return the restored paths, and the id of a backup of the files that were overwritten, if any.
    """
    store = _get_backup_store_directory(directory)
    ids = sorted(path.parent.name for path in store.glob(f"*/{_MANIFEST}"))
    backup_id = backup_id or max((name for name in ids if not name.endswith(_UNDO_SUFFIX)), default="")
    if backup_id not in ids:
        available = f"the backups are {', '.join(ids)}" if ids else "`verify` has changed no file there"
        raise InputError(f"no such backup of {directory}: {available}")
    try:
        manifest = json.loads((store / backup_id / _MANIFEST).read_text())
        root, states = Path(manifest["root"]), {path: FileState(**state) for path, state in manifest["files"].items()}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot read {store / backup_id / _MANIFEST}: {error}") from error
    reader = StateReader(root)
    paths = sorted(path for path, state in states.items() if reader.read_state(path) != state)
    undo = Backup(directory, root, _UNDO_SUFFIX)
    if any(map(reader.read_state, paths)):
        undo.save_files(paths)
    failures = []
    for path in paths:
        try:
            _restore_file(root, path, states[path], store / backup_id)
        except (OSError, GitError) as error:
            failures.append(f"{path} ({error})")
    if failures:
        raise InputError(f"restored {len(paths) - len(failures)} of {len(paths)} files, but not {', '.join(failures)}")
    return paths, undo.id if undo.states else None


def _restore_file(root: Path, path: str, state: FileState, backup_directory: Path) -> None:
    target, copy = root / path, backup_directory / state.digest
    if not target.parent.resolve().is_relative_to(root):
        raise OSError("its directory is now a link that leaves the repository")
    if copy.exists():
        content = copy.read_bytes()
    else:
        content = run_git(root, "cat-file", "blob", state.digest).encode(errors="surrogateescape")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as temporary_directory:
        temporary = Path(temporary_directory, "file")
        if stat.S_ISLNK(state.mode):
            temporary.symlink_to(os.fsdecode(content))
        else:
            temporary.write_bytes(content)
            temporary.chmod(stat.S_IMODE(state.mode))
        temporary.replace(target)
