"""Find tasks that can run concurrently and mention the same file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from posixpath import normpath

from team_creator.tasks.files import Task
from team_creator.tasks.graph import TaskGraph

BITSET_SIZE = 8192  # tasks per reachability pass; bounds memory use

_SEPARATORS = re.compile(r"""[\s`"',;<>|]+""")
_LOCATION_SUFFIX = re.compile(r"(?::\d|::|#).*")
_PATH_WITH_DIRECTORY = re.compile(r"[^:*]*/[^/:*]*\.[A-Za-z]\w{0,9}")
# Without a directory, only a known extension separates a file from `user.name` or `example.com`. Excludes `Next.js`.
_BARE_FILE_NAME = re.compile(
    r"(?![A-Z][a-z0-9]+\.js$)[\w.-]*\.(?:c|cc|cpp|cs|css|dart|env|exs?|go|gradle|h|html|java|[cm]?js|json|jsx|kts?|lock"
    r"|mdx?|mod|php|prisma|proto|py|rb|rs|rst|scala|scss|sh|sql|svelte|swift|tf|toml|tsx?|txt|vue|xml|ya?ml)"
    r"|(?:.*/)?(?:Docker|Gem|Make)file"
)
_MAX_PATH_LENGTH = 300


def extract_file_paths(task: Task) -> set[str]:
    tokens = _SEPARATORS.split(f"{task.subject} {task.description}".replace("\\", "/"))
    candidates = (token for token in tokens if ("." in token or "file" in token) and len(token) <= _MAX_PATH_LENGTH)
    paths = (_LOCATION_SUFFIX.sub("", token).removeprefix("**").lstrip("([").rstrip(".:!?)]*") for token in candidates)
    files = (path for path in paths if _PATH_WITH_DIRECTORY.fullmatch(path) or _BARE_FILE_NAME.fullmatch(path))
    return set(map(normpath, [*task.files, *files]))


def _filter_dependent_pairs(graph: TaskGraph, pairs: set[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Yield the `pairs` whose second task depends on the first, directly or transitively."""
    firsts = sorted({first for first, _ in pairs})
    for start in range(0, len(firsts), BITSET_SIZE):
        bit = {key: 1 << number for number, key in enumerate(firsts[start : start + BITSET_SIZE])}
        ancestors: dict[str, int] = {}
        for key in (key for level in graph.open_levels for key in level):
            mask = bit.get(key, 0)
            for other in graph.open_dependencies[key]:
                mask |= ancestors[other]
            ancestors[key] = mask
        yield from ((first, second) for first, second in pairs if ancestors[second] & bit.get(first, 0))


def find_file_conflicts(graph: TaskGraph) -> Iterator[tuple[str, str, str]]:
    """Yield (path, task ID, task ID) for unfinished tasks that mention the same file and can run concurrently.

    Only neighbours in the topological order of `graph` are compared: if each task depends on its predecessor, no two
    can run concurrently.
    """
    by_file = defaultdict(list)
    depth = {key: number for number, level in enumerate(graph.open_levels) for key in level}
    for key in depth:
        for path in extract_file_paths(graph.tasks[key]):
            by_file[path].append(key)
    candidates = [(path, *pair) for path in sorted(by_file) for pair in pairwise(by_file[path])]
    edges = {(other, key) for key, others in graph.open_dependencies.items() for other in others}
    unresolved = {(first, second) for _, first, second in candidates if depth[second] - depth[first] > 1} - edges
    ordered = edges.union(_filter_dependent_pairs(graph, unresolved))
    return ((path, first, second) for path, first, second in candidates if (first, second) not in ordered)
