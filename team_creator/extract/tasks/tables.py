"""Helpers for runners whose tasks are a table in a JSON, TOML or YAML file, and the reader for mise."""

import re
import shlex
from collections.abc import Iterator

from team_creator.extract.documents import Node, load_toml
from team_creator.extract.tasks.values import FORWARDED_ARGUMENTS, OPAQUE, Task
from team_creator.scan.repository import Repository

_ARGUMENTS = re.compile(r"\{(?:pos)?args(?::[^{}]*)?\}|\{\{ ?\.CLI_ARGS ?\}\}|\$POE_EXTRA_ARGS")
_TEMPLATE = re.compile(r"\{\{([^{}]*)\}\}")


def replace_placeholders(text: str) -> str:
    """Return `text` with task-runner argument placeholders and template expressions replaced by shell variables."""
    return _TEMPLATE.sub(OPAQUE, _ARGUMENTS.sub(FORWARDED_ARGUMENTS.strip(), text))


def join_command(node: Node) -> str:
    """Return the value of `node`, a string or a list of arguments, as one shell command line."""
    return shlex.join(node.texts) if isinstance(node.value, list) else node.text


def append_arguments(text: str) -> str:
    text = replace_placeholders(text).strip()
    return text + FORWARDED_ARGUMENTS if text and FORWARDED_ARGUMENTS not in text else text


def read_mise_tasks(repo: Repository, path: str) -> Iterator[Task]:
    for name, task in load_toml(repo, path)["tasks"].items():
        body = append_arguments("\n".join((task["run"] or task["file"] or task).texts))
        cwd = task["dir"].text.replace("{{config_root}}", ".") or "."
        yield Task(
            name,
            body,
            task.location,
            (*task["depends"].texts, *task["depends_post"].texts),
            cwd,
            bool(task["hide"].boolean),
        )
