from collections import Counter

import pytest

from team_creator.model.paths import ROOT
from team_creator.plan.areas.candidate import AreaCandidate
from team_creator.plan.areas.ownership import _choose_owner, _find_owner_overrides, build_ownership_rules
from team_creator.scan.file_set import FileSet
from tests.plan.support import make_files, make_profile, make_unit


@pytest.mark.parametrize(("directories", "expected"), [("abcdef", 7), ("abcdefg", 2)])
def test_build_ownership_rules_replaces_many_top_directories_with_root(directories, expected):
    areas = {
        "core": AreaCandidate([make_unit(path, 1) for path in directories], [ROOT, *directories]),
        "web": AreaCandidate([make_unit("web", 1)], ["web"]),
    }
    assert len(build_ownership_rules(make_profile(), FileSet(), areas, ())) == expected


@pytest.mark.parametrize(
    ("file_count", "web_count", "core_count", "expected"),
    [
        (10, 8, 0, {"tests/ui": "web"}),
        (9, 8, 0, {}),
        (10, 7, 0, {}),
        (10, 80, 20, {"tests/ui": "web"}),
        (10, 79, 21, {}),
    ],
)
def test_find_owner_overrides_requires_min_file_count_and_evidence_share(file_count, web_count, core_count, expected):
    profile = make_profile(make_files("tests/ui/test_{}.py", file_count))
    evidence = {"tests/ui": Counter(web=web_count, core=core_count)}
    assert _find_owner_overrides(profile, {"tests"}, evidence, {"tests": "core"}) == expected


def test_find_owner_overrides_keeps_top_four_by_evidence_count():
    profile = make_profile(f"tests/{suite}/test_{number}.py" for suite in range(5) for number in range(10))
    evidence = {f"tests/{suite}": Counter(web=10 + suite) for suite in range(5)}
    assert list(_find_owner_overrides(profile, {"tests"}, evidence, {"tests": "core"})) == [
        "tests/4",
        "tests/3",
        "tests/2",
        "tests/1",
    ]


@pytest.mark.parametrize(("evidence_count", "expected"), [(7, "core"), (8, "web")])
def test_choose_owner_falls_back_to_language_below_min_evidence_count(evidence_count, expected):
    areas = {"core": AreaCandidate([make_unit("app", 1)]), "web": AreaCandidate([make_unit("web", 1, ".ts")])}
    assert _choose_owner(make_profile(["tests/test_a.py"]), "tests", Counter(web=evidence_count), areas) == expected
