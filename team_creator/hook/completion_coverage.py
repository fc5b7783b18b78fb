"""Decide whether an executed command is equivalent to a planned one, or wider."""

from __future__ import annotations

import os
import posixpath
import re
from itertools import takewhile

from team_creator.hook.impact_cli import parse_impact_request
from team_creator.hook.impact_commands import GENERATOR_KINDS, PlannedCommand, is_within_directory
from team_creator.hook.impact_policy import CommandForm
from team_creator.hook.impact_project import Project
from team_creator.hook.launchers import DIRECTORY_OPTIONS
from team_creator.hook.operations import Operation, parse_operations
from team_creator.hook.paths import make_project_relative
from team_creator.hook.placeholders import list_placeholder_values
from team_creator.hook.test_output import has_executed_test

_NODE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_EQUIVALENT_TOKENS = {"gradlew": "gradle", "mvnw": "mvn", "py.test": "pytest", "nextest": "test"}
# Tasks that run every check by convention, by runner.
_AGGREGATE_TASKS = {
    **dict.fromkeys(("make", "just", "task", "npm", "composer"), "all check ci verify"),
    "gradle": "build check",
    "mvn": "install package verify",
}
# Options whose value selects tests by name, and options whose value selects nothing.
_FILTER_OPTIONS = "-k -t -g -run --run-only --filter --grep --tests --testNamePattern --test-name-pattern -Dtest --test"
_VALUE_OPTIONS = "-c -p -n -j -m -r --config --project --settings --cov --rootdir --reporter --require --features"
_NO_RUN_OPTIONS = (
    "--collect-only",
    "--co",
    "--help",
    "-h",
    "--version",
    "--list",
    "--listTests",
    "--no-run",
    "--dry-run",
)


class Execution:
    """An operation in a form that is equal for equivalent spellings. `cwd` is project-relative, or None."""

    def __init__(self, root: str, operation: Operation) -> None:
        argv, cwd = [_EQUIVALENT_TOKENS.get(token, token) for token in operation.argv], operation.cwd
        if argv[2:] and argv[1] in DIRECTORY_OPTIONS.split():
            cwd, argv = os.path.join(cwd, argv[2]), argv[:1] + argv[3:]
        argv = [token for index, token in enumerate(argv) if token not in ("run", "--") or not 0 < index <= 2]
        if argv[0] in ("bash", "sh") and argv[1:]:
            del argv[0]
        self.program = "npm" if argv[0] in _NODE_MANAGERS else argv[0].removeprefix("./")
        self.arguments = argv[1:]
        self.cwd = make_project_relative(root, os.path.realpath(cwd))
        self.is_background = operation.is_background

    def strip_command_prefix(self, head: list[str]) -> list[str] | None:
        """Return the arguments without `head` (a program and its subcommands), or None if `head` does not match."""
        argv = [self.program, *self.arguments]
        if self.program == "gradle":
            argv = [token.rpartition(":")[2] for token in argv]
        if self.program == "npm" and argv[1:2] == head[:1]:  # `pnpm vitest` runs the installed program
            del argv[0]
        if argv[0] != head[0] or not set(head) <= set(argv):
            return None
        return [token for token in argv[1:] if token not in head]


class CoverageChecker:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._spellings: dict[int, list[tuple[list[str], list[str]]]] = {}

    def _list_spellings(self, form: CommandForm) -> list[tuple[list[str], list[str]]]:
        """Return (program and subcommands, arguments) for each equivalent command line of `form`."""
        if id(form) not in self._spellings:
            root, cwd = self._project.root, os.path.join(self._project.root, form["cwd"])
            lines = (re.sub(r"<[\w -]+>", ".", line) for line in (form["run"], form["per_file"], *form["equivalents"]))
            executions = (Execution(root, op) for line in lines for op in list(parse_operations(line, cwd))[-1:])
            self._spellings[id(form)] = [
                (_get_command_prefix(execution, cwd), execution.arguments) for execution in executions
            ]
        return self._spellings[id(form)]

    def _match_form(self, execution: Execution, form: CommandForm) -> list[str] | None:
        """Return the arguments that `execution` passes to the command `form`, or None if it runs another command."""
        for head, own_arguments in self._list_spellings(form):
            if (arguments := execution.strip_command_prefix(head)) is not None:
                return [] if execution.arguments == own_arguments else arguments
        return None

    def _match_command(self, execution: Execution, output: str, form: CommandForm) -> list[str] | None:
        """Return the arguments of `execution` if it runs `form` or a substitute for `form`, otherwise None.

        A substitute is an enclosing test suite, an aggregate task, or another test runner whose `output` reports a
        test.
        """
        if (arguments := self._match_form(execution, form)) is not None or form["kind"] in GENERATOR_KINDS:
            return arguments
        known = [
            (other, arguments)
            for other in self._project.policy["commands"]
            if (arguments := self._match_form(execution, other)) is not None
        ]
        if known:
            return next((arguments for other, arguments in known if _is_enclosing_command(other, form)), None)
        if set(execution.arguments) & set(_AGGREGATE_TASKS.get(execution.program, "").split()):
            return []
        if form["kind"] != "test" or not has_executed_test(output):
            return None
        return execution.arguments[execution.program in _AGGREGATE_TASKS or execution.arguments[:1] == ["test"] :]

    def list_covered_targets(self, execution: Execution, output: str, command: PlannedCommand) -> set[str | None]:
        """Return the targets of `command` that `execution` checks. A None element denotes the whole command."""
        form, cwd = command.form, execution.cwd
        if cwd is None or any(token in _NO_RUN_OPTIONS for token in execution.arguments):
            return set()
        if (paths := _parse_impact_run(execution)) is not None:
            is_covered = not command.writes and (not paths or set(command.inputs) <= set(paths))
            return {None, *command.targets} if is_covered else set()
        arguments = self._match_command(execution, output, form)
        if arguments is None:
            return set()
        arguments = [token.replace(f"{self._project.root}/{cwd}/".replace("/./", "/"), "./") for token in arguments]
        operands, filters = _parse_selectors(execution.program, arguments, os.path.join(self._project.root, cwd))
        targets: set[str | None] = {
            target
            for target in command.targets
            if any(_is_target_selected(operand, target, cwd, form) for operand in operands or ["."])
            and (not filters or any(_is_target_selected(name, target, cwd, form) for name in filters))
        }
        own_operands = {
            ".",
            "./...",
            *(token.rstrip("/") for _, tokens in self._list_spellings(form) for token in tokens),
        }
        is_whole = not filters and (not operands or any(operand.rstrip("/") in own_operands for operand in operands))
        return targets | {None} if is_whole and is_within_directory(form["cwd"], cwd) else targets


def _get_command_prefix(execution: Execution, cwd: str) -> list[str]:
    """Return the program of `execution`, followed by its subcommands or task names."""

    def is_subcommand(token: str) -> bool:
        is_path = token != "test" and os.path.exists(os.path.join(cwd, token))
        return not is_path and bool(re.fullmatch(r"\w[\w:-]*", token))

    if execution.program in _AGGREGATE_TASKS:  # a task may follow options, and have a directory's name
        return [execution.program, *[token for token in execution.arguments if re.fullmatch(r"\w[\w:-]*", token)][:1]]
    return [execution.program, *takewhile(is_subcommand, execution.arguments)]


def _is_enclosing_command(outer: CommandForm, inner: CommandForm) -> bool:
    """Return whether the command `outer` has the same kind and label as `inner`, and covers the files of `inner`."""
    has_languages = not outer["suffixes"] or set(inner["suffixes"].split()) <= set(outer["suffixes"].split())
    is_same_job = (outer["kind"], outer["label"]) == (inner["kind"], inner["label"]) and has_languages
    is_parent = outer["cwd"] != inner["cwd"] or not outer["suffixes"]
    return (
        is_same_job
        and is_parent
        and any(is_within_directory(inner["cwd"], path) for path in outer["scope"] or [outer["cwd"]])
    )


def _parse_impact_run(execution: Execution) -> list[str] | None:
    """Return the paths that `execution` passes to `impact --run`, or None if it is another command."""
    argv = [execution.program, *execution.arguments]
    is_script = any(token.endswith("team-creator-impact.py") for token in argv[:2])
    if not (is_script or argv[:2] == ["team-creator", "impact"]):
        return None
    request = parse_impact_request(argv[1 if argv[0].endswith(".py") else 2 :])
    if not request or not request.should_run:
        return None
    return [posixpath.normpath(posixpath.join(execution.cwd or ".", path)) for path in request.paths]


def _parse_selectors(program: str, arguments: list[str], cwd: str) -> tuple[list[str], list[str]]:
    """Return the operands in `arguments`, and the values of the options that filter tests by name."""
    operands: list[str] = []
    filters: list[str] = []
    filter_options = _FILTER_OPTIONS.split() + ["-p", "--package"] * (program == "cargo")
    for previous, token in zip(["", *arguments], arguments):
        name, _, value = token.partition("=")
        if previous in filter_options or (name in filter_options and value):
            filters += re.split(r"[,|]", token if previous in filter_options else value)
        elif not token.startswith("-") and previous not in _VALUE_OPTIONS.split() and not value:
            is_option_value = previous.startswith("-") and previous != "--" and not re.search(r"[./][A-Za-z.]", token)
            operands += [] if is_option_value and not os.path.exists(os.path.join(cwd, token)) else [token]
    return operands, filters


def _is_target_selected(selector: str, target: str, cwd: str, form: CommandForm) -> bool:
    """Return whether the test `selector` (a path, module, class, package or partial file name) matches `target`."""
    selector = selector.removesuffix("...").strip("*")
    paths = (posixpath.normpath(posixpath.join(cwd, path)) for path in (selector, selector.replace(".", "/") or "."))
    stem_path = posixpath.splitext(target)[0]
    if any(is_within_directory(target, path) or path == stem_path for path in paths):
        return True
    names = [posixpath.basename(stem_path), *list_placeholder_values("packages", [target], cwd, form["packages"])]
    is_part = len(selector) > 1 and "/" not in selector and selector in posixpath.basename(target)
    return selector.rpartition(".")[2] in names or (is_part and is_within_directory(target, cwd))
