"""List and hash the files of a working tree, without running git's filters or hooks."""

import hashlib
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from team_creator.model.base import Value
from team_creator.scan.git import GitError, run_git

# Ignored files that no build can recreate.
_LOCAL_DATA = re.compile(r"(?:^|/)\.env[^/]*$|\.(?:sqlite3?|db)$")
_DEPENDENCY_DIRECTORIES = frozenset({".git", ".venv", "node_modules", "__pycache__"})
_CHUNK_BYTES = 2**20


class FileState(Value, frozen=True):
    digest: str  # the id of its content as a git blob
    mode: int


def list_files(directory: Path) -> Iterator[str]:
    """Yield the tracked and untracked files under `directory`, including submodules and ignored local data files."""
    try:
        paths = run_git(directory, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[:-1]
        ignored = run_git(directory, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    except GitError:
        yield from _walk_files(directory)
        return
    yield from filter(_LOCAL_DATA.search, ignored.split("\0"))
    for path in paths:
        if (directory / path / ".git").exists() and not (directory / path).is_symlink():
            yield from (f"{path.rstrip('/')}/{inner}" for inner in list_files(directory / path))
        else:
            yield path


def _walk_files(directory: Path) -> Iterator[str]:
    for current, directory_names, file_names in directory.walk():
        directory_names[:] = set(directory_names) - _DEPENDENCY_DIRECTORIES
        yield from ((current / name).relative_to(directory).as_posix() for name in file_names)


def list_committed_digests(directory: Path) -> set[str]:
    """Return the git object IDs in the HEAD commit of `directory`. The result is empty if there is no commit."""
    with suppress(GitError):
        return {entry.split()[2] for entry in run_git(directory, "ls-tree", "-r", "-z", "HEAD").split("\0")[:-1]}
    return set()


class StateReader:
    """Reads file states, and hashes a file again only if its metadata changed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._digests: dict[tuple[object, ...], str] = {}

    def read_state(self, path: str) -> FileState | None:
        """Return the state of `path`, or None if it is neither a regular file nor a symbolic link."""
        try:
            status = (self.root / path).lstat()
        except FileNotFoundError, NotADirectoryError:
            return None
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)):
            return None
        key = (path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if key not in self._digests:
            digest = hashlib.sha1(b"blob %d\0" % status.st_size, usedforsecurity=False)
            for chunk in read_chunks(self.root / path):
                digest.update(chunk)
            self._digests[key] = digest.hexdigest()
        return FileState(self._digests[key], status.st_mode)


def read_chunks(path: Path) -> Iterator[bytes]:
    """Yield the content of the file `path` in chunks, or the link target if `path` is a symbolic link."""
    if path.is_symlink():
        yield os.fsencode(os.readlink(path))
        return
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
