"""Find a repository's commands: collect candidates, rank them, then derive their forms and prerequisites."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, takewhile
from typing import Protocol, get_args

from msgspec.structs import replace

from team_creator.extract.tasks.hooks import read_hooks
from team_creator.hook.effects import NONE, REWRITES_FILES
from team_creator.model.commands import Command, CommandEffect, CommandKind
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT
from team_creator.profile.commands.argv import split_name
from team_creator.profile.commands.candidate import Candidate
from team_creator.profile.commands.ci_checks import list_ci_checks
from team_creator.profile.commands.configured import apply_configured_commands
from team_creator.profile.commands.declared import read_test_scripts
from team_creator.profile.commands.defaults import resolve_defaults
from team_creator.profile.commands.environment import add_launcher, complete_installs, needs_uninstalled_tool
from team_creator.profile.commands.generators import review_generators
from team_creator.profile.commands.hook_candidates import list_hook_candidates, remove_hook_overridden_tools
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.prerequisites import (
    describe_requirements,
    describe_script_setup,
    describe_suite_setup,
    describe_wrapper_task,
    find_ci_runs,
    list_build_steps,
    list_service_steps,
)
from team_creator.profile.commands.rank import find_prohibition, rank_candidates
from team_creator.profile.commands.references import (
    read_ci_references,
    read_document_references,
    read_hook_references,
)
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.scopes import add_configured_scope, describe_subset
from team_creator.profile.commands.side_effects import (
    classify_command,
    list_command_effects,
    replace_destructive_candidates,
)
from team_creator.profile.commands.subsets import add_per_file_command, list_test_forms
from team_creator.profile.commands.tables import NAMES
from team_creator.profile.commands.target_candidates import list_target_candidates
from team_creator.profile.commands.tool_candidates import list_tool_candidates
from team_creator.profile.commands.unsupported import remove_unsupported_candidates
from team_creator.profile.commands.variants import list_launcher_variants
from team_creator.profile.commands.workspace_root import move_to_workspace_root
from team_creator.scan.repository import Repository
from team_creator.schemas.config import CommandConfig

MAX_DIRECTORIES = 40  # the root and the largest packages
MAX_ALTERNATIVES = 8

_KINDS_WITH_PREREQUISITES = ("test", "typecheck", "docs")


class Profile(Protocol):
    """The part of `profile.build.Profile` that `list_alternatives` reads."""

    @property
    def repo(self) -> Repository: ...
    @property
    def packages(self) -> tuple[Package, ...]: ...


def find_commands(
    repo: Repository, packages: Sequence[Package], configured: Sequence[CommandConfig]
) -> tuple[tuple[Command, ...], tuple[CommandEffect, ...]]:
    """Return the commands of `repo`, sorted by kind and then rank, and the side effects of its tasks."""
    detector = _Detector(repo, packages)
    classifier = detector.classifier
    commands = list(complete_installs(classifier, _deduplicate_commands(detector.list_commands())))
    commands = list(move_to_workspace_root(detector.index, commands))
    commands = [
        classify_command(classifier, command) for command in apply_configured_commands(repo, commands, configured)
    ]
    commands.sort(key=lambda command: get_args(CommandKind).index(command.kind))
    return tuple(commands), list_command_effects(classifier, detector.directories)


def list_alternatives(profile: Profile, command: Command) -> tuple[Command, ...]:
    """Return non-destructive fallbacks for `command`: competing candidates, then variants with other launchers."""
    detector = _Detector(profile.repo, profile.packages)
    options = [*detector.list_competitors(command), *list_launcher_variants(detector.index, command)]
    others = [
        option for option in _deduplicate_commands(options) if (option.run, option.cwd) != (command.run, command.cwd)
    ]
    classified = [classify_command(detector.classifier, other) for other in others]
    return tuple(other for other in classified if other.side_effect in (NONE, REWRITES_FILES))[:MAX_ALTERNATIVES]


def _deduplicate_commands(commands: Iterable[Command]) -> list[Command]:
    distinct: dict[tuple[str, str, str], Command] = {}
    for command in commands:
        distinct.setdefault((command.kind, command.run, command.cwd), command)
    return list(distinct.values())


class _Detector:
    """The references and command candidates of one repository."""

    def __init__(self, repo: Repository, packages: Sequence[Package]) -> None:
        self.index = index = PackageIndex(repo, packages)
        self.resolver = resolver = Resolver(index)
        self.classifier = Resolver(index, finds_side_effects=True)
        self.directories = _list_main_directories(index)
        hooks = list(read_hooks(repo))
        defaults, default_references = resolve_defaults(resolver, self.directories)
        references = [
            *read_document_references(resolver, self.directories),
            *read_ci_references(resolver),
            *read_hook_references(resolver, hooks),
            *default_references,
        ]
        self.prohibitions = [reference for reference in references if reference.is_forbidden]
        self.references = [reference for reference in references if not reference.is_forbidden]
        targets = list(list_target_candidates(resolver, self.directories, self.references))
        self.test_scripts = read_test_scripts(resolver)
        plain = (target for target in targets if not target.qualifiers and not target.command.label)
        scripted = [action for target in plain for action in target.effect.actions]
        tools = list_tool_candidates(index, self.references, [*scripted, *chain(*self.test_scripts.values())])
        candidates = [
            *defaults,
            *remove_hook_overridden_tools(hooks, tools),
            *replace_destructive_candidates(self.classifier, targets),
        ]
        self.candidates = [
            add_configured_scope(index, candidate)
            for candidate in remove_unsupported_candidates(
                index, [*review_generators(repo, candidates)], self.references
            )
            if not needs_uninstalled_tool(resolver, candidate.command, candidate.effect)
        ]
        self.candidates += list_hook_candidates(index, hooks, self.candidates)

    def list_commands(self) -> list[Command]:
        rankable = [candidate for candidate in self.candidates if candidate.command.kind not in ("setup", "check")]
        selected = rank_candidates(self.index, rankable, self.prohibitions)
        commands: list[Command] = []
        for candidate in selected:
            kind = candidate.command.kind
            runs = find_ci_runs(candidate, self.references) if kind in _KINDS_WITH_PREREQUISITES else None
            builds = (
                ()
                if runs is None
                else self._prepare_runnable_steps(list_build_steps(self.index, candidate, runs, self.candidates))
            )
            forms = (add_launcher(self.classifier, form) for form in self._derive_command_variants(candidate))
            commands += (replace(form, build_steps=builds) for form in forms)
            commands += builds * (kind != "docs")
            if runs and kind == "test" and not candidate.command.label:
                steps = list_service_steps(candidate.command, runs, self.candidates)
                # A step is of no use without the steps before it.
                commands += self._prepare_runnable_steps(takewhile(self._is_step_runnable, steps))
        return [*commands, *self._prepare_runnable_steps(list_ci_checks(self.index, self.references, selected))]

    def _prepare_runnable_steps(self, steps: Iterable[Command]) -> tuple[Command, ...]:
        """Return the CI `steps` that are not destructive and whose tools are installed, with their launchers."""
        return tuple(add_launcher(self.classifier, step) for step in steps if self._is_step_runnable(step))

    def _is_step_runnable(self, step: Command) -> bool:
        effect = self.classifier.resolve_command(step.run, step.cwd)
        return not effect.is_destructive and not needs_uninstalled_tool(self.classifier, step, effect)

    def list_competitors(self, command: Command) -> Iterator[Command]:
        """Yield each allowed command that matches `command` in kind, label, directory and language, best first."""
        kind = "test" if command.kind == "test-one" else command.kind
        for candidate in self._list_allowed_candidates(kind):
            for other in self._derive_command_variants(candidate):
                is_same_job = (other.kind, other.label, other.cwd) == (command.kind, command.label, command.cwd)
                has_languages = other.languages and command.languages
                if is_same_job and not (has_languages and set(other.languages).isdisjoint(command.languages)):
                    yield add_launcher(self.classifier, other)

    def _list_allowed_candidates(self, kind: str) -> list[Candidate]:
        candidates = [candidate for candidate in self.candidates if candidate.command.kind == kind]
        candidates.sort(key=lambda candidate: -candidate.score)
        return [candidate for candidate in candidates if not find_prohibition(candidate, self.prohibitions)]

    def _derive_command_variants(self, candidate: Candidate) -> Iterable[Command]:
        """Return the command of `candidate` with `per_file` set, plus the single-test commands for a test."""
        command = candidate.command
        if command.kind in ("lint", "format", "typecheck") and not command.per_file:
            return [add_per_file_command(self.resolver, candidate)]
        if command.kind != "test":
            return [command]
        forbidden_tools = frozenset(
            action.tool.key
            for prohibition in self.prohibitions
            for action in prohibition.resolved.effect.actions
            if not prohibition.resolved.target and not action.args
        )
        job = (command.label, candidate.directory, candidate.families)
        competitors = [
            other
            for other in self._list_allowed_candidates("test")
            if (other.command.label, other.directory, other.families) == job
        ]
        is_in_container = any(action.context.container for action in candidate.effect.actions)
        runs = find_ci_runs(candidate, self.references)
        requirements = "" if is_in_container else describe_requirements(runs)
        setup = (
            describe_script_setup(candidate, self.test_scripts)
            or describe_suite_setup(self.index, candidate, runs)
            or describe_wrapper_task(self.resolver, candidate, runs)
        )
        subset = describe_subset(candidate, self.candidates)
        remark = "; ".join(filter(None, (command.remark, subset, requirements, setup)))
        candidate = replace(candidate, command=replace(command, remark=remark))
        return list_test_forms(self.resolver, candidate, competitors, forbidden_tools)


def _list_main_directories(index: PackageIndex) -> list[str]:
    """Return the root directory, the workspace roots and the other package directories, each group largest first."""
    workspaces = {package.workspace for package in index.packages}
    directories = dict.fromkeys(package.path for package in index.packages if not _is_auxiliary_directory(package.path))
    ranked = sorted(directories, key=lambda directory: (directory not in workspaces, -index.count_files(directory)))
    return [ROOT, *ranked][:MAX_DIRECTORIES]


def _is_auxiliary_directory(directory: str) -> bool:
    return directory.startswith(".") or not NAMES.auxiliary.isdisjoint(split_name(directory))
