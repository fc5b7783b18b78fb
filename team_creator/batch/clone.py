"""Clone and fetch: the only git calls that use the network. No prompt, hook, submodule or remote helper runs."""

import contextlib
import os
import shutil
import stat
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock

from team_creator.batch.cache import make_cache_key, make_private_directory
from team_creator.batch.urls import PROTOCOLS, Credentials, Remote
from team_creator.errors import InputError
from team_creator.scan.git import GitError, build_git_environment, find_git_executable

_GIT_CONFIG = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=",
    "core.autocrlf=false",
    "submodule.recurse=false",
    # Detached garbage collection and maintenance would outlive this process.
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": ":".join(PROTOCOLS),
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",  # ssh has no controlling terminal either: workers call setsid()
    "GIT_LFS_SKIP_SMUDGE": "1",
    "LC_ALL": "C",
}
# Credentials are passed in environment variables, so they appear in no file or command line.
_CREDENTIAL_HELPER = (
    r"""!f() { printf 'username=%s\npassword=%s\n' "$TEAM_CREATOR_USER" "$TEAM_CREATOR_PASSWORD"; }; f"""
)
_CLONE_ARGS = ("clone", "--quiet", "--single-branch", "--no-tags", "--template=", "--origin=origin")
# A blobless clone, because no shallow depth is guaranteed to include the commits that rules are mined from.
_BLOBLESS_FILTER = "--filter=blob:none"
# For a `file://` URL git spawns upload-pack locally, so filtering can be enabled. The config applies to later fetches.
_UPLOAD_PACK = "git -c uploadpack.allowFilter=true upload-pack"
_UPLOAD_PACK_ARGS = (f"--upload-pack={_UPLOAD_PACK}", f"--config=remote.origin.uploadpack={_UPLOAD_PACK}")
_REFRESH_COMMANDS = (
    ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow", "origin", "HEAD"),
    ("reset", "--quiet", "--hard", "FETCH_HEAD"),
    ("clean", "--quiet", "-ffdx"),
)


@contextlib.contextmanager
def check_out_remote(remote: Remote, cache: Path) -> Iterator[Path]:
    """Yield a clean, up-to-date checkout of the default branch of `remote`, locked against concurrent runs."""
    entry_directory = cache / "clones" / make_cache_key(remote.url)
    make_private_directory(entry_directory.parent)
    clone = entry_directory / "current" / remote.path_segments[-1]  # the directory name can be the project name
    with FileLock(entry_directory / "busy"):
        if not _refresh_clone(remote, clone):
            _create_clone(remote, clone, staging=entry_directory / "new")
        yield clone


def _refresh_clone(remote: Remote, clone: Path) -> bool:
    """Fetch, reset and clean `clone`. Return False if it is missing or a git command fails."""
    if not (clone / ".git").is_dir():
        return False
    try:
        for command in _REFRESH_COMMANDS:
            # Without explicit paths, git would skip a corrupt clone and reset a repository that contains the cache.
            _run_git(remote, clone, "--git-dir=.git", "--work-tree=.", *command)
    except InputError:
        return False
    return True


def _create_clone(remote: Remote, clone: Path, staging: Path) -> None:
    _remove_clone(staging)
    server_args = _UPLOAD_PACK_ARGS if remote.url.startswith("file:") else ()
    try:
        _run_git(remote, staging.parent, *_CLONE_ARGS, *server_args, _BLOBLESS_FILTER, "--", remote.url, staging.name)
    except InputError:
        if not staging.exists():
            raise
        # The fetch succeeded but the checkout failed: git's older protocol refuses to send blobs on demand.
        _remove_clone(staging)
        _run_git(remote, staging.parent, *_CLONE_ARGS, "--", remote.url, staging.name)
    _remove_clone(clone)
    clone.parent.mkdir(exist_ok=True)
    staging.rename(clone)


def _remove_clone(clone: Path) -> None:
    """Delete the directory `clone` if it exists, including git's read-only objects, which Windows refuses to delete."""

    def retry_writable(remove: Callable[[str], object], path: str, error: BaseException) -> None:
        if isinstance(error, PermissionError) and remove in (os.unlink, os.rmdir) and not os.path.islink(path):
            os.chmod(path, stat.S_IRWXU)
            remove(path)
        elif not isinstance(error, FileNotFoundError):
            raise error

    try:
        shutil.rmtree(clone, onexc=retry_writable)
    except OSError as error:
        raise InputError(f"cannot delete the cached clone {clone}: {error.strerror or error}") from error


def _run_git(remote: Remote, cwd: Path, *arguments: str) -> None:
    settings = [*_GIT_CONFIG]
    environment = build_git_environment() | _ENVIRONMENT
    if login := remote.login:
        # An empty value disables the user's credential helpers, which would store the credentials.
        settings += ["credential.helper=", f"credential.{login.origin}.helper={_CREDENTIAL_HELPER}"]
        environment |= {"TEAM_CREATOR_USER": login.user, "TEAM_CREATOR_PASSWORD": login.password}
    try:
        command = [
            find_git_executable(),
            *(argument for setting in settings for argument in ("-c", setting)),
            *arguments,
        ]
        result = subprocess.run(command, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    except GitError as error:
        raise InputError(str(error)) from error
    except OSError as error:
        raise InputError(f"git could not be started: {error.strerror}") from error
    if result.returncode:
        raise InputError(f"cannot clone: {_summarize_git_error(result.stderr.decode(errors='replace'), login)}")


def _summarize_git_error(stderr: str, login: Credentials | None) -> str:
    """Return the first fatal line of `stderr` and the line before it, with the credentials `login` masked."""
    for secret in filter(None, (login.password, login.user) if login else ()):
        stderr = stderr.replace(secret, "***")
    if "terminal prompts disabled" in stderr:
        return "authentication is required, or the repository does not exist; configure a git credential helper"
    before, _, fatal = stderr.partition("fatal: ")
    lines = [line for line in before.split("\n")[:-1] if line.strip() and not line.lower().startswith(("warn", "hint"))]
    return "; ".join([*lines[-1:], *fatal.splitlines()[:1]])
