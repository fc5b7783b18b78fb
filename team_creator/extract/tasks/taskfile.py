"""Read the tasks of a Taskfile and of the Taskfiles that it includes."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from team_creator.extract.documents import Node, load_yaml
from team_creator.extract.tasks.tables import replace_placeholders
from team_creator.extract.tasks.values import DEFAULT_TASK, Task, join_in_subshells
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository

TASKFILE_NAMES = ("Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "Taskfile.dist.yml")
MAX_FILES = 30

_VARIABLE = re.compile(r"""\{\{ *\.(\w+) *(?:\| *default +"([^"]*)" *)?\}\}""")


def read_taskfile(repo: Repository, path: str) -> Iterator[Task]:
    for task in _read_tasks(repo, path, {}, {path}):
        yield replace(task, prerequisites=tuple(need.removeprefix(":") for need in task.prerequisites))
        if task.name == "default":
            yield Task(DEFAULT_TASK, "", task.location, (task.name,), is_hidden=True)


def _read_tasks(repo: Repository, path: str, inherited: dict[str, str], seen: set[str]) -> Iterator[Task]:
    document = load_yaml(repo, path)
    variables = _read_variables(document) | inherited
    for name, task in document["tasks"].items():
        yield _build_task(name, task, document["tasks"], variables)
    for namespace, include in document["includes"].items():
        target = join_path(get_parent(path), include.text or include["taskfile"].text)
        candidates = (target, *(join_path(target, name) for name in TASKFILE_NAMES))
        included = next((candidate for candidate in candidates if candidate in repo.files), None)
        if included is None or included in seen or len(seen) >= MAX_FILES:
            continue
        seen.add(included)
        prefix = "" if include["flatten"].boolean else f"{namespace}:"
        for child in _read_tasks(repo, included, variables | _read_variables(include), seen):
            yield replace(
                child,
                name=prefix + child.name,
                # A leading colon refers to the root Taskfile.
                prerequisites=tuple(need if need.startswith(":") else prefix + need for need in child.prerequisites),
                cwd=join_path(include["dir"].text or ".", child.cwd),
                is_hidden=child.is_hidden or bool(include["internal"].boolean),
            )


def _read_variables(node: Node) -> dict[str, str]:
    return {name: _expand_variables(value.text, {}) for name, value in node["vars"].items() if value.text}


def _expand_variables(text: str, variables: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda match: variables.get(match[1], match[0] if match[2] is None else match[2]), text)


def _get_commands(task: Node) -> list[Node]:
    return [command["defer"] or command for command in task["cmds"] or task["cmd"] or task]


def _build_body(task: Node, variables: dict[str, str]) -> str:
    values = variables | _read_variables(task)
    return join_in_subshells(
        [replace_placeholders(_expand_variables(item.text or item["cmd"].text, values)) for item in _get_commands(task)]
    )


def _build_task(name: str, task: Node, siblings: Node, variables: dict[str, str]) -> Task:
    calls = [*task["deps"], *(command for command in _get_commands(task) if command["task"])]
    variants = tuple(
        _build_body(siblings[call["task"].text], variables | _read_variables(call)) for call in calls if call["vars"]
    )
    return Task(
        name,
        _build_body(task, variables),
        task.location,
        prerequisites=tuple(filter(None, (call.text or call["task"].text for call in calls))),
        cwd=replace_placeholders(task["dir"].text) or ".",
        is_hidden=bool(task["internal"].boolean or task["requires"] or task["prompt"]),
        variants=variants,
    )
