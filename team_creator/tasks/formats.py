"""Render a task graph as a terminal tree, plain text, Mermaid or Graphviz."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from team_creator.model.base import Value
from team_creator.tasks.files import Status, Task
from team_creator.tasks.graph import TaskGraph
from team_creator.tasks.validate import format_ids

MAX_LABEL_LENGTH = 200

Format = Literal["terminal", "plain", "mermaid", "dot"]
State = Literal["completed", "in_progress", "ready", "blocked"]

_SYMBOLS: dict[State, str] = {"completed": "✓", "in_progress": "▶", "ready": "○", "blocked": "·"}
_FILL_COLORS: dict[State, str] = {
    "completed": "#c8e6c9",
    "in_progress": "#fff3b0",
    "ready": "#bbdefb",
    "blocked": "#eeeeee",
}
_SPECIAL_IN_MERMAID = re.compile(r"""["#&<>`%\\]""")


class TaskRow(Value, frozen=True, rename="camel"):
    """A task in `--json` output, with Claude Code's field names."""

    id: str
    subject: str
    status: Status
    state: State
    owner: str | None
    blocked_by: list[str]
    blocks: list[str]


def get_state(graph: TaskGraph, key: str) -> State:
    status = graph.tasks[key].status
    return status if status != "pending" else "ready" if graph.is_task_ready(key) else "blocked"


def make_row(graph: TaskGraph, key: str) -> TaskRow:
    task, state = graph.tasks[key], get_state(graph, key)
    dependencies = graph.dependencies[key] + graph.find_missing_dependencies(key)
    return TaskRow(key, task.subject, task.status, state, task.owner or None, dependencies, graph.dependents[key])


def format_label(task: Task) -> str:
    """Return the ID, truncated subject and owner of `task` on a single line."""
    subject = task.subject if len(task.subject) <= MAX_LABEL_LENGTH else task.subject[: MAX_LABEL_LENGTH - 1] + "…"
    return " ".join(f"#{task.id} {subject}{task.owner and f' ({task.owner})'}".split())


def _render_terminal(graph: TaskGraph) -> Iterator[str]:
    rounds = [(f"Round {number}", level) for number, level in enumerate(graph.levels, start=1)]
    for heading, keys in [*rounds, *([("In or behind a cycle", graph.unschedulable)] if graph.unschedulable else [])]:
        yield heading
        for key in keys:
            branch, trunk = ("└─", "  ") if key == keys[-1] else ("├─", "│ ")
            yield f"{branch} {_SYMBOLS[get_state(graph, key)]} {format_label(graph.tasks[key])}"
            if graph.dependents[key]:
                yield f"{trunk}   ╰─→ {format_ids(graph.dependents[key])}"
    yield "\n" + "   ".join(f"{symbol} {name.replace('_', ' ')}" for name, symbol in _SYMBOLS.items())


def _render_plain(graph: TaskGraph) -> Iterator[str]:
    for key in [*(key for level in graph.levels for key in level), *graph.unschedulable]:
        blockers = format_ids(make_row(graph, key).blocked_by)
        yield f"{get_state(graph, key):<11} {format_label(graph.tasks[key])}{blockers and f' <- {blockers}'}"


def _assign_node_ids(graph: TaskGraph) -> dict[str, str]:
    """Map each task ID to a generated node ID, because a task ID may contain any characters."""
    return {key: f"t{number}" for number, key in enumerate(graph.tasks, start=1)}


def _render_mermaid(graph: TaskGraph) -> Iterator[str]:
    nodes = _assign_node_ids(graph)
    yield "flowchart LR"
    for key, task in graph.tasks.items():
        text = _SPECIAL_IN_MERMAID.sub(lambda match: f"#{ord(match[0])};", format_label(task))
        yield f'  {nodes[key]}["{text}"]:::{get_state(graph, key)}'
    yield from (f"  {nodes[other]} --> {nodes[key]}" for key, others in graph.dependencies.items() for other in others)
    yield from (f"  classDef {name} fill:{fill},color:#000" for name, fill in _FILL_COLORS.items())


def _render_dot(graph: TaskGraph) -> Iterator[str]:
    nodes = _assign_node_ids(graph)
    yield 'digraph tasks {\n  rankdir=LR;\n  node [shape=box, style="rounded,filled"];'
    for key, task in graph.tasks.items():
        text = format_label(task).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        yield f'  {nodes[key]} [label="{text}", fillcolor="{_FILL_COLORS[get_state(graph, key)]}"];'
    yield from (f"  {nodes[other]} -> {nodes[key]};" for key, others in graph.dependencies.items() for other in others)
    yield "}"


_RENDERERS: dict[Format, Callable[[TaskGraph], Iterator[str]]] = {
    "terminal": _render_terminal,
    "plain": _render_plain,
    "mermaid": _render_mermaid,
    "dot": _render_dot,
}


def render_graph(graph: TaskGraph, output_format: Format) -> str:
    return "\n".join(_RENDERERS[output_format](graph))
