"""Reduce a command line to the operations that it performs, without running it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import takewhile

from team_creator.hook.arguments import Arguments
from team_creator.hook.effect_rules import DATABASE_CLIENTS
from team_creator.hook.effects import get_inline_script
from team_creator.hook.launchers import Invocation
from team_creator.hook.paths import (
    FILE_SAMPLE_SIZE,
    find_checkout_root,
    get_temporary_directory,
    join_path,
    sample_files,
)
from team_creator.hook.readers import is_read_only
from team_creator.hook.shell import UNKNOWN_NAME, UNKNOWN_TEXT, SimpleCommand, parse_line
from team_creator.hook.writers import (
    Target,
    create_targets,
    find_file_operation_targets,
    find_output_targets,
    make_absolute,
)

_FIND_EXEC_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_FIND_OUTPUT_ACTIONS = ("-fprint", "-fprint0", "-fprintf", "-fls")
_FIND_PATTERN_TESTS = ("-name", "-iname", "-path", "-ipath", "-wholename")
_MAX_SEARCHED_FILES = 2000
_MAX_NESTING = 8


class Operation:
    """A simple command with its launchers removed. `is_transparent` means that it changes only its `targets`."""

    def __init__(self, argv: list[str], cwd: str, assignments: list[str], launchers: list[str]) -> None:
        invocation = Invocation(argv)
        self.text = " ".join(assignments + argv)
        self.argv = invocation.argv or [":"]
        self.program, *self.arguments = self.argv
        self.cwd = join_path(cwd, *invocation.directories)
        self.assignments = assignments + invocation.assignments
        self.launchers = launchers + invocation.launchers
        self.is_transparent = self.is_background = False
        self.inputs: list[str] = []
        self.targets: list[Target] = []


def parse_operations(line: str, cwd: str, parent: Operation | None = None, depth: int = 0) -> Iterator[Operation]:
    """Yield the operations in the shell `line`, with the variables and launchers of the enclosing `parent` added."""
    temporary, home = get_temporary_directory(), os.path.expanduser("~")
    known_values = {"?": "0", "$": "1", "PWD": cwd, "$(pwd)": cwd, "HOME": home, "TMPDIR": temporary}
    known_values["$(mktemp)"] = os.path.join(temporary, "tmp.XXXXXXXXXX")
    known_values["$(git rev-parse --show-toplevel)"] = find_checkout_root(cwd) or UNKNOWN_TEXT
    histories: dict[tuple[int, ...], list[str]] = {(): [cwd]}  # each subshell's successive working directories
    assignments, launchers = (parent.assignments, parent.launchers) if parent else ([], [])
    for command in parse_line(line, known_values):
        scope = command.scope
        history = next(histories[scope[:size]] for size in range(len(scope), -1, -1) if scope[:size] in histories)
        if command.outputs:
            yield _create_redirect(command, history[-1])
        operation = Operation(command.argv, history[-1], assignments + command.assignments, launchers)
        operation.inputs = command.inputs
        operation.is_background = command.is_background or bool(parent and parent.is_background)
        yield from _expand_operation(operation, command.inputs, depth)
        if command.argv[:1] in (["cd"], ["pushd"], ["popd"]):
            histories[scope] = _change_directory(history, command.argv, home)


def _change_directory(history: list[str], argv: list[str], home: str) -> list[str]:
    if argv[0] == "popd":
        return history[:-1] or history
    operand = next(iter(Arguments(argv[1:]).operands), home)
    directory = history[-2:][0] if operand == "-" else os.path.normpath(make_absolute(history[-1], operand))
    return [*history[-_MAX_NESTING:], directory]


def has_placeholder(*tokens: str) -> bool:
    return any(UNKNOWN_NAME in token or UNKNOWN_TEXT in token for token in tokens)


def _create_redirect(command: SimpleCommand, cwd: str) -> Operation:
    operation = Operation([">", *command.outputs], cwd, [], [])
    operation.targets = create_targets(cwd, command.outputs)
    operation.is_transparent = not has_placeholder(*(target.path for target in operation.targets))
    return operation


def _expand_operation(operation: Operation, inputs: list[str], depth: int) -> Iterator[Operation]:
    """Yield `operation` with the files it writes, or the nested operations it runs. `inputs` is its standard input."""
    program, arguments, cwd = operation.program, operation.arguments, operation.cwd
    if depth > _MAX_NESTING:
        yield operation
    elif (script := get_inline_script(operation.argv)) is not None:
        yield from parse_operations(script, cwd, operation, depth + 1)
    elif program == "find":
        yield from _expand_find(operation, depth + 1)
    elif (targets := find_file_operation_targets(program, arguments, cwd)) is not None:
        operation.targets = targets
        # A new link can redirect a later write, and a truncated glob hides targets.
        is_complete = program != "ln" and not any(
            target.is_removed and has_placeholder(target.path) for target in targets
        )
        operation.is_transparent = is_complete and not has_placeholder(cwd, *arguments)
        yield operation
    else:
        operation.targets = find_output_targets(program, arguments, cwd)
        # `pdm run test` runs a task, not test(1).
        is_task = program == "test" and any(launcher.endswith(" run") for launcher in operation.launchers)
        operation.is_transparent = program == "command" or (is_read_only(program, arguments) and not is_task)
        if program in DATABASE_CLIENTS.split():
            operation.argv = operation.argv + inputs
        yield operation
        if operation.argv in (["bash"], ["sh"]):
            yield from parse_operations(" ".join(inputs), cwd, operation, depth + 1)


def _expand_find(operation: Operation, depth: int) -> Iterator[Operation]:
    """Yield the `find` command `operation`, then each command implied by its `-exec`, `-delete` or `-fprint`."""
    expression: list[str] = []
    commands, remaining = [], iter(operation.arguments)
    for token in remaining:
        if token in _FIND_EXEC_ACTIONS:
            commands.append(list(takewhile(lambda argument: argument not in (";", "+"), remaining)))
        elif token in _FIND_OUTPUT_ACTIONS:
            commands.append(["tee", next(remaining, UNKNOWN_TEXT)])
        else:
            expression.append(token)
    commands += [["rm", "{}"]] if "-delete" in expression else []
    operation.is_transparent = not any(token.startswith(UNKNOWN_TEXT) for token in expression)
    yield operation
    for command in filter(None, commands):
        # The matches are only a sample, so the placeholder remains to stand for the others.
        paths = [] if is_read_only(command[0], command[1:]) else _sample_find_matches(expression, operation.cwd)
        argv = [path for token in command for path in ([*paths, UNKNOWN_NAME] if token == "{}" else [token])]
        inner = Operation(argv, operation.cwd, operation.assignments, operation.launchers)
        inner.text = operation.text
        yield from _expand_operation(inner, [], depth)


def _sample_find_matches(expression: list[str], cwd: str) -> list[str]:
    """Return a sample of files that may match the `find` arguments `expression`, applying only name and path tests."""
    starts = list(takewhile(lambda token: not token.startswith(("-", "(", "!")), expression)) or ["."]
    included, excluded = [], []
    for index, (test, pattern) in enumerate(zip(expression, expression[1:])):
        if test in _FIND_PATTERN_TESTS:
            is_negated = expression[index - 1] in ("-not", "!") or "-prune" in expression[index + 2 : index + 4]
            name_pattern = pattern if test.endswith(("path", "wholename")) else f"*/{pattern}"
            if is_negated:
                excluded += [name_pattern, f"{name_pattern}/*"]
            else:
                included.append(name_pattern)
    max_depth = "".join(Arguments(expression, "-maxdepth").get_values("-maxdepth"))
    matches = []
    for start in starts:
        directory = make_absolute(cwd, start)
        matches += [os.path.join(directory, ".git")] if "*/.git" in included else []
        for file in sample_files(directory, _MAX_SEARCHED_FILES):
            relative = file[len(directory) :].lstrip("/")
            path = os.path.join(start, relative)
            is_too_deep = max_depth.isdigit() and relative.count("/") >= int(max_depth)
            is_excluded = is_too_deep or any(fnmatchcase(path, pattern) for pattern in excluded)
            if not is_excluded and any(fnmatchcase(path, pattern) for pattern in included or ["*"]):
                matches.append(file)
    return [] if "-empty" in expression else matches[:FILE_SAMPLE_SIZE]
