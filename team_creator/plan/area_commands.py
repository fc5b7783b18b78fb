"""Select the commands that work on a builder's own files."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from team_creator.hook.effects import SHIPS
from team_creator.model.commands import Command
from team_creator.model.paths import ROOT, get_parent, is_within
from team_creator.model.plan_state import Area
from team_creator.model.team import Agent
from team_creator.plan.context import Context
from team_creator.plan.roles import SUPPORT_ROLES, get_passive_languages
from team_creator.profile.commands.build_tags import list_tagged_suites
from team_creator.profile.commands.select import select_commands
from team_creator.scan.file_set import FileSet

MIN_DOCS_CODE_SHARE = 0.25  # a docs area with this share of code files has examples that the test suites may run
MAX_TAGGED_SUITES = 2
MAX_TRIGGERS = 4  # of a CI check, that are compared with an area
MIN_SUITE_LANGUAGE_SHARE = 0.1  # of an area's files, for an end-to-end suite outside the area

_COMPILED_BY_TESTS = frozenset({"Go", "Rust"})
_MAIN_GENERATOR = re.compile(r" (?:generate(?:[-:]all)?|codegen)(?: \./\.\.\.)?$")


def select_area_commands(area: Area, context: Context) -> tuple[Command, ...]:
    """Return the commands for `area`. An area of only templates or SQL inherits the enclosing code's test commands."""
    profile, work = context.profile, context.work[area.role]
    applicable = [command for command in context.commands if _is_applicable(command, area, context)]
    commands = select_commands(applicable, profile.packages, work.files, area.domains) if work.files else ()
    commands += tuple(islice(list_tagged_suites(commands, profile.repo, work.owned), MAX_TAGGED_SUITES))
    passive = get_passive_languages()
    is_tested = any(command.kind == "test" for command in commands)
    if is_tested or area.role in SUPPORT_ROLES or not passive.issuperset(work.files.language_counts):
        return commands
    base_directory = get_parent(min(work.packages)) if len(work.packages) == 1 else ROOT
    surrounding_code = FileSet(
        file for file in context.code if is_within(file.path, base_directory) and file.language not in passive
    )
    inherited = select_commands(context.commands, profile.packages, surrounding_code, ())
    return (
        *(command for command in inherited if command.kind in ("setup", "test") and command not in commands),
        *commands,
    )


def deduplicate_commands(agents: Sequence[Agent]) -> Iterator[Agent]:
    """Yield `agents`, removing the repeats of each command that concerns no area in particular.

    A generator without triggers stays with the agents that own its output or, if there are none, with the first agent.
    A build of the whole repository stays with the first agent, and with those that have no other way to compile.
    """
    assigned = {entry.run for agent in agents for entry in agent.brief.generated}
    for agent in agents:
        is_compiled = any(command.kind in ("test", "typecheck") for command in agent.commands)
        general = {
            command.run
            for command in agent.commands
            if (command.kind == "codegen" and not command.triggers)
            or (command.kind == "build" and is_compiled and command.cwd == ROOT and not command.scope)
        } - {entry.run for entry in agent.brief.generated}
        yield replace(agent, commands=tuple(item for item in agent.commands if item.run not in general & assigned))
        assigned |= general


def _is_applicable(command: Command, area: Area, context: Context) -> bool:
    """Return False if `command` is about other files than those of `area`, although its directory contains them."""
    work = context.work[area.role]
    if command.side_effect == SHIPS and not command.is_configured:
        return False
    if command.kind == "check" and command.triggers:
        return any(context.owns_min_file_share(area.role, pattern) for pattern in command.triggers[:MAX_TRIGGERS])
    if command.kind in ("codegen", "build") and not _has_known_use(command, context):
        return False
    if area.domains[:1] == ("frontend",) and _runs_migrations(command) and not _is_database_owner(area, context):
        return False
    directories = command.scope or (command.cwd,)
    if command.kind == "migrate" and ROOT not in work.packages:  # another package's migrations are for another database
        foreign = {package.path for package in context.profile.packages} - {ROOT, *work.packages}
        return foreign.isdisjoint(directories)
    if _is_local(command, work.owned):
        return True
    if command.kind == "docs" and any(
        other.kind == "docs" and _is_local(other, work.owned) for other in context.profile.commands
    ):
        return False  # it builds other documents, such as an API reference
    if "tests" in command.domains and command.languages:  # a suite in another language may test another interface
        file_count = sum(work.owned.language_counts[language] for language in command.languages)
        return area.role not in SUPPORT_ROLES and file_count >= MIN_SUITE_LANGUAGE_SHARE * len(work.files)
    return area.role not in SUPPORT_ROLES or not _is_for_product(command, area, context)


def _has_known_use(command: Command, context: Context) -> bool:
    """Return whether the repository shows when to run the generator or build `command`, beyond defining it.

    Tasks with such names also package, download or accept a linter's findings.
    """
    if command.is_configured or command.is_verified:
        return True
    if command.kind == "build":
        is_redundant = bool(command.label) or not _COMPILED_BY_TESTS.isdisjoint(command.languages)
        return command.is_cited or not (is_redundant and any(item.kind == "test" for item in context.commands))
    is_generator = any((entry.run, entry.cwd) == (command.run, command.cwd) for entry in context.profile.generated)
    return (
        bool(command.triggers or is_generator or _MAIN_GENERATOR.search(command.run)) and "baseline" not in command.run
    )


def _is_database_owner(area: Area, context: Context) -> bool:
    """Return whether `area` is the only one with the `database` domain."""
    return [other for other in context.areas.values() if "database" in other.domains] == [area]


def _runs_migrations(command: Command) -> bool:
    """Return whether `command` is a migrate command, or a migration step before the main test suite."""
    return command.kind == "migrate" or (command.kind == "setup" and not command.domains and "migrat" in command.run)


def _is_local(command: Command, owned: FileSet) -> bool:
    """Return whether `command` is limited to a subdirectory that contains files of `owned`."""
    directories = set(command.scope or (command.cwd,)) - {ROOT}
    return any(is_within(path, directory) for directory in directories for path in owned.by_directory)


def _is_for_product(command: Command, area: Area, context: Context) -> bool:
    """Return whether `command` checks the other builders' code, not the docs or deployment files of `area`."""
    if area.role in command.domains or not context.product_languages:
        return False
    owned = context.work[area.role].owned
    if (
        area.role == "docs"
        and not command.label
        and (
            re.search(r"doc(?!ker)", command.run)
            or sum(file.is_code for file in owned) >= MIN_DOCS_CODE_SHARE * len(owned)
        )
    ):
        return False
    if command.languages:
        return not context.product_languages.isdisjoint(command.languages)
    return command.kind not in ("lint", "format")  # a hook runner or a general formatter covers every file
