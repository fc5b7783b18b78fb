"""Read which files recent commits changed together. After a new commit, only that commit is read from git."""

from __future__ import annotations

from team_creator.hook.git import GitError, run_git
from team_creator.hook.impact_changes import ChangeSet
from team_creator.hook.impact_storage import load_cache, save_cache

MAX_HISTORY_COMMITS = 1000
MAX_COMMIT_FILES = 40  # a larger commit is a bulk change, which relates none of its files

# A merge counts as one change against the main line. With -z, two consecutive NULs start a record.
_HISTORY_OPTIONS = ("--first-parent", "-m", "--name-status", "--relative", "-z", "--format=%x00:%P")


def parse_history(log: str) -> list[tuple[str, ChangeSet]]:
    """Return (first parent, {path: is added}) for each commit in the `git log` output `log`, without deleted paths.

    A commit with no parent or with more than MAX_COMMIT_FILES files has no paths.
    """
    commits = []
    for record in log.strip("\0").split("\0\0") if log else ():
        parents, *fields = record.split("\0")
        parent = parents[1:].partition(" ")[0]
        # A shallow clone's boundary commit has no parent, and appears to add every file.
        pairs = zip(fields[::2], fields[1::2]) if parent and len(fields) <= 2 * MAX_COMMIT_FILES else ()
        commits.append((parent, {path: status.endswith("A") for status, path in pairs if not status.endswith("D")}))
    return commits


def _read_history(root: str, *revisions: str) -> list[tuple[str, ChangeSet]]:
    try:
        return parse_history(run_git(root, "log", f"-{MAX_HISTORY_COMMITS}", *_HISTORY_OPTIONS, *revisions, "--"))
    except GitError:
        return []  # a treeless clone, or a cached commit that no longer exists


def load_history(root: str, head: str, cache_path: str) -> list[ChangeSet]:
    """Return the changed paths of each first-parent commit up to `head`, newest first."""
    cached_head, cached = load_cache(cache_path) or ("", [])
    if head == cached_head:
        return list(cached)
    commits = _read_history(root, head, f"^{cached_head}") if cached_head else []
    if not commits or commits[-1][0] != cached_head:
        commits, cached = _read_history(root, head), []
    history = [*(changes for _, changes in commits), *cached][:MAX_HISTORY_COMMITS]
    save_cache(cache_path, (head, history))
    return history
