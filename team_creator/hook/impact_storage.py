"""Read the project's files without leaving it, and cache derived data in git's directory."""

from __future__ import annotations

import json
import os
import stat
import zlib
from contextlib import suppress
from typing import Any

from team_creator.hook.storage import write_cache_file

_CACHE_VERSION = 2
_MAX_CACHE_BYTES = 2**27
# A named pipe must not block the call, and a link must not be followed.
_READ_FLAGS = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NONBLOCK", "O_NOFOLLOW", "O_BINARY"))


def read_regular_file(path: str, max_bytes: int) -> bytes:
    """Return the first `max_bytes` of the regular file `path`, or b"" for a link, a special file or an error."""
    with suppress(OSError, ValueError):
        descriptor = os.open(path, _READ_FLAGS)
        try:
            info = os.fstat(descriptor)
            return os.read(descriptor, min(max_bytes, info.st_size)) if stat.S_ISREG(info.st_mode) else b""
        finally:
            os.close(descriptor)
    return b""


def read_project_file(root: str, path: str, max_bytes: int) -> bytes:
    """Return up to `max_bytes` of the regular file `path`, or b"" if it is unreadable or resolves outside `root`."""
    absolute = os.path.join(root, path)
    is_inside = os.path.join(os.path.realpath(os.path.dirname(absolute)), "").startswith(os.path.join(root, ""))
    return read_regular_file(absolute, max_bytes) if is_inside else b""


def _format_cache_header(body: bytes) -> bytes:
    return b"%d %d" % (_CACHE_VERSION, zlib.crc32(body))


def load_cache(path: str) -> Any:
    """Return the value that `save_cache` stored at `path`, or None if the file is missing, corrupt or outdated."""
    header, _, body = read_regular_file(path, _MAX_CACHE_BYTES).partition(b"\n")
    with suppress(ValueError, RecursionError):
        return json.loads(body) if header == _format_cache_header(body) else None
    return None


def save_cache(path: str, value: object) -> None:
    """Write `value` to `path` atomically, so that concurrent processes need no lock. Write errors are ignored."""
    if path:
        body = json.dumps(value, separators=(",", ":")).encode()
        write_cache_file(path, _format_cache_header(body) + b"\n" + body)
