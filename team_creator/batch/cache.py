"""The cache of clones, run stamps and output directory names. Any of it may be deleted between runs."""

import contextlib
import hashlib
import os
from pathlib import Path

import msgspec

_OWNER_ONLY_MODE = 0o700
_KEY_LENGTH = 16


def get_cache_directory(override: Path | None) -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return (override or Path(base, "team-creator")).resolve()


def make_cache_key(*values: object) -> str:
    return hashlib.sha256(os.fsencode("\0".join(map(str, values)))).hexdigest()[:_KEY_LENGTH]


def make_private_directory(directory: Path) -> None:
    """Create `directory` with mode 0700, because the cache contains private source code."""
    directory.mkdir(_OWNER_ONLY_MODE, parents=True, exist_ok=True)


def read_cache_record[T](file: Path, record_type: type[T]) -> T | None:
    """Decode `file` as `record_type`. Return None if it is missing, truncated or has another schema."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=record_type)
    except OSError, ValueError, msgspec.DecodeError:
        return None


def write_cache_record(file: Path, record: object) -> None:
    """Write `record` to `file` as JSON. Ignore OSError: a cache miss only makes the next run slower."""
    with contextlib.suppress(OSError):
        make_private_directory(file.parent)
        file.write_bytes(msgspec.json.encode(record))
