"""Classify whole command lines, and derive check-only commands from those that have a side effect.

Each `resolver` here must have `finds_side_effects` set.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from team_creator.ecosystems.tasks import RUNNERS
from team_creator.extract.shell import UNKNOWN, format_command_line, is_portable_token
from team_creator.hook.checks import is_check_name
from team_creator.hook.effects import NONE, REWRITES_FILES, classify_argv, classify_task_name, get_most_severe
from team_creator.model.commands import Command, CommandEffect, CommandKind
from team_creator.model.paths import ROOT, get_stem, join_path
from team_creator.profile.commands.argv import split_name
from team_creator.profile.commands.candidate import FORMAT_CHECK, Candidate, list_languages, select_settings
from team_creator.profile.commands.declared import SCRIPT_DIRECTORIES
from team_creator.profile.commands.purpose import infer_kind_from_name
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.resolved import RESETS_DATABASE, UPDATES_SNAPSHOTS, Action, Context, Effect
from team_creator.profile.commands.subsets import build_direct_per_file_command
from team_creator.profile.commands.tables import NAMES, Argv
from team_creator.profile.commands.tool_argv import build_tool_prefix

CHECK_KINDS: tuple[CommandKind, ...] = ("test", "lint", "typecheck")
ALTERNATIVE_SCORE = 0.75  # below a default
MAX_ALTERNATIVES = 4
MAX_TASKS = 600
MAX_SCRIPTS = 30
MAX_SCRIPT_BYTES = 4_000  # a longer script that no task runs is not worth its parse time

_FIX_OPTION = re.compile(r"--(?:fix|unsafe|exit-non-zero-on-fix|allow-dirty|allow-staged|show-fixes).*")


def replace_destructive_candidates(resolver: Resolver, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Yield `candidates`, replacing each unsafe candidate with the read-only checks that it contains.

    A candidate is unsafe if it is destructive or unbounded, updates snapshots, or is a test task that formats code.
    """
    for candidate in candidates:
        effect = resolver.resolve_command(candidate.command.run, candidate.command.cwd)
        # If the suite itself empties the database, no other test command is safer.
        is_destructive = effect.is_destructive and RESETS_DATABASE not in effect.details
        is_unsafe = is_destructive or effect.is_unbounded or UPDATES_SNAPSHOTS in effect.details
        if not is_unsafe and not _bundles_formatter(candidate):
            yield candidate
            continue
        for command in () if candidate.qualifiers else extract_checks(resolver, candidate.command, effect):
            inner = resolver.resolve_command(command.run, command.cwd)
            yield Candidate(command, ALTERNATIVE_SCORE, command.cwd, (inner.actions[0].tool.family,), inner)


def _bundles_formatter(candidate: Candidate) -> bool:
    """Return whether `candidate` is a test task that also formats code, and whose tests can run outside the task."""
    actions = candidate.effect.actions
    formats = any(action.writes and action.tool.kind in ("format", "lint") for action in actions)
    needs_task = any(action.context.env or action.context.opaque for action in actions if action.kind == "test")
    return candidate.command.kind == "test" and formats and not needs_task


def classify_command(resolver: Resolver, command: Command) -> Command:
    """Return `command` with `side_effect` set. If there is a side effect, also set read-only `alternatives`."""
    effect = resolver.resolve_command(command.run, command.cwd)
    outputs = (join_path(command.cwd, "dist"), *effect.outputs) if command.kind == "build" else ()
    has_tracked_output = any(path != ROOT and resolver.repo.has_path(path) for path in outputs)
    side_effect = get_most_severe(
        [effect.side_effect, REWRITES_FILES if command.writes or has_tracked_output else NONE]
    )
    if side_effect == NONE:
        return command
    return replace(
        command,
        writes=True,
        side_effect=side_effect,
        side_effect_details=effect.details,
        alternatives=extract_checks(resolver, command, effect),
    )


def extract_checks(resolver: Resolver, command: Command, effect: Effect) -> tuple[Command, ...]:
    """Return the test, lint and type-check steps of `command` as read-only commands. `effect` is `command` resolved."""
    kinds = ("test",) if command.kind == "test" else ("lint", "typecheck", "format") * (command.kind in CHECK_KINDS)
    alternatives: dict[tuple[str, str], Command] = {}
    for action in (action for action in effect.actions if action.tool.kind in kinds):
        run, cwd = format_command_line(_build_check_argv(resolver, action)), action.context.cwd
        inner = resolver.resolve_shell(run, Context(cwd))
        if inner.actions and inner.side_effect == NONE and not inner.is_unbounded:
            is_formatter = action.tool.kind == "format"
            alternatives[run, cwd] = Command(
                "typecheck" if action.tool.kind == "typecheck" else "test" if command.kind == "test" else "lint",
                run,
                cwd,
                writes=False,
                evidence=command.evidence,
                languages=list_languages((action.tool.family,)),
                label=FORMAT_CHECK if is_formatter else action.tool.label or command.label,
                domains=command.domains,
                per_file=build_direct_per_file_command(resolver.index, inner.actions[0]),
            )
    # The suite of a nested package does not replace a main suite that cannot run outside its task.
    has_main_suite = any(action.kind == "test" and action.context.cwd == command.cwd for action in effect.actions)
    if command.kind == "test" and has_main_suite and all(cwd != command.cwd for _, cwd in alternatives):
        return ()
    return tuple(alternatives.values())[:MAX_ALTERNATIVES]


def _build_check_argv(resolver: Resolver, action: Action) -> Argv:
    """Return the argv that runs `action` in read-only mode, or () if `action` cannot run outside its task."""
    tool, context, index = action.tool, action.context, resolver.index
    # Without the task's connection variables, tests could reach the development database.
    is_installed = tool.is_global or not index.get_launcher(context.cwd, tool.family) or bool(context.launcher)
    if (
        context.opaque
        or context.has_connection
        or not (is_installed or index.is_program_declared(context.cwd, tool.family, action.program))
    ):
        return ()
    check = () if tool.kind != "format" or action.has_flag(tool.check) else tuple("".join(tool.check[:1]).split())
    if tool.kind == "format" and not tool.check:
        return ()
    head = (action.program, *action.head[1:], *check)
    arguments = [
        token
        for token in action.args
        if token != UNKNOWN and token.partition("=")[0] not in tool.fix and not _FIX_OPTION.fullmatch(token)
        if not token.startswith("-") or classify_argv([*head, token]) == NONE
    ]
    overrides = [effect.override for effect in resolver.configuration.find_effects(action) if effect.override]
    once = () if action.has_flag(tool.no_watch) else tool.no_watch[:1]
    start = build_tool_prefix(index, action, context.launcher)
    argv = (*select_settings(context.env), *start, *once, *check, *overrides, *arguments)
    has_lost_value = any(
        flag.startswith("-") and "=" not in flag and flag in arguments and value == UNKNOWN
        for flag, value in zip(action.args, action.args[1:], strict=False)
    )
    return argv if all(map(is_portable_token, argv)) and not has_lost_value else ()


def list_command_effects(resolver: Resolver, directories: Sequence[str]) -> tuple[CommandEffect, ...]:
    """Return the side effects of the tasks, scripts and configured tools in `directories`, for the guard hook."""
    effects = [effect for directory in directories for effect in resolver.configuration.list_effects(directory)]
    tasks = islice(_resolve_tasks(resolver, directories), MAX_TASKS)
    for runner, directory, name, effect in (*tasks, *islice(_resolve_scripts(resolver, directories), MAX_SCRIPTS)):
        is_known = bool(effect.actions) and not (effect.unknown_programs or effect.is_unbounded or effect.is_missing)
        is_check = is_known and all(action.kind in (*CHECK_KINDS, "check") for action in effect.actions)
        if is_check or effect.side_effect != NONE:
            effects.append(CommandEffect(runner, directory, name, effect.side_effect, effect.side_effect == NONE))
        elif _is_named_check(name, effect) or (is_known and classify_task_name(name) != NONE):
            effects.append(CommandEffect(runner, directory, name, NONE, is_check=False))
    return tuple(dict.fromkeys(effect for effect in effects if effect.name.isprintable()))


def _is_named_check(name: str, effect: Effect) -> bool:
    """Return whether `name` is a check name and `effect` has only check actions and no outputs, and is bounded."""
    runs_only_checks = all(action.kind in (*CHECK_KINDS, "check") for action in effect.actions)
    return is_check_name(name) and runs_only_checks and not (effect.outputs or effect.is_unbounded or effect.is_missing)


def _resolve_tasks(resolver: Resolver, directories: Sequence[str]) -> Iterator[tuple[str, str, str, Effect]]:
    for directory in directories:
        for runner in RUNNERS:
            for name, task in resolver.index.get_tasks(runner, directory).items():
                if not (runner == "make" and task.is_hidden):
                    yield runner, directory, name, resolver.resolve_task(runner, directory, task)


def _resolve_scripts(resolver: Resolver, directories: Sequence[str]) -> Iterator[tuple[str, str, str, Effect]]:
    for directory in directories:
        for name in SCRIPT_DIRECTORIES:
            for file in resolver.repo.by_directory.get(join_path(directory, name), ()):
                argv = split_name(get_stem(file.name))
                is_relevant = infer_kind_from_name(argv) in CHECK_KINDS or not NAMES.excluded.isdisjoint(argv)
                if (
                    is_relevant
                    and resolver.is_shell_script(file.path)
                    and resolver.repo.get_size(file.path) <= MAX_SCRIPT_BYTES
                ):
                    yield "script", ROOT, file.path, resolver.resolve_script(file.path, Context(directory))
