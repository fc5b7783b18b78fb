"""Run git so that it executes no program and fetches no remote named in the repository's configuration."""

from __future__ import annotations

import os
import stat
import subprocess
from contextlib import suppress

from team_creator.hook.paths import find_checkout_root

GIT_TIMEOUT_SECONDS = 120

_GIT_OPTIONS = (
    "--no-pager",
    "--no-optional-locks",
    *("-c", "core.fsmonitor="),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "safe.bareRepository=explicit"),
    *("-c", "log.showSignature=false"),
    "--no-replace-objects",  # replacements are not cloned, so history would differ between clones
)
# The user's values for these would reorder, filter, re-encode or abort the output of `git log`.
_GIT_LOG_SETTINGS = (
    "log.mailmap=false", "log.follow=false", "log.showRoot=true", "log.diffMerges=separate", "log.date=default",
    "format.pretty=medium", "diff.relative=false", "i18n.logOutputEncoding=UTF-8", "trailer.separators=:",
)  # fmt: skip
_GIT_LOG_COMMAND = (
    *(argument for setting in _GIT_LOG_SETTINGS for argument in ("-c", setting)),
    *("log", "--no-show-signature", "--no-textconv", "--no-ext-diff", "--no-renames", "--no-color"),
    *("--ignore-submodules=none", "-O/dev/null"),  # cancels `diff.orderFile`, on Windows too
)
_OFFLINE_ENV = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
_BUFFERED_ENV = {"GIT_FLUSH": "0"}  # otherwise `git log` flushes after every commit
# When run from a git hook, these are inherited and would point git at another repository.
_REPO_VARS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")
_FILES_READ_BY_GIT = (".git/HEAD", ".git/config", ".git/index", ".git/info/exclude", ".gitignore")


class GitError(Exception):
    """git is not installed, failed or timed out. For a failure, the message is the first line of its stderr."""


def build_git_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _REPO_VARS}


def find_git_executable() -> str:
    """Return git's absolute path. On Windows or with `.` in PATH, a bare `git` could resolve into the repository."""
    name = "git.exe" if os.name == "nt" else "git"
    files = (os.path.join(directory, name) for directory in os.get_exec_path() if os.path.isabs(directory))
    if executable := next((file for file in files if os.path.isfile(file) and os.access(file, os.X_OK)), None):
        return executable
    raise GitError("git could not be started: it is not on PATH")


def _reject_named_pipes(work_tree_root: str) -> None:
    """Raise GitError if a file that git always reads is a named pipe, on which git would block indefinitely."""
    for name in _FILES_READ_BY_GIT:
        with suppress(OSError):
            if stat.S_ISFIFO(os.stat(os.path.join(work_tree_root, name)).st_mode):
                raise GitError(f"{name} is a named pipe")


class GitProcess:
    """A git subprocess that runs in the background until its output is read."""

    def __init__(self, directory: str | os.PathLike[str], command: str, *arguments: str) -> None:
        work_tree_root = find_checkout_root(os.fspath(directory))
        if work_tree_root:
            _reject_named_pipes(work_tree_root)
        # Override `core.worktree`, which could point the listing at any directory.
        work_tree_option = [f"--work-tree={work_tree_root}"] if work_tree_root else []
        subcommand = _GIT_LOG_COMMAND if command == "log" else (command,)
        try:
            self.process = subprocess.Popen(
                [find_git_executable(), *_GIT_OPTIONS, *work_tree_option, *subcommand, *arguments],
                cwd=directory,
                env=build_git_environment() | _OFFLINE_ENV | _BUFFERED_ENV,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise GitError(f"git could not be started: {error.strerror}") from error

    def read_output(self) -> str:
        try:
            stdout, stderr = self.process.communicate(timeout=GIT_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired as error:
            raise GitError(f"git timed out after {GIT_TIMEOUT_SECONDS} seconds") from error
        finally:
            self.close()
        if self.process.returncode:
            raise GitError(stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: "))
        return stdout.decode(errors="surrogateescape")

    def close(self) -> None:
        """Kill the process if it is still running, and close its pipes."""
        with self.process:
            self.process.kill()


def run_git(directory: str | os.PathLike[str], command: str, *arguments: str) -> str:
    """Run the git subcommand `command` in `directory` and return its stdout.

    `command` must not be a subcommand that runs the repository's configured filters, such as `status`.
    """
    return GitProcess(directory, command, *arguments).read_output()


def split_git_paths(output: str) -> list[str]:
    """Return the file paths in git's NUL-separated `output`, omitting nested repositories (entries that end in `/`)."""
    return [path for path in output.split("\0") if path and not path.endswith("/")]
