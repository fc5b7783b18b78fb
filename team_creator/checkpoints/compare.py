"""Compare two checkpoints."""

from collections.abc import Mapping

from team_creator.checkpoints.notes import Entry
from team_creator.model.base import Value
from team_creator.schemas.checkpoint import Checkpoint, TaskSummary, Usage

FieldValue = str | int | TaskSummary | None


class Change(Value, frozen=True):
    before: FieldValue
    after: FieldValue


class Difference(Value, frozen=True):
    before: str  # commit hash, as is `after`
    after: str
    fields: dict[str, Change]
    files_only_before: list[str]
    files_only_after: list[str]
    tasks: dict[str, Change]  # by id
    usage: dict[str, Change]  # empty unless both have totals
    partial: bool  # files or tasks were omitted from either checkpoint


def _diff_mappings(before: Mapping[str, FieldValue], after: Mapping[str, FieldValue]) -> dict[str, Change]:
    changes = {key: Change(before.get(key), after.get(key)) for key in {**before, **after}}
    return {key: change for key, change in changes.items() if change.before != change.after}


def _get_metadata(record: Checkpoint) -> dict[str, str | None]:
    fields = {"agent": record.agent, "model": record.model, "team": record.team, "branch": record.branch}
    return fields | {"message": record.message}


def _flatten_usage(usage: Usage) -> dict[str, int]:
    return {"tool_calls": usage.tool_calls} | {f"{kind}_tokens": count for kind, count in usage.tokens.items()}


def compare_checkpoints(first: Entry, second: Entry) -> Difference:
    old, new = first.checkpoint, second.checkpoint
    return Difference(
        before=first.commit,
        after=second.commit,
        fields=_diff_mappings(_get_metadata(old), _get_metadata(new)),
        files_only_before=sorted(set(old.files) - set(new.files)),
        files_only_after=sorted(set(new.files) - set(old.files)),
        tasks=_diff_mappings(*({task.id: task for task in checkpoint.tasks} for checkpoint in (old, new))),
        usage=_diff_mappings(_flatten_usage(old.usage), _flatten_usage(new.usage)) if old.usage and new.usage else {},
        partial=any(checkpoint.files_omitted or checkpoint.tasks_omitted for checkpoint in (old, new)),
    )
