from collections import Counter

import pytest

from team_creator.model.base import Location
from team_creator.model.code import Definition
from team_creator.plan.areas.candidate import AreaCandidate
from team_creator.plan.areas.keywords import find_keywords
from team_creator.plan.areas.units import build_units, list_handwritten_code
from tests.plan.support import make_commits, make_files, make_profile


def find_billing_keywords(paths, **fields):
    """Return the keywords of the area `billing`, which owns all of `paths` that are not in `catalog`."""
    profile = make_profile(paths, **fields)
    units = build_units(profile, list_handwritten_code(profile))
    areas = {
        "billing": AreaCandidate(unit for unit in units if unit.path != "catalog"),
        "catalog": AreaCandidate(unit for unit in units if unit.path == "catalog"),
    }
    return find_keywords(profile, areas, "shop")["billing"]


def make_topic_commits(topics, count=3, directory="billing"):
    """Return the paths and commits for `topics`. File names have two dots so that they do not become keywords."""
    paths = [f"{directory}/{topic}.v1.py" for topic in topics]
    return paths, make_commits(count, *paths, subject=" ".join(topics))


@pytest.mark.parametrize(
    ("topic", "commit_count", "other_count", "expected"),
    [
        ("tax", 2, 0, ()),
        ("tax", 3, 0, ("tax",)),
        ("tax", 69, 31, ()),
        ("tax", 70, 30, ("tax",)),
        ("fx", 3, 0, ()),
    ],
)
def test_find_keywords_requires_frequent_and_specific_topic(topic, commit_count, other_count, expected):
    paths, commits = make_topic_commits([topic], commit_count)
    other_paths, other_commits = make_topic_commits([topic], other_count, "catalog")
    assert find_billing_keywords(paths + other_paths, commits=commits + other_commits) == expected


@pytest.mark.parametrize(
    ("topic_count", "expected"),
    [
        (3, {"topic": 3, "route": 4, "model": 5}),
        (4, {"topic": 4, "model": 8}),
        (9, {"topic": 8, "model": 4}),
    ],
)
def test_find_keywords_limits_topics_routes_and_total(topic_count, expected):
    paths, commits = make_topic_commits([f"topic{number}" for number in range(topic_count)])
    routes = make_files("billing/route{}.py", 5)
    definitions = [Definition("route", "/", Location(path)) for path in routes]
    paths += [*routes, *make_files("billing/model{}.py", 9)]
    keywords = find_billing_keywords(paths, commits=commits, definitions=definitions)
    assert Counter(keyword[:-1] for keyword in keywords) == expected


def test_find_keywords_limits_keyword_length():
    assert find_billing_keywords([f"billing/{'q' * length}.py" for length in (1, 2, 28, 29)]) == ("qq", "q" * 28)


@pytest.mark.parametrize(("file_count", "expected"), [(60, ("invoice", "tax")), (61, ("pdf", "tax"))])
def test_find_keywords_descends_into_dominant_directory(file_count, expected):
    paths = make_files("invoice/m{}.v1.py", file_count - 40) | make_files("invoice/pdf/m{}.py", 40)
    paths |= make_files("tax/m{}.py", 100 - file_count)
    assert find_billing_keywords(paths) == expected


def test_find_keywords_omits_namespace_and_other_roles():
    paths = [f"{module}/acme/{name}.v1.py" for module in ("a", "b", "c") for name in ("invoice", "catalog")]
    commits = make_commits(3, *paths, subject="acme invoice catalog")
    assert find_billing_keywords(paths, commits=commits) == ("invoice",)
