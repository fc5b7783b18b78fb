"""Candidates that run one of the repository's tasks or scripts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from team_creator.extract.shell import format_command_line, is_portable_token
from team_creator.extract.tasks.values import OPAQUE
from team_creator.model.base import Location
from team_creator.model.commands import Command
from team_creator.model.paths import find_common_directory, get_basename, get_stem, join_path
from team_creator.profile.commands.argv import split_name
from team_creator.profile.commands.candidate import (
    Candidate,
    collect_evidence,
    find_common_settings,
    find_label,
    find_outputs,
    find_triggers,
    get_domains,
    list_languages,
    score_references,
)
from team_creator.profile.commands.declared import is_eligible_name, list_declared_scripts, list_declared_tasks
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.purpose import Purpose, find_purpose, infer_kind_from_name
from team_creator.profile.commands.references import DOCUMENT_SOURCES, Reference
from team_creator.profile.commands.resolve import MAX_MEMBERS, Resolver
from team_creator.profile.commands.resolved import Action, ResolvedCommand, Target
from team_creator.profile.commands.tables import KNOWN_PROGRAMS, NAMES, Argv
from team_creator.profile.commands.target_argv import build_invocation, format_placeholders, get_runner
from team_creator.profile.commands.tool_argv import describe_container

DECLARED = 1.5  # above a default, which counts only when the repository says nothing
NAMED = 3
PER_QUALIFIER = 2
PER_OTHER_KIND = 1  # `make check` that also tests is a poorer linter than `make lint`
REWRITING = 2.5
UNKNOWN_BODY = 1
ISOLATED = 4  # tox and nox build an environment first, so the tool itself is quicker
MAX_DECLARED = 150  # in one directory
MAX_SCOPES = 4
_ARCHITECTURE = re.compile(r"(?<![a-z0-9])(?:amd64|arm64|aarch64|x86_64|riscv64|armv\d)(?![a-z0-9])")
_PRINT_CALL = re.compile(r"\bconsole\.log\(|\bprint\(")
# A call that may write a file, or an import through which another module or process may.
_WRITE_HINT = re.compile(
    r"""(?i)write|open\(|dump|save|copy|generate|process|exec|\bfs\b|["']\.\.?/|\bfrom [\w.]+ import"""
)
_CHECK_TOKENS = frozenset({"check", "verify", "validate", "diff"})


def list_target_candidates(
    resolver: Resolver, directories: list[str], references: Sequence[Reference]
) -> Iterator[Candidate]:
    groups: dict[tuple[Target, str], list[Reference]] = defaultdict(list)
    for reference in references:
        if target := reference.resolved.target:
            groups[target, _get_subcommand(reference.resolved)].append(reference)
    resolutions = {key: group[0].resolved for key, group in groups.items()}
    for directory in directories:
        for resolved in islice(
            chain(list_declared_tasks(resolver, directory), list_declared_scripts(resolver, directory)), MAX_DECLARED
        ):
            if resolved.target:
                resolutions.setdefault((resolved.target, ""), resolved)
    for (target, subcommand), resolved in resolutions.items():
        if candidate := _build_candidate(resolver, target, subcommand, resolved, groups.get((target, subcommand), [])):
            yield candidate
            if candidate.command.kind == "lint" and _runs_formatter(resolved):
                yield replace(
                    candidate, command=replace(candidate.command, kind="format"), score=min(candidate.score, DECLARED)
                )


def _get_subcommand(resolved: ResolvedCommand) -> str:
    """Return the first argument of `resolved` if it acts as a subcommand, as in `cargo xtask generate`, else ""."""
    first = "".join(resolved.args[:1])
    is_uninformative = (
        resolved.target
        and not infer_kind_from_name(split_name(get_basename(resolved.target.name)))
        and not resolved.effect.actions
    )
    return first if is_uninformative and re.fullmatch(r"[a-z][\w:-]*", first) else ""


def _build_candidate(
    resolver: Resolver, target: Target, subcommand: str, resolved: ResolvedCommand, references: list[Reference]
) -> Candidate | None:
    index = resolver.index
    name_tokens = split_name(f"{target.name if target.runner else get_stem(target.name)} {subcommand}")
    if not is_eligible_name(name_tokens) or (
        resolved.task and resolved.task.is_hidden and (resolved.args or not references)
    ):
        return None
    resolved = build_invocation(resolver, target, subcommand, resolved, references)
    purpose = find_purpose(name_tokens, resolved.effect)
    if not resolved.head or not purpose or resolved.effect.is_unbounded or resolved.effect.is_missing:
        return None
    is_documented = any(reference.source in DOCUMENT_SOURCES for reference in references)
    if not _is_eligible_target(purpose, resolved, bool(references), is_documented):
        return None
    kind, cwd = purpose.kind, resolved.context.cwd
    if kind == "migrate" and name_tokens[0] == "test":  # it tests the migrations
        return None
    if kind in ("codegen", "format") and not _CHECK_TOKENS.isdisjoint(
        name_tokens
    ):  # a check that the files are current
        return None
    if (kind == "build" and _is_cross_build(resolved)) or (kind == "codegen" and _only_prints(index, resolved)):
        return None
    if kind == "build" and not purpose.actions and find_outputs(index.repo, resolved.effect):
        kind = "codegen"
    elif kind == "build" and index.repo.classify_directory(cwd) == "docs":
        kind = "docs"
    families = tuple(dict.fromkeys(action.tool.family for action in purpose.actions))
    families = families or tuple(NAMES.families[token] for token in name_tokens[-1:] if token in NAMES.families)
    families = families or (get_runner(index, target)[1].family if target.runner else "any",)
    directories = sorted(set(map(_get_action_directory, purpose.actions))) if kind != "codegen" else []
    directory = (
        find_common_directory(f"{directory}/_".removeprefix("./") for directory in directories) if directories else cwd
    )
    scope = tuple(directories) if len(directories) <= MAX_SCOPES else (directory,)
    scope = () if cwd in scope else scope
    if kind == "build" and not scope:
        scope = _list_built_members(resolved)
    # The package `e2e_tests` has a plain `test` script. It need not test a front end, so it gets no domains.
    label = purpose.label or find_label(split_name(get_basename(cwd)) * (kind == "test"))
    writes = _rewrites_files(replace(purpose, kind=kind), resolved, name_tokens)
    definition = resolved.task.location if resolved.task else Location(target.name, 1)
    run = format_command_line(find_common_settings(references, DOCUMENT_SOURCES) + resolved.head) + format_placeholders(
        resolver, target, purpose, resolved
    )
    command = Command(
        kind, run, cwd, writes,
        collect_evidence(references, [definition] * (definition.path in index.repo.files)),
        list_languages(families), scope, label, describe_container(resolved.context),
        triggers=find_triggers(index.repo, purpose.actions, references, cwd) if kind in ("codegen", "migrate") else (),
        outputs=find_outputs(index.repo, resolved.effect) if kind == "codegen" else (),
        domains=get_domains(kind, purpose.label, families),
    )  # fmt: skip
    score = (
        score_references(references) / (1 + purpose.qualifiers)
        + _score_target(index, target, purpose, resolved)
        - REWRITING * (writes and kind == "lint")
    )
    return Candidate(
        command, score, directory, families, resolved.effect, tuple(references), resolved, purpose.qualifiers
    )


def _list_built_members(resolved: ResolvedCommand) -> Argv:
    """Return the workspace members to which the script `resolved` delegates, or () if it may build anything else."""
    cwd, effect = resolved.context.cwd, resolved.effect
    members = sorted({target.directory for target in effect.targets if target.runner == "npm"} - {cwd})
    is_delegating = resolved.task and resolved.task.body.startswith(("turbo ", "lerna "))
    return tuple(members) if is_delegating and len(members) < MAX_MEMBERS else ()


def _is_cross_build(resolved: ResolvedCommand) -> bool:
    """Return whether `resolved` is, or runs, a task that is named after a processor architecture."""
    return any(_ARCHITECTURE.search(target.name) for target in resolved.effect.targets if target.runner)


def _only_prints(index: PackageIndex, resolved: ResolvedCommand) -> bool:
    """Return whether `resolved` runs one script that prints its result and has no sign of writing a file."""
    effect = resolved.effect
    paths = [target.name for target in effect.targets if not target.runner]
    if len(paths) != 1 or effect.actions or effect.outputs or len(effect.unknown_programs) > 1:
        return False
    source = index.repo.read_text(paths[0])
    return bool(_PRINT_CALL.search(source)) and not _WRITE_HINT.search(source)


def _get_action_directory(action: Action) -> str:
    """Return the working directory of `action`, or the package directory if its program is in `node_modules`."""
    path, separator, _ = action.head[0].partition("/node_modules/")
    is_nested = separator and is_portable_token(path) and ".." not in path
    return join_path(action.context.cwd, path) if is_nested else action.context.cwd


def _runs_formatter(resolved: ResolvedCommand) -> bool:
    return not resolved.effect.unknown_programs and any(action.kind == "format" for action in resolved.effect.actions)


def _is_eligible_target(purpose: Purpose, resolved: ResolvedCommand, is_referenced: bool, is_documented: bool) -> bool:
    if purpose.kind == "install":
        return is_documented
    if (
        purpose.kind == "lint"
        and not is_documented
        and any(action.kind == "test" for action in resolved.effect.actions)
    ):
        return False
    if purpose.kind == "migrate" and not purpose.named:
        # A task such as `db:generate` is named after writing a migration.
        return not purpose.qualifiers and all(action.writes for action in resolved.effect.actions)
    if not resolved.task and not is_referenced and purpose.qualifiers and purpose.kind != "codegen":
        return False
    if purpose.kind == "build" and purpose.qualifiers and not purpose.actions and not resolved.effect.outputs:
        return False
    if _has_other_purpose(purpose, resolved, is_referenced):
        return False
    if not purpose.actions and resolved.task and resolved.task.name in KNOWN_PROGRAMS and resolved.task.prerequisites:
        return False  # named after a tool that it does not run: it downloads it
    if not purpose.actions and not is_documented:
        # Its name is the only evidence, so that must have no qualifier.
        is_generator = purpose.kind == "codegen"
        return purpose.qualifiers <= is_generator and (is_generator or is_referenced or bool(resolved.task))
    return purpose.named or is_documented or (is_referenced and purpose.kind == "codegen")


def _has_other_purpose(purpose: Purpose, resolved: ResolvedCommand, is_referenced: bool) -> bool:
    """Return whether the task `resolved` does, or may do, another job than `purpose` states."""
    effect = resolved.effect
    if purpose.kind == "build":
        # Rake runs Ruby code, in which `build` may mean anything, and `make run` starts what it builds.
        is_opaque = resolved.task and resolved.task.body == OPAQUE
        runs_checks = any(
            action.kind == "test" or (action.kind == "lint" and action.writes) for action in effect.actions
        )
        is_bundle_script = not resolved.task and resolved.target and get_stem(resolved.target.name) == "bundle"
        is_run_task = resolved.task and resolved.task.name == "run"
        return bool(is_run_task or (not purpose.actions and (is_opaque or runs_checks or is_bundle_script)))
    if purpose.kind == "typecheck":  # `tsc:build` emits files
        return bool(resolved.task and "build" in split_name(resolved.task.name))
    has_other_steps = bool(effect.unknown_programs) or any(action.kind == "codegen" for action in effect.actions)
    is_incidental = not purpose.named or (purpose.qualifiers > 0 and not is_referenced)
    return purpose.kind == "format" and has_other_steps and is_incidental


def _rewrites_files(purpose: Purpose, resolved: ResolvedCommand, name_tokens: Argv) -> bool:
    if purpose.kind in ("format", "codegen") and (resolved.effect.unknown_programs or not purpose.actions):
        return "check" not in name_tokens
    return "fix" in name_tokens or any(action.writes for action in resolved.effect.actions)


def _score_target(index: PackageIndex, target: Target, purpose: Purpose, resolved: ResolvedCommand) -> float:
    other_kinds = {action.kind for action in resolved.effect.actions} & {"test", "build"} - {purpose.kind}
    is_isolated = bool(target.runner) and get_runner(index, target)[1].isolated and purpose.kind == "test"
    score = DECLARED + NAMED * purpose.named * (purpose.kind != "install") - PER_QUALIFIER * purpose.qualifiers
    return score - PER_OTHER_KIND * len(other_kinds) - UNKNOWN_BODY * (not purpose.actions) - ISOLATED * is_isolated
