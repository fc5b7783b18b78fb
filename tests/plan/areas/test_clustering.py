from unittest import mock

import pytest

from team_creator.model.paths import ROOT
from team_creator.plan.areas.clustering import _Search, cluster_directories
from team_creator.plan.areas.tree import Node
from tests.plan.support import make_profile, make_unit


def make_search(units, changes):
    """Return a search over a tree that has `units` as the children of the root."""
    nodes = [Node(unit.path, 0, index + 2) for index, unit in enumerate(units)]
    return _Search([Node(ROOT, 0, len(units) + 1), *nodes], units, changes, 0)


def count_areas(units, commits, synthetic_changes=(), max_areas=9):
    with mock.patch("team_creator.plan.areas.clustering.list_changes", return_value=(commits, [*synthetic_changes])):
        return len(set(cluster_directories(make_profile(), units, max_areas).values()))


@pytest.mark.parametrize(("max_areas", "expected"), [(4, 4), (5, 5), (6, 5)])
def test_cluster_directories_limits_area_count(max_areas, expected):
    commits = [(name, name) for name in "abcdefg"] * 10
    assert count_areas([make_unit(name, 30) for name in "abcdefg"], commits, max_areas=max_areas) == expected


@pytest.mark.parametrize(
    ("suffix", "file_count", "expected"), [(".py", 29, 1), (".py", 30, 2), (".ts", 5, 1), (".ts", 6, 2)]
)
def test_cluster_directories_requires_min_file_count(suffix, file_count, expected):
    assert (
        count_areas([make_unit("a", 90), make_unit("b", file_count, suffix)], [("a", "a"), ("b", "b")] * 20) == expected
    )


@pytest.mark.parametrize(("file_count", "expected"), [(49, 1), (51, 2)])
def test_cluster_directories_requires_min_weight(file_count, expected):
    units = [make_unit("a", 1000 - file_count), make_unit("b", file_count)]
    assert count_areas(units, [("a", "a")] * 95 + [("b", "b")] * 5) == expected


@pytest.mark.parametrize(
    ("commit_count", "contained_count", "expected"), [(251, 24, 1), (251, 25, 2), (250, 74, 1), (250, 75, 2)]
)
def test_cluster_directories_requires_more_containment_without_majority_of_commits(
    commit_count, contained_count, expected
):
    changes = [("a", "a")] * 400 + [("b", "b")] * contained_count + [("a", "b")] * (100 - contained_count)
    units = [make_unit("a", 90), make_unit("b", 40)]
    assert count_areas(units, changes[:commit_count], changes[commit_count:]) == expected


@pytest.mark.parametrize(("change_count", "expected"), [(9, 0), (10, 1)])
def test_simplify_moves_seldom_changed_directory_to_area_in_its_language(change_count, expected):
    search = make_search(
        [make_unit("api", 50), make_unit("mail", 5), make_unit("web", 50, ".ts")], [("mail", "web")] * change_count
    )
    assert search.simplify_labels((0, 0, 1, 1))[2] == expected


@pytest.mark.parametrize(
    ("coupled_count", "change_count", "expected"),
    [(3, 3, []), (4, 4, [(0, 1, 1)]), (19, 100, []), (20, 100, [(0, 1, 1)])],
)
def test_list_moves_requires_coupled_changes(coupled_count, change_count, expected):
    changes = [("a", "b")] * coupled_count + [("a", "a")] * (change_count - coupled_count)
    search, labels = make_search([make_unit("a", 1), make_unit("b", 1)], changes), (0, 0, 1)
    assert list(search.list_moves(labels, 1, search.compute_area_statistics(labels)[0])) == expected


def test_find_partition_optimizes_three_initial_partitions():
    search = make_search([make_unit(name, 30) for name in "abcde"], [(name, name) for name in "abcde"])
    with mock.patch.object(search, "optimize_labels", wraps=search.optimize_labels) as optimize_labels:
        search.find_partition(2)
    assert optimize_labels.call_count == 3


@pytest.mark.parametrize(
    ("labels", "change_size", "chance", "pattern_cost"),
    [
        ((0, 1, 1, 0), 2, 1 / 2, 0.001),
        ((0, 0, 1, 0), 2, 1 / 2, 0.008),
        ((0, 1, 1, 0), 8, 1 / 128, 0.001),
        ((0, 1, 1, 0), 9, 1 / 128, 0.001),
    ],
)
def test_compute_score_matches_formula_for_two_independent_areas(labels, change_size, chance, pattern_cost):
    nodes = [Node(ROOT, 0, 4), Node("a", 0, 3), Node("a/b", 1, 3), Node("c", 0, 4)]
    search = _Search(nodes, [make_unit("a/b", 1), make_unit("c", 1)], [["a/b"] * change_size, ["c"] * change_size], 0)
    assert search.compute_score(labels) == pytest.approx((1 - chance) / (1.3 - chance) + 0.2 + 2 * 0.01 - pattern_cost)


def test_simplify_prefers_most_changed_of_several_areas_in_directory_language():
    units = [make_unit("api", 50), make_unit("jobs", 50), make_unit("mail", 5), make_unit("web", 50, ".ts")]
    search = make_search(units, [("api", "api"), ("jobs", "jobs"), ("jobs", "jobs")])
    assert search.simplify_labels((0, 1, 2, 0, 0))[3] == 2


@pytest.mark.parametrize(("coupled_count", "expected"), [(19, 0), (20, 1)])
def test_simplify_moves_uncoupled_directory_to_area_in_its_language(coupled_count, expected):
    units = [make_unit("api", 50), make_unit("tool", 40), make_unit("web", 50, ".ts")]
    search = make_search(units, [("tool", "web")] * coupled_count + [("tool", "tool")] * (100 - coupled_count))
    assert search.simplify_labels((0, 0, 1, 1))[2] == expected
