"""Look up an operation in the policy's table of the repository's tasks, scripts and configured tools."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from team_creator.hook.arguments import Arguments
from team_creator.hook.checks import is_check_name, is_check_tool
from team_creator.hook.effects import NONE, get_most_severe, iterate_effects, list_task_names
from team_creator.hook.launchers import DIRECTORY_OPTIONS, GLOBAL_OPTIONS
from team_creator.hook.operations import Operation
from team_creator.hook.paths import join_path, make_project_relative, resolve_path
from team_creator.hook.policy import Policy

CHECK = "check"  # the label of a task that runs only checks and has no side effect
_WORKSPACE_RUNNERS = ("turbo", "nx", "lerna")
_RUNNER_ALIASES = {
    **dict.fromkeys(("pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all", *_WORKSPACE_RUNNERS), "npm"),
    "gmake": "make",
    "inv": "invoke",
}
_INTERPRETERS = ("bash", "sh", "zsh", "python", "node", "ruby", "tsx", "ts-node")
_TEST_DATABASE_VARIABLE = r"DB_DATABASE=(?::memory:|.*test)"
_PACKAGE_OPTIONS = "-F --filter --workspace"


class TaskIndex:
    """The `effects` of `policy`, for a project at `root`."""

    def __init__(self, policy: Policy, root: str) -> None:
        self.effects, self.overrides, self.root = policy["effects"], policy["overrides"], root

    def classify_operation(self, operation: Operation) -> tuple[str, bool]:
        """Return the side effect of `operation`, and whether `operation` only runs checks such as tests."""
        names, labels = self._find_task_labels(operation)
        if not labels and operation.program in ("pnpm", "yarn", "bun") and (binary := _unwrap_binary(operation)):
            effect, is_check = self.classify_operation(binary)
            if is_check or effect != NONE:
                return get_most_severe([effect, *self._infer_effects(operation, by_name=not is_check)]), is_check
        is_known = bool(labels) and all(labels)
        effects = [label for matches in labels for label in matches if label != CHECK]
        effects += self._infer_effects(operation, by_name=not is_known)
        if is_known:
            is_check = all(set(matches) == {CHECK} or is_check_name(name) for name, matches in zip(names, labels))
        else:
            is_check = is_check_tool(operation.program, operation.arguments)
            effects += self._find_tool_effects(operation) if is_check else []
        return get_most_severe(effects), is_check

    def _infer_effects(self, operation: Operation, *, by_name: bool) -> Iterator[str]:
        return iterate_effects(operation.argv, operation.assignments, operation.cwd, by_name=by_name)

    def _make_relative(self, cwd: str, *paths: str) -> str | None:
        return make_project_relative(self.root, resolve_path(join_path(cwd, *paths)))

    def _get_labels(self, runner: str, directories: list[str], name: str | None) -> list[str]:
        tables = self.effects.get(runner, {})
        entries = (entry for directory in directories for entry in tables.get(directory, {}).items())
        return [label for label, names in entries if name in names.split()]

    def _find_task_labels(self, operation: Operation) -> tuple[list[str], list[list[str]]]:
        """Return the names of the tasks that `operation` runs, and each task's effect labels from the policy.

        Return two empty lists if the policy lists none of the tasks.
        """
        program, arguments = operation.program, operation.arguments
        names, runner = list_task_names(program, arguments), _RUNNER_ALIASES.get(program, program)
        launcher = "".join(operation.launchers[-1:]).removesuffix(" run")
        if names and (names == [program] or program in _INTERPRETERS):
            path = self._make_relative(operation.cwd, names[0])
            labels = [self._get_labels("script", list(self.effects.get("script", ())), path)]
        else:
            if launcher in self.effects and not names:  # `pdm run lint` names a task or a program
                names, runner = [program], launcher
            directories = self._find_task_directories(operation, runner)
            names = [name.partition("#")[2] or name for name in names]  # turbo's `package#task`
            labels = [self._get_labels(runner, directories, name) for name in names]
        return (names, labels) if any(labels) else ([], [])

    def _find_task_directories(self, operation: Operation, runner: str) -> list[str]:
        """Return the directories in which the task `runner` may look for the tasks that `operation` runs."""
        tokens = operation.arguments[: [*operation.arguments, "--"].index("--")]
        package_options = _PACKAGE_OPTIONS + " -w" * (operation.program == "npm")
        arguments = Arguments(tokens, f"{GLOBAL_OPTIONS} {package_options}".replace(" -n ", " "))
        cwd = self._make_relative(operation.cwd, *arguments.get_values(DIRECTORY_OPTIONS))
        directories = list(self.effects.get(runner, ()))
        if cwd is None or (runner != "npm" and arguments.has_option("-f --file --justfile --taskfile")):
            return []
        if runner == "npm":
            packages = arguments.get_values(package_options)
            packages += arguments.operands[1:2] if arguments.operands[:1] == ["workspace"] else []
            is_recursive = arguments.has_option("-r --recursive") or "--workspaces" in tokens
            if packages or is_recursive or operation.program in _WORKSPACE_RUNNERS:
                # The policy has no package names, so a name that is no directory's selects every package.
                basenames = {os.path.basename(package.rstrip("/")) for package in packages}
                selected = [directory for directory in directories if os.path.basename(directory) in basenames]
                return selected if packages and len(selected) >= len(basenames) else directories
            cwd = "." if operation.program == "pnpm" and arguments.has_option("-w --workspace-root") else cwd
        ancestors = [directory for directory in directories if _contains_path(directory, cwd)]
        return [cwd] if runner == "make" else sorted(ancestors, key=lambda directory: len(directory.strip(".")))[-1:]

    def _find_tool_effects(self, operation: Operation) -> Iterator[str]:
        """Yield the side effects that the tool of `operation` has because of the project's configuration files."""
        program, arguments = operation.program, operation.arguments
        if not {self.overrides.get(program), "--diff", "--check"}.isdisjoint(arguments):
            return
        if any(re.match(_TEST_DATABASE_VARIABLE, assignment) for assignment in operation.assignments):
            return
        operands = [token for token in arguments if os.path.exists(join_path(operation.cwd, token))] or ["."]
        paths = [path for operand in operands if (path := self._make_relative(operation.cwd, operand))]
        for directory in self.effects.get("tool", ()):
            if any(_contains_path(directory, path) or _contains_path(path, directory) for path in paths):
                yield from (label for label in self._get_labels("tool", [directory], program) if label != CHECK)


def _contains_path(directory: str, path: str) -> bool:
    return directory in (".", path) or path.startswith(f"{directory}/")


def _unwrap_binary(operation: Operation) -> Operation | None:
    """Return `operation` without its package manager (`vitest` for `pnpm vitest`), or None if nothing remains."""
    arguments = Arguments(operation.arguments, GLOBAL_OPTIONS, leading=True)
    argv = arguments.operands[2:] if arguments.operands[:1] == ["workspace"] else arguments.operands
    argv = argv[1:] if argv[:1] in (["run"], ["exec"]) else argv
    cwd = join_path(operation.cwd, *arguments.get_values(DIRECTORY_OPTIONS))
    return Operation(argv, cwd, operation.assignments, []) if argv else None
