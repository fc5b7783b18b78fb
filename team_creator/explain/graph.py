"""Render the team as a Mermaid flowchart."""

import re

from team_creator.model.team import Team

_SHAPES = {"builder": '["{}"]', "checker": '{{{{"{}"}}}}', "advisor": '(["{}"])'}


def render_mermaid(team: Team) -> str:
    """Return a flowchart of `team`, with an edge from each agent to each agent that it depends on."""
    ids = {agent.name: f"a{number}" for number, agent in enumerate(team.agents)}
    lines = ["flowchart TD"]
    for agent in team.agents:
        patterns = (pattern.removeprefix("/") for pattern in agent.owns[:2])
        label = "<br>".join(map(_escape_label, (agent.name, *patterns)))
        lines.append(f"  {ids[agent.name]}{_SHAPES[agent.role_class].format(label)}")
    lines += [f"  {ids[agent.name]} --> {ids[other]}" for agent in team.agents for other in agent.depends_on]
    return "\n".join(lines)


def _escape_label(text: str) -> str:
    return re.sub(r"[^\w ./-]", lambda match: f"#{ord(match[0])};", text)
