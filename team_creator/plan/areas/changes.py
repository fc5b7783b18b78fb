"""The changes that areas are fitted to: past commits, and synthetic changes that stand for the code's structure."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from team_creator.model.paths import ROOT, get_basename, get_parent
from team_creator.plan.areas.candidate import count_languages, find_language_group
from team_creator.plan.areas.units import Unit
from team_creator.plan.slugs import find_shared_prefixes, remove_prefix, slugify
from team_creator.profile.build import Profile

type Change = Sequence[str]  # the directory of each changed source file

# Synthetic changes fill the sample up to the first count, and are never fewer than the second.
TARGET_CHANGE_COUNT, MIN_SYNTHETIC_COUNT = 200, 60
IMPORT_SHARE = 1 / 3  # of the synthetic changes
_GOLDEN_RATIO = 0.618  # its multiples, modulo 1, are evenly distributed


def list_changes(profile: Profile, units: Sequence[Unit]) -> tuple[list[Change], list[Change]]:
    """Return `(commit_changes, synthetic_changes)`, where a change lists the directories of files changed together.

    Commits count if they changed at least two files of `units`. Synthetic changes pair importing or nearby files.
    """
    directories = {file.path: unit.path for unit in units for file in unit.files}
    commits = ([directories[path] for path in commit.paths if path in directories] for commit in profile.commits)
    changes: list[Change] = [change for change in commits if len(change) > 1]
    synthetic_count = max(MIN_SYNTHETIC_COUNT, TARGET_CHANGE_COUNT - len(changes))
    imports = _sample_items_evenly(_list_import_pairs(profile, directories), round(IMPORT_SHARE * synthetic_count))
    return changes, [*imports, *_pair_related_files(units, synthetic_count - len(imports))]


def map_language_groups(units: Sequence[Unit]) -> dict[str, str]:
    """Map the path of each of `units` to its language group. Template- or SQL-only units use their package's group."""
    counts = {unit.path: count_languages([unit]) for unit in units}
    package_counts: dict[str, Counter[str]] = defaultdict(Counter)
    for unit in units:
        package_counts[unit.package].update(counts[unit.path])
    return {unit.path: find_language_group(counts[unit.path] or package_counts[unit.package]) for unit in units}


def _sample_items_evenly[Item](items: Sequence[Item], count: int) -> list[Item]:
    count = min(count, len(items))
    return [items[index * len(items) // count] for index in range(count)]


def _list_import_pairs(profile: Profile, directories: Mapping[str, str]) -> Sequence[Change]:
    """Return `(source_directory, target_directory)` for each import. `directories` maps file paths to directories."""
    targets = {directory: directory for directory in directories.values()} | dict(directories)
    edges = (edge for edge in profile.edges if edge.source.path in directories and edge.target in targets)
    return sorted((directories[edge.source.path], targets[edge.target]) for edge in edges)


def _pair_related_files(units: Sequence[Unit], count: int) -> list[Change]:
    """Return up to `count` directory pairs of nearby files in `units` that share a language and package family."""
    languages = map_language_groups(units)
    prefixes = find_shared_prefixes({unit.package for unit in units})
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for unit in units:
        if not unit.is_migrations:
            groups[_get_package_family(unit.package, prefixes), languages[unit.path]] += [unit.path] * len(unit.files)
    starts = [(group, index) for group in groups.values() for index in range(len(group))]
    return [
        (group[index], group[(index + int(len(group) * (number * _GOLDEN_RATIO % 1) ** 2)) % len(group)])
        for number, (group, index) in enumerate(_sample_items_evenly(starts, count))
    ]


def _get_package_family(package: str, prefixes: frozenset[str]) -> str:
    """Return a grouping key for `package`: its parent directory and the first word of its name after `prefixes`."""
    first_word = remove_prefix(slugify(get_basename(package)), prefixes).partition("-")[0]
    return ROOT if package == ROOT else f"{get_parent(package)}/{first_word}"
