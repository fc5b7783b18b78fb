"""Store checkpoints in git notes as JSON Lines, so that appends, merges and rebases preserve all of them."""

import re
from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path

import msgspec
lazy from filelock import FileLock, Timeout

from team_creator.errors import InputError
from team_creator.model.base import Value
from team_creator.scan.git import GitError, find_work_tree, run_git
from team_creator.schemas.checkpoint import CHECKPOINT_VERSION, Checkpoint

NOTES_REF = "refs/notes/agent-checkpoints"
SHORT_HASH_LENGTH = 10
LOCK_TIMEOUT = 30
COMMITS_PER_CALL = 500  # fits the smallest OS limit on command-line length

_RECORD_START = re.compile(r"\0([0-9a-f]{40,64})\0")


class Entry(Value, frozen=True):
    commit: str
    subject: str
    checkpoint: Checkpoint


class Listing(Value, frozen=True):
    entries: list[Entry]  # newest first
    warnings: list[str]


class _VersionHeader(Value, frozen=True):
    version: int


def run_git_at_root(directory: Path, command: str, *arguments: str) -> str:
    """Run git at the root of the work tree that contains `directory`, and return its stdout."""
    root = find_work_tree(directory.resolve()) if directory.is_dir() else None
    if root is None:
        raise InputError(f"{directory.resolve()} is not in a git repository")
    try:
        return run_git(root, command, *arguments)
    except GitError as error:
        hint = "; set user.name and user.email with `git config`" if "identity" in str(error) else ""
        raise InputError(f"git {command} failed: {error}{hint}") from error


def resolve_commit(directory: Path, revision: str) -> str:
    options = ("--ignore-missing", "--no-walk", "--end-of-options")
    output = run_git_at_root(directory, "rev-list", *options, f"{revision}^{{commit}}", "--")
    if len(output.split()) != 1 or ".." in revision:
        raise InputError("HEAD has no commit yet" if revision == "HEAD" else f"{revision} does not name a commit")
    return output.strip()


def append_checkpoint(directory: Path, commit: str, checkpoint: Checkpoint) -> None:
    # git updates the notes ref without compare-and-swap, so concurrent appends would lose a checkpoint.
    git_directory = run_git_at_root(directory, "rev-parse", "--path-format=absolute", "--git-common-dir").removesuffix(
        "\n"
    )
    try:
        with FileLock(Path(git_directory, "agent-checkpoints.flock"), timeout=LOCK_TIMEOUT):
            line = msgspec.json.encode(checkpoint).decode()
            run_git_at_root(directory, "notes", f"--ref={NOTES_REF}", "append", "-m", line, commit)
            _enable_note_rewriting(directory)
    except Timeout as error:
        raise InputError(f"timed out after {LOCK_TIMEOUT} s waiting for the checkpoint lock") from error


def _enable_note_rewriting(directory: Path) -> None:
    """Make git copy checkpoints on rebase and amend. By default they would stay on the discarded commits."""
    option = ("--local", "--replace-all", "--fixed-value", "notes.rewriteRef")
    run_git_at_root(directory, "config", *option, NOTES_REF, NOTES_REF)


def _parse_checkpoint(line: str) -> Checkpoint:
    data = line.lstrip("\ufeff").encode(errors="replace")
    version = msgspec.json.decode(data, type=_VersionHeader).version
    if version != CHECKPOINT_VERSION:
        raise msgspec.DecodeError(f"it has version {version}, and this team-creator reads version {CHECKPOINT_VERSION}")
    return msgspec.json.decode(data, type=Checkpoint)


def _read_notes(directory: Path, commits: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Return (hash, subject, note) for each of `commits` that exists, by descending commit time."""
    options = ("--no-walk", "--ignore-missing", "--no-notes", f"--notes={NOTES_REF}", "--encoding=UTF-8")
    records = []
    for chunk in batched(commits, COMMITS_PER_CALL, strict=False):
        log = run_git_at_root(directory, "log", *options, "--format=%x00%H%x00%ct %s%n%N", *chunk, "--")
        fields = _RECORD_START.split(log)
        for commit, text in zip(fields[1::2], fields[2::2], strict=True):
            heading, _, note = text.partition("\n")
            time, _, subject = heading.partition(" ")
            records.append((int(time or 0), commit, subject.encode(errors="replace").decode(), note))
    return (record[1:] for record in sorted(records, reverse=True))


def get_commit_subject(directory: Path, commit: str) -> str:
    return next(_read_notes(directory, [commit]))[1]


def read_checkpoints(directory: Path, commits: Sequence[str] | None = None) -> Listing:
    """Return the checkpoints of `commits` (default: all annotated commits), with a warning for each invalid line."""
    if commits is None:
        commits = run_git_at_root(directory, "notes", f"--ref={NOTES_REF}", "list").split()[1::2]
    entries, warnings = [], []
    newest_commits: dict[str, str] = {}
    for commit, subject, note in _read_notes(directory, commits):
        for number, line in reversed(list(enumerate(note.split("\n"), start=1))):
            try:
                # A rebase copies a note and keeps the original: list only the newest commit's copy.
                if line.strip() and newest_commits.setdefault(line, commit) == commit:
                    entries.append(Entry(commit, subject, _parse_checkpoint(line)))
            except (msgspec.DecodeError, RecursionError) as error:
                warnings.append(
                    f"the note on {commit[:SHORT_HASH_LENGTH]}, line {number}, is not a checkpoint: {error}"
                )
    return Listing(sorted(entries, key=lambda entry: entry.checkpoint.created, reverse=True), warnings)
