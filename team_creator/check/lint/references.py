"""Detect paths and tasks that a hand-written prompt names but that do not exist in the repository."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from team_creator.check.finding import Finding, get_severity
from team_creator.check.lint.spelling import find_close_match
from team_creator.check.lint.tables import HEURISTICS
from team_creator.check.markdown import Line, Reference
from team_creator.check.references import is_path_like, path_exists, starts_with_top_level_directory
from team_creator.model.paths import ROOT, get_basename, get_parent
from team_creator.scan.repository import Repository
from team_creator.write.ignored import find_ignore_rules
lazy from team_creator.ecosystems.tasks import RUNNERS, read_tasks

_SEPARATOR = re.compile(r"&&|\|\||[;|]")
_TASK_NAME = re.compile(r"\w[\w:.-]*")
_LINE_NUMBERS = re.compile(r":\d+(?:-\d+)?$|#L\d+$|::\w+$")
# Includes and pattern rules define tasks that are not listed literally in the runner's file.
_IMPLICIT_TASKS = re.compile(r"^(?:-?include|import|mod)\b|^[^\s#=%$]*+[%$][^=:\n]*+:(?!=)", re.MULTILINE)


def check_references(repo: Repository, references: Iterable[Reference]) -> Iterator[Finding]:
    checker = _ReferenceChecker(repo)
    paths: list[tuple[str, Finding]] = []
    for reference in references:
        yield from checker.check_tasks(reference.path, reference.line, reference.span)
        paths += checker.check_paths(reference.path, reference.line, reference.span)
    # Ignored files are built or downloaded, so a fresh clone may not have them.
    ignored = find_ignore_rules(repo.root, [path for path, _ in paths]) if paths else ()
    yield from (finding for path, finding in paths if path not in ignored)


def _is_unconditional_line(line: Line) -> bool:
    prose = " ".join(line.text.split("`")[::2]) if line.fence is None else ""
    return not re.search(HEURISTICS.hedge_pattern, prose)


class _ReferenceChecker:
    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._tasks: dict[str, tuple[set[str], bool]] = {}

    def check_paths(self, prompt_path: str, line: Line, span: str) -> Iterator[tuple[str, Finding]]:
        tokens = span.split()
        # In a command, only the program and its script must already exist.
        for token in tokens if len(tokens) == 1 else [token for token in tokens[:2] if token.endswith(".sh")]:
            path = _LINE_NUMBERS.sub("", token).removeprefix("./")
            if "/" not in path or not is_path_like(self.repo, path) or re.search(HEURISTICS.placeholder_pattern, path):
                continue
            is_local = starts_with_top_level_directory(self.repo, path)
            is_file_name = "." in get_basename(path) and "*" not in path
            if (is_local or is_file_name) and not self._path_exists_anywhere(path, prompt_path):
                is_certain = is_local and "*" not in path and _is_unconditional_line(line)
                candidates = [file.path for file in self.repo.find_files_by_name(get_basename(path))]
                fix = f"write `{candidates[0]}`" if len(candidates) == 1 else "correct or remove the path"
                message = f"`{path}` does not exist"
                yield path, Finding(prompt_path, line.number, "dead-path", message, fix, get_severity(is_certain))

    def _path_exists_anywhere(self, path: str, prompt_path: str) -> bool:
        """Return whether `path` exists relative to the root, the directory of `prompt_path`, or any other directory."""
        if path_exists(self.repo, path) or path_exists(self.repo, path, get_parent(prompt_path)):
            return True
        directories = self._parents_by_name.get(path.partition("/")[0], ())
        return any(path_exists(self.repo, path, directory) for directory in directories)

    @cached_property
    def _parents_by_name(self) -> dict[str, list[str]]:
        """Maps each directory name to the directories that have a subdirectory of that name."""
        parents: dict[str, list[str]] = {}
        for directory in self.repo.directories:
            parents.setdefault(get_basename(directory), []).append(get_parent(directory))
        return parents

    def check_tasks(self, prompt_path: str, line: Line, span: str) -> Iterator[Finding]:
        for command in _SEPARATOR.split(span.strip().removeprefix("$ ")):
            tokens = command.split()
            prefix_length = 2 if " ".join(tokens[:2]) in HEURISTICS.task_commands else 1
            runner = HEURISTICS.task_commands.get(" ".join(tokens[:prefix_length]))
            name = "".join(tokens[prefix_length : prefix_length + 1])
            if not runner or not _TASK_NAME.fullmatch(name) or "." in name:
                continue
            names, is_complete = self._list_tasks(runner)
            if name not in names:
                is_certain = is_complete and _is_unconditional_line(line)
                suggestion = find_close_match(name, sorted(names))
                message = f"`{' '.join(tokens[: prefix_length + 1])}` names a task that the repository does not define"
                fix = f"write `{suggestion}`" if suggestion else "correct or remove the command"
                yield Finding(prompt_path, line.number, "dead-command", message, fix, get_severity(is_certain))

    def _list_tasks(self, runner: str) -> tuple[set[str], bool]:
        """Return the task names of `runner` in all directories, and whether the list is known to be complete."""
        if runner not in self._tasks:
            files = self.repo.find_files_by_name(*map(get_basename, RUNNERS[runner]))
            directories = {ROOT, *(get_parent(file.path) for file in files)}
            names = {name for directory in directories for name in read_tasks(self.repo, runner, directory)}
            has_implicit_tasks = any(_IMPLICIT_TASKS.search(self.repo.read_text(file.path)) for file in files)
            self._tasks[runner] = names, bool(names) and not has_implicit_tasks
        return self._tasks[runner]
