"""Look up why an agent, technology or command was chosen, or why a role was not."""

import difflib
import os
from collections.abc import Iterator
from typing import Literal

from team_creator.errors import InputError
from team_creator.explain.areas import AreaHistory
from team_creator.hook.paths import make_project_relative
from team_creator.hook.patterns import matches_pattern
from team_creator.model.base import Location, Value
from team_creator.model.commands import Command
from team_creator.model.stack import Technology
from team_creator.model.team import Agent, Team
from team_creator.plan.roles import load_roles
from team_creator.profile.build import Profile

_MAX_EVIDENCE = 8


class Reason(Value, frozen=True):
    subject: Literal["agent", "rejected role", "technology", "command", "areas", "path"]
    name: str
    why: str
    evidence: tuple[Location, ...] = ()
    details: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 (msgspec copies it)


def explain_team(profile: Profile, team: Team) -> list[Reason]:
    history = AreaHistory(profile, team)
    agents = [
        Reason(
            "agent",
            agent.name,
            agent.reason,
            agent.evidence,
            _drop_empty_reasons({"history": tuple(history.describe_agent(agent.name))}),
        )
        for agent in team.agents
    ]
    rejections = [Reason("rejected role", entry.role, entry.reason) for entry in team.rejected]
    return [*agents, *rejections, Reason("areas", team.project, history.describe_team())]


def explain_name(name: str, profile: Profile, team: Team) -> list[Reason]:
    """Return the explanations for each agent, role, technology, command or path that matches `name`.

    A command also matches by kind or by substring.
    """
    query = name.strip().lower()
    index = list(_index_reasons(profile, team))
    matches = [reason for names, reason in index if query in names]
    path = make_project_relative(str(profile.repo.root), os.path.normpath(profile.repo.root / name)) if name else None
    if path and (profile.repo.has_path(path) or ("/" in name and " " not in name and not matches)):
        matches.append(_explain_path(path, profile, team))
    matches = matches or [reason for _, reason in index if reason.subject == "command" and query in reason.name.lower()]
    if matches and query:
        return matches
    nearest = difflib.get_close_matches(query, sorted({name for names, _ in index for name in names}), n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else "`explain` with no name lists the roles"
    raise InputError(f"no agent, role, technology, command or path here is named {name!r}; {hint}")


def _index_reasons(profile: Profile, team: Team) -> Iterator[tuple[set[str], Reason]]:
    history = AreaHistory(profile, team)
    for agent in team.agents:
        yield {agent.name, agent.role}, _explain_agent(agent, history)
    for role, why in _explain_absent_roles(team).items():
        yield {role, f"{team.project}-{role}"}, Reason("rejected role", role, why)
    for technology in profile.stack:
        yield {technology.id, technology.name.lower()}, _explain_technology(technology, team)
    for command in profile.commands:
        yield {command.kind, command.run.lower()}, _explain_command(command, profile, team)


def _explain_absent_roles(team: Team) -> dict[str, str]:
    absent = {}
    for key, domain in load_roles().domains.items():
        owners = ", ".join(agent.name for agent in team.agents if key in agent.domains)
        absent[key] = f"that work is part of the area of {owners}" if owners else f"no directory shows {domain.subject}"
    absent |= {entry.role: entry.reason for entry in team.rejected}
    return {role: why for role, why in absent.items() if all(agent.role != role for agent in team.agents)}


def _drop_empty_reasons(details: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    return {key: values for key, values in details.items() if values}


def _explain_path(path: str, profile: Profile, team: Team) -> Reason:
    probe = f"{path}/_" if path in profile.repo.directories else path  # a directory has the owner of a new file in it
    rule = next((rule for rule in reversed(team.ownership) if matches_pattern(rule.pattern, probe)), None)
    why = (
        f"{rule.agent} owns it through the pattern {rule.pattern}"
        if rule
        else "it has no owner: any builder may edit it"
    )
    return Reason(
        "path", path, why, (), _drop_empty_reasons({"history": AreaHistory(profile, team).describe_path(path)})
    )


def _explain_agent(agent: Agent, history: AreaHistory) -> Reason:
    details = {
        "tools": agent.tools,
        "domains": agent.domains,
        "owns": agent.owns,
        "history": tuple(history.describe_agent(agent.name)),
        "may also edit": agent.shares,
        "watches": agent.watches,
        "works after": agent.depends_on,
        "commands": tuple(command.run for command in agent.commands),
    }
    return Reason("agent", agent.name, agent.reason, agent.evidence, _drop_empty_reasons(details))


def _explain_technology(technology: Technology, team: Team) -> Reason:
    names = (agent.name for agent in team.agents if any(item.id == technology.id for item in agent.brief.stack))
    details = {"packages": technology.packages, "versions": technology.versions, "named in": tuple(names)}
    evidence = technology.evidence[:_MAX_EVIDENCE]
    why = f"first-party files declare, import or configure it ({', '.join(technology.capabilities)})"
    return Reason("technology", technology.name, why, evidence, _drop_empty_reasons(details))


def _explain_command(command: Command, profile: Profile, team: Team) -> Reason:
    rank = [other for other in profile.commands if other.kind == command.kind].index(command) + 1
    file_count = len({location.path for location in command.evidence})
    files = "one file" if file_count == 1 else f"{file_count} files"
    why = f"{command.kind} command no. {rank}, run from {command.cwd}, on the evidence of {files}"
    recipients = tuple(agent.name for agent in team.agents if any(own.run == command.run for own in agent.commands))
    why += f"; it {command.side_effect.replace('-', ' ')}" if command.writes else ""
    return Reason("command", command.run, why, command.evidence, {"given to": recipients} if recipients else {})
