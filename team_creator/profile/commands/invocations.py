"""Parse the arguments of task runners and launchers."""

from fnmatch import fnmatchcase

from team_creator.extract.tasks.values import DEFAULT_TASK, Task
from team_creator.hook.launchers import LOCAL_LAUNCHERS, REMOTE_LAUNCHERS
from team_creator.model.paths import join_path, list_ancestors
from team_creator.profile.commands.argv import (
    get_valued_flags,
    split_arguments,
    split_leading_flags,
)
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.resolved import Context, Effect
from team_creator.profile.commands.tables import PROGRAMS, Argv, Program

_LAUNCHER_OPTIONS = frozendict(
    {name: options for names, options in (LOCAL_LAUNCHERS | REMOTE_LAUNCHERS).items() for name in names.split(",")}
)
_OUTPUT_FLAGS = ("-o=", "--output=", "--out=", "--output-dir=", "--out-dir=", "--outfile=", "--output-file=")


def parse_task_request(name: str, program: Program, argv: Argv) -> tuple[Argv, Argv] | None:
    """Return `(task_names, task_arguments)` from the arguments `argv` of the runner `name`, or None if no task runs."""
    valued = get_valued_flags(name)
    rest = split_leading_flags(tuple(token for token in argv if token not in program.all_members), valued)[1]
    has_verb = bool(rest) and rest[0] in program.verbs
    rest = split_leading_flags(rest[1:], valued)[1] if has_verb else rest
    first = rest[0] if rest else DEFAULT_TASK
    if not (has_verb or first in program.shortcuts or (program.bare and first not in program.reserved)):
        return None
    cut = rest.index("--") if "--" in rest else len(rest)
    if program.goals:
        goals = [token for token in split_arguments(rest[:cut], valued).operands if "=" not in token]
        return tuple(part for goal in goals for part in goal.split(",")) or (DEFAULT_TASK,), rest[cut + 1 :]
    if program.separator:
        return (first,), split_arguments(rest[1:cut], valued).operands + rest[cut + 1 :]
    return (first,), rest[1:cut] + rest[cut + 1 :]


def parse_outputs(argv: Argv, context: Context) -> Effect:
    values = (
        split_arguments(argv, _OUTPUT_FLAGS).get_values(_OUTPUT_FLAGS)
        if any(token.startswith(("-o", "--o")) for token in argv)
        else []
    )
    return Effect(outputs=tuple(join_path(context.cwd, value) for value in values if value))


def find_task_directory(index: PackageIndex, program: Program, cwd: str) -> str:
    """Return the directory of the task file that the runner `program` reads when run in `cwd`, defaulting to `cwd`."""
    directories = list_ancestors(cwd) if program.inherited or program.runner == "npm" else [cwd]
    return next((directory for directory in directories if index.get_tasks(program.runner, directory)), cwd)


def find_tasks(index: PackageIndex, runner: str, directories: list[str], requested: str) -> list[tuple[str, Task]]:
    matches: list[tuple[str, Task]] = []
    for directory in directories:
        tasks = index.get_tasks(runner, directory)
        names = [name for name in tasks if fnmatchcase(name, requested)] if "*" in requested else [requested]
        matches += [(directory, tasks[name]) for name in names if name in tasks]
    return matches


def unwrap_launcher(index: PackageIndex, program: str, argv: Argv, context: Context) -> tuple[Argv, Context] | None:
    """Return the argv and context of the inner command of `argv`, or None if `program` is not a launcher."""
    is_whole = program in PROGRAMS.launchers or argv[1:2] == ("-m",)
    rest = argv[1:] if is_whole else split_leading_flags(argv[1:], get_valued_flags(program))[1]
    for size in (2, 1, 0):
        if launcher := PROGRAMS.launchers.get(name := " ".join((program, *rest[:size]))):
            options = _LAUNCHER_OPTIONS.get(name.replace("docker-compose", "docker compose"), "").split()
            valued = tuple(f"{option}=" for option in options if option != "@")
            flags, inner = split_leading_flags(rest[size:], launcher.keep + valued + launcher.directory)
            kept = [token for flag in flags if {flag.name, f"{flag.name}="} & {*launcher.keep} for token in flag.tokens]
            tokens = () if launcher.plain else (program, *rest[:size], *kept)
            moved = [flag.value for flag in flags if f"{flag.name}=" in launcher.directory]
            cwd = index.resolve_directory(context.cwd, "".join(moved[:1]))
            opaque = context.opaque or launcher.opaque or cwd is None
            outer = context.launcher[:-2] if context.launcher[-2:] == ("python", "-m") else context.launcher
            inner = inner[options.count("@") :]
            container = argv[: len(argv) - len(inner)] if launcher.container else context.container
            outer_launcher = () if launcher.container else outer + tokens
            return inner, Context(cwd or context.cwd, context.env, outer_launcher, opaque, container=container)
    return None
