"""Store the hooks' caches in a directory that is outside the working tree and private to the user."""

from __future__ import annotations

import os
from collections.abc import Iterator

_STORAGE_NAME = "team-creator-hooks"
_WRITABLE_BY_OTHERS = 0o022


def is_owner_only_writable(status: os.stat_result) -> bool:
    """Return whether the stat result `status` permits writes only by the current user. Always true on Windows."""
    return os.name == "nt" or (status.st_uid == os.geteuid() and not status.st_mode & _WRITABLE_BY_OTHERS)


def _list_storage_parents(path: str) -> Iterator[str]:
    """Yield the git directory of the checkout that contains the absolute `path`, then the user's cache directory."""
    while path != os.path.dirname(path):
        path = os.path.dirname(path)
        git_path = os.path.join(path, ".git")
        if os.path.isdir(git_path):
            yield git_path
            break
        if os.path.isfile(git_path) and os.access(git_path, os.R_OK):  # a linked worktree or a submodule
            with open(git_path, "rb") as link:
                git_path = os.path.join(path, os.fsdecode(link.read()).removeprefix("gitdir:").strip())
            if os.path.isfile(os.path.join(git_path, "HEAD")):
                yield git_path
            break
    yield os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")


def find_storage_directory(script_path: str) -> str | None:
    """Create and return a private data directory for the absolute `script_path`, or return None if none is usable."""
    for parent in filter(os.path.isabs, _list_storage_parents(script_path)):
        directory = os.path.join(parent, _STORAGE_NAME)
        try:
            if not os.path.isdir(directory):
                os.makedirs(directory, 0o700, exist_ok=True)
            if is_owner_only_writable(os.stat(directory)):
                return directory
        except OSError:
            continue
    return None


def write_cache_file(path: str, data: bytes) -> None:
    """Replace `path` with `data` atomically, then delete the temporary files of `path`. Errors are ignored.

    A temporary file is left by a killed process, or belongs to a concurrent writer, whose result is no longer needed.
    """
    directory, name = os.path.split(path)
    temporary_path = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        try:
            with open(temporary_path, "xb", opener=lambda file_path, flags: os.open(file_path, flags, 0o600)) as file:
                file.write(data)
            os.replace(temporary_path, path)
        except OSError:
            os.remove(temporary_path)
            return
        for entry in os.listdir(directory):
            if entry.startswith(f"{name}."):
                os.remove(os.path.join(directory, entry))
    except OSError:
        pass  # `contextlib` is too slow to import in the loader
