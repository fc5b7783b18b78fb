"""Rank the programming languages of a repository by size."""

import re
from collections import defaultdict
from collections.abc import Iterable

from team_creator.model.stack import Language
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

SAMPLE_SIZE = 200  # the files measured per language; the total is extrapolated from their mean size
# File sizes are capped, because a larger file is usually data, a database dump or an amalgamation.
MAX_COUNTED_BYTES = 200_000
MAX_COUNTED_SQL_BYTES = 10_000
MIN_PROBED_BYTES = 100_000  # a file of this size is checked for embedded data
MAX_DATA_SHARE = 0.7  # of the alphanumeric characters in a code file's probe, those in numbers and encoded strings
_PROBE_BYTES = 6000
_PROBED_FILE_COUNT = 8

# Build, markup and config languages are rarely the main language, so they rank first only if they are much larger.
_AUXILIARY = frozenset(
    {"Shell", "PowerShell", "Batchfile", "Makefile", "CMake", "Dockerfile", "Starlark", "Protocol Buffers"}
    | {"HTML", "CSS", "SCSS", "Sass", "Less", "Stylus", "ERB", "Haml", "Slim", "Twig", "Blade", "Jinja", "Handlebars"}
    | {"Liquid", "HEEx", "XAML", "GraphQL", "Jupyter Notebook", "YAML"}
)
_AUXILIARY_WEIGHT = 0.1
# Other formats use these languages' suffixes: Qt translations and MPEG streams `.ts`, Tiled tile sets `.tsx`.
_AMBIGUOUS = frozenset({"TypeScript"})
_XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE)")
_NUMERIC_TOKEN = re.compile(r"\b\d\w*|\\x\w\w|[\w+/=]{60,}")
_TEST_WEIGHT = 0.1  # a large test suite must not determine the main language


def rank_languages(repo: Repository) -> tuple[Language, ...]:
    """Return the languages of `repo` by descending share of first-party code, or of all files if it has no code."""
    files = [file for file in repo.files.values() if file.language]
    code = [file for file in files if file.is_code and file.kind in ("source", "test") and file.path[0] != "."]
    if all(file.language in _AUXILIARY for file in code):
        # Charts, playbooks and manifests are then the project's code rather than its configuration.
        code += [f for f in files if f.language == "YAML" and f.kind == "source" and f.path[0] != "."]
    sizes = _estimate_weighted_sizes(repo, code or [file for file in files if file.is_code] or files)
    total = sum(sizes.values())
    ranked = sorted(filter(sizes.get, sizes), key=lambda name: (-sizes[name], name))
    return tuple(Language(name, round(sizes[name] / total, 3)) for name in ranked)


def _estimate_weighted_sizes(repo: Repository, files: Iterable[File]) -> dict[str, float]:
    groups = defaultdict(list)
    for file in files:
        groups[file.language, file.kind == "test"].append(file.path)
    sizes: dict[str, float] = defaultdict(float)
    for (language, is_test), paths in groups.items():
        sample = paths[:: len(paths) // SAMPLE_SIZE + 1]
        limit = MAX_COUNTED_SQL_BYTES if language == "SQL" else MAX_COUNTED_BYTES
        mean = sum(_measure_code_bytes(repo, path, limit) + 1 for path in sample) / len(sample)
        mean *= _estimate_code_share(repo, sample) if language in _AMBIGUOUS else 1
        weight = (_AUXILIARY_WEIGHT if language in _AUXILIARY else 1) * (_TEST_WEIGHT if is_test else 1)
        sizes[language] += mean * len(paths) * weight
    return sizes


def _measure_code_bytes(repo: Repository, path: str, limit: int) -> int:
    """Return the size in bytes of the file `path`, capped at `limit`, or 0 if it is embedded data.

    A file of at least MIN_PROBED_BYTES is data if more than MAX_DATA_SHARE of a sample of its text is numeric.
    """
    size = repo.get_size(path)
    if size >= MIN_PROBED_BYTES:
        probe = repo.read_head(path, _PROBE_BYTES)[_PROBE_BYTES // 2 :]  # the first half may be a license
        if sum(map(len, _NUMERIC_TOKEN.findall(probe))) > MAX_DATA_SHARE * sum(map(str.isalnum, probe)):
            return 0
    return min(size, limit)


def _estimate_code_share(repo: Repository, paths: list[str]) -> float:
    """Return the fraction of bytes in a sample of `paths` that belong to files that are neither XML nor binary."""
    sizes = {path: repo.get_size(path) + 1 for path in paths[:: len(paths) // _PROBED_FILE_COUNT + 1]}
    heads = {path: repo.read_head(path, 100) for path in sizes}
    code_paths = [path for path, head in heads.items() if not _XML_START.match(head) and "\0" not in head]
    return sum(map(sizes.__getitem__, code_paths)) / sum(sizes.values())
