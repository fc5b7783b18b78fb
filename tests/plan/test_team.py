import pytest

from team_creator.model.plan_state import PlanState, SavedOptions
from team_creator.model.team import UserAgent
from team_creator.plan.successors import PreviousRoles
from team_creator.plan.team import plan_team
from team_creator.schemas.config import Config
from tests.plan.support import make_profile


def plan_small_team(max_agents=12, user_agents=()):
    options = SavedOptions(max_agents=max_agents)
    return plan_team(make_profile(["a.py"]), options, Config(), PlanState(), user_agents, False, PreviousRoles())


@pytest.mark.parametrize(("max_agents", "expected"), [(1, 1), (2, 1), (7, 6), (8, 6), (10, 8), (11, 8)])
def test_plan_team_reserves_agents_for_crosscutting_roles(max_agents, expected):
    _, state = plan_small_team(max_agents)
    assert state.max_builders == expected


@pytest.mark.parametrize(("name", "expected"), [("code-review", ("shop-reviewer",)), ("code-revie", ())])
def test_plan_team_detects_overlap_by_six_leading_letters(name, expected):
    team, _ = plan_small_team(user_agents=[UserAgent(name, "", ".claude/agents/a.md")])
    assert team.foreign[0].overlaps == expected
