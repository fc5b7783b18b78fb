"""Detect commands whose task, script, tool or package manager has changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from team_creator.check.drift.evidence import CommandEvidence
from team_creator.check.drift.recorded import RecordedTeam
from team_creator.check.finding import REGENERATE_FIX, Finding
from team_creator.model.commands import Command, Generated
from team_creator.model.output import LOCK_FILE
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT
from team_creator.scan.repository import Repository
from team_creator.schemas.lock import CommandRecord


def check_commands(team: RecordedTeam, repo: Repository, packages: Sequence[Package]) -> Iterator[Finding]:
    """Report each command of `team` that `analyze` no longer detects because its source files changed."""
    evidence = CommandEvidence(team, repo, packages)
    configured = {command.run for command in team.config.commands}
    reported_reasons = set()
    for command, locations in _locate_commands(team).items():
        change = None if command.run in configured else evidence.find_change(command)
        if change and not _is_command_still_detected(team, command):
            code, reason = change
            reported_reasons.add(reason)
            message = f"`{command.run}`{'' if command.cwd == ROOT else f' in {command.cwd}/'}: {reason}"
            yield from (Finding(path, line, code, message, _format_fix(team, command)) for path, line in locations)
    for reason in set(evidence.manager_changes.values()) - reported_reasons:
        yield Finding(LOCK_FILE, 1, "manager-changed", f"{reason}; no command is affected", REGENERATE_FIX, "notice")


def _locate_commands(team: RecordedTeam) -> dict[CommandRecord, set[tuple[str, int]]]:
    """Map each recorded command to the (path, line number) pairs at which the team's files quote it."""
    by_agent = {agent.name: agent.commands for agent in team.lock.agents}
    generators = (CommandRecord("codegen", entry.run, entry.cwd, True) for entry in team.lock.generated if entry.run)
    all_commands = {*generators, *(command for commands in by_agent.values() for command in commands)}
    locations: dict[CommandRecord, set[tuple[str, int]]] = defaultdict(set)
    for file in team.files.values():
        agent_commands = by_agent.get(file.entry.agent, ())
        runs = {command.run for command in agent_commands}
        for command in (*agent_commands, *(command for command in all_commands if command.run not in runs)):
            if lines := file.span_lines.get(command.run):
                # One command can be listed under several directories: keep the first line after each heading for `cwd`.
                headings = file.span_lines.get(f"{command.cwd}/", [])
                following = [min(later) for start in headings if (later := [line for line in lines if line >= start])]
                locations[command].update((file.path, line) for line in following or lines)
    return locations


def _is_command_still_detected(team: RecordedTeam, command: CommandRecord) -> bool:
    profile = team.analysis.profile
    assigned = (command for agent in team.analysis.team.agents for command in agent.commands)
    detected: tuple[Command | Generated, ...] = (*assigned, *profile.commands, *profile.generated)
    return any((other.run, other.cwd) == (command.run, command.cwd) for other in detected)


def _format_fix(team: RecordedTeam, old: CommandRecord) -> str:
    runs = [new.run for new in team.analysis.profile.commands if (new.kind, new.cwd) == (old.kind, old.cwd)]
    return f"{REGENERATE_FIX}; the {old.kind} command is now `{runs[0]}`" if runs else REGENERATE_FIX
