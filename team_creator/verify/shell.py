"""Choose the shell that runs a command line. The team's lines are in POSIX syntax on every platform."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from team_creator.model.base import Value

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*")
# Syntax that cmd.exe lacks or reads differently.
_SHELL_SYNTAX = re.compile(r"[$`;|&<>()%^!*?]")


class Invocation(Value, frozen=True):
    argv: tuple[str, ...] | str  # a string is a line for cmd.exe
    environment: dict[str, str]


def find_posix_shell() -> str | None:
    """Return the path of bash, else of sh. On Windows, return the path of Git Bash, or None if it is not installed."""
    if sys.platform != "win32":
        return shutil.which("bash") or "/bin/sh"
    # The `bash.exe` on PATH can be the launcher of WSL, which has other toolchains.
    directories = [Path(directory) for directory in os.get_exec_path() if os.path.isabs(directory)]
    git_roots = (root for path in directories if (path / "git.exe").is_file() for root in list(path.parents)[:2])
    paths = (os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""), *(str(root / "bin/bash.exe") for root in git_roots))
    return next(filter(os.path.isfile, paths), None)


def build_invocation(run: str, shell: str | None) -> Invocation | None:
    """Return the subprocess arguments that execute the command line `run` in `shell` (cmd.exe if `shell` is None).

    Return None if cmd.exe is needed and does not support the syntax of `run`.
    """
    if shell:
        return Invocation((shell, "-c", run), {})
    try:
        commands = [shlex.split(text) for text in run.split(" && ")]
    except ValueError:
        return None
    environment = {}
    while len(commands) == 1 and commands[0] and _ASSIGNMENT.fullmatch(commands[0][0]):
        name, _, value = commands[0].pop(0).partition("=")
        environment[name] = value
    tokens = [*environment.values(), *(token for argv in commands for token in argv)]
    if any(map(_SHELL_SYNTAX.search, tokens)) or not all(argv and "=" not in argv[0] for argv in commands):
        return None
    lines = (subprocess.list2cmdline([argv[0].replace("/", "\\"), *argv[1:]]) for argv in commands)
    return Invocation(" && ".join(lines), environment)
