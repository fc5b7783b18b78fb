"""Run the analyses of a repository and combine their results into a `Profile`."""

from collections.abc import Callable, Sequence
from functools import partial

from team_creator.extract.signals.fact import Fact
from team_creator.history.log import Commit, finish_log, parse_log
from team_creator.model.base import Diagnostic, Value
from team_creator.model.code import Definition, ImportEdge, Module
from team_creator.model.commands import Command, CommandEffect, Generated
from team_creator.model.conventions import RepositoryConventions
from team_creator.model.packages import Package
from team_creator.model.plan_state import PlanState
from team_creator.model.stack import Language, Technology
from team_creator.profile.packages.find import find_packages
from team_creator.scan.git import GitProcess
from team_creator.scan.repository import Repository
from team_creator.schemas.config import Config
from team_creator.schemas.lock import VerificationRecord
from team_creator.util.parallel import run_in_parallel
lazy from team_creator.catalog.index import Catalog
lazy from team_creator.catalog.load import load_catalog
lazy from team_creator.extract.syntax.reader import read_modules
lazy from team_creator.extract.yaml_tree import parse_yaml
lazy from team_creator.profile.commands.find import find_commands
lazy from team_creator.profile.commands.secrets import remove_secrets
lazy from team_creator.profile.commands.verified import CommandInspector, apply_verifications
lazy from team_creator.profile.conventions.find import exclude_routine_commits, find_conventions
lazy from team_creator.profile.definitions.find import find_definitions
lazy from team_creator.profile.generated.find import find_generated
lazy from team_creator.profile.imports.resolve import resolve_imports
lazy from team_creator.profile.languages import rank_languages
lazy from team_creator.profile.stack.facts import find_facts
lazy from team_creator.profile.stack.find import find_stack


class Profile(Value, frozen=True):
    repo: Repository
    languages: tuple[Language, ...]
    packages: tuple[Package, ...]
    stack: tuple[Technology, ...]
    commands: tuple[Command, ...]
    generated: tuple[Generated, ...]
    modules: dict[str, Module]  # the parsed sample of source and test files
    definitions: tuple[Definition, ...]
    edges: tuple[ImportEdge, ...]
    conventions: RepositoryConventions
    command_effects: tuple[CommandEffect, ...] = ()
    verifications: tuple[VerificationRecord, ...] = ()  # the stored ones that still apply
    commits: tuple[Commit, ...] = ()  # newest first, without releases and dependency updates


class _Tooling(Value, frozen=True):
    """The result of the first child process."""

    facts: tuple[Fact, ...]
    commands: tuple[Command, ...]
    generated: tuple[Generated, ...]
    command_effects: tuple[CommandEffect, ...]
    verifications: tuple[VerificationRecord, ...]
    diagnostics: set[Diagnostic]


class _Practices(Value, frozen=True):
    """The result of the second child process."""

    languages: tuple[Language, ...]
    commits: tuple[Commit, ...]
    conventions: RepositoryConventions
    diagnostics: set[Diagnostic]


def build_profile(
    repo: Repository,
    config: Config,
    state: PlanState,
    verifications: Sequence[VerificationRecord] = (),
    *,
    prefetched_log: GitProcess | None = None,
    may_fork: bool = False,
    preload: Callable[[], None] = lambda: None,
) -> Profile:
    """Analyze `repo` and return its Profile. With `may_fork`, child processes do the work that needs no parsed code.

    `preload` is called before waiting for them. Each analysis is imported lazily, by the process that runs it.
    """
    packages, catalog = find_packages(repo), load_catalog(config.technologies)
    _ = parse_yaml  # every process needs its library, so import it once, while git is still running
    find_tooling = partial(_find_tooling, repo, packages, catalog, config, verifications)
    with run_in_parallel(find_tooling, _Tooling, may_fork) as get_tooling:
        modules = read_modules(repo)
        find_practices = partial(_find_practices, repo, finish_log(repo, prefetched_log), state)
        with run_in_parallel(find_practices, _Practices, may_fork) as get_practices:
            edges = resolve_imports(repo, packages, modules)
            _ = find_stack, find_definitions
            preload()
            practices, tooling = get_practices(), get_tooling()
            # Leaving the block waits for the child processes, which are still exiting.
            stack = find_stack(repo, catalog, packages, modules, tooling.facts)
    repo.diagnostics |= tooling.diagnostics | practices.diagnostics
    return Profile(
        repo=repo,
        languages=practices.languages,
        packages=packages,
        stack=stack,
        commands=tooling.commands,
        generated=tooling.generated,
        modules=modules,
        definitions=find_definitions(repo, modules, stack),
        edges=edges,
        conventions=practices.conventions,
        command_effects=tooling.command_effects,
        verifications=tooling.verifications,
        commits=practices.commits,
    )


def _find_tooling(
    repo: Repository,
    packages: tuple[Package, ...],
    catalog: Catalog,
    config: Config,
    verifications: Sequence[VerificationRecord],
) -> _Tooling:
    commands, effects = find_commands(repo, packages, config.commands)
    commands = tuple(map(remove_secrets, commands))
    if verifications:
        commands, verifications = apply_verifications(CommandInspector(repo, packages), commands, verifications)
    generated, commands = find_generated(repo, packages, commands, config.commands)
    return _Tooling(find_facts(repo, catalog), commands, generated, effects, tuple(verifications), repo.diagnostics)


def _find_practices(repo: Repository, log: str, state: PlanState) -> _Practices:
    commits = tuple(exclude_routine_commits(parse_log(log)))
    return _Practices(rank_languages(repo), commits, find_conventions(repo, commits, state), repo.diagnostics)
