"""Candidates that run a tool directly."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from team_creator.extract.shell import format_command_line, is_portable_token
from team_creator.model.commands import Command, CommandKind
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT, get_parent, join_path
from team_creator.profile.commands.argv import split_name
from team_creator.profile.commands.candidate import (
    FORMAT_CHECK,
    MINOR_PENALTY,
    Candidate,
    collect_evidence,
    find_common_settings,
    find_label,
    find_outputs,
    find_triggers,
    get_domains,
    list_languages,
    score_references,
    select_authoritative_references,
)
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.references import DOCUMENT_SOURCES, Reference
from team_creator.profile.commands.resolved import Action, Effect
from team_creator.profile.commands.tables import FAMILIES, PLAIN_PROGRAM, PROGRAMS, Argv
from team_creator.profile.commands.tool_argv import (
    build_tool_prefix,
    describe_container,
    find_common_flags,
    find_common_operands,
    find_formatter_toolchain,
    format_baseline_filter,
    get_input_arguments,
    insert_flags,
)

OWN_INSTALLER_BONUS = 3  # the manager that the lockfile names is stronger evidence than one CI job
DEVELOPMENT_BONUS = 1
SECONDARY_KIND_SCORE = 0.25  # a linter is the format command only if there is no formatter

_WORKSPACE_FLAG = "--workspace"
_DEFAULT_MEMBERS = re.compile(r"(?m)^\[package\]|^default-members")

Usage = tuple[Action, Reference]


def list_tool_candidates(
    index: PackageIndex, references: Sequence[Reference], scripted: list[Action]
) -> Iterator[Candidate]:
    """Yield a candidate for each tool that `references` run directly, adding flags from the `scripted` task actions."""
    groups: dict[tuple[object, ...], list[Usage]] = defaultdict(list)
    for reference in references:
        resolved = reference.resolved
        is_allowed = reference.requires_container or not resolved.context.container
        if is_allowed and not resolved.target and not resolved.effect.targets and len(resolved.effect.actions) == 1:
            action = _normalize_action(index, resolved.effect.actions[0])
            if action and _is_action_usable(index, action):
                groups[_get_group_key(index, action)].append((action, reference))
    explicit = [action for group in groups.values() for action, item in group if item.source not in ("default", "hook")]
    for group in groups.values():
        action = group[0][0]
        is_only_documented = all(reference.source in DOCUMENT_SOURCES for _, reference in group)
        cwd = action.context.cwd
        package = index.find_package(cwd, action.tool.family)
        # A document's `cd tests` is incidental: the package's own command runs the same tests.
        is_runner = action.kind == "test" and not action.program.endswith(".py")
        is_incidental = is_runner or index.repo.classify_directory(cwd) == "test"
        if is_only_documented and is_incidental and package and package.path != cwd:
            continue
        # A member's README also describes the tests of the root, which alone can run the root's dependency.
        is_member = package is not None and package.workspace not in (None, cwd)
        if is_only_documented and is_runner and is_member and not _declares_program(package, action.program):
            continue
        is_available = (
            FAMILIES[action.tool.family].requires_package or action.tool.is_global or action.context.container
        )
        if not is_only_documented or is_available or index.is_program_used(cwd, action.tool.family, action.program):
            usages = [(_add_implied_flags(index, *usage, explicit, scripted), usage[1]) for usage in group]
            if _needs_workspace_flag(index, group, references):
                usages = [(_add_workspace_flag(action), reference) for action, reference in usages]
            yield from _build_candidates(index, usages)


def _declares_program(package: Package | None, program: str) -> bool:
    return package is not None and (
        package.ecosystem != "npm" or any(program in item.name for item in package.dependencies)
    )


def _add_implied_flags(
    index: PackageIndex, action: Action, reference: Reference, explicit: list[Action], scripted: list[Action]
) -> Action:
    """Return `action` with the flags added that all other invocations of its program in the repository use.

    A default command gets the required flags of the `explicit` test actions or of the `scripted` task actions. A test
    command gets the feature flags of the `scripted` actions, because uncompiled tests are skipped silently.
    """
    tool, is_default = action.tool, reference.source == "default"
    if not (is_default and tool.keep) and not tool.features and not tool.keep_matching:
        return action
    key = (action.program, action.context.cwd)
    tests = [
        other
        for other in explicit
        if (other.program, other.context.cwd) == key and "test" in (other.kind, *other.tool.other_kinds)
    ]
    in_tasks = [other for other in scripted if (other.tool, other.context.cwd) == (tool, action.context.cwd)]
    if is_default and tool.kind == "typecheck":
        tests = in_tasks
    flags = find_common_flags(index, tests) if is_default and tests else ()
    if in_tasks and not action.has_flag((*(flag.rstrip("=") for flag in tool.features), "--all-features")):
        flags += find_common_flags(
            index, [replace(other, tool=replace(tool, keep=tool.features)) for other in in_tasks]
        )
    return replace(
        action, args=action.args + tuple(dict.fromkeys(token for token in flags if token not in action.args))
    )


def _needs_workspace_flag(index: PackageIndex, group: list[Usage], references: Sequence[Reference]) -> bool:
    """Return whether CI checks the whole workspace, of which the tool of `group` alone covers only the root package."""
    action = group[0][0]
    key = (action.program, action.tool.kind, action.context.cwd)
    if _WORKSPACE_FLAG not in action.tool.keep or action.tool.kind not in ("test", "lint"):
        return False
    package = index.find_package(action.context.cwd, action.tool.family)
    if not package or not _DEFAULT_MEMBERS.search(index.repo.read_text(package.manifests[0])):
        return False
    return any(
        (other.program, other.tool.kind, other.context.cwd) == key
        and other.has_flag((_WORKSPACE_FLAG,))
        and not other.has_flag(("--exclude",))
        for reference in references
        if reference.source == "ci"
        for other in reference.resolved.effect.actions
    )


def _add_workspace_flag(action: Action) -> Action:
    return (
        action if action.has_flag((_WORKSPACE_FLAG, "--all")) else replace(action, args=(_WORKSPACE_FLAG, *action.args))
    )


def _normalize_action(index: PackageIndex, action: Action) -> Action | None:
    """Return `action` with its script path normalized, or None if the script is ambiguous or missing.

    A Python script such as `manage.py` gets the script's directory as its working directory.
    """
    if action.context.container:
        return replace(action, context=replace(action.context, opaque=False))
    offset = int(action.head[0] in PROGRAMS.interpreters and action.head[0] != action.program)
    written_path = join_path(action.context.cwd, action.head[offset])
    if action.program.endswith(".py"):
        paths = [file.path for file in index.repo.find_files_by_name(action.program) if file.kind == "source"]
        paths = [path for path in paths if path == written_path] or paths
        if len(paths) != 1:
            return None
        head = ("python", action.program, *action.head[offset + 1 :])
        return replace(action, head=head, context=replace(action.context, cwd=get_parent(paths[0])))
    if offset and written_path not in index.repo.files:
        return replace(action, head=action.head[1:]) if "/" in action.head[offset] else None
    return action


def _is_action_usable(index: PackageIndex, action: Action) -> bool:
    tool, cwd = action.tool, action.context.cwd
    if (
        tool.classify_only
        or tool.kind == "other"
        or action.context.opaque
        or not all(map(is_portable_token, action.head[1:]))
    ):
        return False
    if (tool.paths == "none" and action.arguments.operands) or (
        tool.paths == "flagged" and not get_input_arguments(index, action)
    ):
        return False
    if not _has_required_files(index, action):
        return False
    if tool.projects and action.arguments.operands and not get_input_arguments(index, action):
        return False
    family, package = FAMILIES[tool.family], index.find_package(_get_subject_directory(index, action), tool.family)
    if tool.kind == "install" and family.ecosystems:
        is_foreign = package and package.manager in family.launchers and not package.manager.startswith(action.program)
        # A docs site has no source files, but no other package installs the dependencies in its own lockfile.
        is_docs_site = package and package.path == cwd and package.manager_evidence and not package.workspace
        kinds = ("source", "test", "docs") if is_docs_site else ("source", "test")
        return bool(package) and not is_foreign and index.count_files(cwd, family.languages, kinds) > 0
    if family.requires_package or family.launched or tool.projects or (tool.is_global and family.ecosystems):
        return bool(package) and (not family.requires_package or index.count_files(cwd, family.languages) > 0)
    return not family.languages or index.count_files(cwd, family.languages) > 0


def _has_required_files(index: PackageIndex, action: Action) -> bool:
    """Return whether the working directory of `action` has the manifest and wrapper script that its tool requires."""
    cwd = action.context.cwd
    needed = (
        (action.tool.requires_path,)
        if action.tool.requires_path
        else PROGRAMS.programs.get(action.program, PLAIN_PROGRAM).manifests
    )
    if needed and not any(index.repo.has_path(join_path(cwd, name)) for name in needed):
        return False
    return bool(index.find_wrapper(cwd, action.program)) or not index.find_wrapper(ROOT, action.program)


def _get_subject_directory(index: PackageIndex, action: Action) -> str:
    cwd = action.context.cwd
    paths = [join_path(cwd, token) for token in get_input_arguments(index, action)] if action.tool.projects else []
    return next(
        (path if path in index.repo.directories else get_parent(path) for path in paths if index.repo.has_path(path)),
        cwd,
    )


def _get_label(action: Action) -> str:
    operands = action.arguments.operands if action.tool.kind == "test" and action.tool.paths == "optional" else ()
    operands += (action.context.cwd,) * (action.tool.kind == "test" and "test" in action.context.cwd)
    return action.tool.label or find_label(token for operand in operands for token in split_name(operand))


def _get_group_key(index: PackageIndex, action: Action) -> tuple[object, ...]:
    goal = (
        action.head[-1]
        if action.head[1:] and action.program in PROGRAMS.programs and action.tool.kind != "install"
        else ""
    )
    return (
        action.tool.key,
        goal,
        action.context.cwd,
        get_input_arguments(index, action),
        _get_label(action),
        bool(action.context.container),
    )


def _build_candidates(index: PackageIndex, group: list[Usage]) -> Iterator[Candidate]:
    references = tuple(reference for _, reference in group)
    authoritative = select_authoritative_references(references)
    sources = {reference.source for reference in authoritative}
    actions = [action for action, reference in group if reference.source in sources]
    tool = actions[0].tool
    defaults = (action for action, reference in group if reference.source == "default" and tool.kind == "install")
    action = next(defaults, actions[0])  # `pnpm install`, however a document abbreviates it
    prefix = build_tool_prefix(index, action, min((other.context.launcher for other in actions), key=len))
    prefix = (prefix[0], *find_formatter_toolchain([*actions, *(other for other, _ in group)]), *prefix[1:])
    if tool.kind in ("test", "migrate"):
        prefix = (
            find_common_settings(references, DOCUMENT_SOURCES) or find_common_settings(references, ["ci"])
        ) + prefix
    prefix = insert_flags(prefix, action, get_input_arguments(index, action) or find_common_flags(index, actions))
    operands = find_common_operands(index, actions)
    if operands is None or tool.kind == "other":
        return
    forms: list[tuple[CommandKind, str, Argv]] = [
        (tool.kind, _get_label(action), tool.fix[:1] * (tool.kind == "format"))
    ]
    if tool.kind == "format" and tool.check and any(other.kind == "lint" for other, _ in group):
        forms.append(("lint", FORMAT_CHECK, tuple(tool.check[0].split())))
    if "format" in tool.other_kinds:
        forms.append(("format", "", tool.fix[:1]))
    directory, families = _get_subject_directory(index, action), (tool.family,)
    score = (
        score_references(references)
        - MINOR_PENALTY * tool.minor
        + _score_installer(prefix, references) * (tool.kind == "install")
    )
    for kind, label, flags in forms:
        run = " ".join(
            filter(
                None,
                (format_command_line(prefix + flags + operands), "" if operands else tool.args, tool.trailing_args),
            )
        )
        writes = replace(action, args=flags).writes
        run += format_baseline_filter(index, action)
        command = Command(
            kind, run, action.context.cwd, writes, collect_evidence(references), list_languages(families),
            scope=(directory,) * (directory != action.context.cwd) or _get_operand_scope(action, operands),
            label=label,
            remark=describe_container(action.context),
            triggers=find_triggers(index.repo, [action], references * (kind == "codegen"), directory),
            outputs=find_outputs(index.repo, authoritative[0].resolved.effect),
            domains=get_domains(kind, label, families),
        )  # fmt: skip
        yield Candidate(
            command,
            SECONDARY_KIND_SCORE if kind in tool.other_kinds else score,
            directory,
            families,
            Effect((action,)),
            references,
            prefix=prefix + flags,
        )


def _get_operand_scope(action: Action, operands: Argv) -> Argv:
    """Return the directories in `operands` if `action` is a type checker limited to those directories, else ()."""
    paths = tuple(join_path(action.context.cwd, operand) for operand in operands)
    return paths if action.tool.kind == "typecheck" and action.context.cwd not in paths else ()


def _score_installer(prefix: Argv, references: Sequence[Reference]) -> float:
    is_lockfile_manager = any(reference.source == "default" and not reference.minor for reference in references)
    return OWN_INSTALLER_BONUS * is_lockfile_manager + DEVELOPMENT_BONUS * ("dev" in split_name(" ".join(prefix)))
