"""Render the skill that states the repository's conventions once, for every agent to preload."""

from collections.abc import Iterator

from team_creator.model.output import Output
from team_creator.model.team import Team
from team_creator.render.templating import render_template
from team_creator.util.frontmatter import format_document


def render_conventions_skill(team: Team) -> Iterator[Output]:
    if team.conventions:
        name = f"{team.project}-conventions"
        topics = ", ".join(dict.fromkeys(convention.topic for convention in team.conventions))
        keys = {"name": name, "description": f"The conventions of {team.project}: {topics}.", "user-invocable": False}
        yield Output(
            f".claude/skills/{name}/SKILL.md",
            format_document(keys, render_template("skills/conventions.md.j2", team=team)),
        )
