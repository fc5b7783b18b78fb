"""Find the files without which a change is incomplete. A false demand is obeyed, so precision comes first."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from team_creator.hook.impact_changes import ChangeSet
from team_creator.hook.impact_policy import FileReason
from team_creator.hook.impact_project import Project, get_suffix
from team_creator.hook.impact_references import INDEX_STEMS, normalize_name
from team_creator.hook.patterns import matches_pattern

MIN_REGISTERED_FILES = 4
MIN_REGISTERED_SHARE = 0.9  # of a directory's files, which a registry must name
MIN_UPDATE_SHARE = 0.5  # of the recent commits that added a file to the directory, which also changed the registry
MAX_ADDITION_COMMITS = 10
MAX_ADDED_DIRECTORIES = 20  # a change that adds files to more directories is a bulk change
MAX_NEARBY_FILES = 100  # searched for registration statements, nearest directory first

_IMPORT_OR_COMMENT = r"(?:import|from|use|using|alias)\b|[#/*]|.*\brequire\("
_BUILD_FILES = ("CMakeLists.txt", "meson.build", "Makefile.am")  # these list the sources of their directory


def find_companions(project: Project, changes: ChangeSet) -> list[FileReason]:
    reasons = dict([*_iter_rule_companions(project, changes), *_iter_registries(project, changes)])
    return [{"path": path, "reason": reason} for path, reason in reasons.items() if path not in changes]


def _iter_rule_companions(project: Project, changes: ChangeSet) -> Iterator[tuple[str, str]]:
    """Yield each path that a co-change rule requires to change together with `changes`, but that is unchanged."""
    for rule in project.policy["rules"]:
        paths = (path for path, is_added in changes.items() if is_added == rule["on_add"] and not project.is_test(path))
        trigger = next((path for path in paths if matches_pattern(rule["trigger"], path)), None)
        if trigger and not any(matches_pattern(rule["partner"], path) for path in changes):
            partner = re.sub(r"\\(.)", r"\1", rule["partner"].removesuffix("**")).lstrip("/")
            cause = f"a file is added next to {trigger}" if rule["on_add"] else f"{trigger} changes"
            if partner.endswith("/") or (project.has_file(partner) and not project.is_test(partner)):
                effect = "gets a new file" if partner.endswith("/") else "changes"
                yield partner, f"{effect} in nearly every commit in which {cause}"


def _get_module_name(path: str) -> str:
    return normalize_name(posixpath.basename(path).partition(".")[0])


def _is_index_file(path: str) -> bool:
    return posixpath.basename(path).partition(".")[0] in INDEX_STEMS


def _iter_registries(project: Project, changes: ChangeSet) -> Iterator[tuple[str, str]]:
    """Yield (path, reason) for each registry file that omits a module added in `changes`.

    A registry names at least MIN_REGISTERED_SHARE of the other modules in the added module's directory.
    """
    groups: dict[tuple[str, str], list[str]] = {}
    for path, is_added in changes.items():
        if is_added and project.is_code(path) and not (project.is_test(path) or _is_index_file(path)):
            groups.setdefault((posixpath.dirname(path), get_suffix(path)), []).append(path)
    for (directory, suffix), added in groups.items() if len(groups) <= MAX_ADDED_DIRECTORIES else ():
        entries = [path for path in project.files if path.rpartition("/")[0] == directory and path not in changes]
        siblings = [path for path in entries if path.endswith(suffix) and not project.is_test(path)]
        modules = {path: _get_module_name(path) for path in siblings if not _is_index_file(path)}
        for candidate, needs_statements in _list_registry_candidates(project, directory, suffix, entries).items():
            names = {name for path, name in modules.items() if path != candidate}
            minimum = max(MIN_REGISTERED_FILES, MIN_REGISTERED_SHARE * len(names))
            text = normalize_name(project.read_file(candidate).decode("latin-1")) if len(names) >= minimum else ""
            if sum(name in text for name in names) < minimum:
                continue
            words = set(re.findall(r"\w+", text))
            named_count = len(names & words)
            is_registry = named_count >= minimum and (
                not needs_statements or _count_registrations(text, names) >= minimum
            )
            if is_registry and (missing := [path for path in added if _get_module_name(path) not in words]):
                yield candidate, f"names {named_count} of {len(names)} modules in {directory or '.'}, not {missing[0]}"


def _count_registrations(text: str, names: set[str]) -> int:
    """Return the largest number of `names` for which `text` repeats one statement, such as `app.use(NAME.router)`."""
    lines = [line for line in set(map(str.strip, text.splitlines())) if not re.match(_IMPORT_OR_COMMENT, line)]
    templates = Counter(line.replace(name, "\0") for name in names for line in lines if name in line)
    return max((count for template, count in templates.items() if re.search(r"\w", template)), default=0)


def _list_registry_candidates(project: Project, directory: str, suffix: str, entries: list[str]) -> dict[str, bool]:
    """Map each possible registry of the `suffix` files in `directory` to whether it needs registration statements.

    Those are the files modified by at least MIN_UPDATE_SHARE of the commits that add such a file. Without such commits,
    they are the index and build files among `entries`, the paths in `directory`, and nearby files with such statements.
    """

    def is_sibling(path: str) -> bool:
        return path.endswith(suffix) and path.rpartition("/")[0] == directory and not project.is_test(path)

    commits = [changes for changes in project.history if any(changes[path] and is_sibling(path) for path in changes)]
    del commits[MAX_ADDITION_COMMITS:]
    counts = Counter(path for changes in commits for path, is_added in changes.items() if not is_added)
    candidates = {path: False for path, count in counts.items() if count >= MIN_UPDATE_SHARE * len(commits)}
    if not commits:
        parents = [directory, parent := posixpath.dirname(directory), posixpath.dirname(parent)]
        files = [path for path in project.files if path.endswith(suffix) and path.rpartition("/")[0] in parents]
        candidates = dict.fromkeys(sorted(files, key=lambda path: -path.count("/"))[:MAX_NEARBY_FILES], True)
        indexes = [path for path in entries if _is_index_file(path) or posixpath.basename(path) in _BUILD_FILES]
        indexes.append(directory + suffix)  # `rules.rs` declares the modules of `rules/`
        candidates |= dict.fromkeys(indexes, False)
    return {path: candidates[path] for path in candidates if not (project.is_test(path) or project.is_generated(path))}
