"""Run the script named by the first argument from cached bytecode, since compiling it dominates its run time."""

from __future__ import annotations

import _imp
import gc
import io
import marshal
import os
import sys
from typing import Any

from team_creator.hook.storage import find_storage_directory, is_owner_only_writable, write_cache_file

# No interpreter exits with these statuses, so the launcher can tell them from a Python that did not start.
SCRIPT_SUCCEEDED, SCRIPT_FAILED = 80, 81
_DIGEST_SIZE = 8


def _compute_digest(data: bytes) -> bytes:
    """Hash `data` and the interpreter version with Python's .pyc source hash, since `hashlib` is slow to import."""
    return _imp.source_hash(0, sys.version.encode() + data)


def _read_bytecode(cache_path: str, source: bytes) -> Any:
    """Return the code object cached in `cache_path` for `source`, or None if the file is unusable.

    The file is unusable if it is missing, corrupt, writable by other users or compiled from different source.
    """
    try:
        with open(cache_path, "rb") as file:
            digest, bytecode = file.read(_DIGEST_SIZE), file.read()
            is_valid = is_owner_only_writable(os.fstat(file.fileno())) and digest == _compute_digest(source + bytecode)
    except OSError:
        return None
    return marshal.loads(bytecode) if is_valid else None


def load_code(script_path: str) -> Any:
    """Return the compiled code of the absolute `script_path`, using one bytecode cache file per interpreter."""
    with open(script_path, "rb") as file:
        source = file.read()
    directory = find_storage_directory(script_path)
    cache_path = directory and os.path.join(directory, f"{_compute_digest(os.fsencode(script_path)).hex()}.bytecode")
    code = cache_path and _read_bytecode(cache_path, source)
    if not code:
        code = compile(source, script_path, "exec", dont_inherit=True, optimize=2)
        if cache_path:
            bytecode = marshal.dumps(code)
            write_cache_file(cache_path, _compute_digest(source + bytecode) + bytecode)
    return code


def run_script(script_path: str) -> int:
    """Run `script_path` as `__main__`. Return SCRIPT_FAILED if it raises or prints nothing, else SCRIPT_SUCCEEDED."""
    stdout = sys.stdout
    sys.stdout = output = io.StringIO()
    try:
        exec(load_code(script_path), {"__name__": "__main__", "__file__": script_path})
    except Exception:
        sys.excepthook(*sys.exc_info())
        return SCRIPT_FAILED
    stdout.buffer.write(output.getvalue().encode())
    stdout.flush()
    return SCRIPT_SUCCEEDED if output.getvalue() else SCRIPT_FAILED


if __name__ == "__main__":
    # In a process this short, garbage collection and interpreter shutdown are a measurable share of the time.
    gc.disable()
    del sys.argv[0]
    os._exit(run_script(os.path.abspath(sys.argv[0])))
