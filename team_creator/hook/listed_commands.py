"""Match an operation against the commands that the policy lists for an agent."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from team_creator.hook.arguments import Arguments
from team_creator.hook.effects import list_task_names
from team_creator.hook.launchers import DIRECTORY_OPTIONS
from team_creator.hook.operations import Operation, parse_operations
from team_creator.hook.paths import join_path, make_project_relative
from team_creator.hook.policy import ListedCommand
from team_creator.hook.shell import UNKNOWN_TEXT

_PARAMETER = "\ue002"  # replaces a placeholder such as `<file>`
_WHOLE_TREE_OPERANDS = (".", "./...")  # an agent may narrow these to some files
# The meaning of a task depends on this file in the working directory.
_TASK_FILES = {"make": "Makefile", "just": "justfile", **dict.fromkeys(("bun", "npm", "pnpm", "yarn"), "package.json")}


def _normalize_operation(operation: Operation) -> tuple[list[str], str]:
    """Return the argv and the working directory of `operation` in a canonical form for comparison."""
    argv, cwd = [token if token == "./..." else token.removeprefix("./") for token in operation.argv], operation.cwd
    if argv[2:] and argv[1] in DIRECTORY_OPTIONS.split():
        cwd, argv = join_path(cwd, argv[2]), argv[:1] + argv[3:]
    if argv[0] in ("npm", "pnpm", "yarn") and argv[1:2] == ["run"]:
        del argv[1]
    return argv, os.path.realpath(cwd)


def _match_template(template: list[str], argv: list[str]) -> list[str] | None:
    """Return the tokens that `argv` adds to `template`, or None if `argv` does not match `template`."""
    is_free = [
        token in _WHOLE_TREE_OPERANDS or (_PARAMETER in token and not re.search(r"\w", token)) for token in template
    ]
    # The tokens before the first placeholder identify the command, and must be a prefix of `argv`.
    variable_indexes = (
        index for index, token in enumerate(template) if index and (is_free[index] or _PARAMETER in token)
    )
    prefix_length = next(variable_indexes, len(template))
    if _PARAMETER in "".join(template[prefix_length:][:1]) and template[prefix_length - 1].startswith("-"):
        prefix_length -= 1
    if argv[:prefix_length] != template[:prefix_length]:
        return None
    added = argv[prefix_length:]
    for index, expected in enumerate(template[prefix_length:], start=prefix_length):
        pattern = expected.replace(_PARAMETER, "*")
        match = next((token for token in added if token == expected or fnmatchcase(token, pattern)), None)
        # An option that introduces a second placeholder may be omitted along with it.
        introduces_placeholder = expected.startswith("-") and any(is_free[index + 1 : index + 2])
        if match is not None and not is_free[index]:
            added.remove(match)
        elif not (is_free[index] or (introduces_placeholder and any(is_free[:index]))):
            return None
    return added


def _count_tasks(argv: list[str]) -> int:
    is_maven = argv[0] in ("mvn", "mvnw")
    return len(Arguments(argv[1:], "-pl").operands if is_maven else list_task_names(argv[0], argv[1:]))


def match_listed_commands(
    operation: Operation, commands: list[ListedCommand], root: str
) -> Iterator[tuple[Operation, list[str]]]:
    """Yield each operation in `commands` that `operation` equals or extends, with the added arguments."""
    argv, cwd = _normalize_operation(operation)
    directory = make_project_relative(root, cwd)
    has_task_file = argv[0] in _TASK_FILES and os.path.exists(join_path(cwd, _TASK_FILES[argv[0]]))
    if any(token.startswith(UNKNOWN_TEXT) for token in argv):
        return
    for command in (command for command in commands if os.path.basename(argv[0]) in command["run"]):
        line = re.sub(r"<[\w./:| -]+>", _PARAMETER, command["run"])
        for listed in parse_operations(line, os.path.join(root, command["cwd"])):
            template, listed_cwd = _normalize_operation(listed)
            added = _match_template(template, argv)
            is_other_directory = directory is None or (
                has_task_file and directory != make_project_relative(root, listed_cwd)
            )
            adds_task = _count_tasks(argv) > _count_tasks(template)  # `make test deploy`
            if added is not None and not adds_task and not (command["cwd"] and is_other_directory):
                yield listed, added
