from unittest import mock

import pytest

from team_creator.plan.builders import plan_builders
from team_creator.plan.generic import generalise_agent
from tests.plan.support import make_context, make_profile, make_technology


def list_search_patterns(domains, stack=()):
    context = make_context(make_profile(["a.py"], stack=stack), {"backend": domains}, backend="/**")
    return generalise_agent(plan_builders(context, False)[0], context, False).brief.finders


@pytest.mark.parametrize(
    ("domains", "expected"), [(("api", "database"), ("**/migrations/**",)), (("api", "jobs", "database"), ("**/*.py",))]
)
def test_generalise_agent_searches_for_first_two_domains_of_back_end(domains, expected):
    assert list_search_patterns(domains) == expected


def test_generalise_agent_limits_search_patterns():
    with mock.patch("team_creator.plan.generic.load_layouts", return_value={"kit": {"api": list("abcdefg")}}):
        assert list_search_patterns(("api",), [make_technology("Kit", "api")]) == tuple(
            f"**/{name}" for name in "abcdef"
        )
