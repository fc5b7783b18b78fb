"""Find and read a Claude Code task list: a directory with one JSON file per task."""

import os
import re
from pathlib import Path
from typing import Any, Literal

import msgspec

from team_creator.errors import InputError, require_directory
from team_creator.model.base import Diagnostic, Value
from team_creator.scan.reading import read_text

MAX_TASKS = 200_000
MAX_TASK_BYTES = 2**20
MAX_SUGGESTED_LISTS = 5

Status = Literal["pending", "in_progress", "completed"]


class Task(Value, frozen=True, gc=False):
    id: str
    subject: str
    status: Status
    owner: str
    description: str
    blocked_by: tuple[str, ...]
    blocks: tuple[str, ...]
    files: tuple[str, ...]  # from `metadata.files`


class TaskList(Value, frozen=True):
    tasks: dict[str, Task]  # keyed by ID, in numeric order
    errors: tuple[Diagnostic, ...]


class _TaskFile(Value, frozen=True, rename="camel"):
    id: str | int
    subject: str
    status: Literal[Status, "deleted"] = "pending"
    owner: str | None = None
    description: str | None = None
    blocked_by: tuple[str | int, ...] | None = None
    blocks: tuple[str | int, ...] | None = None
    metadata: dict[str, Any] | None = None


def get_claude_directory() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def get_team_directory(name: str) -> Path:
    """Return the directory of the task list `name`, replacing special characters with `-` as Claude Code does."""
    return get_claude_directory() / "tasks" / re.sub(r"[^A-Za-z0-9_-]", "-", name)


def find_session_directory() -> Path | None:
    """Return the task directory of the current Claude Code session, or None if there is none.

    A named task list takes precedence over an agent team's list, which takes precedence over the session's list.
    """
    session = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    names = [os.environ.get("CLAUDE_CODE_TASK_LIST_ID", ""), *([f"session-{session[:8]}", session] if session else [])]
    return next((directory for name in names if name and (directory := get_team_directory(name)).is_dir()), None)


def resolve_task_directory(team: str | None, directory: Path | None) -> Path:
    if team is not None and directory is not None:
        raise InputError("pass --team or --dir, not both")
    if directory is not None:
        require_directory(directory)
        return directory
    candidate = get_team_directory(team) if team else find_session_directory()
    if candidate and candidate.is_dir():
        return candidate
    lists = sorted(filter(Path.is_dir, get_claude_directory().glob("tasks/*")), key=os.path.getmtime, reverse=True)
    hint = f"; the latest lists are {', '.join(path.name for path in lists[:MAX_SUGGESTED_LISTS])}" if lists else ""
    message = f"{candidate} does not exist" if candidate else "name a task list with --team NAME or --dir DIR"
    raise InputError(message + hint)


def get_sort_key(task_id: str) -> tuple[int, str]:
    """Return a key that sorts `task_id` numerically, so that "2" precedes "10"."""
    return len(task_id), task_id


def _read_task(directory: Path, name: str) -> Task | None:
    stored = msgspec.json.decode(read_text(directory, name, MAX_TASK_BYTES), type=_TaskFile)
    if stored.status == "deleted":
        return None
    files = (stored.metadata or {}).get("files")
    return Task(
        id=str(stored.id),
        subject=stored.subject,
        status=stored.status,
        owner=stored.owner or "",
        description=stored.description or "",
        blocked_by=tuple(map(str, stored.blocked_by or ())),
        blocks=tuple(map(str, stored.blocks or ())),
        files=tuple(file for file in files if isinstance(file, str)) if isinstance(files, list) else (),
    )


def read_tasks(directory: Path) -> TaskList:
    """Read the tasks in `directory`. An unreadable or invalid file is skipped and listed in `errors`."""
    directory = directory.resolve()
    names = [name for name in os.listdir(directory) if name.endswith(".json") and name[0] != "."]
    if len(names) > MAX_TASKS:
        raise InputError(f"{directory} contains more than {MAX_TASKS:,} tasks")
    tasks: dict[str, Task] = {}
    errors = []
    for name in sorted(names, key=get_sort_key):
        try:
            task = _read_task(directory, name)
        except OSError as error:
            errors.append(Diagnostic(name, f"not read: {error.strerror}"))
        except (msgspec.DecodeError, RecursionError) as error:
            errors.append(Diagnostic(name, f"not a task: {error}"))
        else:
            if task and tasks.setdefault(task.id, task) is not task:
                errors.append(Diagnostic(name, f"not read: another file already has the id {task.id}"))
    return TaskList({key: tasks[key] for key in sorted(tasks, key=get_sort_key)}, tuple(errors))
