"""Partition a directory tree into areas so that most changes stay within one area.

A partition labels each node with an area. The search starts with one area, and repeatedly splits off a subtree and
moves further nodes between the areas for as long as the score rises.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from team_creator.model.paths import find_nearest_ancestor
from team_creator.plan.areas.changes import Change, list_changes, map_language_groups
from team_creator.plan.areas.tree import Node, build_tree
from team_creator.plan.areas.units import Unit
from team_creator.profile.build import Profile

type Labels = tuple[int, ...]  # the area of each node

MAX_AREAS = 5
# An area needs the first number of files, or the second if it is the only area in its language.
MIN_AREA_FILES, MIN_LANGUAGE_AREA_FILES = 30, 6
MIN_AREA_WEIGHT = 0.05  # the mean of its shares of the files and of the changes
# The share of the changes to an area that must touch no other area. Synthetic changes are weaker evidence than
# commits, so the second share applies while they are the majority.
MIN_CONTAINMENT, MIN_STRUCTURAL_CONTAINMENT = 0.25, 0.75
MIN_NODE_CHANGES = 10  # a top-level directory with fewer changes goes to the area in its language
# A subtree may join an area if this share of its changes, and at least this count, also touch that area.
MIN_COUPLING, MIN_COUPLED_CHANGES = 0.2, 4

# The score's weights were fitted by replaying history (docs/benchmarks.md).
_CHANCE_DAMPING = 0.3  # without it, the best partition is one tiny, isolated area beside all the rest
_COHESION_WEIGHT = 0.2
_AREA_BONUS = 0.01
_PATTERN_COST, _TOP_PATTERN_COST = 0.008, 0.001  # top-level directories have patterns in any case
_SEED_COUNT = 3
_MAX_CHANGE_SIZE = 8  # larger changes are about equally unlikely to stay in one area by chance


def cluster_directories(profile: Profile, units: Sequence[Unit], max_areas: int) -> dict[str, int]:
    """Cluster `units` into at most `max_areas` areas, and return the area labels keyed by directory.

    The result has only the root and the directories whose label differs from their parent's label.
    """
    commits, synthetic_changes = list_changes(profile, units)
    changes = commits + synthetic_changes
    nodes = build_tree(units, changes)
    search = _Search(
        nodes, units, changes, MIN_CONTAINMENT if len(commits) > len(synthetic_changes) else MIN_STRUCTURAL_CONTAINMENT
    )
    labels = search.simplify_labels(search.find_partition(min(max_areas, MAX_AREAS))) if changes else (0,) * len(nodes)
    return {
        node.path: label
        for index, (node, label) in enumerate(zip(nodes, labels, strict=True))
        if index == 0 or label != labels[node.parent_index]
    }


class _Search:
    def __init__(
        self, nodes: Sequence[Node], units: Sequence[Unit], changes: Sequence[Change], min_containment: float
    ) -> None:
        indexes = {node.path: index for index, node in enumerate(nodes)}
        node_indexes = {unit.path: indexes[find_nearest_ancestor(unit.path, indexes) or ""] for unit in units}
        self.nodes, self.change_count, self.min_containment = nodes, len(changes), min_containment
        self.masks = [0] * len(nodes)  # bit n is set if change n touches the node
        self.activity = [0.0] * len(nodes)
        for number, change in enumerate(changes):
            for directory in change:
                self.masks[node_indexes[directory]] |= 1 << number
                self.activity[node_indexes[directory]] += 1 / len(change) / len(changes)
        self.change_sizes = Counter(min(len(change), _MAX_CHANGE_SIZE) for change in changes).items()
        self.language_sizes: list[Counter[str]] = [Counter() for _ in nodes]
        languages = map_language_groups(units)
        for unit in units:
            if not unit.is_migrations:
                self.language_sizes[node_indexes[unit.path]][languages[unit.path]] += len(unit.files)

    def find_partition(self, max_areas: int) -> Labels:
        labels = (0,) * len(self.nodes)
        for new_label in range(1, max_areas):
            seeds = (
                self.relabel_nodes(labels, index, node.end_index, new_label) for index, node in enumerate(self.nodes)
            )
            ranked = sorted(
                (seed for seed in seeds if len(set(seed)) > new_label), key=self.compute_score, reverse=True
            )
            improved = map(self.optimize_labels, islice(filter(self.meets_min_area_size, ranked), _SEED_COUNT))
            best = max([labels, *filter(self.meets_min_containment, improved)], key=self.compute_score)
            if best == labels:
                break
            labels = best
        return labels

    def simplify_labels(self, labels: Labels) -> Labels:
        """Return the per-directory area `labels`, simplified so that they need fewer ownership patterns.

        A directory without files takes the most common label of its children. A top-level leaf directory that seldom
        changes with the rest of its area takes the label of the most often changed area in its language.
        """
        masks, languages = self.compute_area_statistics(labels)[0], self.find_area_languages(labels)
        simplified = list(labels)
        for index in reversed(range(len(self.nodes))):
            node, sizes = self.nodes[index], self.language_sizes[index]
            children = [child for child in range(index + 1, node.end_index) if self.nodes[child].parent_index == index]
            if children and not sizes:  # it only holds other nodes, so the most common label saves patterns
                counts = Counter(simplified[child] for child in children)
                simplified[index] = max(counts, key=lambda label: (counts[label], masks[label].bit_count()))
            elif sizes and not children and node.parent_index == 0 and self.is_isolated(labels, index):
                matches = [label for label, language in languages.items() if language == sizes.most_common(1)[0][0]]
                if matches and labels[index] not in matches:
                    simplified[index] = max(matches, key=lambda label: masks[label].bit_count())
        return tuple(simplified)

    def is_isolated(self, labels: Labels, index: int) -> bool:
        """Return whether node `index` has under MIN_NODE_CHANGES changes, or is not coupled to the rest of its area."""
        mask, rest = self.masks[index], 0
        for other, label in enumerate(labels):
            rest |= self.masks[other] if label == labels[index] and other != index else 0
        is_uncoupled = bool(rest) and (mask & rest).bit_count() < MIN_COUPLING * mask.bit_count()
        return mask.bit_count() < MIN_NODE_CHANGES or is_uncoupled

    def optimize_labels(self, labels: Labels) -> Labels:
        """Return `labels` improved by local search: move nodes between areas until no move raises the score."""
        score, previous = self.compute_score(labels), None
        while labels != previous:
            previous, area_masks = labels, self.compute_area_statistics(labels)[0]
            for index in range(len(self.nodes)):
                for moved in list(self.list_moves(labels, index, area_masks)):
                    moved_score = self.compute_score(moved)
                    if moved_score > score and set(moved) == set(labels) and self.meets_min_area_size(moved):
                        labels, score, area_masks = moved, moved_score, self.compute_area_statistics(moved)[0]
        return labels

    def list_moves(self, labels: Labels, index: int, area_masks: Mapping[int, int]) -> Iterator[Labels]:
        """Yield variants of `labels` that move node `index` or its subtree to the parent's area or a co-changing area.

        The co-change condition prevents merging unrelated directories merely to balance area sizes.
        """
        node = self.nodes[index]
        for end_index in sorted({node.end_index, index + 1}):
            mask = 0
            for member in range(index, end_index):
                mask |= self.masks[member] if labels[member] == labels[index] else 0
            for label, area_mask in area_masks.items():
                is_coupled = (mask & area_mask).bit_count() >= max(MIN_COUPLED_CHANGES, MIN_COUPLING * mask.bit_count())
                if label != labels[index] and (is_coupled or label == labels[node.parent_index]):
                    yield self.relabel_nodes(labels, index, end_index, label)

    @staticmethod
    def relabel_nodes(labels: Labels, index: int, end_index: int, label: int) -> Labels:
        """Return `labels` with `label` replacing each occurrence of `labels[index]` in `labels[index:end_index]`."""
        moved = [label if old_label == labels[index] else old_label for old_label in labels[index:end_index]]
        return (*labels[:index], *moved, *labels[end_index:])

    def compute_area_statistics(self, labels: Labels) -> tuple[dict[int, int], dict[int, float], int]:
        """Return (change bitmask by area, activity share by area, bitmask of multi-area changes) for `labels`.

        `labels` has one area label per directory. Each bit represents one set of files that changed together.
        """
        masks: dict[int, int] = defaultdict(int)
        activity: dict[int, float] = defaultdict(float)
        for label, mask, share in zip(labels, self.masks, self.activity, strict=True):
            masks[label] |= mask
            activity[label] += share
        touched = spanning = 0
        for mask in masks.values():
            spanning |= touched & mask
            touched |= mask
        return masks, activity, spanning

    def compute_score(self, labels: Labels) -> float:
        """Return the score of the partition `labels`: the fraction of single-area changes, corrected for chance."""
        _, activity, spanning = self.compute_area_statistics(labels)
        cohesion = 1 - spanning.bit_count() / self.change_count
        chance = sum([count * share**size for share in activity.values() for size, count in self.change_sizes])
        chance /= self.change_count
        splits = [node for label, node in zip(labels, self.nodes, strict=True) if label != labels[node.parent_index]]
        cost = sum([_PATTERN_COST if node.parent_index else _TOP_PATTERN_COST for node in splits])
        score = (cohesion - chance) / (1 - chance + _CHANCE_DAMPING) + _COHESION_WEIGHT * cohesion
        # Rounding keeps ties exact on every platform.
        return round(score + _AREA_BONUS * len(activity) - cost, 9)

    def count_area_files(self, labels: Labels) -> dict[int, Counter[str]]:
        """Map each area label in `labels` to the area's file counts by language group."""
        sizes: dict[int, Counter[str]] = {label: Counter() for label in sorted(set(labels))}
        for label, language_sizes in zip(labels, self.language_sizes, strict=True):
            for language, size in language_sizes.items():
                sizes[label][language] += size
        return sizes

    def find_area_languages(self, labels: Labels) -> dict[int, str]:
        """Map each area label in `labels` to the area's most common language group."""
        return {
            label: max(size, key=size.__getitem__, default="") for label, size in self.count_area_files(labels).items()
        }

    def meets_min_area_size(self, labels: Labels) -> bool:
        activity = self.compute_area_statistics(labels)[1]
        sizes, languages = self.count_area_files(labels), self.find_area_languages(labels)
        total_size = sum(size.total() for size in sizes.values())
        area_counts = Counter(languages.values())
        return all(
            size.total() >= (MIN_LANGUAGE_AREA_FILES if area_counts[languages[label]] == 1 else MIN_AREA_FILES)
            and (size.total() / total_size + activity[label]) / 2 >= MIN_AREA_WEIGHT
            for label, size in sizes.items()
        )

    def meets_min_containment(self, labels: Labels) -> bool:
        masks, _, spanning = self.compute_area_statistics(labels)
        return all((mask & ~spanning).bit_count() >= self.min_containment * mask.bit_count() for mask in masks.values())
