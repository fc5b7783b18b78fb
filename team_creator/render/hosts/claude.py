"""Render Claude Code's project agents and skills."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from team_creator.model.output import CLAUDE_AGENTS, Output
from team_creator.model.plan_state import SavedOptions
from team_creator.model.team import Agent, Team
from team_creator.render.area_rules import build_scoped_rules, remove_rule_lines
from team_creator.render.body import render_body
from team_creator.render.context import RenderContext
from team_creator.render.conventions import render_conventions_skill
from team_creator.render.guard import build_hook_keys
from team_creator.render.workflows import render_workflow_skills
from team_creator.util.frontmatter import format_document
lazy from team_creator.render.debugger import get_agent_path, get_debugger_name, render_debugger_files

_TOOL_RATIONALES = {
    "advisor": "it only reads and searches, so it has no shell and cannot edit",
    "checker": "Bash to search, to read the diff and to run the checks below; it cannot edit",
    "builder": "Edit and Write to change the files it owns; Bash to search and to run the commands below",
}


def build_frontmatter(team: Team, agent: Agent) -> dict[str, Any]:
    """Return the frontmatter keys of `agent` that both project agents and plugin agents support."""
    keys = {"name": agent.name, "description": agent.description, "tools": ", ".join(agent.tools)}
    conventions = [f"{team.project}-conventions"] if team.conventions else []
    skills = list(dict.fromkeys([*conventions, *agent.frontmatter.get("skills", ())]))
    return (
        keys | {"model": "inherit", "color": agent.color} | agent.frontmatter | ({"skills": skills} if skills else {})
    )


def _format_tools_comment(agent: Agent) -> str:
    extra = f"; {', '.join(agent.extra_tools)} from team-creator.toml" if agent.extra_tools else ""
    return f"tools: {_TOOL_RATIONALES[agent.role_class]}{extra}."


def render_agent_files(
    team: Team,
    overrides: Mapping[str, str],
    directory: str,
    choices: SavedOptions | None = None,  # None for a plugin, whose agents cannot have hooks
    impact_command: str = "",
    scoped_lines: Collection[str] = (),
) -> Iterator[Output]:
    """Yield a file for each agent in `team`, omitting `scoped_lines`, which Claude Code loads from `.claude/rules/`."""
    for agent in team.generated_agents:
        keys = build_frontmatter(team, agent) | (build_hook_keys(choices, agent) if choices else {})
        body = render_body(team, agent, overrides, impact_command)
        if scoped_lines and agent.owns:  # a reviewer works from a diff, which loads no rules file
            body = remove_rule_lines(body, scoped_lines)
        text = format_document(keys, body, {"tools": _format_tools_comment(agent)})
        yield Output(f"{directory}/{agent.name}.md", text, agent=agent.name)


def render_files(context: RenderContext) -> Iterator[Output]:
    scoped_rules, impact = build_scoped_rules(context), context.impact_command
    scoped_lines = {line for rules in scoped_rules for line in rules.lines}
    yield from render_agent_files(context.team, context.overrides, CLAUDE_AGENTS, context.choices, impact, scoped_lines)
    for rules in scoped_rules:
        yield Output(f".claude/rules/{rules.name}.md", format_document({"paths": list(rules.globs)}, rules.text))
    yield from render_conventions_skill(context.team)
    yield from render_workflow_skills(context.team, ".claude/skills", impact_command=impact)
    if context.choices.debugger and get_agent_path(get_debugger_name(context.team)) not in context.deleted_paths:
        yield from render_debugger_files(context.team, context.overrides, impact)


def describe_unenforced_restrictions(choices: SavedOptions) -> str:
    return ""
