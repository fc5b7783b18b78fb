import pytest

from team_creator.plan.areas.candidate import AreaCandidate
from tests.plan.support import make_unit


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ({"api": 39}, ""),
        ({"api": 40}, "api"),
        ({"api": 50, "jobs": 24}, "api"),
        ({"api": 50, "jobs": 25}, ""),
        ({"frontend": 60, "api": 4, "database": 3}, "frontend"),
        ({"frontend": 60, "api": 4, "database": 4}, ""),
    ],
)
def test_area_purpose_requires_one_dominant_domain(weights, expected):
    assert AreaCandidate([make_unit("app", 100, domain_weights=weights)]).purpose == expected


@pytest.mark.parametrize(
    ("platform", "file_count", "weight", "expected"),
    [("mobile", 79, 0, ""), ("mobile", 80, 0, "mobile"), ("frontend", 99, 19, ""), ("frontend", 99, 20, "frontend")],
)
def test_area_purpose_is_dominant_platform_above_thresholds(platform, file_count, weight, expected):
    app = make_unit("app", file_count, platform=platform, domain_weights={platform: weight})
    assert AreaCandidate([app, make_unit("lib", 100 - file_count)]).purpose == expected


@pytest.mark.parametrize(
    ("domain", "min_weight"),
    [("jobs", 60), ("api", 8), ("frontend", 200), ("database", 4), ("data", 4), ("ml", 4), ("desktop", 4), ("cli", 1)],
)
def test_domains_require_min_share_or_file_count(domain, min_weight):
    units = [make_unit("app", 1000, domain_weights={domain: weight}) for weight in (min_weight - 0.1, min_weight)]
    assert [AreaCandidate([unit]).domains for unit in units] == [(), (domain,)]
