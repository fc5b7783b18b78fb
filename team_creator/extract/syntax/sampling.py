"""Rank a repository's files by how informative parsing them is likely to be.

A file's rank depends only on its path and the sizes of nearby directories, so a new file displaces few others.
"""

from collections import Counter, defaultdict
from heapq import heappush, heapreplace, nsmallest
from math import sqrt
from pathlib import Path
from zlib import crc32

import msgspec
import rtoml

from team_creator.ecosystem_specs import SYNTAXES, list_manifest_formats
from team_creator.model.base import Table
from team_creator.model.paths import ROOT, get_basename, get_parent
from team_creator.scan.classify import File, FileKind
from team_creator.scan.repository import Repository

# Compiling a language's query costs as much as parsing dozens of files.
MIN_LANGUAGE_SHARE = 0.015
_FILE_BOOST, _DIRECTORY_BOOST, _REPETITIVE_PENALTY = 2.5, 2.5, 0.15  # weight factors; see sampling.toml
_FULL_WEIGHT_FILES = 2  # informative files per directory, such as `models` and `urls`, whose weight is not divided
_TAIL_LENGTH = 3  # no informative name or ending is shorter
_PACKAGE_WEIGHT = 8.0  # the weight of a directory of 64 files


class _Hints(Table, frozen=True):
    informative_names: frozenset[str]
    informative_endings: tuple[str, ...]
    informative_directories: frozenset[str]
    repetitive_directories: frozenset[str]


_HINTS = msgspec.convert(rtoml.load(Path(__file__).with_name("sampling.toml")), _Hints)
_NAME_TAILS = frozenset(name[-_TAIL_LENGTH:] for name in (*_HINTS.informative_names, *_HINTS.informative_endings))


def hash_path(path: str) -> int:
    """Return the CRC-32 of `path`, for use as a deterministic, non-alphabetical sort key."""
    return crc32(path.encode("utf-8", "replace"))


def _filter_definition_files(files: list[File]) -> list[File]:
    return [
        file
        for file in files
        if (name := file.name.rpartition(".")[0].lower())[-_TAIL_LENGTH:] in _NAME_TAILS  # rejects most names cheaply
        and (name in _HINTS.informative_names or name.endswith(_HINTS.informative_endings))
    ]


def is_likely_definition_file(file: File) -> bool:
    """Return whether the path of `file` suggests routes, models, commands or an entry point."""
    return (
        bool(_filter_definition_files([file])) or get_basename(file.directory).lower() in _HINTS.informative_directories
    )


def group_parseable_files(repo: Repository) -> dict[FileKind, dict[str, list[File]]]:
    """Group the source and test files of `repo` by kind and directory, omitting languages below MIN_LANGUAGE_SHARE."""
    kinds: tuple[FileKind, ...] = ("source", "test")
    by_grammar: dict[str, list[File]] = defaultdict(list)
    for (language, suffix), syntax in SYNTAXES.items():
        files = repo.by_suffix.get(suffix, ())
        by_grammar[syntax.grammar] += [file for file in files if file.language == language and file.kind in kinds]
    min_count = MIN_LANGUAGE_SHARE * sum(map(len, by_grammar.values()))
    grouped: dict[FileKind, dict[str, list[File]]] = {kind: defaultdict(list) for kind in kinds}
    for files in by_grammar.values():
        for file in files if len(files) >= min_count else ():
            grouped[file.kind][file.directory].append(file)
    return grouped


def sample_files(repo: Repository, directories: dict[str, list[File]], limit: int) -> list[File]:
    """Return the `limit` highest-weighted files in `directories`, best first.

    This is Sainte-Lague apportionment: a directory's weight is the square root of its file count, and its n-th file
    gets 1/(2n-1) of that. The first file of a package, or of a large tree of small directories, gets extra weight.
    """
    weights = {directory: _compute_weight(directory, len(files)) for directory, files in directories.items()}
    first_weights = _compute_first_weights(repo, directories, weights)
    ranked = []
    best: list[float] = []  # a min-heap of the `limit` highest weights so far
    # Directories with a lower weight than these are unlikely to contribute a file.
    for directory in nsmallest(2 * limit, directories, key=lambda path: (-first_weights[path], hash_path(path))):
        informative = _filter_definition_files(directories[directory])
        files = informative if len(best) == limit and first_weights[directory] < best[0] else directories[directory]
        names = {file.name for file in informative}
        order = sorted([(file.name not in names, _get_sort_key(file), file) for file in files])
        for index, (is_plain, tiebreak, file) in enumerate(order[:limit]):
            divisor = 2 * index + 1 if is_plain else max(1, 2 * (index - _FULL_WEIGHT_FILES) + 3) / _FILE_BOOST
            weight = weights[directory] / divisor
            weight = weight if index else max(weight, first_weights[directory])
            if len(best) == limit and weight < best[0]:
                break
            (heappush if len(best) < limit else heapreplace)(best, weight)
            ranked.append((-weight, tiebreak, file))
    return [file for _, _, file in nsmallest(limit, ranked)]


def _get_sort_key(file: File) -> tuple[bool, int]:
    """Return a deterministic sort key for `file` that puts `__init__` and type declaration files last."""
    return file.name.startswith("__init__.") or ".d." in file.name, hash_path(file.path)


def _compute_weight(directory: str, size: int) -> float:
    parts = directory.lower().split("/")
    if not _HINTS.repetitive_directories.isdisjoint(parts):
        return _REPETITIVE_PENALTY * sqrt(size)
    return sqrt(size) * (1 if _HINTS.informative_directories.isdisjoint(parts[-2:]) else _DIRECTORY_BOOST)


def _compute_first_weights(
    repo: Repository, directories: dict[str, list[File]], weights: dict[str, float]
) -> dict[str, float]:
    """Map each of `directories` to the sampling weight of its first file.

    The highest-weighted directory in a subtree gets at least the weight of the whole subtree.
    """
    formats = [entry for entry in list_manifest_formats() if entry.sampled]
    packages = {
        file.directory
        for entry in formats
        for file in repo.find_files_by_name(*entry.files) + repo.find_files_by_suffix(*entry.suffixes)
    }
    first_weights = dict(weights)
    sizes = Counter({directory: min(len(files), weights[directory] ** 2) for directory, files in directories.items()})
    leaders = {directory: directory for directory in directories}  # the highest-weighted directory of each tree
    for tree in sorted(repo.directories - {ROOT}, reverse=True):  # each directory comes before its parent
        if leader := leaders.get(tree):
            first_weights[leader] = max(
                first_weights[leader], sqrt(sizes[tree]), _PACKAGE_WEIGHT if tree in packages else 0
            )
            parent_directory = get_parent(tree)
            sizes[parent_directory] += sizes[tree]
            if weights[leader] >= weights[leaders.setdefault(parent_directory, leader)]:
                leaders[parent_directory] = leader
    return first_weights
