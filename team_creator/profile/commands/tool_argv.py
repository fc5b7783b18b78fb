"""Build the argv of a tool. Only the flags and operands that it requires are copied from a reference."""

import re

from team_creator.extract.shell import is_portable_token
from team_creator.model.paths import get_basename, join_path
from team_creator.profile.commands.argv import Flag, split_leading_flags
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.resolved import Action, Context
from team_creator.profile.commands.tables import PLAIN_PROGRAM, PROGRAMS, Argv

_TOOLCHAIN = re.compile(r"\+nightly[\d-]*")
_PATH = re.compile(r"^\./|\.(txt|json|toml|ya?ml|xml|ini|cfg|neon|slnf?|slnx|\w*proj|xcworkspace)$")


def list_required_flags(index: PackageIndex, action: Action) -> list[Argv]:
    """Return the flags of `action` listed in `tool.keep`, omitting flags with an unresolved value or a missing path."""
    tool = action.tool
    kept = [
        flag
        for flag in action.arguments.flags
        if flag.name in tool.keep
        or f"{flag.name}=" in tool.keep
        or (tool.keep_matching and re.fullmatch(tool.keep_matching, "".join(flag.tokens)))
    ]
    return [
        flag.tokens
        for flag in kept
        if all(map(is_portable_token, flag.tokens)) and _has_existing_value(index, action, flag)
    ]


def build_tool_prefix(index: PackageIndex, action: Action, launcher: Argv) -> Argv:
    """Return the argv prefix for `action`: its container, wrapper or `launcher`, then the program and subcommand."""
    cwd, family = action.context.cwd, action.tool.family
    first, *named = action.head
    launcher = launcher if all(map(is_portable_token, launcher)) else ()
    if action.context.container:
        return (*" ".join(action.context.container[:1]).split(), *action.context.container[1:], *launcher, *action.head)
    if wrapper := index.find_wrapper(cwd, action.program):
        return (wrapper, *named)
    if first in PROGRAMS.interpreters and not (action.tool.is_global and first == action.program):
        return (*(index.get_launcher(cwd, family) or launcher), first, *named)
    if action.tool.is_global:
        return (
            first if is_portable_token(first) and join_path(cwd, first) in index.repo.files else get_basename(first),
            *named,
        )
    if launcher[-1:] == ("-m",) and not index.is_program_declared(cwd, family, action.program):
        return (*index.get_launcher(cwd, family), *launcher[-2:], first, *named)
    name = first if first.isidentifier() or first.endswith(" compose") else get_basename(first)
    name = name if name in PROGRAMS.aliases or name.endswith(" compose") else action.program
    return (
        *(part for token in index.build_program_argv(cwd, family, name, launcher) for part in token.split()),
        *named,
    )


def insert_flags(prefix: Argv, action: Action, argv: Argv) -> Argv:
    """Return `prefix + argv`, moving global flags before the subcommand, as in `docker compose -f FILE up`."""
    program, tool = PROGRAMS.programs.get(action.program, PLAIN_PROGRAM), action.tool
    flags, rest = split_leading_flags(argv, program.flags)
    if program.goals or not flags or any(f"{flag.name}=" not in program.flags for flag in flags):
        return prefix + tool.no_watch[:1] + argv
    offset = len(prefix) - tool.key.count(" ")
    return prefix[:offset] + argv[: len(argv) - len(rest)] + prefix[offset:] + tool.no_watch[:1] + rest


def _has_existing_value(index: PackageIndex, action: Action, flag: Flag) -> bool:
    value = flag.value.partition("[")[0]
    is_path = bool(_PATH.search(value)) or (action.tool.paths == "flagged" and not flag.name.startswith("--"))
    return not is_path or index.repo.has_path(join_path(action.context.cwd, value))


def get_input_arguments(index: PackageIndex, action: Action) -> Argv:
    """Return the arguments of `action` that identify its input, such as a requirements file or a solution file."""
    tool, operands = action.tool, action.arguments.operands
    flags = tuple(token for argv in list_required_flags(index, action) for token in argv)
    if tool.paths == "flagged":
        return flags + tuple(
            token for name in operands if name.startswith(".[") and is_portable_token(name) for token in ("-e", name)
        )
    if tool.paths == "literal":
        return flags + tuple(filter(is_portable_token, operands))
    paths = [
        name
        for name in operands
        if is_portable_token(name) and index.repo.has_path(join_path(action.context.cwd, name))
    ]
    projects = [
        name for name in paths if name.endswith(tool.projects) or index.resolve_directory(action.context.cwd, name)
    ]
    return flags + tuple(projects[:1]) if tool.projects else ()


def find_common_flags(index: PackageIndex, actions: list[Action]) -> Argv:
    """Return the required flags that occur in all `actions`, using the flag values of `actions[0]`."""
    per_action = [list_required_flags(index, action) for action in actions]
    names = [{flag[0].partition("=")[0] for flag in flags} for flags in per_action]
    argv = tuple(
        token
        for flag in per_action[0]
        if all(flag[0].partition("=")[0] in others for others in names)
        for token in flag
    )
    return argv[:-1] if argv[-1:] == ("--",) else argv


def find_formatter_toolchain(actions: list[Action]) -> Argv:
    """Return the first toolchain argument, such as `+nightly`, of the formatter `actions`, or () if there is none.

    Documents often abbreviate the command, so one action with a toolchain outweighs those without.
    """
    tokens = (token for action in actions if action.tool.kind == "format" for token in action.args)
    return tuple(filter(_TOOLCHAIN.fullmatch, tokens))[:1]


def find_common_operands(index: PackageIndex, actions: list[Action]) -> Argv | None:
    """Return the directory operands common to all `actions`, or None if the tool requires operands and has none.

    If operands are required and none is common, return the operands of the first action that has any.
    """
    tool, cwd = actions[0].tool, actions[0].context.cwd
    if tool.paths not in ("optional", "needed") or tool.projects:
        return ()
    per_action = [
        [
            token
            for token in action.arguments.operands
            if is_portable_token(token) and index.resolve_directory(cwd, token)
        ]
        for action in actions
    ]
    common = tuple(token for token in per_action[0] if all(token in argv for argv in per_action))
    if common or tool.paths == "optional" or any(not action.arguments.operands for action in actions):
        return common
    return next(map(tuple, filter(None, per_action)), None)


def format_baseline_filter(index: PackageIndex, action: Action) -> str:
    """Return the `| program` suffix that filters baseline errors from `action`, or "" if the filter is not declared."""
    program, *arguments = action.tool.baseline.split() or [""]
    if not program or not index.is_program_declared(action.context.cwd, action.tool.family, program):
        return ""
    return " ".join((" |", *index.build_program_argv(action.context.cwd, action.tool.family, program), *arguments))


def describe_container(context: Context) -> str:
    return f"needs the `{context.container[-1]}` service running" if "exec" in context.container else ""
