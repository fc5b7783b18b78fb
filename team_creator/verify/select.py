"""Select the team's commands that `verify` runs."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from team_creator.hook.effects import NONE, REWRITES_FILES
from team_creator.model.base import Value
from team_creator.model.commands import BEFORE_CHECKS, Command
from team_creator.model.paths import is_within
from team_creator.profile.commands.verified import CommandInspector, CommandKey, get_command_key
from team_creator.schemas.lock import AgentRecord

# Fast ones first. Builds come last, so that a command which needs one is noticed.
CHECK_KINDS = ("lint", "typecheck", "check", "test-one", "test", "docs", "build")
_BUILD_KINDS = ("install", "build", "codegen")


class Selection(Value, frozen=True):
    checks: tuple[Command, ...]
    skipped: tuple[Command, ...]  # for their side effect
    prerequisites: tuple[Command, ...]  # the install commands, then the setup commands
    installs: tuple[Command, ...]  # the prerequisites that `--install` runs


def list_command_variants(commands: Iterable[Command]) -> Iterator[Command]:
    """Yield each of `commands`, and each of their per-file variants as a separate command."""
    for command in commands:
        yield command
        for part in (command, *command.parts):
            if part.per_file:
                yield replace(part, run=part.per_file, alternatives=(), parts=())


def is_related_command(command: Command, other: Command) -> bool:
    """Return whether `command` and `other` have compatible languages and equal or nested working directories."""
    shares_language = not (command.languages and other.languages) or bool({*command.languages} & {*other.languages})
    return shares_language and (is_within(command.cwd, other.cwd) or is_within(other.cwd, command.cwd))


def select_commands(
    inspector: CommandInspector,
    agents: Sequence[AgentRecord],
    known: Sequence[Command],
    extra_keys: Iterable[CommandKey],
) -> Selection:
    """Return the commands to verify, chosen from the commands of `agents` and `extra_keys`.

    Each command's details come from its last match in `known`. Side effects are classified again, because a task's body
    may have changed since the lock file was written.
    """
    records = [record for agent in agents for record in agent.commands]
    writers = {(record.run, record.cwd) for record in records if record.writes}
    details = {
        get_command_key(form): form
        for command in known
        for form in list_command_variants((*command.alternatives, command))
    }
    keys = dict.fromkeys([*((record.kind, record.run, record.cwd) for record in records), *extra_keys])
    commands = [
        inspector.classify_command(details.get(key) or Command(*key, key[1:] in writers, ()))
        for key in keys
        if "".join(key).isprintable()  # the user must see what they confirm
    ]
    listed = [command for command in commands if command.kind in CHECK_KINDS]
    safe = [check for command in listed for check in (command.alternatives if command.writes else (command,))]
    checks: dict[tuple[str, str], Command] = {}
    for check in sorted(list_command_variants(safe), key=lambda check: CHECK_KINDS.index(check.kind)):
        if not inspector.classify_command(check).writes:
            checks.setdefault((check.run, check.cwd), check)
    skipped = [command for command in commands if command.writes and command.kind in (*CHECK_KINDS, "format")]

    # An agent's list is limited in length, and can lack the install command.
    implied = [
        command
        for command in known
        if command.kind == "install"
        and not command.label
        and any(is_related_command(command, check) and is_within(check.cwd, command.cwd) for check in checks.values())
    ]
    steps = {get_command_key(step): step for step in (*implied, *commands)}
    prerequisites = [step for kind in ("install", "setup") for step in steps.values() if step.kind == kind]
    builds = {(command.run, command.cwd) for command in known if command.kind == "build"}
    installs = [step for step in prerequisites if (step.run, step.cwd) in builds or _is_installer(inspector, step)]
    installs = [step for step in installs if step.side_effect in (NONE, REWRITES_FILES)]
    return Selection(tuple(checks.values()), tuple(skipped), tuple(prerequisites), tuple(installs))


def _is_installer(inspector: CommandInspector, step: Command) -> bool:
    """Return whether `step` only installs or builds, as opposed to starting a service or migrating a database."""
    effect = inspector.resolve_effect(step.run, step.cwd)
    is_build = bool(effect.actions) and all(action.kind in _BUILD_KINDS for action in effect.actions)
    return step.kind == "install" or step.label == BEFORE_CHECKS or (is_build and not effect.unknown_programs)
