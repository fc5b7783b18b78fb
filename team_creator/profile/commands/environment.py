"""Start each command in the project's environment, and make the install command provide the tools that it runs."""

import re
import shlex
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from team_creator.ecosystems import PackageContext
from team_creator.ecosystems.registry import load_plugin
from team_creator.ecosystems.tasks import RUNNERS
from team_creator.extract.documents import load_toml
from team_creator.extract.shell import format_command_line
from team_creator.model.commands import Command
from team_creator.model.paths import join_path, list_ancestors
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.resolved import Effect
from team_creator.profile.commands.tables import FAMILIES, PLAIN_PROGRAM, PROGRAMS, Argv

_ASSIGNMENTS = re.compile(r"(?:\w+=\S* )*")
_REPEATED_PROJECT = re.compile(r" -e \.(?=(?: .*)? -e '\.\[)")  # `-e '.[test]'` installs the project too
_INTERPRETED_FAMILIES = tuple(name for name, family in FAMILIES.items() if family.interpreter)
# A developer has these on `PATH`, however they were installed.
_TOOLCHAINS = frozenset((*PROGRAMS.toolchains, *PROGRAMS.interpreters)) | {
    name for name, program in PROGRAMS.programs.items() if program.runner
}


def add_launcher(resolver: Resolver, command: Command) -> Command:
    """Return `command` prefixed with its required environment launcher, such as `uv run` in `uv run make test`."""
    run, per_file = (_prepend_launcher(resolver, text, command) for text in (command.run, command.per_file))
    parts = tuple(add_launcher(resolver, part) for part in command.parts)
    return replace(command, run=run, per_file=per_file, parts=parts)


def needs_uninstalled_tool(resolver: Resolver, command: Command, effect: Effect) -> bool:
    """Return whether `command`, which expands to `effect`, starts a tool that nothing installs or fetches."""
    if _bypasses_custom_build(resolver.index, effect):
        return True
    if not _has_undeclared_tool(resolver.index, effect):
        return False
    run = _prepend_launcher(resolver, command.run, command)
    return _has_undeclared_tool(resolver.index, resolver.resolve_command(run, command.cwd))


def _bypasses_custom_build(index: PackageIndex, effect: Effect) -> bool:
    """Return whether `effect` starts a tool that the repository builds with plugins, from `PATH` and outside a task."""
    return not any(target.runner for target in effect.targets) and any(
        action.is_bare and join_path(action.context.cwd, action.tool.custom_build) in index.repo.files
        for action in effect.actions
        if action.tool.custom_build
    )


def _has_undeclared_tool(index: PackageIndex, effect: Effect) -> bool:
    """Return whether `effect` starts a stand-alone tool that a manager with a lockfile does not install."""
    if any(PROGRAMS.programs.get(target.runner, PLAIN_PROGRAM).isolated for target in effect.targets):
        return False  # tox and nox install the tools of their sessions
    for action in (action for action in effect.actions if action.is_bare):
        for family in _INTERPRETED_FAMILIES:
            cwd, program = action.context.cwd, action.head[0]
            is_standalone = program in FAMILIES[family].standalone_tools and index.get_launcher(cwd, family)
            if is_standalone and not index.is_program_declared(cwd, family, program):
                return True
    return False


def _prepend_launcher(resolver: Resolver, run: str, command: Command) -> str:
    if not run or "&&" in run:
        return run
    start = match.end() if (match := _ASSIGNMENTS.match(run)) else 0
    program = run[start:].partition(" ")[0]
    launcher = _find_launcher(resolver.index, command, program, resolver.resolve_command(run, command.cwd))
    if not launcher or program == launcher[0] or program.startswith("bin/"):
        return run
    return f"{run[:start]}{format_command_line(launcher)} {run[start:]}"


def _find_launcher(index: PackageIndex, command: Command, program: str, effect: Effect) -> Argv:
    """Return the launcher prefix, such as `uv run`, that `command` requires, or () if it requires none.

    `program` is the command's first program, and `effect` is the resolved command.
    """
    cwd = command.cwd
    if program.startswith(("docker", "podman")):
        return ()
    for family in dict.fromkeys(action.tool.family for action in effect.actions):
        for path, launcher in FAMILIES[family].pinned_by.items():
            if any(join_path(directory, path) in index.repo.files for directory in list_ancestors(cwd)):
                return (launcher, "exec") if effect.targets else (launcher,)
    if command.kind == "install":
        return ()
    for family in _INTERPRETED_FAMILIES:
        if standalone := index.find_standalone_launcher(cwd, family, program):
            return standalone
        if (prefix := index.get_launcher(cwd, family)) and _needs_environment(index, cwd, family, effect):
            return prefix
    programs = {*effect.bare_programs, *(action.program for action in effect.actions if action.is_bare)} - _TOOLCHAINS
    return ("mise", "exec", "--") if programs and programs.intersection(_list_mise_tools(index, cwd)) else ()


def _needs_environment(index: PackageIndex, cwd: str, family: str, effect: Effect) -> bool:
    """Return whether `effect` runs the interpreter or a dependency of `family` without an environment launcher."""
    runners = (PROGRAMS.programs.get(target.runner, PLAIN_PROGRAM) for target in effect.targets)
    if any(runner.family == family or runner.runner == "pixi" for runner in runners):  # these activate it themselves
        return False
    interpreter = FAMILIES[family].interpreter
    for action in effect.actions:
        if action.is_bare and family in (action.tool.family, FAMILIES[action.tool.family].launches_as):
            is_script = PROGRAMS.get_canonical_name(action.head[0]) == interpreter or action.head[0].endswith(".py")
            is_standalone = action.program in FAMILIES[family].standalone_tools or action.tool.family != family
            if is_script or not is_standalone or index.is_program_declared(cwd, family, action.program):
                return True
    unknown = (name for name in effect.bare_programs if name not in _TOOLCHAINS)
    return interpreter in effect.bare_programs or any(
        index.is_program_declared(cwd, family, name, is_exact=True) for name in unknown
    )


def _list_mise_tools(index: PackageIndex, cwd: str) -> Iterator[str]:
    """Yield the program names of the `[tools]` in the mise configuration that applies to `cwd`."""
    for path in (join_path(directory, name) for directory in list_ancestors(cwd) for name in RUNNERS["mise"]):
        if path in index.repo.files:
            yield from (re.split("[:/]", name)[-1] for name, _ in load_toml(index.repo, path)["tools"].items())


def complete_installs(resolver: Resolver, commands: Sequence[Command]) -> Iterator[Command]:
    """Yield `commands`, extending each install command with the dependencies that the non-install commands require."""
    index = resolver.index
    for command in commands:
        actions = resolver.resolve_command(command.run, command.cwd).actions if command.kind == "install" else ()
        family = actions[0].tool.family if len(actions) == 1 else "any"
        package = index.find_package(command.cwd, family)
        list_arguments = package and load_plugin(package.ecosystem).list_missing_install_arguments
        if not package or not list_arguments or package.path != command.cwd:
            yield command
            continue
        served = (other for other in commands if index.find_package(other.cwd, family) is package)
        effects = [resolver.resolve_command(other.run, other.cwd) for other in served if other.kind != "install"]
        programs = dict.fromkeys(program for effect in effects for program in _list_required_programs(effect))
        context = PackageContext(index.repo, package, index.packages)
        arguments = list_arguments(context, tuple(shlex.split(command.run)), tuple(programs))
        run = f"{command.run} {format_command_line(arguments)}".rstrip()
        yield replace(command, run=_REPEATED_PROJECT.sub("", run))


def _list_required_programs(effect: Effect) -> Iterator[str]:
    """Yield the package name of each program in `effect` that must be installed in the project's environment."""
    isolated = [
        target.runner for target in effect.targets if PROGRAMS.programs.get(target.runner, PLAIN_PROGRAM).isolated
    ]
    # A launcher with options, such as `uv run --group docs`, installs what it needs.
    actions = [
        action for action in effect.actions if not any(token.startswith("--") for token in action.context.launcher)
    ]
    names = [
        action.head[0] if action.head[0] == "prek" else action.program
        for action in actions
        if not action.context.opaque
    ]
    for name in isolated[:1] or (*names, *effect.bare_programs):
        yield PROGRAMS.programs.get(name, PLAIN_PROGRAM).package or name
