"""Render the `review` and `implement` skills, which delegate to the team's agents by name."""

import re
from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter

from team_creator.model.commands import Command
from team_creator.model.output import Output
from team_creator.model.paths import ROOT
from team_creator.model.team import Agent, Team
from team_creator.render.templating import escape_line, format_code, format_pattern, join_items, render_template
from team_creator.util.frontmatter import format_document

_MAX_PATTERNS, _MAX_WATCHED, _MAX_GENERATORS, _MAX_TRIGGERS = 6, 12, 4, 3
# In a skill, Claude Code substitutes these placeholders.
_PLACEHOLDER = re.compile(r"\$(?=\d|ARGUMENTS)")


def render_workflow_skills(
    team: Team, directory: str, plugin: str = "", teammates: bool = True, impact_command: str = ""
) -> Iterator[Output]:
    """Yield the two workflow skills of `team` under `directory`. With `plugin`, agents are named `plugin:name`."""
    if not team.agents:
        return
    references = {agent.name: f"`{plugin}:{agent.name}`" if plugin else f"`{agent.name}`" for agent in team.agents}
    owners = _sort_agents_by_dependency([agent for agent in team.agents if agent.template == "builder"])
    advisors = {agent.template: agent for agent in team.agents if agent.template != "builder"}
    values = {
        "generic": team.generic,
        "is_cut": any(len(agent.owns) > _MAX_PATTERNS for agent in owners),
        "builds": any(agent.role_class == "builder" for agent in owners),
        "advises": any(agent.role_class != "builder" for agent in owners),
        "shell_less": any("Bash" not in agent.tools for agent in team.agents if agent.template != "guide"),
        "generators": [] if team.generic else _format_generators(owners),
        "called": {template: references[agent.name] for template, agent in advisors.items()},
        "watched": _format_audit_triggers(advisors["security"]) if "security" in advisors else "",
        "teammates": teammates,
        "impact": impact_command,
        "asks_cross_area": team.asks_cross_area,
    }
    subject = "this repository" if team.generic else team.project
    skills = {
        "review": (
            "[REF]",
            f"Reviews a change to {subject} with the team, area by area, and lists the findings by severity. "
            "Use before a commit or a pull request. Not for a change of a few lines. It edits nothing.",
        ),
        "implement": (
            "TASK",
            f"Carries out a task in {subject} with the team: gives it to a builder, checks it and reviews it. "
            "Use for a feature or a fix of several files. Not for work of a few tool calls.",
        ),
    }
    for kind, (hint, description) in skills.items():
        name = f"{team.project}-{kind}"
        rows = [
            _format_area(agent, references) + (_format_checks(agent) if kind == "implement" else "") for agent in owners
        ]
        body = render_template(f"workflows/{kind}.md.j2", areas=list(map(_escape_placeholders, rows)), **values)
        keys = {"name": name, "description": description, "argument-hint": hint}
        yield Output(f"{directory}/{name}/SKILL.md", format_document(keys, body.strip() + "\n"))


def _escape_placeholders(text: str) -> str:
    return _PLACEHOLDER.sub(r"\\$", text)


def _sort_agents_by_dependency(owners: Sequence[Agent]) -> list[Agent]:
    by_name = {agent.name: agent for agent in owners}
    order = TopologicalSorter({agent.name: agent.depends_on for agent in owners}).static_order()
    return [by_name[name] for name in order if name in by_name]


def _format_patterns(patterns: Sequence[str], max_count: int, conjunction: str = "and") -> str:
    overflow = ["more"] if len(patterns) > max_count else []
    return join_items([*map(format_pattern, patterns[:max_count]), *overflow], conjunction)


def _format_command(command: Command) -> str:
    directory = "" if command.cwd == ROOT else f" in {format_code(command.cwd + '/')}"
    return format_code(command.run) + directory + (f" ({escape_line(command.remark)})" if command.remark else "")


def _format_area(agent: Agent, references: dict[str, str]) -> str:
    if "/**" in agent.owns:
        scope = "every file that no other owns"
    elif agent.owns:
        scope = _format_patterns(agent.owns, _MAX_PATTERNS)
    else:
        finders = _format_patterns(agent.brief.finders, _MAX_PATTERNS, "or")
        scope = escape_line(agent.brief.subject) + (finders and f", usually {finders}")
    return f"{references[agent.name]}: {scope}."


def _format_checks(agent: Agent) -> str:
    runs = ", ".join(map(_format_command, agent.main_checks))
    sentences = (
        "Advises only." * (agent.role_class != "builder"),
        runs and f"Main checks: {runs}.",
    )
    return "".join(f" {sentence}" for sentence in sentences if sentence)


def _format_generators(owners: Sequence[Agent]) -> list[str]:
    commands = {
        (command.run, command.cwd): command for agent in owners for command in agent.commands if command.triggers
    }
    return [
        _escape_placeholders(
            f"After a change to {_format_patterns(command.triggers, _MAX_TRIGGERS, 'or')}: {_format_command(command)}"
        )
        for command in list(commands.values())[:_MAX_GENERATORS]
    ]


def _format_audit_triggers(auditor: Agent) -> str:
    """Return text that lists the paths and the topics for which a change needs a review by `auditor`."""
    topics = join_items([escape_line(concern.subject) for concern in auditor.brief.concerns] or ["security"], "or")
    paths = ", ".join(map(format_pattern, auditor.watches[:_MAX_WATCHED]))
    return _escape_placeholders(f"{paths}, or other code for {topics}" if paths else f"code for {topics}")
