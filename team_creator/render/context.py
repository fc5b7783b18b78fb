"""The input of every renderer."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from team_creator.hook.impact_policy import ImpactPolicy
from team_creator.model.base import Value
from team_creator.model.output import IMPACT_FILE
from team_creator.model.plan_state import SavedOptions
from team_creator.model.team import Agent, Team
from team_creator.schemas.config import Config


class RenderContext(Value, frozen=True):
    team: Team
    choices: SavedOptions
    config: Config
    overrides: Mapping[str, str]  # the user's templates, by name
    instructions: tuple[str, ...] = ()  # the maintainers' instruction files at the root, such as CLAUDE.md
    deleted_paths: frozenset[str] = frozenset()  # the agent files that the user deleted
    is_plugin: bool = False
    git_prefix: str | None = ""  # the path from the git root to the project, such as "apps/shop/"; None outside git
    impact_policy: ImpactPolicy | None = None  # None if the impact script is not installed
    uses_markdownlint: bool = False

    @property
    def impact_command(self) -> str:
        """The command line that runs the impact script from the project root, or "" if the script is not generated."""
        return f"python3 {IMPACT_FILE}" if self.impact_policy else ""


def remove_agents(team: Team, names: Collection[str]) -> Team:
    """Return `team` without the agents in `names` or references to them.

    Their files pass to the enclosing area's owner.
    """
    return replace(
        team,
        agents=tuple(_remove_references(agent, names) for agent in team.agents if agent.name not in names),
        ownership=tuple(rule for rule in team.ownership if rule.agent not in names),
    )


def _remove_references(agent: Agent, names: Collection[str]) -> Agent:
    if agent.referral and agent.referral.agent in names:
        agent = replace(agent, description=agent.referral.base_description, referral=None)
    handovers = tuple(link for link in agent.brief.handovers if link.subject not in names)
    dependencies = tuple(name for name in agent.depends_on if name not in names)
    return replace(agent, depends_on=dependencies, brief=replace(agent.brief, handovers=handovers))
