"""Read the tasks of Poe, PDM, Pipenv, Pixi, Hatch and nox. A noxfile is parsed, never run."""

import re
import shlex
from collections.abc import Iterator

from tree_sitter import Node as SyntaxNode

from team_creator.extract.documents import Node, load_toml
from team_creator.extract.grammars import get_node_text, iter_query_matches, parse_text
from team_creator.extract.tasks.tables import append_arguments, join_command, replace_placeholders
from team_creator.extract.tasks.values import FORWARDED_ARGUMENTS, OPAQUE, Task
from team_creator.model.base import Location
from team_creator.scan.repository import Repository

_SESSION_QUERY = (
    "(decorated_definition (decorator) @decorator definition: (function_definition name: (_) @name)) @session"
)
_RUN_QUERY = (
    '(call function: (attribute attribute: (identifier) @method (#eq? @method "run")) arguments: (_) @arguments)'
)


def _read_task_table(table: Node) -> Iterator[Task]:
    """Yield the tasks in `table`, a task table of Poe, PDM, Pixi or Pipenv."""
    for name, task in table.items():
        sequence = task if isinstance(task.value, list) else task["sequence"] or task["composite"] or task["depends-on"]
        parts = [part.text or part["ref"].text or part["cmd"].text or part["shell"].text for part in sequence]
        command = append_arguments(task.text or join_command(task["cmd"]) or task["shell"].text)
        lines = [part for part in parts if not table[part]] + [OPAQUE if task["script"] or task["call"] else command]
        prerequisites = tuple(part for part in parts + task["deps"].texts + task["ref"].texts if table[part])
        prerequisites += tuple(hook + name for hook in ("pre_", "post_") if table[hook + name])
        cwd = task["cwd"].text or task["working_dir"].text or "."
        yield Task(name, "\n".join(lines), task.location, prerequisites, cwd, name.startswith("_"))


def read_poe_tasks(repo: Repository, path: str) -> Iterator[Task]:
    document = load_toml(repo, path)
    return _read_task_table(document["tool"]["poe"]["tasks"] or document["tasks"])


def read_pdm_scripts(repo: Repository, path: str) -> Iterator[Task]:
    return _read_task_table(load_toml(repo, path)["tool"]["pdm"]["scripts"])


def read_pipenv_scripts(repo: Repository, path: str) -> Iterator[Task]:
    return _read_task_table(load_toml(repo, path)["scripts"])


def read_pixi_tasks(repo: Repository, path: str) -> Iterator[Task]:
    document = load_toml(repo, path)
    pixi = document["tool"]["pixi"] or document
    for table in [pixi, *(feature for _, feature in pixi["feature"].items())]:
        yield from _read_task_table(table["tasks"])


def read_hatch_scripts(repo: Repository, path: str) -> Iterator[Task]:
    document = load_toml(repo, path)
    for environment, table in (document["tool"]["hatch"]["envs"] or document["envs"]).items():
        prefix = "" if environment == "default" else f"{environment}:"
        for name, script in table["scripts"].items():
            prerequisites = [line for line in script.texts if table["scripts"][line]]
            body = "\n".join(replace_placeholders(line) for line in script.texts if line not in prerequisites)
            hidden = name.startswith("_") or environment.startswith("hatch-")
            yield Task(
                prefix + name,
                body,
                script.location,
                tuple(prefix + prerequisite for prerequisite in prerequisites),
                is_hidden=hidden,
            )


def read_noxfile(repo: Repository, path: str) -> Iterator[Task]:
    for captures in iter_query_matches("python", _SESSION_QUERY, parse_text("python", repo.read_text(path)).root_node):
        if "session" in (decorator := get_node_text(captures["decorator"])):
            name_option = re.search(r"""\bname=["']([^"']+)""", decorator)
            runs = [
                run["arguments"].named_children for run in iter_query_matches("python", _RUN_QUERY, captures["session"])
            ]
            body = "\n".join(" ".join(map(_format_nox_argument, arguments)) for arguments in runs)
            location = Location(path, captures["name"].start_point[0] + 1)
            yield Task(name_option[1] if name_option else get_node_text(captures["name"]), body, location)


def _format_nox_argument(argument: SyntaxNode) -> str:
    if argument.type == "string":
        return shlex.quote(get_node_text(argument).strip("\"'"))
    if argument.type in ("keyword_argument", "comment"):
        return ""
    return FORWARDED_ARGUMENTS if "posargs" in get_node_text(argument) else OPAQUE
