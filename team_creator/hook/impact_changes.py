"""List changed files by comparing blob hashes, because `git diff` would run the repository's filters."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import closing

from team_creator.hook.git import GitError, GitProcess, run_git, split_git_paths
from team_creator.hook.impact_storage import read_project_file

ChangeSet = dict[str, bool]  # changed paths, each with whether it was added

_MAX_HASHED_BYTES = 32 * 2**20
_SHA1_DIGITS = 40
_STATUS_OPTIONS = ("-z", "--name-status", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv")
_INDEX_ENTRY = r"(?m)^100\d+ (\w+) \d\t([^\0]+)\0.*\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)\t.*\n"


def resolve_commit(root: str, name: str) -> str:
    """Return the hash of the commit `name`, or "" if `name` is HEAD and the repository `root` has no commits."""
    try:
        return run_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}").strip()
    except GitError as error:
        if name == "HEAD" and not str(error):
            return ""
        raise GitError(str(error) or f"no commit {name!r}") from error


def list_changes(root: str, revision: str = "HEAD") -> ChangeSet:
    """Return the committed and uncommitted changes in `root` since the merge base of HEAD and `revision`.

    If `revision` is a `..` or `...` range, return the changes in that range.
    """
    start, dots, end = revision.partition("..." if "..." in revision else "..")
    first = resolve_commit(root, start or "HEAD")
    last = first if revision == "HEAD" else resolve_commit(root, end or "HEAD")
    base = first if dots == ".." or first == last else _find_merge_base(root, first, last)
    if dots:
        return _parse_statuses(run_git(root, "diff-tree", "-r", *_STATUS_OPTIONS, base, last))
    with closing(GitProcess(root, "ls-files", "-z", "--others", "--exclude-standard")) as untracked:
        changes = dict.fromkeys(_iter_modified_files(root), False) | list_staged_changes(root, base)
        changes |= dict.fromkeys(split_git_paths(untracked.read_output()), True)
    return dict(sorted(changes.items()))


def list_staged_changes(root: str, base: str) -> ChangeSet:
    """Return the differences between the commit `base` and the index.

    If `base` is empty, report every file as added.
    """
    if not base:
        return dict.fromkeys(split_git_paths(run_git(root, "ls-files", "-z")), True)
    return _parse_statuses(run_git(root, "diff-index", "--cached", *_STATUS_OPTIONS, base, "--"))


def _parse_statuses(output: str) -> ChangeSet:
    fields = output.split("\0")
    return {path: status == "A" for status, path in zip(fields[::2], fields[1::2])}


def _find_merge_base(root: str, first: str, last: str) -> str:
    try:
        return run_git(root, "merge-base", first, last).strip()
    except GitError:
        return first  # no common ancestor, as in a shallow clone


def _iter_modified_files(root: str) -> Iterator[str]:
    with closing(GitProcess(root, "ls-files", "-z", "--deleted")) as deleted:
        entries = re.finditer(_INDEX_ENTRY, run_git(root, "ls-files", "-z", "-s", "--debug"))
        for digest, path, seconds, nanoseconds, size in (entry.groups() for entry in entries):
            try:
                info = os.lstat(f"{root}/{path}")
            except OSError:
                continue  # deleted, or outside a sparse checkout
            is_unchanged = info.st_size == int(size) and info.st_mtime_ns == int(seconds) * 10**9 + int(nanoseconds)
            if not is_unchanged and not _matches_blob_hash(read_project_file(root, path, _MAX_HASHED_BYTES), digest):
                yield path
        yield from split_git_paths(deleted.read_output())


def _matches_blob_hash(data: bytes, digest: str) -> bool:
    algorithm = "sha1" if len(digest) == _SHA1_DIGITS else "sha256"
    variants = (data, data.replace(b"\r\n", b"\n"))  # git may have converted the line endings
    return any(hashlib.new(algorithm, b"blob %d\0%b" % (len(blob), blob)).hexdigest() == digest for blob in variants)
