import pytest

from team_creator.model.base import Location
from team_creator.model.code import ImportEdge
from team_creator.plan.areas.changes import list_changes
from tests.plan.support import make_commits, make_profile, make_unit


@pytest.mark.parametrize(("commit_count", "expected"), [(0, 200), (139, 61), (140, 60), (141, 60)])
def test_list_changes_fills_sample_with_synthetic_changes(commit_count, expected):
    profile = make_profile(commits=make_commits(commit_count, "app/m0.py", "app/m1.py"))
    assert [len(changes) for changes in list_changes(profile, [make_unit("app", 300)])] == [commit_count, expected]


def test_list_changes_requires_two_source_files_per_commit():
    commits = make_commits(1, "app/m0.py", "README.md") + make_commits(1, "app/m0.py", "app/m1.py")
    assert list_changes(make_profile(commits=commits), [make_unit("app", 2)])[0] == [["app", "app"]]


def test_list_changes_draws_one_third_of_synthetic_changes_from_imports():
    profile = make_profile(edges=[ImportEdge(Location("web/m0.ts"), "app")] * 300)
    _, synthetic_changes = list_changes(profile, [make_unit("app", 300), make_unit("web", 1, ".ts")])
    assert synthetic_changes.count(("web", "app")) == 67


def test_list_changes_pairs_files_at_varied_and_mostly_short_distances():
    _, pairs = list_changes(make_profile(), [make_unit(str(number), 1) for number in range(100)])
    distances = [(int(second) - int(first)) % 100 for first, second in pairs]
    assert distances[:5] == [0, 38, 5, 72, 22]
    assert 45 <= sum(distance < 25 for distance in distances) <= 55
