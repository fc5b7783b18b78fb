"""Render agents for GitHub Copilot."""

from collections.abc import Iterator

from team_creator.model.output import Output
from team_creator.model.plan_state import SavedOptions
from team_creator.render.area_rules import build_scoped_rules
from team_creator.render.context import RenderContext
from team_creator.render.guard import build_hook_keys
from team_creator.render.hosts.shared import render_host_body, translate_tools
from team_creator.util.frontmatter import format_document

_TOOLS = {
    "Read": ("read", "search"),
    "Edit": ("edit",),
    "Write": ("edit",),
    "Bash": ("execute",),
    "WebFetch": ("web",),
    "WebSearch": ("web",),
}


def render_files(context: RenderContext) -> Iterator[Output]:
    # Copilot reads `.claude/agents` too, so files in `.github/agents` would define each agent twice.
    for agent in () if "claude" in context.choices.hosts else context.team.generated_agents:
        keys = {"name": agent.name, "description": agent.description, "tools": translate_tools(agent, _TOOLS)}
        keys |= build_hook_keys(context.choices, agent)
        body = render_host_body(context, agent, ".github/agents", loads=["AGENTS.md", "CLAUDE.md"])
        yield Output(f".github/agents/{agent.name}.agent.md", format_document(keys, body), agent=agent.name)
    for rules in build_scoped_rules(context):
        text = format_document({"applyTo": ",".join(rules.globs)}, rules.text)
        yield Output(f".github/instructions/{rules.name}.instructions.md", text)


def describe_unenforced_restrictions(choices: SavedOptions) -> str:
    shared = " reads the agents in .claude/agents. It" if "claude" in choices.hosts else ""
    condition = "outside its CLI, or on Windows," if choices.guard else "without the guard"
    return f"Copilot{shared} limits an agent's tools, but {condition} a reviewer's shell can write."
