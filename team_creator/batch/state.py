"""Digests of the inputs that determine a repository's team, for comparison with the last run."""

import contextlib
import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from team_creator.errors import InputError
from team_creator.model.output import CONFIG_FILE, LOCK_FILE
from team_creator.scan.git import GitError, run_git
from team_creator.scan.listing import list_files
from team_creator.scan.reading import MAX_FILE_BYTES, clear_directory_cache, read_bytes
from team_creator.write.disk import read_file
from team_creator.write.layout import PROJECT

FileContents = Mapping[str, bytes]

_TEAM_PATHS = (*PROJECT.whole, *(path for path, _ in PROJECT.shared), LOCK_FILE, CONFIG_FILE)
_TEAM_DIRECTORIES = tuple(path for path in _TEAM_PATHS if path.endswith("/"))
# FAT has the coarsest timestamp resolution: two seconds.
_MTIME_RESOLUTION_NS = 2 * 10**9


def is_team_file(path: str) -> bool:
    return path in _TEAM_PATHS or path.startswith(_TEAM_DIRECTORIES)


def read_team_files(root: Path) -> dict[str, bytes]:
    """Return {path: content} for the config file and the team's files in `root`, including git-ignored files."""
    clear_directory_cache()
    contents = {}
    for path in _list_team_paths(root):
        with contextlib.suppress(InputError):
            if (data := read_file(root, path)) is not None:
                contents[path] = data
    return contents


def _list_team_paths(root: Path) -> Iterator[str]:
    for path in _TEAM_PATHS:
        if path not in _TEAM_DIRECTORIES:
            yield path
        elif os.path.isdir(root / path) and (root / path).resolve().is_relative_to(root):
            for directory, _, names in os.walk(root / path):
                yield from (Path(directory, name).relative_to(root).as_posix() for name in names)


def hash_files(files: FileContents) -> str:
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(os.fsencode(f"{path}\0{len(files[path])}\0") + files[path])
    return digest.hexdigest()


def get_history_id(root: Path) -> str:
    """Return the HEAD hash plus any shallow-clone boundary of `root`, or "" if it has no git history."""
    try:
        commit, _, shallow = run_git(root, "rev-parse", "HEAD", "--git-path", "shallow").rstrip("\n").partition("\n")
    except GitError:
        return ""
    return commit + ((root / shallow).read_text() if (root / shallow).is_file() else "")


def hash_work_tree(root: Path, since: int) -> str:
    """Return a digest of the history of `root` and of all its non-team files, committed or not.

    As in git, a file's size and timestamps substitute for its content. The content is also hashed if a timestamp is
    after `since` (in nanoseconds) minus _MTIME_RESOLUTION_NS, as a second edit might then leave it unchanged.
    """
    digest = hashlib.sha256(get_history_id(root).encode())
    for path in sorted(_list_paths(root)):
        if is_team_file(path):
            continue
        digest.update(os.fsencode(f"\0{path}\0"))
        with contextlib.suppress(OSError):
            stat = os.lstat(f"{root}/{path}")
            digest.update(b"%d %d %d %d" % (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino))
            if max(stat.st_mtime_ns, stat.st_ctime_ns) > since - _MTIME_RESOLUTION_NS:
                digest.update(read_bytes(root, path, MAX_FILE_BYTES, whole=False))
    return digest.hexdigest()


def _list_paths(root: Path) -> list[str]:
    """List the files under `root`, preferring `git ls-files`, which is faster than a scan and includes symlinks."""
    with contextlib.suppress(GitError):
        if paths := run_git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[:-1]:
            return paths
    return list_files(root).paths
