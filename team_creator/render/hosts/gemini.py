"""Render agents for Gemini CLI, which rejects an agent that has an unknown key or tool.

Its hook events do not name the calling agent, and it loads no policy from a project, so it cannot run the guard.
"""

import re
from collections.abc import Iterator

from team_creator.model.output import Output
from team_creator.model.plan_state import SavedOptions
from team_creator.render.context import RenderContext
from team_creator.render.hosts.shared import get_turn_limit, render_host_body, translate_tools
from team_creator.util.frontmatter import format_document

_TOOLS = {
    "Read": ("read_file", "list_directory", "grep_search", "glob"),
    "Edit": ("replace",),
    "Write": ("write_file",),
    "Bash": ("run_shell_command",),
    "WebFetch": ("web_fetch",),
    "WebSearch": ("google_web_search",),
}
# Gemini treats `${NAME}` as a required agent input. `${NAME-}` is equivalent in a shell.
_INPUT = re.compile(r"\$\{(\w+)\}")
# Gemini's defaults, 30 turns and 10 minutes, stop a builder in the middle of a change, and a checker during a test run.
_MAX_TURNS, _TIMEOUT_MINUTES = 200, 60


def render_files(context: RenderContext) -> Iterator[Output]:
    for agent in context.team.agents:
        keys = {"name": agent.name, "description": agent.description, "tools": translate_tools(agent, _TOOLS)}
        body = _INPUT.sub(r"${\1-}", render_host_body(context, agent, ".gemini/agents", loads=()))
        limits = {"max_turns": _MAX_TURNS, "timeout_mins": _TIMEOUT_MINUTES} if "Bash" in agent.tools else {}
        text = format_document(keys | limits | get_turn_limit(agent, "max_turns"), body)
        yield Output(f".gemini/agents/{agent.name}.md", text, agent=agent.name)


def describe_unenforced_restrictions(choices: SavedOptions) -> str:
    return "Gemini limits an agent's tools, but not its paths or commands: a reviewer's shell can write."
