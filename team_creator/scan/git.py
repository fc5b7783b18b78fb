"""Locate git repositories, and run git with the hook's safe wrapper."""

import os
import sys
from contextlib import suppress
from pathlib import Path
lazy import fcntl

from team_creator.hook.git import GitError as GitError
from team_creator.hook.git import GitProcess as GitProcess
from team_creator.hook.git import build_git_environment as build_git_environment
from team_creator.hook.git import find_git_executable as find_git_executable
from team_creator.hook.git import run_git as run_git

_LARGE_PIPE_BYTES = 2**20  # the default limit for an unprivileged process


def find_work_tree(directory: Path) -> Path | None:
    """Return the root of the work tree that contains the absolute path `directory`, or None."""
    return next((path for path in (directory, *directory.parents) if os.path.lexists(path / ".git")), None)


def is_bare_repository(directory: Path) -> bool:
    return all(os.path.lexists(directory / name) for name in ("HEAD", "objects", "refs"))


def enlarge_pipe_buffer(git: GitProcess) -> None:
    """On Linux, enlarge the stdout pipe of the `git` process, so that git does not block on unread output."""
    if sys.platform == "linux" and git.process.stdout:
        with suppress(OSError):
            fcntl.fcntl(git.process.stdout, fcntl.F_SETPIPE_SZ, _LARGE_PIPE_BYTES)
