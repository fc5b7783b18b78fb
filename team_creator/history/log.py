"""Read and parse recent commits from `git log`."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import lru_cache
from pathlib import Path

from team_creator.model.base import Value
from team_creator.model.paths import ROOT, get_basename
from team_creator.scan.git import GitError, GitProcess, enlarge_pipe_buffer, find_work_tree
lazy from team_creator.scan.repository import Repository

MAX_COMMITS = 1000
MAX_CHANGES = 30  # a commit that changes more files is a bulk commit

# With -z, each record is four header fields, then a status and a path per file, all NUL-terminated.
# No field can be empty, so two consecutive NULs start a record.
_LOG_FORMAT = "%x00%at%x00<%an>%ae%x00:%s%x00:%(trailers:key=Signed-off-by,separator=%x20)"
_LOG_OPTIONS = (
    # Requiring one parent excludes merges, and a shallow clone's boundary commit, which appears to add every file.
    *("--min-parents=1", "--max-parents=1"),
    # Most bots are named `name[bot]`. Filtering them in git keeps them from counting towards MAX_COMMITS.
    *("--basic-regexp", "--author=^[^[]*$"),
    *("--name-status", "--relative", "-z", "--encoding=UTF-8", f"--format={_LOG_FORMAT}"),
)
_BOT_AUTHOR = re.compile(
    r"[-_ ]bot>|\bbot@|github-actions|actions?@github|renovate|weblate|crowdin|transifex|automation", re.I
)


class Commit(Value, frozen=True, gc=False):
    """A non-merge commit by a human author. `paths` and `added` are empty for a bulk commit."""

    time: int  # the author date, in seconds since the epoch
    subject: str
    signed_off: bool
    paths: tuple[str, ...]  # added and modified files; deleted files are excluded
    added: frozenset[str]  # excludes files that only moved to another directory


@lru_cache(maxsize=MAX_COMMITS)
def _is_bot(author: str) -> bool:
    return bool(_BOT_AUTHOR.search(author))


def _parse_records(log: str, max_changes: int) -> Iterator[Commit]:
    for record in log.strip("\0").split("\0\0") if log else ():
        timestamp, author, subject, trailers, *changes = record.split("\0")
        if _is_bot(author):
            continue
        pairs = zip(changes[::2], changes[1::2], strict=True) if len(changes) <= 2 * max_changes else ()
        statuses = {path: status[-1:] for status, path in pairs}
        deleted_names = {get_basename(path) for path, status in statuses.items() if status == "D"}
        paths = tuple([path for path, status in statuses.items() if status != "D"])
        added = frozenset([path for path in paths if statuses[path] == "A" and get_basename(path) not in deleted_names])
        yield Commit(int(timestamp or 0), subject[1:], trailers != ":", paths, added)


def _start_log(root: Path, revisions: str = "HEAD") -> GitProcess:
    pathspec = [] if find_work_tree(root) == root else ["."]
    options = (f"--max-count={MAX_COMMITS}", "--ignore-missing", *_LOG_OPTIONS)
    process = GitProcess(root, "log", *options, revisions, "--", *pathspec)
    enlarge_pipe_buffer(process)
    return process


def read_log(root: Path, revisions: str = "HEAD") -> str:
    """Return the `git log` output for `revisions` in `root`, or "" if they do not exist. Raise GitError on failure."""
    return _start_log(root, revisions).read_output()


@contextmanager
def prefetch_log(root: Path) -> Iterator[GitProcess | None]:
    """Run `git log` in `root` in the background. Yield the process for `finish_log`, or None if it cannot start."""
    try:
        process = _start_log(root) if find_work_tree(root) else None
    except GitError:
        process = None
    with closing(process) if process else nullcontext():
        yield process


def parse_log(log: str, max_changes: int = MAX_CHANGES) -> tuple[Commit, ...]:
    """Return the non-bot commits in the `git log` output `log`, newest first, or () if `log` is malformed.

    A commit that changes more than `max_changes` files is returned with no paths.
    """
    try:
        return tuple(_parse_records(log, max_changes))
    except ValueError:
        return ()


def finish_log(repo: Repository, prefetched_log: GitProcess | None = None) -> str:
    """Wait for the `git log` output of `repo` and return it. If git fails, add a diagnostic and return ""."""
    try:
        return (prefetched_log or _start_log(repo.root)).read_output() if repo.in_git else ""
    except GitError as error:
        repo.add_diagnostic(ROOT, f"read with no history, because `git log` failed: {error}")
        return ""
