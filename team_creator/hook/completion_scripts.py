"""Attribute changed files to the scripts, patches and generators that an agent ran.

The user or another agent can write a file while a command runs, so a modification time alone proves nothing.
"""

from __future__ import annotations

import os
import posixpath
import re
import time
from collections.abc import Container, Iterable, Iterator

from team_creator.hook.arguments import parse_git_arguments
from team_creator.hook.impact_storage import read_regular_file
from team_creator.hook.operations import Operation

MAX_SCRIPT_BYTES = 2**18

_INTERPRETER = r"python[\d.]*|node|bun|deno|tsx|ruby|perl|php|(?:ba|z)?sh"
_WRITE_CALL = (
    r"\.write(?:_text|_bytes|lines)?\(|\bwrite(?:Text)?File|appendFile|file_put_contents|inplace=|shutil\.(?:copy|move)"
    r"""|\bopen\b.*, *(?:mode=)?["'][wax>]|\b(?:sed|perl) -\w*i|\b(?:cat|echo|printf)\b.*> *(?!/dev/)[\w"$./]"""
)
_PATCHED_PATH = r"(?m)^\+\+\+ (?:b/)?([^\t\n]+)"
# As printed by scaffolding tools, such as `create app/models/user.rb`.
_REPORTED_PATH = r"(?im)^[ \t]*(?:creat|generat|updat|writ|wrot)(?:e|ed|ing|ten)(?: file)?:? +(\S+)"


def read_modification_times(root: str, paths: Iterable[str]) -> list[tuple[str, str]]:
    """Return sorted (modification time, path) pairs for the existing `paths`, in a transcript's timestamp format."""
    entries = []
    for path in paths:
        try:
            seconds, milliseconds = divmod(os.lstat(f"{root}/{path}").st_mtime_ns // 10**6, 1000)
            entries.append((time.strftime(f"%Y-%m-%dT%H:%M:%S.{milliseconds:03}Z", time.gmtime(seconds)), path))
        except (OSError, OverflowError):
            continue
    return sorted(entries)


def _read_sources(operation: Operation, paths: Iterable[str]) -> str:
    """Return the arguments and the standard input of `operation`, followed by the content of the files in `paths`."""
    files = (read_regular_file(os.path.join(operation.cwd, path), MAX_SCRIPT_BYTES) for path in paths)
    return "\n".join([*operation.arguments, *operation.inputs, *(data.decode(errors="replace") for data in files)])


def _iter_written_names(operation: Operation, output: str, own_files: Container[str]) -> Iterator[str]:
    """Yield the paths and file names that `operation` gives as written, in its patch, its script or its `output`.

    A script file counts only if it is in `own_files`, because a project's build script also names its inputs.
    """
    yield from re.findall(_REPORTED_PATH, output)
    program, tokens = operation.program, [*operation.arguments, *operation.inputs]
    if program == "patch" or (program == "git" and parse_git_arguments(operation.arguments).operands[:1] == ["apply"]):
        yield from re.findall(_PATCHED_PATH, _read_sources(operation, tokens))
        return
    is_interpreter = re.fullmatch(_INTERPRETER, program)
    # After `-m`, `--test` or a subcommand, a source file is an input of the program and not the program.
    script = os.path.realpath(os.path.join(operation.cwd, tokens[0] if is_interpreter and tokens else program))
    if is_interpreter or script in own_files:
        source = _read_sources(operation, [script] if script in own_files else [])
        yield from re.findall(r"[\w@./\[\]-]+", source) if re.search(_WRITE_CALL, source) else ()


def select_written_paths(
    root: str, operation: Operation, output: str, own_files: Container[str], paths: Iterable[str]
) -> list[str]:
    """Return those of `paths` that `operation` or its `output` names as written. The agent wrote `own_files`."""
    names = set(_iter_written_names(operation, output, own_files))
    resolved = {os.path.normpath(os.path.join(base, name)) for name in names for base in (root, operation.cwd)}
    return [
        path
        for path in paths
        # A script can also join a directory and a file name.
        if f"{root}/{path}" in resolved
        or (posixpath.basename(path) in names and posixpath.dirname(f"{root}/{path}") in resolved)
    ]
