"""Verify a command cheaply, from its directory's package manager and the files, task and tool that it names."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import override

import msgspec
import rtoml

from team_creator.check.drift.recorded import RecordedTeam
from team_creator.check.references import is_path_like, path_exists
from team_creator.extract.tasks.values import Task
from team_creator.model.base import Table
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT, get_basename, is_within, join_path, list_ancestors
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.resolve import ROOT_CONTEXT, Resolver
from team_creator.profile.commands.resolved import Context, Effect, Target
from team_creator.profile.commands.tables import FAMILIES, PLAIN_PROGRAM, PROGRAMS, Argv
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository
from team_creator.schemas.lock import CommandRecord

# Files that show that a tool is in use. Documentation is excluded, since it often mentions removed tools.
_SETTINGS_SUFFIXES = (".toml", ".yaml", ".yml", ".cfg", ".ini", ".props", ".mk", ".sh", "")
_AUTOMATION_DIRECTORIES = (".github/workflows", ".circleci", "scripts", "script")
_HEAD_BYTES = 2**16
_INSTALL_DIRECTORIES = tuple(family.installed_in for family in FAMILIES.values() if family.installed_in)


class _OperandRule(Table, frozen=True):
    argv: Argv
    file: str
    operand: str


_OPERAND_RULES = msgspec.convert(rtoml.load(Path(__file__).with_name("operands.toml"))["commands"], list[_OperandRule])


class _ShallowResolver(Resolver):
    """Resolves the task or script that a command invokes, without parsing its body."""

    @override
    def resolve_task(
        self, runner: str, directory: str, task: Task, arguments: Argv = (), caller: Context = ROOT_CONTEXT
    ) -> Effect:
        return Effect(targets=(Target(runner, directory, task.name),))

    @override
    def resolve_script(self, path: str, context: Context, arguments: Argv = ()) -> Effect:
        return Effect(targets=(Target("", ROOT, path),))


class CommandEvidence:
    def __init__(self, team: RecordedTeam, repo: Repository, packages: Sequence[Package]) -> None:
        self.repo, self.packages = repo, packages
        self.resolver = _ShallowResolver(PackageIndex(repo, packages))
        current_managers: dict[tuple[str, str], list[str]] = {}  # a directory can be built by both Maven and Gradle
        for package in packages:
            current_managers.setdefault((package.path, package.ecosystem), []).append(package.manager)
        self.manager_changes = {
            old.path: f"the package manager of {_format_directory(old.path)} is now {managers[0]}, not {old.manager}"
            for old in team.lock.packages
            if (managers := current_managers.get((old.path, old.ecosystem))) and old.manager not in managers
        }
        self.removed_packages = [old for old in team.lock.packages if (old.path, old.ecosystem) not in current_managers]

    def find_change(self, command: CommandRecord) -> tuple[str, str] | None:
        """Return (finding code, reason) if the evidence for `command` has changed, otherwise None."""
        if not path_exists(self.repo, command.cwd):
            return None  # reported by `check_paths`
        for directory in list_ancestors(command.cwd):
            if directory in self.manager_changes:
                return "manager-changed", self.manager_changes[directory]
        checks = (self._check_package, self._check_files, self._check_operands, self._check_programs)
        return next((("command-changed", reason) for check in checks if (reason := check(command))), None)

    def _check_package(self, command: CommandRecord) -> str:
        for old in self.removed_packages:
            if is_within(command.cwd, old.path) or get_basename(old.path) in command.run:
                return f"the {old.ecosystem} package in {_format_directory(old.path)} no longer exists"
        return ""

    def _check_files(self, command: CommandRecord) -> str:
        for token in (token.strip("\"'").rpartition("=")[2].removesuffix("/...") for token in command.run.split()):
            is_source_path = is_path_like(self.repo, token) and not token.startswith(_INSTALL_DIRECTORIES)
            if is_source_path and not path_exists(self.repo, token, command.cwd):
                return f"`{join_path(command.cwd, token)}` no longer exists"
        return ""

    def _check_operands(self, command: CommandRecord) -> str:
        tokens = command.run.split()
        for rule in (rule for rule in _OPERAND_RULES if set(rule.argv).issubset(tokens)):
            files = self.repo.find_files_by_name(*(name for name in self.repo.by_name if rule.file in name))
            operands = f"{command.run} ".rpartition(f" {rule.argv[-1]} ")[2].split()
            for name in (token for token in operands if token[0].isalpha()):
                if not any(name in self.repo.read_text(file.path) for file in files):
                    return f"the repository no longer defines the {rule.operand} {name}"
        return ""

    def _check_programs(self, command: CommandRecord) -> str:
        # Strip angle brackets: a placeholder would be parsed as a redirection.
        effect = self.resolver.resolve_shell(command.run.replace("<", "").replace(">", ""), Context(command.cwd))
        if effect.is_missing or any(
            PROGRAMS.programs.get(name, PLAIN_PROGRAM).runner for name in effect.unknown_programs
        ):
            return "the repository no longer defines this task"
        for name in (*(action.program for action in effect.actions), *effect.unknown_programs):
            manifests = PROGRAMS.programs.get(name, PLAIN_PROGRAM).manifests
            if manifests and not any(path_exists(self.repo, f"./{file}", command.cwd) for file in manifests):
                return f"the file that {name} reads no longer exists"
            if name not in PROGRAMS.programs and not self._is_program_in_use(name):
                return f"the repository no longer declares or runs {name}"
        return ""

    def _is_program_in_use(self, program: str) -> bool:
        heads = (self.repo.read_head(path, _HEAD_BYTES) for path in self._settings_paths)
        return program in self._declared_names or any(program in head for head in heads)

    @cached_property
    def _declared_names(self) -> str:
        """One searchable string of the names of the package managers, dependencies and files next to manifests."""
        names = {dependency.name for package in self.packages for dependency in package.dependencies}
        names |= {f"{package.manager} {package.ecosystem}" for package in self.packages}
        return " ".join(names | {file.name for file in self._searched_files})

    @cached_property
    def _searched_files(self) -> list[File]:
        directories = dict.fromkeys((ROOT, *_AUTOMATION_DIRECTORIES, *(package.path for package in self.packages)))
        return [file for directory in directories for file in self.repo.by_directory.get(directory, ())]

    @cached_property
    def _settings_paths(self) -> list[str]:
        files = (file for file in self._searched_files if file.suffix in _SETTINGS_SUFFIXES)
        paths = [file.path for file in files if "lock" not in file.name]
        return [*(package.manifests[0] for package in self.packages), *paths]


def _format_directory(directory: str) -> str:
    return "the root" if directory == ROOT else f"{directory}/"
