"""Reduce the product's directories to the few dozen that an ownership pattern may name."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from team_creator.model.base import Value
from team_creator.model.paths import ROOT, get_parent, list_ancestors
from team_creator.plan.areas.changes import Change
from team_creator.plan.areas.units import Unit

# A directory's weight is the mean of its shares of the files and of the changes.
MIN_SPLIT_WEIGHT = 0.15  # a lighter directory keeps all of its subdirectories
MIN_NODE_WEIGHT = 0.015  # a lighter directory stays with its parent, unless it is a package or at the top level
DOMINANT_SHARE = 0.95
MAX_NODE_COUNT = 80  # of packages and top-level directories


class Node(Value, frozen=True):
    """A directory that can be assigned to an area. Nodes are listed in preorder, starting with the root."""

    path: str
    parent_index: int
    end_index: int  # the index after its last descendant


def build_tree(units: Sequence[Unit], changes: Sequence[Change]) -> list[Node]:
    weights = _weigh_subtrees(units, changes)
    children: dict[str, list[str]] = defaultdict(list)
    for directory in sorted(weights.keys() - {ROOT}):
        children[get_parent(directory)].append(directory)
    package_paths = {ancestor for unit in units for ancestor in list_ancestors(unit.package)}
    packages = {unit.package for unit in units}
    named_weights = [weight for path, weight in weights.items() if "/" not in path or path in package_paths]
    min_weight = sorted(named_weights, reverse=True)[:MAX_NODE_COUNT][-1]

    def list_child_nodes(directory: str) -> list[str]:
        # A directory and its dominant child (`parser` and `parser/src`) are one node, so that it also holds the tests.
        heaviest = max(children[directory], key=weights.__getitem__, default=None)
        if directory != ROOT and heaviest and weights[heaviest] >= DOMINANT_SHARE * weights[directory]:
            return list_child_nodes(heaviest)
        if weights[directory] <= MIN_SPLIT_WEIGHT and (directory in packages or directory not in package_paths):
            return []
        return [
            child
            for child in children[directory]
            if weights[child] >= (min_weight if directory == ROOT or child in package_paths else MIN_NODE_WEIGHT)
        ]

    def list_subtree(directory: str, index: int, parent_index: int) -> list[Node]:
        descendants: list[Node] = []
        for child in list_child_nodes(directory):
            descendants += list_subtree(child, index + 1 + len(descendants), index)
        return [Node(directory, parent_index, index + 1 + len(descendants)), *descendants]

    return list_subtree(ROOT, 0, 0)


def _weigh_subtrees(units: Sequence[Unit], changes: Sequence[Change]) -> dict[str, float]:
    activity: dict[str, float] = defaultdict(float)
    for change in changes:
        for directory in change:
            activity[directory] += 1 / len(change) / len(changes)
    sizes = Counter({unit.path: len(unit.files) for unit in units if not unit.is_migrations})
    total_size = sizes.total()
    weights: dict[str, float] = defaultdict(float, {ROOT: 0})
    for directory, size in sizes.items():
        for ancestor in list_ancestors(directory):
            weights[ancestor] += (size / total_size + activity[directory]) / 2
    return weights
