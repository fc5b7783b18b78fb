"""Find the checks that CI requires of a pull request and that no other command covers."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from team_creator.extract.shell import UNKNOWN, format_command_line, is_portable_token
from team_creator.model.commands import Command
from team_creator.model.paths import get_stem, is_within, join_path
from team_creator.profile.commands.argv import get_program_name, split_name
from team_creator.profile.commands.candidate import Candidate, find_triggers, list_languages, select_settings
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.references import Reference
from team_creator.profile.commands.tables import FAMILIES, NAMES, PLAIN_PROGRAM, PROGRAMS, Argv

MAX_CHECKS = 12
MAX_PATH_FILTERS = 12  # a workflow with more filters runs for almost any change
DIFF_REMARK = "CI fails if this changes a file"

_CHECK_TOKENS = frozenset({"check", "verify", "validate", "lint"})
_CHECK_FLAG = re.compile(r"--(?:check|verify)(?:-[\w-]+)?|-check")
_CHECK_KINDS = ("lint", "typecheck", "check")


def list_ci_checks(
    index: PackageIndex, references: Sequence[Reference], selected: Sequence[Candidate]
) -> list[Command]:
    """Return a `check` command for each required CI step in `references` that no candidate in `selected` covers."""
    targets = {target for candidate in selected for target in candidate.effect.targets}
    tools = {(action.tool.key, action.context.cwd) for candidate in selected for action in candidate.effect.actions}
    checks: dict[tuple[str, str], Command] = {}
    for reference in map(_remove_unresolved_flags, (item for item in references if item.is_required)):
        resolved = reference.resolved
        effect, cwd = resolved.effect, resolved.context.cwd
        if not _is_runnable_locally(index, reference):
            continue
        is_check = _is_check_command(reference)
        if not is_check and not (reference.is_diffed and _is_generator_command(reference)):
            continue
        has_new_tool = any(
            not any(key == action.tool.key and is_within(directory, action.context.cwd) for key, directory in tools)
            for action in effect.actions
        )
        # A generator's check mode is another command than the generator.
        is_covered = resolved.target in targets and not (_has_check_flag(reference) and resolved.args)
        if is_covered or not (has_new_tool or effect.unknown_programs):
            continue
        run = format_command_line((*select_settings(resolved.context.env), *reference.argv))
        families = tuple(dict.fromkeys(action.tool.family for action in effect.actions))
        command = Command(
            "check", run, cwd, not is_check, (reference.location,), list_languages(families),
            remark="" if is_check else DIFF_REMARK, triggers=tuple(_list_triggers(index, reference)),
        )  # fmt: skip
        checks.setdefault((run, cwd), command)
        targets.update(effect.targets)
        tools.update((action.tool.key, action.context.cwd) for action in effect.actions)
    return list(checks.values())[:MAX_CHECKS]


def _remove_unresolved_flags(reference: Reference) -> Reference:
    """Return `reference` without its unresolved `--name=${{ value }}` flags, if it runs a known tool directly."""
    if reference.resolved.target or not reference.resolved.effect.actions:
        return reference
    argv = tuple(token for token in reference.argv if not (token.startswith("-") and f"={UNKNOWN}" in token))
    return replace(reference, argv=argv)


def _list_name_tokens(reference: Reference) -> set[str]:
    """Return the words in the task, script, subcommand or build goal names that `reference` invokes."""
    target, argv = reference.resolved.target, reference.argv
    if not target:
        names = [token.rpartition(":")[2] for token in argv[1:] if not token.startswith("-")] * _is_build_tool(argv)
        return set(split_name(" ".join(names)))
    name = target.name if target.runner else get_stem(target.name)
    return set(split_name(" ".join((name, *reference.resolved.args[:1]))))


def _is_build_tool(argv: Argv) -> bool:
    """Return whether `argv` runs a build tool with repository-defined goals, such as Gradle."""
    return bool(PROGRAMS.programs.get(get_program_name(argv[0]), PLAIN_PROGRAM).stub)


def _is_check_command(reference: Reference) -> bool:
    """Return whether `reference` is a read-only check, based on its tools, its name and its `--check` flags."""
    effect = reference.resolved.effect
    kinds = {action.kind for action in effect.actions}
    # Whether a formatter in a script rewrites the repository or a copy is unknown, and so is the side effect.
    if "test" in kinds or "build" in kinds or any(action.writes for action in effect.actions):
        return False
    if kinds and not effect.unknown_programs and kinds.issubset(_CHECK_KINDS):
        return True
    return _has_check_flag(reference) or not _CHECK_TOKENS.isdisjoint(_list_name_tokens(reference))


def _has_check_flag(reference: Reference) -> bool:
    return any(map(_CHECK_FLAG.fullmatch, reference.argv)) or "check" in reference.resolved.args


def _is_generator_command(reference: Reference) -> bool:
    kinds = {action.kind for action in reference.resolved.effect.actions}
    if kinds:
        return "codegen" in kinds and not kinds & {"test", "install"}
    return bool(reference.resolved.target)


def _is_runnable_locally(index: PackageIndex, reference: Reference) -> bool:
    """Return whether the CI command `reference` can run unchanged in a local checkout with dependencies installed."""
    argv, resolved = reference.argv, reference.resolved
    if not argv or not all(map(is_portable_token, argv)) or any("*" in token for token in argv):
        return False
    if resolved.context.opaque or resolved.effect.is_unbounded or resolved.effect.is_missing:
        return False
    paths = (join_path(resolved.context.cwd, token) for token in argv if token.startswith("./") and "..." not in token)
    if (
        not all(map(index.repo.has_path, paths))
        or not PROGRAMS.informational_flags.isdisjoint(argv)
        or _needs_build(reference)
    ):
        return False
    if resolved.target or _is_build_tool(argv):
        return (NAMES.excluded | {"windows"}).isdisjoint(_list_name_tokens(reference))
    program = get_program_name(argv[0])
    # An unknown subcommand of a package manager may be a plugin that only CI installs.
    is_manager = bool(resolved.effect.actions) and (program in PROGRAMS.programs or program in PROGRAMS.interpreters)
    families = (name for name, family in FAMILIES.items() if family.interpreter)
    return (
        is_manager
        or bool(resolved.context.launcher)
        or any(index.is_program_declared(resolved.context.cwd, name, program) for name in families)
    )


def _needs_build(reference: Reference) -> bool:
    """Return whether `reference` is a test script, or an unknown program in a CI job with a build artifact."""
    steps = reference.job.steps if reference.job else ()
    has_artifact = any(step.action == "actions/download-artifact" for step in steps) or any(
        action.kind == "build" for step in reference.preceding for action in step.resolved.effect.actions
    )
    target = reference.resolved.target
    if _is_build_tool(reference.argv):
        return False
    is_test_script = target is not None and not target.runner and target.name.startswith(("test/", "tests/"))
    return is_test_script or (has_artifact and not reference.resolved.effect.actions and not reference.is_diffed)


def _list_triggers(index: PackageIndex, reference: Reference) -> Iterator[str]:
    """Yield the input patterns of the tools in `reference`. If there are none, yield its CI job's path filters."""
    inputs = find_triggers(index.repo, reference.resolved.effect.actions, (), reference.resolved.context.cwd)
    filters = reference.job.path_filters if reference.job else ()
    yield from inputs or (filter(index.repo.find_files_by_pattern, filters) if len(filters) <= MAX_PATH_FILTERS else ())
