"""Read untrusted files: only regular files, only inside the root directory, and only up to a size limit."""

import errno
import os
import stat
from functools import lru_cache
from itertools import repeat
from pathlib import Path

import webencodings

from team_creator.model.paths import get_parent, list_ancestors

MAX_FILE_BYTES = 4 * 2**20

# O_NONBLOCK prevents blocking on a named pipe that has no writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def decode_text(data: bytes) -> str:
    """Decode `data` by its byte-order mark (default UTF-8), and normalise line endings to LF."""
    text: str = webencodings.decode(data, webencodings.UTF8)[0]
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


@lru_cache(maxsize=2**14)
def _is_real_directory(root: str, directory: str) -> bool:
    """Return whether the last segment of `directory` is neither a symlink nor `..`."""
    return not directory.endswith("..") and not os.path.islink(f"{root}/{directory}")


def clear_directory_cache() -> None:
    """Clear the symlink cache, since a directory may have been replaced by a symlink after the previous scan."""
    _is_real_directory.cache_clear()


def _resolve_path(root: str, path: str) -> str:
    """Return the absolute path of `path`, or raise OSError if it resolves outside `root`.

    `realpath` is slow, so call it only if `path` is absolute or has a symlink, `..` or backslash.
    """
    directories = list_ancestors(get_parent(path))[:-1]
    full_path = os.path.join(root, path)
    needs_realpath = os.path.isabs(path) or "\\" in path or os.path.islink(full_path)
    if not needs_realpath and all(map(_is_real_directory, repeat(root), directories)):
        return full_path
    real_path = os.path.realpath(full_path)
    if not real_path.startswith(os.path.join(root, "")):
        raise OSError(errno.EACCES, "it leads out of the repository")
    return real_path


def read_bytes(root: Path, path: str, limit: int, *, whole: bool) -> bytes:
    """Return up to `limit` bytes of the file `path` under `root`. If `whole`, raise OSError for a larger file."""
    descriptor = os.open(_resolve_path(str(root), path), _OPEN_FLAGS)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "it is not a regular file")
        if whole and status.st_size > limit:
            raise OSError(errno.EFBIG, f"it is larger than {limit / 2**20:g} MB")
        return os.read(descriptor, min(limit, status.st_size))
    finally:
        os.close(descriptor)


def read_text(root: Path, path: str, limit: int = MAX_FILE_BYTES) -> str:
    return decode_text(read_bytes(root, path, limit, whole=True))
