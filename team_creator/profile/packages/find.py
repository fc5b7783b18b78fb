"""Build the repository's packages from its manifests."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from team_creator.ecosystem_specs import SPECS
from team_creator.model.base import Location
from team_creator.model.packages import Dependency, Package
from team_creator.model.paths import ROOT, find_nearest_ancestor, get_basename, get_parent, join_path, list_ancestors
from team_creator.profile.packages.managers import choose_manager
from team_creator.profile.packages.units import Unit, UnitKey, read_units
from team_creator.profile.packages.workspaces import find_workspaces
from team_creator.scan.classify import is_test_suite_name
from team_creator.scan.repository import Repository

_SCOPES = ("runtime", "optional", "dev")  # strongest first
_SITE_DIRECTORIES = ("site", "website", "web", "app")
MIN_SAME_NAME = 3  # this many sibling projects with one name, inside another package, are its test input
_SAMPLE_DIRECTORY = re.compile(
    r"(?i)(?:^|/)(?:(?:example|sample|demo|fixture)s?(?:[-_][^/]+)?"
    r"|[^/]+[-_](?:example|sample|demo|fixture)s?|(?:project|app|plugin|package)[-_]template)(?:/|$)"
)
_PLATFORM_FORMATS = [
    (name, entry) for name, spec in SPECS.items() for entry in spec.manifests.values() if entry.platform_directories
]


def find_packages(repo: Repository) -> tuple[Package, ...]:
    """Return every first-party package in `repo`, ordered by path."""
    units = read_units(repo)
    workspaces = find_workspaces(units)
    package_units = {
        key: unit for key, unit in units.items() if _is_first_party_package(repo, unit, workspaces.get(key))
    }
    for key in _find_sample_projects(package_units, workspaces):
        del package_units[key]
    by_name = defaultdict(list)
    for key, unit in package_units.items():
        by_name[_normalize_name(f"{unit.ecosystem}:{unit.name}")].append(key)
    directories = {unit.directory for unit in package_units.values()}
    packages = []
    for key, unit in package_units.items():
        workspace, manifests = workspaces.get(key), unit.manifests.values()
        uses = {link for manifest in manifests for link in manifest.links if link in directories}
        dependencies = []
        for dependency in _deduplicate_dependencies(entry for manifest in manifests for entry in manifest.dependencies):
            local_directory = _find_local_package(
                unit, workspace, by_name.get(_normalize_name(dependency.name), ()), workspaces
            )
            if local_directory is None and not dependency.requirement.startswith("workspace:"):
                dependencies.append(dependency)
            elif local_directory and dependency.scope != "dev":
                uses.add(local_directory)
        manager = choose_manager(repo, unit, units[workspace, unit.tool] if workspace else None)
        programs = dict.fromkeys(path for manifest in manifests for path in manifest.entry_points)
        package = Package(
            path=unit.directory,
            ecosystem=unit.ecosystem,
            manifests=tuple(unit.manifests),
            name=unit.name,
            manager=manager.id,
            manager_evidence=manager.location,
            workspace=workspace,
            dependencies=tuple(dependencies),
            uses=tuple(sorted(uses - {unit.directory})),
            entry_points=tuple(Location(path) for path in programs if _is_source_file(repo, path)),
            description=next((" ".join(entry.description.split()) for entry in manifests if entry.description), ""),
        )
        packages.append(package)
    return tuple(packages)


def _is_source_file(repo: Repository, path: str) -> bool:
    return path in repo.files and repo.files[path].kind == "source"


def _normalize_name(name: str) -> str:
    return name.lower().replace("_", "-")


def _is_first_party_package(repo: Repository, unit: Unit, workspace: str | None) -> bool:
    """Return whether `unit` is a package to report, not a fixture in tests or docs or an app's platform subproject.

    `workspace` is the root directory of the workspace that contains `unit`, or None.
    """
    if unit.kind == "source":
        return not is_platform_project(repo, unit.directory, unit.ecosystem)
    if unit.kind not in ("test", "docs"):
        return False
    non_source_ancestors = [
        directory for directory in list_ancestors(unit.directory) if repo.classify_directory(directory) != "source"
    ]
    is_member = workspace not in (None, unit.directory)
    if len(non_source_ancestors) <= 1:
        return is_member or not get_basename(unit.directory).startswith("__")  # `__tests__` lies among the sources
    if unit.kind == "test" and SPECS[unit.ecosystem].exact_workspaces and is_member:
        return True
    name = get_basename(unit.directory)
    is_named = is_test_suite_name(name) if unit.kind == "test" else name in _SITE_DIRECTORIES
    return len(non_source_ancestors) == 2 and (
        is_named or (is_member and get_parent(non_source_ancestors[-1]) == workspace)
    )


def _find_sample_projects(units: dict[UnitKey, Unit], workspaces: dict[UnitKey, str]) -> list[UnitKey]:
    """Return the keys of the `units` that are examples, templates or test inputs, judged by their names and paths."""
    directories = {unit.directory for unit in units.values()}
    name_counts = Counter((get_parent(unit.directory), unit.name) for unit in units.values() if unit.name)
    samples = []
    for key, unit in units.items():
        if unit.directory == ROOT or workspaces.get(key, unit.directory) != unit.directory:
            continue
        owner = find_nearest_ancestor(get_parent(unit.directory), directories)
        is_copy = owner not in (None, ROOT) and name_counts[get_parent(unit.directory), unit.name] >= MIN_SAME_NAME
        if is_copy or _SAMPLE_DIRECTORY.search(unit.directory) or "{{" in unit.name:
            samples.append(key)
    return samples if len(samples) < len(units) else []


def is_platform_project(repo: Repository, directory: str, ecosystem: str = "") -> bool:
    """Return whether `directory` is in a platform subproject of an app, such as Flutter's `android/` directory."""
    return any(
        join_path(get_parent(ancestor), name) in repo.files
        for owner, manifest_format in _PLATFORM_FORMATS
        for ancestor in list_ancestors(directory)
        if owner != ecosystem and get_basename(ancestor) in manifest_format.platform_directories
        for name in manifest_format.files
    )


def _deduplicate_dependencies(dependencies: Iterable[Dependency]) -> Iterable[Dependency]:
    """Return one of `dependencies` per name, preferring the highest-priority scope and then a version requirement."""
    best: dict[str, Dependency] = {}
    for dependency in (entry for entry in dependencies if not entry.name.endswith(":")):
        current = best.setdefault(dependency.name, dependency)
        if _get_precedence_key(dependency) < _get_precedence_key(current):
            best[dependency.name] = dependency
    return best.values()


def _get_precedence_key(dependency: Dependency) -> tuple[int, bool]:
    return _SCOPES.index(dependency.scope), not dependency.requirement


def _find_local_package(
    unit: Unit, workspace: str | None, candidates: Iterable[UnitKey], workspaces: dict[UnitKey, str]
) -> str | None:
    """Return the directory of the package among `candidates` that a dependency of `unit` refers to, or None."""
    for key in candidates:
        same_workspace = workspace is not None and workspaces.get(key) == workspace
        if key[0] != unit.directory and (same_workspace or key[0] == ROOT or SPECS[unit.ecosystem].qualified_names):
            return key[0]
    return None
