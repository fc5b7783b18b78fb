"""Resolve paths through symbolic links and git worktrees."""

from __future__ import annotations

import os
import re

FILE_SAMPLE_SIZE = 60
_MAX_SAMPLED_DIRECTORIES = 150
_MAX_NORMALIZED_DEPTH = 512  # below the recursion limit; a deeper path exceeds PATH_MAX on macOS
# Tools regenerate these directories, so they have no owner.
CACHE_DIRECTORIES = frozenset({"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".venv", "node_modules"})


def convert_shell_path(path: str) -> str:
    """On Windows, convert a Git Bash or Cygwin `path` such as `/c/repo` to a native path. Otherwise return `path`."""
    if os.path.sep == "/" or not path.startswith("/"):
        return path
    first, _, rest = path.removeprefix("/cygdrive")[1:].partition("/")
    if first == "tmp":
        return os.path.join(get_temporary_directory(), rest)
    return f"{first.upper()}:/{rest}" if len(first) == 1 and first.isalpha() else path


def join_path(cwd: str, *tokens: str) -> str:
    """Return the path formed by joining the directory `cwd` and the command-line path arguments `tokens`."""
    return os.path.join(*map(convert_shell_path, (cwd, *tokens)))


def ignores_case(path: str) -> bool:
    """Return whether `path` exists on a case-insensitive file system, tested by swapping the case of its base name."""
    directory, name = os.path.split(path)
    return (
        name != name.swapcase() and os.path.lexists(os.path.join(directory, name.swapcase())) and os.path.lexists(path)
    )


def find_checkout_root(path: str) -> str | None:
    """Return the root of the innermost git checkout that contains the absolute `path`, or None."""
    while not os.path.lexists(os.path.join(path, ".git")):
        if os.path.dirname(path) == path:
            return None
        path = os.path.dirname(path)
    return path


def find_git_prefix(directory: str | os.PathLike[str]) -> str | None:
    """Return the path from the git root to `directory` with a trailing slash, "" at the root, or None outside git."""
    real_path = os.path.realpath(directory)
    checkout = find_checkout_root(real_path)
    return checkout and f"{os.path.relpath(real_path, checkout)}/".replace(os.path.sep, "/").removeprefix("./")


def _find_common_git_directory(checkout: str) -> str:
    """Return the git directory that `checkout` shares with the other worktrees of its repository."""
    directory = os.path.join(checkout, ".git")
    try:
        with open(directory, "rb") as link:
            directory = os.path.join(checkout, os.fsdecode(link.read()).removeprefix("gitdir:").strip())
        with open(os.path.join(directory, "commondir"), "rb") as link:
            directory = os.path.join(directory, os.fsdecode(link.read()).strip())
    except OSError:
        pass  # `checkout` is not a linked worktree, so `directory` is already the common one
    return os.path.realpath(directory)


def _are_sibling_worktrees(first: str, second: str) -> bool:
    return first != second and _find_common_git_directory(first) == _find_common_git_directory(second)


def is_outside_worktree(cwd: str, path: str) -> bool:
    """Return whether `cwd` is in a linked worktree and `path` is in another checkout of the same repository."""
    worktree, checkout = find_checkout_root(cwd), find_checkout_root(path)
    if not (worktree and checkout and os.path.isfile(os.path.join(worktree, ".git"))):
        return False
    return _are_sibling_worktrees(worktree, checkout)


def locate_in_worktree(root: str, cwd: str) -> str:
    """Return the directory that corresponds to `root` in the git worktree that contains `cwd`.

    Return `root` if `cwd` is not in a worktree of the same repository.
    """
    root_checkout, checkout = find_checkout_root(root), find_checkout_root(cwd)
    if root_checkout and checkout and _are_sibling_worktrees(root_checkout, checkout):
        return checkout + root[len(root_checkout) :]
    return root


def is_descendant(path: str, directory: str) -> bool:
    return path.startswith(os.path.join(directory, ""))


def make_project_relative(root: str, real_path: str) -> str | None:
    """Return `real_path` relative to the project `root`, or None if `real_path` is outside the project.

    A path in another git worktree is made relative to the project's directory in that worktree.
    """
    root_checkout, checkout = find_checkout_root(root), find_checkout_root(real_path)
    if root_checkout and checkout and _are_sibling_worktrees(root_checkout, checkout):
        real_path = root_checkout + real_path[len(checkout) :]
    if real_path != root and not is_descendant(real_path, root):
        return None
    return os.path.relpath(real_path, root).replace(os.path.sep, "/")


def get_temporary_directory() -> str:
    return os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"


def is_temporary_path(root: str, real_path: str) -> bool:
    """Return whether `real_path` is in a temporary directory, is in no git checkout, and does not overlap `root`."""
    directories = map(os.path.realpath, (get_temporary_directory(), "/tmp", "/var/tmp"))
    overlaps_root = real_path == root or is_descendant(real_path, root) or is_descendant(root, real_path)
    is_in_directory = any(is_descendant(real_path, directory) for directory in directories)
    return is_in_directory and not overlaps_root and not find_checkout_root(real_path)


def sanitize_path(path: str) -> str:
    """Replace the characters in `path` that system calls reject: NUL, and surrogates that stand for no byte."""
    return path if path.isprintable() else re.sub(r"[\0\ud800-\udc7f\udd00-\udfff]", "\ufffd", path)


def resolve_path(path: str, *, follow: bool = True) -> str:
    """Resolve the symbolic links in `path`. If `follow` is false, do not resolve the last path segment."""
    path = sanitize_path(path)
    directory, name = os.path.split(path)
    if follow or name in ("", ".", ".."):
        return _normalize_case(os.path.realpath(path))
    return _normalize_case(os.path.join(os.path.realpath(directory), name))


def _normalize_case(real_path: str) -> str:
    """Return `real_path` with the letter case stored on disk, which `realpath` does not restore."""
    directory, name = os.path.split(real_path)
    if not name or real_path.count(os.path.sep) > _MAX_NORMALIZED_DEPTH:
        return real_path
    directory = _normalize_case(directory)
    try:
        entries = os.listdir(directory) if ignores_case(real_path) else []
    except OSError:
        entries = []
    matches = (entry for entry in entries if entry.lower() == name.lower())
    return os.path.join(directory, name if name in entries else next(matches, name))


def sample_files(directory: str, limit: int = FILE_SAMPLE_SIZE) -> list[str]:
    """Return at most `limit` files under `directory`, to bound the hook's run time on a large tree."""
    files: list[str] = []
    for visit_count, (parent, children, names) in enumerate(os.walk(directory)):
        children[:] = sorted(name for name in children if name not in CACHE_DIRECTORIES and name != ".git")
        files += (os.path.join(parent, name) for name in sorted(names))
        if len(files) >= limit or visit_count >= _MAX_SAMPLED_DIRECTORIES:
            break
    return files[:limit]
