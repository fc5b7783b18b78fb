"""Render agents for Cursor. It also loads Claude Code's and Codex's, but prefers its own file of the same name."""

from collections.abc import Iterator

from team_creator.model.output import Output
from team_creator.model.plan_state import SavedOptions
from team_creator.render.area_rules import build_scoped_rules
from team_creator.render.context import RenderContext
from team_creator.render.hosts.shared import render_host_body
from team_creator.util.frontmatter import format_document


def render_files(context: RenderContext) -> Iterator[Output]:
    for agent in context.team.generated_agents:
        readonly = agent.role_class != "builder"
        keys = {"name": agent.name, "description": agent.description, "model": "inherit", "readonly": readonly}
        body = render_host_body(context, agent, ".cursor/agents", loads=["AGENTS.md"])
        yield Output(f".cursor/agents/{agent.name}.md", format_document(keys, body), agent=agent.name)
    for rules in build_scoped_rules(context):
        # Cursor reads `globs` as plain comma-separated text, so it must not be quoted as YAML.
        header = f"---\nglobs: {','.join(rules.globs)}\nalwaysApply: false\n---\n\n"
        yield Output(f".cursor/rules/{rules.name}.mdc", header + rules.text)


def describe_unenforced_restrictions(choices: SavedOptions) -> str:
    return "Cursor documents read-only agents (untested), but cannot limit a builder's tools, paths or commands."
