"""Render a short block in AGENTS.md, for any host that reads that file. It names no agent."""

from collections import defaultdict
from collections.abc import Iterator

from team_creator.model.code import AreaConventions
from team_creator.model.commands import Command
from team_creator.model.output import Output
from team_creator.model.plan_state import SavedOptions
from team_creator.model.team import PromptContext, Team
from team_creator.render.body import group_by_generator, group_commands
from team_creator.render.context import RenderContext
from team_creator.render.templating import render_template

_KINDS = ("install", "setup", "test-one", "test", "lint", "typecheck", "format", "build")
_MAX_DIRECTORIES, _MAX_PER_KIND, _MAX_LINES = 4, 2, 6


def render_files(context: RenderContext) -> Iterator[Output]:
    team = context.team
    briefs = [agent.brief for agent in team.agents]
    commands = [command for agent in team.agents for command in (*agent.commands, *agent.brief.follow_ups)]
    registries = {item.folder: item for brief in briefs for item in brief.knowledge.registries}
    rules = dict.fromkeys(rule for brief in briefs for rule in brief.rules)
    text = render_template(
        "hosts/agents-md.md.j2",
        team=team,
        most=_MAX_LINES,
        commands=_select_commands(team),
        generated=group_by_generator(dict.fromkeys(item for brief in briefs for item in brief.generated)),
        follow_ups=list({(item.run, item.cwd): item for item in commands if item.triggers}.values()),
        brief=PromptContext(knowledge=AreaConventions(registries=tuple(registries.values())), rules=tuple(rules)),
        owner=lambda path: "",
    )
    if text.strip():
        yield Output("AGENTS.md", text.strip() + "\n", "block")


def describe_unenforced_restrictions(choices: SavedOptions) -> str:
    return "AGENTS.md is advice: no host enforces it."


def _select_commands(team: Team) -> dict[str, list[list[Command]]]:
    """Return the command rows of all agents in `team` by directory, keeping setup commands with their test commands."""
    directories: dict[str, dict[tuple[int, str], dict[str, Command]]] = defaultdict(lambda: defaultdict(dict))
    for agent in team.agents:
        for directory, rows in group_commands([item for item in agent.commands if item.kind in _KINDS]).items():
            for row in rows:
                merged = directories[directory][_KINDS.index(row[0].kind), row[0].label]
                if not merged or (row[0].kind != "setup" and len(merged) < _MAX_PER_KIND):
                    merged.update({command.run: command for command in row})
    # The largest areas come first in a team.
    largest = list(directories.items())[:_MAX_DIRECTORIES]
    return {directory: [list(rows[key].values()) for key in sorted(rows)] for directory, rows in largest}
