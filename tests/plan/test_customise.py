import pytest

from team_creator.model.team import UserAgent
from team_creator.plan.customise import find_described_role
from tests.plan.support import make_context, make_files, make_profile


@pytest.mark.parametrize(("file_count", "expected"), [(9, ""), (10, "core")])
def test_find_described_role_requires_one_third_of_area(file_count, expected):
    profile = make_profile(make_files("app/tax/m{}.py", file_count) | make_files("app/m{}.py", 30 - file_count))
    user_agent = UserAgent("tax", "Maintains app/tax/.", ".claude/agents/tax.md")
    assert find_described_role(user_agent, make_context(profile).ownership, ()) == expected
