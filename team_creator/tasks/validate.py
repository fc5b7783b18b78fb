"""Validate a task list."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import Literal

from team_creator.hook.ownership import find_owner
from team_creator.hook.patterns import matches_pattern_list
from team_creator.model.base import Value
from team_creator.tasks.conflicts import extract_file_paths, find_file_conflicts
from team_creator.tasks.files import TaskList
from team_creator.tasks.graph import TaskGraph
from team_creator.tasks.owners import BUILT_IN_OWNERS, TeamOwnership

MAX_SUGGESTIONS = 50  # the number of distinct unknown owners that get a spelling suggestion


class Finding(Value, frozen=True):
    severity: Literal["error", "warning"]
    kind: Literal["damaged", "cycle", "missing-dependency", "unknown-owner", "same-file", "other-area"]
    tasks: tuple[str, ...]
    message: str


def format_ids(keys: Iterable[str], separator: str = ", ") -> str:
    return separator.join(f"#{key}" for key in keys)


def find_graph_errors(task_list: TaskList, graph: TaskGraph) -> Iterator[Finding]:
    """Yield the invalid files, cycles and missing dependencies, which every `tasks` subcommand reports."""
    for error in task_list.errors:
        yield Finding("error", "damaged", (), f"{error.path}: {error.message}")
    for component in graph.find_cyclic_components():
        cycle = graph.find_cycle(component)
        members = set(cycle)
        others = format_ids(key for key in component if key not in members)
        suffix = others and f"; further cycles take in {others}"
        message = f"cycle: {format_ids([*cycle, cycle[0]], ' waits for ')}{suffix}"
        yield Finding("error", "cycle", tuple(component), message)
    unreadable = {error.path.removesuffix(".json") for error in task_list.errors}
    for key, task in graph.tasks.items():
        for verb, links in (("waits for", task.blocked_by), ("blocks", task.blocks)):
            for other in dict.fromkeys(link for link in links if link not in graph.tasks):
                reason = "could not be read" if other in unreadable else "does not exist"
                yield Finding("error", "missing-dependency", (key,), f"#{key} {verb} #{other}, which {reason}")


def _find_unknown_owners(graph: TaskGraph, owners: frozenset[str]) -> Iterator[Finding]:
    @cache
    def format_hint(owner: str) -> str:
        if not owners:
            return "; no agents were found here, so run this in the project or give --project"
        may_suggest = format_hint.cache_info().currsize < MAX_SUGGESTIONS
        matches = get_close_matches(owner, sorted(owners), 1) if may_suggest else []
        return f"; did you mean {matches[0]}?" if matches else ""

    for key, task in graph.tasks.items():
        # A `plugin:agent` name is defined outside the project and cannot be checked.
        if task.owner and task.owner not in owners and task.owner not in BUILT_IN_OWNERS and ":" not in task.owner:
            message = f"#{key} has an unknown owner, {task.owner}{format_hint(task.owner)}"
            yield Finding("error" if owners else "warning", "unknown-owner", (key,), message)


def _find_files_in_other_areas(graph: TaskGraph, ownership: TeamOwnership) -> Iterator[Finding]:
    """Yield a warning for each unfinished task that is assigned to one builder but mentions another builder's file."""
    for key, task in graph.tasks.items():
        if task.status == "completed" or task.owner not in ownership.shares:
            continue
        paths_by_owner: dict[str, list[str]] = {}
        for path in sorted(path.removeprefix(ownership.root_prefix) for path in extract_file_paths(task)):
            # A bare name in the text may be that of a file in any directory.
            is_located = ("/" in path or path in task.files) and not path.startswith(("/", "../"))
            owner = is_located and find_owner(ownership.rules, path)
            if owner and owner != task.owner and not matches_pattern_list(ownership.shares[task.owner], path):
                paths_by_owner.setdefault(owner, []).append(path)
        for owner, paths in paths_by_owner.items():
            others = f" and {len(paths) - 1} more" if paths[1:] else ""
            message = f"#{key} is assigned to {task.owner}, but {owner} owns {paths[0]}{others}"
            yield Finding("warning", "other-area", (key,), message)


def validate_tasks(
    task_list: TaskList, known_owners: frozenset[str], ownership: TeamOwnership | None = None
) -> list[Finding]:
    graph = TaskGraph(task_list.tasks)
    conflicts = (
        Finding("warning", "same-file", (first, other), f"#{first} and #{other} can run at once, and both name {path}")
        for path, first, other in find_file_conflicts(graph)
    )
    other_areas = _find_files_in_other_areas(graph, ownership) if ownership else ()
    return [*find_graph_errors(task_list, graph), *_find_unknown_owners(graph, known_owners), *conflicts, *other_areas]
