"""The task dependency graph: topological levels, cycles and the critical path."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from team_creator.tasks.files import Task, get_sort_key

Edges = Mapping[str, Sequence[str]]


def _sort_tasks_into_levels(dependencies: Edges) -> list[list[str]]:
    """Group tasks into topological levels, omitting those that are in or depend on a cycle."""
    sorter = TopologicalSorter(dependencies)
    with suppress(CycleError):  # the sorter still yields the nodes that no cycle blocks
        sorter.prepare()
    levels = []
    while level := sorter.get_ready():
        levels.append(sorted(level, key=get_sort_key))
        sorter.done(*level)
    return levels


def _walk_forest(keys: Sequence[str], edges: Edges) -> Iterator[list[str]]:
    """Yield each depth-first tree of the subgraph on `keys` in postorder, without recursion, as chains can be long."""
    unvisited = set(keys)
    for start in filter(unvisited.__contains__, keys):
        unvisited.remove(start)
        stack, tree = [(start, iter(edges[start]))], []
        while stack:
            if (successor := next((key for key in stack[-1][1] if key in unvisited), None)) is None:
                tree.append(stack.pop()[0])
            else:
                unvisited.remove(successor)
                stack.append((successor, iter(edges[successor])))
        yield tree


class TaskGraph:
    def __init__(self, tasks: Mapping[str, Task]) -> None:
        self.tasks = tasks
        dependencies = {key: {other for other in task.blocked_by if other in tasks} for key, task in tasks.items()}
        for key, task in tasks.items():
            for other in filter(tasks.__contains__, task.blocks):
                dependencies[other].add(key)
        self.dependencies = {key: sorted(others, key=get_sort_key) for key, others in dependencies.items()}
        # The subgraph of unfinished tasks. A completed task imposes no order, not even transitively.
        self.open_dependencies = {
            key: [other for other in others if tasks[other].status != "completed"]
            for key, others in self.dependencies.items()
            if tasks[key].status != "completed"
        }

    @cached_property
    def dependents(self) -> dict[str, list[str]]:
        reverse: dict[str, list[str]] = {key: [] for key in self.tasks}
        for key, others in self.dependencies.items():
            for other in others:
                reverse[other].append(key)
        return reverse

    @cached_property
    def levels(self) -> list[list[str]]:
        return _sort_tasks_into_levels(self.dependencies)

    @cached_property
    def open_levels(self) -> list[list[str]]:
        is_all_open = len(self.open_dependencies) == len(self.tasks)
        return self.levels if is_all_open else _sort_tasks_into_levels(self.open_dependencies)

    @cached_property
    def unschedulable(self) -> list[str]:
        """The IDs of the tasks that are in or depend on a cycle."""
        scheduled = {key for level in self.levels for key in level}
        return [key for key in self.tasks if key not in scheduled]

    def find_cyclic_components(self) -> list[list[str]]:
        """Return the strongly connected components that have a cycle (Kosaraju; `graphlib` reports only one cycle)."""
        postorder = [key for tree in _walk_forest(self.unschedulable, self.dependencies) for key in tree]
        groups = (sorted(tree, key=get_sort_key) for tree in _walk_forest(postorder[::-1], self.dependents))
        cyclic = (group for group in groups if len(group) > 1 or group[0] in self.dependencies[group[0]])
        return sorted(cyclic, key=lambda group: get_sort_key(group[0]))

    def find_cycle(self, component: Sequence[str]) -> list[str]:
        """Return one cycle in `component`: each task depends on the next, and the last on the first."""
        members, key = set(component), component[0]
        visited: dict[str, int] = {}
        while key not in visited:
            visited[key] = len(visited)
            key = next(other for other in self.dependencies[key] if other in members)
        return list(visited)[visited[key] :]

    def find_missing_dependencies(self, key: str) -> list[str]:
        return [other for other in self.tasks[key].blocked_by if other not in self.tasks]

    def is_task_ready(self, key: str) -> bool:
        """Return whether task `key` is pending and all its dependencies exist and are completed."""
        is_pending = self.tasks[key].status == "pending"
        return is_pending and not self.open_dependencies[key] and not self.find_missing_dependencies(key)

    def find_critical_path(self) -> list[str]:
        """Return the longest dependency chain of unfinished tasks, in execution order."""
        levels = self.open_levels
        depth = {key: number for number, level in enumerate(levels) for key in level}
        path = levels[-1][:1] if levels else []
        while path and self.open_dependencies[path[-1]]:
            path.append(max(self.open_dependencies[path[-1]], key=depth.__getitem__))
        return path[::-1]
