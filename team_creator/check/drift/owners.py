"""Detect new packages and source directories that no agent owns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from team_creator.check.drift.recorded import RecordedTeam
from team_creator.check.finding import REGENERATE_FIX, Finding
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT, find_nearest_ancestor, get_parent, list_ancestors, requires_owner
from team_creator.scan.repository import Repository

# The minimum number of unowned source files that is reported outside a new package.
MIN_AREA_FILES = 5


def check_ownership(team: RecordedTeam, repo: Repository, packages: Sequence[Package]) -> Iterator[Finding]:
    lock = team.lock
    covered = _match_paths(repo, (rule.pattern for rules in (lock.ownership, lock.generated) for rule in rules))
    source_paths = [file.path for file in repo.files.values() if file.is_code and file.kind == "source"]
    unowned = [path for path in source_paths if path not in covered and requires_owner(path)]
    if not unowned:
        return
    old_packages = {package.path for package in lock.packages}
    new_packages = {package.path: package.manifests[0] for package in packages if package.path not in old_packages}
    owned_directories = set().union(*map(list_ancestors, set(map(get_parent, covered.intersection(source_paths)))))
    area_by_path = {path: _find_area(path, new_packages, owned_directories) for path in unowned}
    for area, count in Counter(area_by_path.values()).items():
        if area not in new_packages and count < MIN_AREA_FILES:
            continue
        # Skip files that an update would leave unowned too: generated ones, and those that no role covers.
        assignable = _match_paths(repo, (rule.pattern for rule in team.analysis.team.ownership))
        assignable -= _match_paths(repo, (entry.pattern for entry in team.analysis.profile.generated))
        paths = [path for path in unowned if area_by_path[path] == area and path in assignable]
        if len(paths) >= (1 if area in new_packages else MIN_AREA_FILES):
            subject = "the new package in" if area in new_packages else f"{len(paths)} source files in"
            message = f"no agent owns {subject} {'the root' if area == ROOT else f'{area}/'}"
            yield Finding(new_packages.get(area, paths[0]), 1, "no-owner", message, REGENERATE_FIX)


def _match_paths(repo: Repository, patterns: Iterable[str]) -> set[str]:
    return {file.path for pattern in patterns for file in repo.find_files_by_pattern(pattern)}


def _find_area(path: str, new_packages: dict[str, str], owned_directories: set[str]) -> str:
    """Return the directory in `new_packages` that contains `path`, else the topmost ancestor without owned code."""
    unowned = [directory for directory in list_ancestors(get_parent(path))[:-1] if directory not in owned_directories]
    return find_nearest_ancestor(path, new_packages) or (unowned[-1] if unowned else get_parent(path))
