"""Helpers for the hosts other than Claude Code."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from team_creator.model.team import Agent
from team_creator.render.body import render_body
from team_creator.render.context import RenderContext
from team_creator.render.templating import render_template


def render_host_body(context: RenderContext, agent: Agent, directory: str, loads: Collection[str]) -> str:
    """Return the prompt of `agent`, extended with the content that Claude Code provides through skills and hooks.

    `directory` is the host's agent directory. `loads` names the instruction files that the host loads automatically.
    """
    unread = context.instructions[:1] if set(loads).isdisjoint(context.instructions) else ()
    brief = replace(agent.brief, guides=tuple(dict.fromkeys((*unread, *agent.brief.guides))))
    body = render_body(context.team, replace(agent, brief=brief), context.overrides, context.impact_command)
    more = render_template("hosts/more.md.j2", team=context.team, agent=agent, directory=directory)
    return f"{body}\n{more}".strip() + "\n"


def translate_tools(agent: Agent, names: Mapping[str, Sequence[str]]) -> list[str]:
    """Map `agent`'s tools through `names`, omitting unmapped ones, since a host may reject an unknown tool."""
    return list(dict.fromkeys(name for tool in agent.tools for name in names.get(tool, ())))


def get_turn_limit(agent: Agent, key: str) -> dict[str, int]:
    """Return `{key: maxTurns}` if `agent` has a turn limit, or an empty dictionary."""
    return {key: agent.frontmatter["maxTurns"]} if "maxTurns" in agent.frontmatter else {}
