import pytest

from team_creator.plan.areas.tree import build_tree
from tests.plan.support import make_unit


def list_node_paths(file_counts):
    """Return the tree's node paths for directories whose change frequency is proportional to `file_counts`."""
    changes = [(path,) for path, count in file_counts.items() for _ in range(count)]
    return [node.path for node in build_tree([make_unit(*item) for item in file_counts.items()], changes)]


CASES = {
    "below split weight": ({"a/x": 70, "a/y": 79, "b": 851}, [".", "a", "b"]),
    "above split weight": ({"a/x": 70, "a/y": 81, "b": 849}, [".", "a", "a/x", "a/y", "b"]),
    "below node weight": ({"a": 486, "a/x": 14, "b": 500}, [".", "a", "b"]),
    "above node weight": ({"a": 484, "a/x": 16, "b": 500}, [".", "a", "a/x", "b"]),
    "below dominant share": ({"a": 6, "a/x": 94}, [".", "a", "a/x"]),
    "above dominant share": ({"a": 4, "a/x": 96}, [".", "a"]),
}


@pytest.mark.parametrize(("file_counts", "expected"), CASES.values(), ids=CASES)
def test_build_tree_selects_directories_by_weight(file_counts, expected):
    assert list_node_paths(file_counts) == expected


def test_build_tree_keeps_eighty_heaviest_nodes():
    paths = list_node_paths({f"d{size:02}": size for size in range(1, 81)})
    assert (len(paths), paths[1]) == (80, "d02")
