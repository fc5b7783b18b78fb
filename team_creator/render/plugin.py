"""Render a generic team as a Claude Code plugin, in a directory that is also its marketplace."""

from collections.abc import Iterator

from team_creator.model.output import PLUGIN_AGENTS, Output
from team_creator.render.context import RenderContext
from team_creator.render.hosts.claude import render_agent_files
from team_creator.render.templating import render_template
from team_creator.render.workflows import render_workflow_skills
from team_creator.util.json_text import format_json

_MAX_TECHNOLOGIES = 8


def render_files(context: RenderContext) -> Iterator[Output]:
    """Yield the plugin's files, except the guard and the manifest, which are rendered later from these files."""
    team, name, guard = context.team, context.team.project, context.choices.guard
    yield from render_agent_files(team, context.overrides, PLUGIN_AGENTS)
    # The guard identifies an agent as `plugin:name`, which cannot be a teammate's name.
    yield from render_workflow_skills(team, "skills", plugin=name, teammates=not guard)
    entry = {"name": name, "source": "./", "description": _format_description(name)}
    marketplace = {"name": name, "description": _format_description(name), "owner": {"name": name}, "plugins": [entry]}
    yield Output(".claude-plugin/marketplace.json", format_json(marketplace))
    stack = list(dict.fromkeys(item.name for agent in team.agents for item in agent.brief.stack[:2] if agent.domains))
    yield Output(
        "README.md", render_template("plugin/README.md.j2", team=team, stack=stack[:_MAX_TECHNOLOGIES], guard=guard)
    )


def format_manifest(name: str, version: str) -> str:
    return format_json(
        {"name": name, "version": version, "description": _format_description(name), "author": {"name": name}}
    )


def _format_description(name: str) -> str:
    return f"The {name} team of coding agents, with workflows to review and implement"
