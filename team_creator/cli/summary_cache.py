"""Cache the output of an `analyze` that changed nothing, keyed by a fingerprint of everything that it read.

Files are identified by their stat data, as in git's index. The key is computed before the run and again after it.
"""

import hashlib
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

import msgspec

from team_creator.cli.printing import get_terminal
from team_creator.errors import InputError
from team_creator.hook.impact_storage import load_cache, save_cache
from team_creator.hook.storage import find_storage_directory
from team_creator.model.base import Value
from team_creator.model.output import CLAUDE_AGENTS, CONFIG_FILE, LOCK_FILE
from team_creator.model.paths import ROOT, list_ancestors
from team_creator.scan.git import GitError, GitProcess, find_git_executable
from team_creator.scan.listing import start_listing
from team_creator.write.disk import MUTEX_FILE, resolve_path
from team_creator.write.ignored import find_ignore_rules
from team_creator.write.instructions import INSTRUCTION_FILES
from team_creator.write.lock import read_lock
lazy from team_creator.pipeline import Analysis

_CACHE_NAME = "analyze-summary"
_TRANSIENT_FAILURES = ("not read", "not parsed: it took")  # prefixes of diagnostics; those of git are at ROOT
_SECOND_NS = 10**9
_COARSEST_TIMESTAMP_NS = 2 * _SECOND_NS  # FAT's resolution
# Prints the commit, then the paths of the files that alter its ancestry.
_HISTORY_QUERY = ("HEAD", "--git-path", "shallow", "--git-path", "info/grafts")


class Summary(Value, frozen=True):
    text: str
    warnings: tuple[str, ...]


class Fingerprint(Value, frozen=True):
    digest: str
    team_paths: frozenset[str]
    newest_ns: int  # the latest time at which a file may have changed


class SummaryCache:
    """The cache of the repository at `path`. It is inactive unless that is the root of a git work tree."""

    def __init__(self, path: Path) -> None:
        self._root = Path(os.path.realpath(path))
        self._fingerprint = compute_fingerprint(self._root)
        self._directory = self._fingerprint and find_storage_directory(str(self._root / LOCK_FILE))
        self._start_ns = 0

    def load_summary(self) -> Summary | None:
        """Return the stored summary if no input has changed. Otherwise record the start time of the run for saving."""
        if not (self._fingerprint and self._directory):
            return None
        with suppress(msgspec.ValidationError):
            digest, summary = msgspec.convert(load_cache(f"{self._directory}/{_CACHE_NAME}"), tuple[str, Summary])
            if digest == self._fingerprint.digest:
                return summary
        with suppress(OSError):  # use the file system's clock, which may differ from this machine's
            os.utime(self._directory)
            self._start_ns = os.stat(self._directory).st_ctime_ns
        return None

    def save_summary(self, analysis: Analysis, summary: Summary) -> None:
        """Store `summary` if a run with the same fingerprint is certain to repeat `analysis`."""
        fingerprint = self._fingerprint
        if (
            fingerprint
            # A file that changed in the clock tick in which the run started could change again undetected.
            and fingerprint.newest_ns < self._start_ns
            and _is_analysis_repeatable(analysis, fingerprint.team_paths)
            and compute_fingerprint(self._root) == fingerprint
        ):
            save_cache(f"{self._directory}/{_CACHE_NAME}", msgspec.to_builtins((fingerprint.digest, summary)))


def _is_analysis_repeatable(analysis: Analysis, team_paths: frozenset[str]) -> bool:
    """Return whether `analysis` succeeded, wrote nothing, and read only what the fingerprint covers."""
    update, diagnostics = analysis.update, analysis.profile.repo.diagnostics
    return (
        not (update.steps or update.needs_attention or analysis.config.templates)
        and team_paths.issuperset(change.path for change in update.changes)
        and not any(entry.path == ROOT or entry.message.startswith(_TRANSIENT_FAILURES) for entry in diagnostics)
    )


def compute_fingerprint(root: Path) -> Fingerprint | None:
    """Return the fingerprint of the resolved `root`, or None if it cannot be cached. A full run reports any error."""
    # On Windows, `st_ctime` is the creation time, so an edit that restores the modification time would be missed.
    if os.name == "nt" or not os.path.lexists(root / ".git"):
        return None
    try:
        drafts = start_listing(root)
        with closing(GitProcess(root, "rev-parse", *_HISTORY_QUERY)) as history:
            team_paths, installed_paths = _list_team_paths(root), list(_list_installed_paths())
            head, *ancestry_paths = history.read_output().splitlines()
        *_, listing = drafts
        ignore_rules = find_ignore_rules(root, sorted(team_paths))
    except InputError, GitError, OSError:
        return None
    paths = [*listing.paths, *listing.links, *sorted(team_paths)]
    directories = sorted({name for parent in set(map(os.path.dirname, paths)) for name in list_ancestors(parent)})
    # Installing, upgrading or removing a library changes the time of its directory on `sys.path`.
    library_times = [os.stat(entry).st_mtime_ns for entry in sys.path if os.path.exists(entry)]
    environment = sys.version, sys.path, library_times, os.geteuid(), get_terminal()
    # Staging a file reorders the listing, which has no effect on the result.
    files = sorted(listing.paths), sorted(listing.links), listing.in_git, listing.diagnostics
    digest = hashlib.sha256(ascii((environment, str(root), head, files, ignore_rules)).encode())
    newest_ns = 0
    for path in (*sorted(paths), *directories, *ancestry_paths, *installed_paths):
        state, changed_ns = _get_file_state(os.path.join(root, path))
        digest.update(os.fsencode(f"{path}\0{state}\0"))
        newest_ns = max(newest_ns, changed_ns)
    return Fingerprint(digest.hexdigest(), team_paths, newest_ns)


def _list_team_paths(root: Path) -> frozenset[str]:
    """Return the paths that `analyze` reads even if git ignores them or they do not exist."""
    lock, directory = read_lock(root).lock, resolve_path(root, CLAUDE_AGENTS)
    agents = (f"{CLAUDE_AGENTS}/{file.relative_to(directory)}" for file in directory.rglob("*.md"))
    recorded = (*lock.files, *lock.retained) if lock else ()
    return frozenset((LOCK_FILE, CONFIG_FILE, MUTEX_FILE, *INSTRUCTION_FILES, *recorded, *agents))


def _list_installed_paths() -> Iterator[str]:
    """Yield git's executable, and the code, data and templates of this package."""
    yield find_git_executable()
    for package in ("team_creator", "team_creator.templates"):  # separate directories in an editable install
        for directory, subdirectories, names in os.walk(import_module(package).__path__[0]):
            subdirectories[:] = sorted(set(subdirectories) - {"__pycache__"})
            yield from (f"{directory}/{name}" for name in sorted(names))


def _get_file_state(path: str) -> tuple[str, int]:
    """Return text that changes when the file at `path` does, and the latest time at which it may have changed."""
    target = ""
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            status = os.stat(target := os.path.realpath(path))
    except OSError as error:
        return f"{target} {error.errno}", 0
    if stat.S_ISDIR(status.st_mode):  # its times also change with ignored files
        return f"{target} {status.st_mode}", 0
    changed_ns = max(status.st_mtime_ns, status.st_ctime_ns)
    state = f"{target} {status.st_mode} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return state, changed_ns if changed_ns % _SECOND_NS else changed_ns + _COARSEST_TIMESTAMP_NS
