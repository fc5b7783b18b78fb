"""Render the read-only debugger agent, and the skill that runs an investigation from the main conversation."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter
from textwrap import shorten

from msgspec.structs import replace

from team_creator.model.commands import Command
from team_creator.model.output import CLAUDE_AGENTS, DEBUGGER_FILE, Output
from team_creator.model.paths import get_stem
from team_creator.model.team import Agent, Team, UserAgent
from team_creator.render.body import MAX_BODY_BYTES
from team_creator.render.templating import render_template
from team_creator.util.frontmatter import format_document
from team_creator.util.redact import redact_text

SKILL_INPUT_FILE = ".team-creator-input"  # a skill writes its input for the CLI here, and the CLI deletes it

_DEFAULT_NAME = get_stem(DEBUGGER_FILE)
# Limits on the items per list and the description length, tried in order until the body fits MAX_BODY_BYTES.
_SIZE_LIMITS = ((4, 160), (2, 100), (1, 60))
_MAX_USER_AGENTS = 20


def get_agent_path(name: str) -> str:
    return f"{CLAUDE_AGENTS}/{name}.md"


def get_skill_name(team: Team) -> str:
    return f"{team.project}-debug"


def get_skill_path(team: Team) -> str:
    return f".claude/skills/{get_skill_name(team)}/SKILL.md"


def get_debugger_name(team: Team) -> str:
    """Return the debugger agent's default name, or an alternative if an agent in `team` already uses the default.

    A user's file at the default path does not change the name: it is reported as a conflict.
    """
    return f"{team.project}-debug-lead" if _DEFAULT_NAME in find_specialists(team) else _DEFAULT_NAME


def _list_user_agents(team: Team) -> list[UserAgent]:
    return [agent for agent in team.foreign if agent.path != DEBUGGER_FILE]


def find_specialists(team: Team) -> dict[str, str]:
    """Map the name of each agent that the debugger can consult to the path of its definition."""
    generated = {agent.name: get_agent_path(agent.name) for agent in team.agents}
    return generated | {agent.name: agent.path for agent in _list_user_agents(team)}


def _sort_agents_into_tiers(owners: list[Agent]) -> Iterator[list[Agent]]:
    """Yield the agents `owners` in topological tiers, each agent before the agents that it depends on."""
    graph = TopologicalSorter(
        {agent.name: [dependent.name for dependent in owners if agent.name in dependent.depends_on] for agent in owners}
    )
    graph.prepare()
    while ready := graph.get_ready():
        yield [agent for agent in owners if agent.name in ready]
        graph.done(*ready)


def _collect_test_commands(owners: list[Agent]) -> dict[Command, list[str]]:
    """Map each setup and test command of `owners` to the names of its agents, preferring single-test commands."""
    agents_by_command = defaultdict(list)
    for agent in owners:
        by_kind = {kind: [c for c in agent.commands if c.kind == kind] for kind in ("setup", "test-one", "test")}
        if tests := by_kind["test-one"] or by_kind["test"][:1]:
            for command in (*by_kind["setup"], *tests):
                agents_by_command[replace(command, evidence=(), languages=(), scope=())].append(agent.name)
    return dict(agents_by_command)


def _render_body(team: Team, overrides: Mapping[str, str]) -> str:
    owners = [agent for agent in team.agents if agent.template == "builder"]
    linked = {name for agent in owners if agent.depends_on for name in (agent.name, *agent.depends_on)}
    values = {
        "team": team,
        "owners": owners,
        "flow": list(_sort_agents_into_tiers([agent for agent in owners if agent.name in linked])),
        "advisors": {agent.template: agent for agent in team.agents if agent.template != "builder"},
        "reproductions": _collect_test_commands(owners),
    }
    user_agents = _list_user_agents(team)[:_MAX_USER_AGENTS]
    for max_items, width in _SIZE_LIMITS:
        summaries = [
            (agent, shorten(redact_text(agent.description), width, placeholder="...")) for agent in user_agents
        ]
        body = render_template("agents/debugger.md.j2", overrides, most=max_items, foreign=summaries, **values)
        if len(body.encode()) <= MAX_BODY_BYTES:
            break
    return (redact_text(body) if overrides else body).strip() + "\n"


def render_debugger_files(team: Team, overrides: Mapping[str, str], impact_command: str = "") -> Iterator[Output]:
    name = get_debugger_name(team)
    agent = {
        "name": name,
        "description": f"Leads the search for a bug's root cause in {team.project}: names the specialists to ask, "
        "checks their evidence and writes the report. Use for a failure whose cause is unknown. Not for fixing it.",
        "tools": "Read, Grep, Glob",
        "model": "inherit",
        "color": "red",
    }
    comments = {"tools": "tools: it only reads and searches, so it has no shell and cannot edit."}
    yield Output(get_agent_path(name), format_document(agent, _render_body(team, overrides), comments), agent=name)
    skill = {
        "name": get_skill_name(team),
        "description": f"Finds the root cause of a bug in {team.project} with the team's specialists, and saves a "
        "report. Use for a failure, stack trace or slowdown whose cause is not plain. It changes no code.",
        "argument-hint": "SYMPTOM",
        "allowed-tools": [
            "Bash(team-creator route *)",
            "Bash(team-creator report save *)",
            f"Edit({SKILL_INPUT_FILE})",
        ],
    }
    body = render_template("skills/debug.md.j2", debugger=name, handover=SKILL_INPUT_FILE, impact=impact_command)
    yield Output(get_skill_path(team), format_document(skill, body))
