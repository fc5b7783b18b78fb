"""Create a checkpoint for HEAD."""

from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from team_creator.checkpoints import notes
from team_creator.checkpoints.transcript import read_usage
from team_creator.errors import InputError
from team_creator.schemas.checkpoint import CHECKPOINT_VERSION, Checkpoint, TaskSummary
from team_creator.tasks.files import find_session_directory, get_team_directory, read_tasks
from team_creator.util.redact import redact_text

MAX_BYTES = 9_900  # of a checkpoint as one line of JSON
MAX_NAME_BYTES = 200
MAX_MESSAGE_BYTES = 1500
MAX_TASKS = 250  # more than fit in a note; the cap avoids redacting tasks that would be dropped

_STATUS_ORDER = ("completed", "in_progress", "pending")


def _redact_and_truncate_text(text: str | None, limit: int = MAX_NAME_BYTES) -> str | None:
    """Return `text` as one line of at most `limit` bytes with secrets redacted, or None if `text` is empty."""
    tokens = "".join(character if character.isprintable() else " " for character in redact_text(text or "")).split()
    data = " ".join(tokens).encode()
    return (data[:limit].decode(errors="ignore") + "…" * (len(data) > limit)) or None


def _summarize_tasks(team: str | None) -> tuple[list[TaskSummary], int, list[str]]:
    """Return (summaries, omitted count, warnings) for the task list of `team`, with completed tasks first."""
    directory = get_team_directory(team) if team else find_session_directory()
    if directory is None or not directory.is_dir():
        return [], 0, [f"{directory} does not exist, so no task is recorded"] if team else []
    task_list = read_tasks(directory)
    tasks = sorted(task_list.tasks.values(), key=lambda task: _STATUS_ORDER.index(task.status))
    summaries = [
        TaskSummary(
            _redact_and_truncate_text(task.id) or "",
            _redact_and_truncate_text(task.subject) or "",
            task.status,
            _redact_and_truncate_text(task.owner),
        )
        for task in tasks[:MAX_TASKS]
    ]
    return summaries, len(tasks) - len(summaries), [f"{error.path}: {error.message}" for error in task_list.errors]


def _list_changed_files(directory: Path, commit: str) -> tuple[str, ...]:
    """Return the paths that `commit` changed relative to its first parent."""
    options = ("-1", "--root", "-m", "--first-parent", "--name-only", "-z", "--format=")
    names = notes.run_git_at_root(directory, "log", *options, commit, "--")
    return tuple(name for name in names.encode(errors="replace").decode().split("\0") if name)


def _get_json_size(value: object) -> int:
    return len(msgspec.json.encode(value))


def _truncate_checkpoint(record: Checkpoint) -> Checkpoint:
    """Drop items from `record.files` and `record.tasks` until `record` fits MAX_BYTES, and record how many."""
    while _get_json_size(record) > MAX_BYTES and (record.files or record.tasks):
        if _get_json_size(record.files) > _get_json_size(record.tasks):
            count = len(record.files) * 9 // 10
            omitted = record.files_omitted + len(record.files) - count
            record = replace(record, files=record.files[:count], files_omitted=omitted)
        else:
            count = len(record.tasks) * 9 // 10
            omitted = record.tasks_omitted + len(record.tasks) - count
            record = replace(record, tasks=record.tasks[:count], tasks_omitted=omitted)
    return record


def create_checkpoint(
    directory: Path,
    agent: str,
    *,
    team: str | None = None,
    model: str | None = None,
    message: str | None = None,
    transcript: Path | None = None,
) -> tuple[notes.Entry, list[str]]:
    """Append a checkpoint to the git note on HEAD. Return the new entry, and warnings about unreadable input."""
    if not (name := _redact_and_truncate_text(agent)):
        raise InputError("--agent must not be empty")
    commit = notes.resolve_commit(directory, "HEAD")
    usage, transcript_warnings = read_usage(transcript) if transcript else (None, [])
    tasks, omitted, task_warnings = _summarize_tasks(team)
    checkpoint = Checkpoint(
        version=CHECKPOINT_VERSION,
        created=datetime.now(UTC).isoformat(timespec="milliseconds"),
        agent=name,
        model=_redact_and_truncate_text(model or (usage.models[0] if usage and usage.models else None)),
        team=_redact_and_truncate_text(team),
        branch=_redact_and_truncate_text(notes.run_git_at_root(directory, "branch", "--show-current")),
        message=_redact_and_truncate_text(message, MAX_MESSAGE_BYTES),
        files=_list_changed_files(directory, commit),
        tasks=tuple(tasks),
        tasks_omitted=omitted,
        usage=usage,
    )
    entry = notes.Entry(commit, notes.get_commit_subject(directory, commit), _truncate_checkpoint(checkpoint))
    notes.append_checkpoint(directory, commit, entry.checkpoint)
    return entry, transcript_warnings + task_warnings
