"""Render agents for Codex CLI, which rejects an agent that has an unknown key, and ignores its `sandbox_mode`."""

from collections.abc import Iterator

import rtoml

from team_creator.model.output import Output
from team_creator.model.plan_state import SavedOptions
from team_creator.render.context import RenderContext
from team_creator.render.hosts.shared import render_host_body


def render_files(context: RenderContext) -> Iterator[Output]:
    for agent in context.team.agents:
        keys = {"name": agent.name, "description": agent.description}
        keys["developer_instructions"] = render_host_body(context, agent, ".codex/agents", loads=["AGENTS.md"])
        yield Output(f".codex/agents/{agent.name}.toml", rtoml.dumps(keys, pretty=True), agent=agent.name)


def describe_unenforced_restrictions(choices: SavedOptions) -> str:
    if not choices.guard:
        return "Codex enforces nothing without the guard: even a reviewer can write."
    return "Codex enforces nothing until you approve the guard with /hooks, or on Windows. It cannot limit tools."
