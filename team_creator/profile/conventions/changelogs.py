"""Find changelog files and fragment directories, and detect whether contributors are expected to update them."""

import re
from collections.abc import Iterator, Sequence

from team_creator.extract.documents import load_toml, load_yaml
from team_creator.history.log import Commit
from team_creator.model.base import Location
from team_creator.model.conventions import Convention
from team_creator.model.paths import (
    ROOT,
    get_basename,
    get_parent,
    is_within,
    join_path,
    make_directory_pattern,
    make_file_pattern,
)
from team_creator.model.plan_state import PlanState
from team_creator.profile.conventions.commits import MIN_COMMITS, RECENT_COMMITS, is_convention_established
from team_creator.profile.conventions.heuristics import load_heuristics
from team_creator.scan.repository import Repository

MIN_SHARE = 0.25  # of the commits that change code; low because most changes are not user-visible
MAX_IDLE_COMMITS = 30  # a changelog that none of this many latest code commits touched is stale
MAX_LISTED_PER_NAME = 5  # more changelogs with one file name are covered by a single pattern
HEAD_BYTES = 4096

CODE_SPAN_SAFE = re.compile(r"[\w./@+-]+")  # text that needs no escaping in a Markdown code span

_SENTENCE_PREFIX = "For a change that users will notice, "
_UNRELEASED_ENTRY = r"(?im)^[#= \[*]*unreleased\b.*\n(?:[-=~]*\n|###.*\n)*[-*] \S"
_TOP_DIRECTORIES = (ROOT, "doc", "docs")


def is_changelog(path: str) -> bool:
    heuristics = load_heuristics()
    name, _, suffix = get_basename(path).lower().partition(".")
    if name in heuristics.changelog_stems and f".{suffix}" in (".", ".txt", *heuristics.document_suffixes):
        return True
    return get_parent(path) in heuristics.fragment_directories


def _read_towncrier_configs(repo: Repository) -> Iterator[tuple[str, str, Location]]:
    for path in ("towncrier.toml", "pyproject.toml"):
        if "towncrier" in repo.read_text(path) and (table := load_toml(repo, path)["tool"]["towncrier"]):
            default = join_path(
                table["package_dir"].text, join_path(table["package"].text.replace(".", "/"), "newsfragments")
            )
            directory = join_path(ROOT, table["directory"].text or default)
            types = [node["directory"].text for node in table["type"]] or [key for key, _ in table["fragment"].items()]
            hint = f" (types: `{'`, `'.join(types)}`)" if types and all(map(CODE_SPAN_SAFE.fullmatch, types)) else ""
            suffix = ".md" if table["filename"].text.endswith(".md") else ".rst"
            yield (
                directory,
                f"add a towncrier fragment `<issue>.<type>{suffix}` in `{directory}/`{hint}.",
                table.location,
            )


def _find_fragment_tools(repo: Repository) -> Iterator[tuple[str, str, Location]]:
    """Yield (fragment directory, instruction, config location) for each changelog tool that `repo` configures."""
    yield from _read_towncrier_configs(repo)
    if (path := ".changeset/config.json") in repo.files:
        yield ".changeset", "add a changeset in `.changeset/` that names the package and its bump.", Location(path)
    if (path := ".changie.yaml") in repo.files:
        config = load_yaml(repo, path)
        directory = join_path(config["changesDir"].text or ".changes", config["unreleasedDir"].text or "unreleased")
        yield directory, f"add a fragment in `{directory}/` with `changie new`.", Location(path)


def _find_changelog_files(repo: Repository) -> list[str]:
    """Return the changelog paths in `repo`. Outside `_TOP_DIRECTORIES`, only uppercase file names count."""
    suffixes = ("", ".txt", *load_heuristics().document_suffixes)
    files = set(
        repo.find_files_by_name(*(stem.upper() + end for stem in load_heuristics().changelog_stems for end in suffixes))
    )
    files.update(file for directory in _TOP_DIRECTORIES for file in repo.by_directory.get(directory, ()))
    return sorted(file.path for file in files if file.kind in ("source", "docs") and is_changelog(file.path))


def find_changelog_patterns(repo: Repository) -> tuple[str, ...]:
    paths = _find_changelog_files(repo)
    names = [get_basename(path) for path in paths]
    frequent = {name for name in set(names) if names.count(name) > MAX_LISTED_PER_NAME}
    patterns = {name if name in frequent else make_file_pattern(path) for path, name in zip(paths, names, strict=True)}
    directories = {path for path, _, _ in _find_fragment_tools(repo) if path in repo.directories and path != ROOT}
    return tuple(
        sorted(patterns | set(map(make_directory_pattern, directories.union(_find_fragment_directories(repo)))))
    )


def _find_fragment_directories(repo: Repository) -> list[str]:
    """Return the directories of `repo` that have a changelog-fragment name, such as `news`, and contain no code."""
    directories = [path for path in load_heuristics().fragment_directories if path in repo.by_directory]
    return [
        directory for directory in directories if not any(file.is_code for file in repo.list_files_under(directory))
    ]


def _has_source_changes(repo: Repository, commit: Commit) -> bool:
    return any((file := repo.files.get(path)) and file.is_code and file.kind == "source" for path in commit.paths)


def _has_changelog_automation(repo: Repository) -> bool:
    rules = load_heuristics().changelog_automation.items()
    return any(
        re.search(regex, repo.read_text(file.path))
        for pattern, regex in rules
        for file in repo.find_files_by_pattern(pattern)
    )


def _iter_workflows(repo: Repository, commits: Sequence[Commit]) -> Iterator[tuple[str, list[bool], bool]]:
    """Yield `(instruction, matches, has_unreleased)` for each changelog file or fragment directory in `repo`.

    `matches` has one boolean for each of `commits`: whether the commit updates that changelog.
    """
    for directory in filter(CODE_SPAN_SAFE.fullmatch, _find_fragment_directories(repo)):
        matches = [any(is_within(path, directory) for path in commit.added) for commit in commits]
        yield f"add a file in `{directory}/`, named and written like the earlier ones.", matches, False
    paths = _find_changelog_files(repo)
    paths = [] if paths and _has_changelog_automation(repo) else paths
    for path in filter(CODE_SPAN_SAFE.fullmatch, paths):
        if get_parent(path) in _TOP_DIRECTORIES:
            has_unreleased = bool(re.search(_UNRELEASED_ENTRY, repo.read_head(path, HEAD_BYTES)))
            matches = [path in commit.paths for commit in commits]
            yield f"add an entry for the next release to `{path}`.", matches, has_unreleased
    if nested_paths := {path for path in paths if get_basename(path) == "CHANGELOG.md" != path}:
        matches = [not nested_paths.isdisjoint(commit.paths) for commit in commits]
        yield "add an entry for the next release to the `CHANGELOG.md` of the package.", matches, False


def find_changelog_convention(repo: Repository, commits: Sequence[Commit], state: PlanState) -> Convention | None:
    """Return the changelog convention of `repo` from tool configuration or else from `commits`, or None.

    A convention saved in `state` takes priority over other conventions found in `commits`.
    """
    for directory, instruction, evidence in _find_fragment_tools(repo):
        if directory in repo.directories and CODE_SPAN_SAFE.fullmatch(directory):
            return Convention("changelog", _SENTENCE_PREFIX + instruction, evidence)
    recent = [commit for commit in commits[: 2 * RECENT_COMMITS] if _has_source_changes(repo, commit)]
    is_update = bool(state.project)
    workflows = [
        (Convention("changelog", _SENTENCE_PREFIX + instruction), matches, has_unreleased)
        for instruction, matches, has_unreleased in _iter_workflows(repo, recent)
    ]
    for convention, matches, has_unreleased in sorted(workflows, key=lambda item: item[0] not in state.conventions):
        is_fallback = has_unreleased and not is_update and len(recent) < MIN_COMMITS
        is_stale = len(matches) >= MAX_IDLE_COMMITS and not any(matches[:MAX_IDLE_COMMITS])
        is_saved = convention in state.conventions
        if is_fallback or (not is_stale and is_convention_established(matches, MIN_SHARE, is_saved, is_update)):
            return convention
    return None
