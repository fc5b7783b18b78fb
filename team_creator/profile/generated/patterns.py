"""Summarize a set of files as a few gitignore patterns that match no other file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from os.path import splitext

from team_creator.model.paths import (
    ROOT,
    find_common_directory,
    find_common_prefix,
    get_basename,
    get_parent,
    list_ancestors,
    make_directory_pattern,
    make_file_pattern,
)
from team_creator.scan.repository import Repository

_MIN_FILES_PER_GLOB = 2
_MIN_FILES_PER_BROAD_GLOB = 8
_MAX_GLOBBED_PATHS = 2000
_COMMON_SUFFIXES = (".txt", ".json", ".xml", ".yml", ".yaml", ".toml", ".md", ".csv", ".png", ".svg", ".properties")
_SEPARATOR = re.compile(r"[._-]")
_GLOB_SAFE_NAME = re.compile(r"[\w.@-]+")

PatternMatch = tuple[str, list[str]]  # a pattern and the paths that it covers


def summarize_paths(repo: Repository, paths: list[str], generated: set[str]) -> list[PatternMatch]:
    """Return `(pattern, matched_paths)` pairs that cover `paths` and match no file outside `generated`."""
    counts = Counter(directory for path in paths for directory in list_ancestors(get_parent(path)))
    fully_covered = {path for path, count in counts.items() if path != ROOT and count == repo.count_files_under(path)}
    groups = defaultdict(list)  # keyed by the outermost fully covered directory, else by the file itself
    for path in paths:
        directories = [directory for directory in list_ancestors(get_parent(path)) if directory in fully_covered]
        groups[directories[-1] if directories else path].append(path)
    negated = list(_build_negated_globs(repo, groups))
    covered = {path for _, members in negated for path in members}
    remaining = [members for members in groups.values() if members[0] not in covered]
    directory_groups = [members for members in remaining if len(members) > 1]
    by_directory = [(make_directory_pattern(find_common_directory(members)), members) for members in directory_groups]
    by_directory += _build_name_globs(repo, [members[0] for members in remaining if len(members) == 1], generated)
    if len(by_directory) == 1 or not directory_groups or len(paths) > _MAX_GLOBBED_PATHS:
        return negated + by_directory
    # One `*.pb.go` glob is more readable than a dozen directories that contain nothing else.
    by_name = list(_build_name_globs(repo, [path for path in paths if path not in covered], generated))
    return negated + min(by_directory, by_name, key=len)


def _build_negated_globs(repo: Repository, groups: dict[str, list[str]]) -> Iterator[PatternMatch]:
    """Yield negated globs, such as `lang/[!e]*`, for each directory with exactly one entry missing from `groups`."""
    children_by_directory = defaultdict(list)
    for path in groups:
        children_by_directory[get_parent(path)].append(path)
    for directory, children in children_by_directory.items():
        if len(children) < _MIN_FILES_PER_BROAD_GLOB or directory == ROOT:
            continue
        all_names = {file.path[len(directory) + 1 :].partition("/")[0] for file in repo.list_files_under(directory)}
        names = [get_basename(child) for child in children]
        prefix, suffix = find_common_prefix(names), splitext(names[0])[1]
        suffix = suffix if all(name.endswith(suffix) for name in names) else ""
        exceptions = {name for name in all_names.difference(names) if name.startswith(prefix) and name.endswith(suffix)}
        if len(exceptions) != 1 or not _GLOB_SAFE_NAME.fullmatch(excluded := exceptions.pop()):
            continue
        by_glob: dict[str, list[str]] = defaultdict(list)
        for child, name in zip(children, names, strict=True):
            index = len(find_common_prefix([name, excluded]))
            is_prefix = index == min(len(name), len(excluded))
            glob = make_file_pattern(name)[1:] if is_prefix else f"{excluded[:index]}[!{excluded[index]}]*{suffix}"
            by_glob[glob] += groups[child]
        if len(by_glob) <= len(children) // 2:
            yield from ((f"{make_file_pattern(directory)}/{glob}", paths) for glob, paths in by_glob.items())


def _iter_globs(name: str) -> Iterator[str]:
    """Yield globs that match the file `name`, broadest first: `*.go`, `*.pb.go`, `zz_*.go`, then `name` itself."""
    if _GLOB_SAFE_NAME.fullmatch(name):
        offsets = [match.start() for match in _SEPARATOR.finditer(name) if match.start()]
        yield from (f"*{name[offset:]}" for offset in reversed(offsets))
        yield from (f"{name[: offset + 1]}*{name[offsets[-1] :]}" for offset in offsets[:-1])
        yield name


def _build_name_globs(repo: Repository, paths: list[str], generated: set[str]) -> Iterator[PatternMatch]:
    """Yield `(pattern, matched_paths)` pairs that cover `paths`: file-name globs first, then literal paths."""
    candidates = defaultdict(list)
    for path in paths:
        file = repo.files[path]
        globs = list(_iter_globs(file.name))
        # An uncommon suffix such as `*.snap` is specific enough by itself.
        for glob in globs if file.language or file.suffix in _COMMON_SUFFIXES else globs[:1]:
            candidates[glob].append(path)
    uncovered = set(paths)
    # Among globs that cover the same files, the longest is least likely to match a file added later.
    for glob, members in sorted(candidates.items(), key=lambda item: (-len(item[1]), -len(item[0]), item[0])):
        for pattern, matches in _anchor_glob(repo, glob, [path for path in members if path in uncovered], generated):
            uncovered.difference_update(matches)
            yield pattern, matches
    yield from ((make_file_pattern(path), [path]) for path in paths if path in uncovered)


def _anchor_glob(repo: Repository, glob: str, paths: list[str], generated: set[str]) -> Iterator[PatternMatch]:
    """Yield `(pattern, matched_paths)` pairs that restrict `glob` to directories where it matches only `generated`.

    Try the common directory of `paths` first, then each subdirectory recursively.
    """
    if len(paths) < _MIN_FILES_PER_GLOB:
        return
    base = find_common_directory(paths)
    is_flat = all(get_parent(path) == base for path in paths)
    prefix, star, suffix = glob.partition("*")
    matches = (
        file
        for file in (repo.by_directory[base] if is_flat else repo.list_files_under(base))
        if (file.name.startswith(prefix) and file.name.endswith(suffix) if star else file.name == glob)
    )
    # A common suffix or name does not predict that a future file is generated. Such a glob therefore needs many
    # files, and a common suffix is never anchored at the root.
    first = repo.files[paths[0]]
    is_common_suffix = glob == "*" + first.suffix and (first.language or first.suffix in _COMMON_SUFFIXES)
    has_many_files = len(paths) >= _MIN_FILES_PER_BROAD_GLOB and not (is_common_suffix and base == ROOT)
    is_specific = not is_common_suffix if star else base != ROOT
    if (is_specific or has_many_files) and all(file.path in generated for file in matches):
        yield make_directory_pattern(base).removesuffix("**") + (glob if is_flat else f"**/{glob}"), paths
    elif not is_flat:
        by_subdirectory = defaultdict(list)
        for path in paths:
            name, slash, _ = path[0 if base == ROOT else len(base) + 1 :].partition("/")
            by_subdirectory[name if slash else ""].append(path)
        for members in by_subdirectory.values():
            yield from _anchor_glob(repo, glob, members, generated)
