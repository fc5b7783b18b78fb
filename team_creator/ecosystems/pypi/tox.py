"""Read tox environments as tasks, from its INI and TOML formats."""

import re
from collections import defaultdict
from collections.abc import Iterator

from team_creator.extract.documents import Node, load_toml
from team_creator.extract.tasks.tables import replace_placeholders
from team_creator.extract.tasks.values import DEFAULT_TASK, FORWARDED_ARGUMENTS, Task
from team_creator.model.base import Location
from team_creator.scan.repository import Repository
lazy from team_creator.extract.ini import load_ini

BASE_ENV = "py"  # the base environment, on the current interpreter

_HOOK_KEYS = ("commands_pre", "commands_post")
_FACTOR = re.compile(r"([\w!,{}.-]+): +(.*)")
_SUBSTITUTIONS = {"{envpython}": "python", "{env_python}": "python", "{toxinidir}": ".", "{tox_root}": "."}


def read_environments(repo: Repository, path: str) -> Iterator[Task]:
    for task in _read_toml(repo, path) if path.endswith(".toml") else _read_ini(repo, path):
        yield task
        if task.name == BASE_ENV:
            yield Task(DEFAULT_TASK, "", task.location, (BASE_ENV,), is_hidden=True)


def _read_toml(repo: Repository, path: str) -> Iterator[Task]:
    document = load_toml(repo, path)
    tox = document["tool"]["tox"] or document
    for name, table in [(BASE_ENV, tox["env_run_base"]), *tox["env"].items()]:
        if table["commands"]:
            hooks = [command for key in _HOOK_KEYS for command in table[key] or tox["env_run_base"][key]]
            body = "\n".join(map(_format_toml_command, table["commands"]))
            yield Task(name, body, table.location, variants=tuple(map(_format_toml_command, hooks)))


def _format_toml_command(command: Node) -> str:
    return _expand_substitutions(" ".join(token.text or FORWARDED_ARGUMENTS for token in command))


def _read_ini(repo: Repository, path: str) -> Iterator[Task]:
    text = repo.read_text(path)
    if "[testenv" not in text:
        return
    parser = load_ini(repo, path)
    lines = {line.strip(): line_number for line_number, line in enumerate(text.split("\n"), start=1)}
    for section in parser.sections():
        kind, _, name = section.partition(":")
        if kind != "testenv":
            continue
        bodies = defaultdict(list)
        for line in parser[section].get("commands", "").replace("\\\n", " ").split("\n"):
            conditional = _FACTOR.match(line)
            factor = conditional[1] if conditional and not conditional[1].startswith(("!", BASE_ENV)) else BASE_ENV
            bodies[name or factor].append(_expand_substitutions(conditional[2] if conditional else line).lstrip("-! "))
        cwd = _expand_substitutions(parser[section].get("changedir", "."))
        hooks = (parser[section].get(key, parser.get("testenv", key, fallback="")) for key in _HOOK_KEYS)
        variants, location = (
            tuple(map(_expand_substitutions, filter(None, hooks))),
            Location(path, lines.get(f"[{section}]", 1)),
        )
        for environment, body in bodies.items():
            yield Task(environment, "\n".join(body), location, cwd=cwd, variants=variants)


def _expand_substitutions(text: str) -> str:
    for placeholder, value in _SUBSTITUTIONS.items():
        text = text.replace(placeholder, value)
    return replace_placeholders(text)
