"""Read and write whole files under one directory, atomically, and never through a symlink that leaves it."""

import contextlib
import fnmatch
import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

lazy from filelock import FileLock, Timeout

from team_creator.errors import InputError
from team_creator.scan.reading import read_bytes
from team_creator.write.text import decode_document

MAX_BYTES = 16 * 2**20
MUTEX_FILE = ".team-creator.busy"
_LOCK_TIMEOUT_SECONDS = 60
_TEMPORARY_NAME = ".team-creator.{}.tmp"


def resolve_path(root: Path, path: str) -> Path:
    """Return the real path of `path` under the resolved `root`.

    Raise InputError if the result is outside `root` or inside `.git`.
    """
    return root / _resolve_relative(root, path)


def _resolve_relative(root: Path, path: str) -> str:
    """Return the real path of `path` relative to `root`, computed on strings because `Path` doubles the write time."""
    prefix, real_path = os.path.join(root, ""), os.path.join(os.path.realpath(os.path.join(root, path)), "")
    if not real_path.startswith(prefix):
        raise InputError(f"{path} leads out of {root} through a link")
    segments = real_path[len(prefix) : -1].split(os.sep)
    if ".git" in map(str.lower, segments):
        raise InputError(f"{path} leads into the .git directory")
    return "/".join(segments)


def read_file(root: Path, path: str) -> bytes | None:
    """Return the bytes of `path` under `root`, or None if it does not exist. Raise InputError if it is unreadable."""
    try:
        return read_bytes(root, _resolve_relative(root, path), MAX_BYTES, whole=True)
    except FileNotFoundError, NotADirectoryError:
        return None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def read_text_or_empty(root: Path, path: str) -> str:
    """Return the text of `path` under `root`, or an empty string if it is missing or unreadable."""
    try:
        return decode_document(read_file(root, path)).text
    except InputError:
        return ""


def preload_write_lock() -> None:
    """Resolve the lazy import that `acquire_write_lock` needs."""
    _ = FileLock


@contextlib.contextmanager
def acquire_write_lock(root: Path) -> Iterator[None]:
    """Acquire and hold the write lock on `root`, blocking until it is free. The OS releases it if the process dies."""
    mutex = FileLock(root / MUTEX_FILE, timeout=_LOCK_TIMEOUT_SECONDS)
    try:
        root.mkdir(parents=True, exist_ok=True)
        # filelock truncates the file that it opens.
        if os.path.lexists(root / MUTEX_FILE) and os.lstat(root / MUTEX_FILE).st_size:
            raise InputError(f"cannot acquire the write lock: {root / MUTEX_FILE} is not empty; delete it")
        mutex.acquire()
    except Timeout as error:
        raise InputError(
            f"timed out after {_LOCK_TIMEOUT_SECONDS} seconds waiting for the write lock on {root}"
        ) from error
    except OSError as error:
        raise InputError(f"cannot write in {root}: {error.strerror}") from error
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            os.unlink(root / MUTEX_FILE)
        mutex.release()


def write_files(root: Path, steps: Sequence[tuple[str, bytes | None]]) -> None:
    """Write each (path, data) of `steps` in order, deleting where data is None. The caller holds the write lock.

    All data is staged on disk before the first file changes, so a full disk changes nothing.
    """
    staged: dict[int, tuple[Path, Path]] = {}
    prepared: set[Path] = set()
    path = ""
    try:
        for index, (path, data) in enumerate(steps):
            if data is not None:
                real_path = resolve_path(root, path)
                staged[index] = real_path.with_name(_TEMPORARY_NAME.format(index)), real_path
                if (directory := real_path.parent) not in prepared:
                    prepared.add(directory)
                    _prepare_directory(directory)
                _stage_file(*staged[index], data)
        for index, (path, _) in enumerate(steps):
            if index in staged:
                os.replace(*staged[index])
                del staged[index]
            else:
                resolve_path(root, os.path.dirname(path))  # rejects a parent outside `root`; the file may be a symlink
                _delete_file(root, root / path)
    except OSError as error:
        raise InputError(f"cannot write {root / path}: {error.strerror}") from error
    finally:
        for temporary, _ in staged.values():
            with contextlib.suppress(OSError):
                _delete_file(root, temporary)


def write_file(root: Path, path: str, data: bytes, *, overwrite: bool = True) -> bool:
    """Write `data` to `path` under the write lock and return True.

    If `path` exists and `overwrite` is false, write nothing and return False.
    """
    root = root.resolve()
    with acquire_write_lock(root):
        if not overwrite and os.path.lexists(root / path):
            return False
        write_files(root, [(path, data)])
    return True


def _prepare_directory(directory: Path) -> None:
    """Create `directory` if it is missing, and delete any temporary files that a killed process left in it."""
    os.makedirs(directory, exist_ok=True)
    for stale_name in fnmatch.filter(os.listdir(directory), _TEMPORARY_NAME.format("[0-9]*")):
        os.unlink(directory / stale_name)


def _stage_file(temporary: Path, real_path: Path, data: bytes) -> None:
    is_new = not os.path.exists(real_path)
    with open(temporary, "xb") as file:
        if not is_new:
            os.chmod(temporary, stat.S_IMODE(os.stat(real_path).st_mode))
        file.write(data)
        if not is_new:  # only an existing file can lose data in a power failure
            file.flush()
            os.fsync(file.fileno())


def _delete_file(root: Path, file: Path) -> None:
    """Delete `file`, and its ancestors below `root` that become empty."""
    file.unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        for directory in file.relative_to(root).parents[:-1]:
            (root / directory).rmdir()
