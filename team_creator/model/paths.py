"""Helpers for relative POSIX paths, with `.` as the root. Paths are strings, since `Path` is slow for 100,000 files."""

import posixpath
import re
from collections.abc import Collection, Container, Iterable
from functools import lru_cache

ROOT = "."
_CACHE_SIZE = 2**14
_WILDCARD = re.compile(r"[*?\[\\]")
_SPECIAL_IN_PATTERN = re.compile(r"[\[\]*?\\]| $")


def get_parent(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def get_basename(path: str) -> str:
    return path.rpartition("/")[2]


def get_stem(path: str) -> str:
    """Return the file name of `path` up to its first dot: `user` for `src/user.test.ts`."""
    name = path[path.rfind("/") + 1 :]
    dot = name.find(".", 1)
    return name if dot < 0 else name[:dot]


def join_path(directory: str, path: str) -> str:
    """Join `path` to `directory` and normalise `..` segments. The result may be outside the repository."""
    is_plain = directory and not directory.endswith("/") and not path.startswith("/")  # `posixpath.join` is slow
    return posixpath.normpath(f"{directory}/{path}" if is_plain else posixpath.join(directory, path))


def make_relative(path: str, directory: str) -> str:
    return path if directory == ROOT else posixpath.relpath(f"/{path}", f"/{directory}")


def requires_owner(path: str) -> bool:
    """Return whether the source file `path` needs an owner. Root files and hidden directories only configure tools."""
    return "/" in path and not path.startswith(".")


def is_within(path: str, directory: str) -> bool:
    return directory in (ROOT, path) or path.startswith(directory + "/")


@lru_cache(maxsize=_CACHE_SIZE)
def list_ancestors(path: str) -> tuple[str, ...]:
    """Return `path` itself, then each of its ancestors, ending with the root."""
    ancestors = []
    while path != ROOT:
        ancestors.append(path)
        path = get_parent(path)
    return (*ancestors, ROOT)


def find_nearest_ancestor(path: str, directories: Container[str]) -> str | None:
    """Return the deepest of `directories` that equals or contains `path`, or None."""
    for directory in list_ancestors(path):
        if directory in directories:
            return directory
    return None


def find_common_prefix(strings: Collection[str]) -> str:
    """Return the longest prefix, in characters, that all of `strings` share."""
    first, last = min(strings, default=""), max(strings, default="")
    return next((first[:index] for index, character in enumerate(first) if character != last[index]), first)


def find_common_directory(paths: Iterable[str]) -> str:
    """Return the deepest directory that contains all of the file `paths`."""
    return get_parent(find_common_prefix(list(paths)) + "_")


def make_file_pattern(path: str) -> str:
    """Return the anchored gitignore pattern that matches exactly `path`."""
    return "/" + _SPECIAL_IN_PATTERN.sub(r"\\\g<0>", path)


def make_directory_pattern(directory: str) -> str:
    """Return the anchored gitignore pattern that matches everything under `directory`."""
    return "/**" if directory == ROOT else make_file_pattern(directory) + "/**"


def get_pattern_directory(pattern: str) -> str:
    """Return the deepest directory that contains every possible match of the gitignore `pattern`."""
    if "/" not in pattern.rstrip("/ "):
        return ROOT
    return get_parent(_WILDCARD.split(pattern.lstrip("/"), maxsplit=1)[0] + "_")
