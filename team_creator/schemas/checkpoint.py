"""A checkpoint as stored in a git note: one line of JSON."""

from typing import Annotated

import msgspec

from team_creator.model.base import Value

CHECKPOINT_VERSION = 1


class TaskSummary(Value, frozen=True):
    id: str
    subject: str
    status: str
    owner: str | None = None


class Usage(Value, frozen=True):
    """Tool-call and token totals of a session's transcript and its subagents' transcripts."""

    tool_calls: int
    tools: dict[str, int]  # call counts of the most used tools
    tokens: dict[str, int]
    models: tuple[str, ...]


class Checkpoint(Value, frozen=True):
    version: int
    created: str  # UTC, in ISO 8601
    agent: Annotated[str, msgspec.Meta(min_length=1)]
    model: str | None = None
    team: str | None = None
    branch: str | None = None
    message: str | None = None
    files: tuple[str, ...] = ()
    files_omitted: int = 0
    tasks: tuple[TaskSummary, ...] = ()
    tasks_omitted: int = 0
    usage: Usage | None = None
