"""Decide whether a token in a prompt is a path, and whether that path exists."""

import os
import re

from team_creator.model.paths import ROOT, get_basename, join_path
from team_creator.scan.repository import Repository

# Excludes placeholders, variables, URLs, flags, scoped packages and paths outside the repository.
_PATH = re.compile(r"(?![-/~@]|\.\./)(?:[\w.@+*?/\[\]()$ -]|\\[\[\]])+")
_NOT_A_PATH = re.compile(r"(?<![\[.])\.\.|//|^\$|\$[A-Z]|\(\)")


def is_path_like(repo: Repository, token: str) -> bool:
    """Return whether `token` is a path with a slash, or a file name with an extension that occurs in `repo`."""
    if not _PATH.fullmatch(token) or _NOT_A_PATH.search(token):
        return False
    suffix = os.path.splitext(token)[1].lower()
    return "/" in token or ("*" not in token and bool(suffix) and suffix in repo.by_suffix)


def path_exists(repo: Repository, token: str, directory: str = ROOT) -> bool:
    """Return whether the path or pattern `token` exists in `directory`, including files that the scan excluded."""
    path = join_path(directory, token.removeprefix("/"))
    if path in repo.files or os.path.lexists(os.path.join(repo.root, path)) or repo.count_files_under(path):
        return True
    return bool(repo.find_files_by_pattern(f"/{path}" if "/" in token else get_basename(path)))


def starts_with_top_level_directory(repo: Repository, token: str) -> bool:
    """Return whether the first path segment of `token` is a top-level directory of `repo`."""
    first_segment, slash, _ = token.removeprefix("./").partition("/")
    return bool(slash and first_segment and repo.count_files_under(first_segment))
