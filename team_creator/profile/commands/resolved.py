"""Value types for a resolved command: the tools, tasks and scripts that it runs, and its side effect."""

import re
from collections.abc import Iterable

from team_creator.extract.tasks.values import Task
from team_creator.hook.effects import NONE, REWRITES_FILES, get_most_severe
from team_creator.model.base import Value
from team_creator.profile.commands.argv import Arguments, get_valued_flags, split_arguments
from team_creator.profile.commands.tables import PROGRAMS, Argv, Tool

MAX_ACTIONS = 200
UPDATES_SNAPSHOTS = "overwrites snapshots"
RESETS_DATABASE = "empties the development database"
DELETES_FILES = "deletes files"
APPLIES_UNSAFE_FIXES = "applies unsafe fixes"


class Context(Value, frozen=True):
    """The directory, variables and launcher with which a program starts."""

    cwd: str
    env: Argv = ()
    launcher: Argv = ()  # the tokens before the program, such as `uv run`
    opaque: bool = False  # it runs in a container, or with variables from a file
    make_arguments: Argv = ()  # the makefile ("" for the default) and the `NAME=value` arguments of make
    container: Argv = ()  # the whole launcher, if it is a Compose service: `docker compose run --rm app`

    @property
    def has_connection(self) -> bool:
        """Whether `env` has a service connection variable, such as a database URL."""
        return any(re.fullmatch(PROGRAMS.connections, variable.partition("=")[0]) for variable in self.env)

    @property
    def is_bare(self) -> bool:
        """Whether programs in this context are found through `PATH`, without an environment launcher."""
        return not self.opaque and self.launcher in ((), ("python", "-m"))


class Action(Value, frozen=True):
    """One run of a known tool."""

    tool: Tool
    program: str
    head: Argv  # the program as written and the tokens that name the tool: `./gradlew`, `test`
    args: Argv  # its other arguments
    context: Context

    @property
    def arguments(self) -> Arguments:
        return split_arguments(self.args, self.tool.keep + self.tool.flags + get_valued_flags(self.program))

    @property
    def is_bare(self) -> bool:
        is_path = "/" in self.head[0] and not self.head[0].endswith(".py")
        return self.context.is_bare and not self.tool.is_global and not is_path

    def has_flag(self, flags: Argv) -> bool:
        return any(token in flags or token.partition("=")[0] in flags for token in self.args)

    @property
    def writes(self) -> bool:
        tool = self.tool
        if tool.fix:
            return self.has_flag(tool.fix) and not {"--no-fix", "--fix=false"}.intersection(self.args)
        by_nature = tool.kind in ("format", "codegen") if tool.writes is None else tool.writes
        return by_nature and not self.has_flag(tool.check)

    @property
    def kind(self) -> str:
        """The tool's kind, except for a non-writing formatter: `lint` in check mode, `other` if it only prints."""
        tool = self.tool
        if tool.kind != "format" or self.writes:
            return tool.kind
        return "other" if tool.check and all(tool.check) and not self.has_flag(tool.check) else "lint"

    @property
    def watches(self) -> bool:
        return bool(self.tool.no_watch) and not self.has_flag(self.tool.no_watch) and "CI=true" not in self.context.env


class Target(Value, frozen=True):
    """A task or script of the repository."""

    runner: str  # empty for a script
    directory: str  # of the runner's file
    name: str  # a script's path


class Effect(Value, frozen=True):
    actions: tuple[Action, ...] = ()
    targets: tuple[Target, ...] = ()  # those that it runs, at any depth
    unknown_programs: Argv = ()  # the programs that it runs and that no table describes
    outputs: Argv = ()  # the paths in its output flags and redirections
    is_unbounded: bool = False  # it never ends, or its expansion cannot be completed
    is_missing: bool = False  # it calls a task or script that does not exist
    side_effect: str = NONE
    details: Argv = ()  # of `side_effect`
    bare_programs: Argv = ()  # the unknown programs and interpreters that it starts without a launcher

    @property
    def is_destructive(self) -> bool:
        return self.side_effect not in (NONE, REWRITES_FILES)


class ResolvedCommand(Value, frozen=True):
    """One request of a command line: a target, or else a tool. `make lint test` has two."""

    effect: Effect
    context: Context
    target: Target | None = None
    task: Task | None = None
    head: Argv = ()  # how a script was started
    args: Argv = ()  # the arguments given to the target


NO_EFFECT = Effect()


def combine_effects(effects: Iterable[Effect]) -> Effect:
    parts = [effect for effect in effects if effect != NO_EFFECT]
    if len(parts) <= 1:
        return parts[0] if parts else NO_EFFECT
    actions = tuple(dict.fromkeys(action for part in parts for action in part.actions))
    unread = tuple(dict.fromkeys(name for part in parts for name in part.unknown_programs))
    return Effect(
        actions[:MAX_ACTIONS],
        tuple(dict.fromkeys(target for part in parts for target in part.targets)),
        unread,
        tuple(dict.fromkeys(path for part in parts for path in part.outputs)),
        any(part.is_unbounded for part in parts),
        any(part.is_missing for part in parts) and not actions and not unread,
        get_most_severe([part.side_effect for part in parts]),
        tuple(dict.fromkeys(detail for part in parts for detail in part.details)),
        tuple(dict.fromkeys(name for part in parts for name in part.bare_programs)),
    )
