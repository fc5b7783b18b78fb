"""Build the state that the lock file passes to the next run."""

from collections.abc import Iterable

from msgspec.structs import replace

from team_creator.model.base import Location
from team_creator.model.code import AreaConventions
from team_creator.model.plan_state import PlanState
from team_creator.model.team import Agent
from team_creator.plan.context import Context
from team_creator.plan.layout import Layout


def build_plan_state(
    context: Context, layout: Layout, project: str, max_builders: int, agents: Iterable[Agent]
) -> PlanState:
    briefs = {agent.role: agent.brief for agent in agents}
    return PlanState(
        project=project,
        max_builders=max_builders,
        areas=layout.areas,
        ownership_rules=layout.rules,
        rules=context.profile.conventions.rules,
        conventions=context.profile.conventions.statements,
        area_conventions={role: _remove_line_numbers(briefs[role].knowledge) for role in context.areas},
        concerns=tuple(concern for brief in briefs.values() for concern in brief.concerns),
    )


def _remove_line_numbers(conventions: AreaConventions) -> AreaConventions:
    """Return `conventions` without line numbers, so that unrelated edits do not change the lock file."""
    registries = tuple(replace(entry, where=Location(entry.where.path)) for entry in conventions.registries)
    return replace(conventions, registries=registries)
