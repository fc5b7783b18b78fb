"""Collect evidence for technologies from declared dependencies, from file facts and from catalog implications."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from team_creator.catalog.entry import CatalogEntry, get_signal_kind
from team_creator.catalog.index import Catalog
from team_creator.extract.signals.fact import Fact
from team_creator.model.base import Location, Value
from team_creator.model.packages import Dependency, Package
from team_creator.model.paths import ROOT, find_nearest_ancestor, get_basename, get_parent
from team_creator.scan.repository import Repository
lazy from team_creator.extract.signals.compose import is_auxiliary_compose_file

_TEST_CAPABILITIES = frozenset({"test", "e2e", "mocking", "coverage", "benchmark"})
_CONTRIB_PREFIX = "contrib/"  # deployment examples for third parties, not the project's own deployment
_DOCS_SITE_NAMES = ("site", "website", "www", "docs-site", "docsite")
_BENCHMARK_PREFIXES = ("bench/", "benchmark/", "benchmarks/")  # their manifests declare competing libraries
_CONFIG_SIGNAL_KINDS = ("config", "tool")


class Evidence(Value, frozen=True):
    """One indication that the package at `package` uses the technology `id`."""

    id: str
    package: str
    location: Location
    runtime: bool = True
    ecosystem: str = ""  # empty unless the evidence comes from a manifest
    declared: tuple[Package, Dependency] | None = None


def find_declared_evidence(repo: Repository, catalog: Catalog, packages: Iterable[Package]) -> list[Evidence]:
    """Return technology evidence from the manifests of `packages`. Test manifests give evidence only for test tools."""
    evidence = [item for package in packages for item in _iter_package_evidence(catalog, package)]
    files = [repo.files[path] for path in {item.location.path for item in evidence} if path in repo.files]
    test_paths = {file.path for file in files if file.kind == "test" or file.path.startswith(_BENCHMARK_PREFIXES)}
    test_tool_ids = {item.id for item in evidence if is_valid_evidence("test", catalog.entries[item.id])}
    return [item for item in evidence if item.location.path not in test_paths or item.id in test_tool_ids]


def _iter_package_evidence(catalog: Catalog, package: Package) -> Iterator[Evidence]:
    if package.manager in catalog.entries:
        location = package.manager_evidence or Location(package.manifests[0])
        is_dev_only = {dependency.scope for dependency in package.dependencies} == {"dev"}
        yield Evidence(package.manager, package.path, location, not is_dev_only, package.ecosystem)
    for dependency in package.dependencies:
        is_runtime, ecosystem = dependency.scope == "runtime", get_signal_kind(dependency.name)
        for technology_id in find_technology_ids(catalog, dependency):
            yield Evidence(
                technology_id, package.path, dependency.location, is_runtime, ecosystem, (package, dependency)
            )


def find_technology_ids(catalog: Catalog, dependency: Dependency) -> tuple[str, ...]:
    """Return the ids of the `catalog` entries that match `dependency`. Cargo treats `-` and `_` in names as equal."""
    name = dependency.name
    return catalog.find_technology_ids(name.replace("_", "-") if get_signal_kind(name) == "cargo" else name)


def find_file_evidence(
    repo: Repository, catalog: Catalog, packages: tuple[Package, ...], facts: Iterable[Fact], detected_ids: set[str]
) -> list[Evidence]:
    """Return the technology evidence in `facts`. `detected_ids` are the technologies that have other evidence."""
    package_paths = {package.path for package in packages}
    evidence: list[Evidence] = []
    configs: list[Evidence] = []
    for fact in facts:
        for technology_id in catalog.find_technology_ids(fact.name):
            entry, file = catalog.entries[technology_id], repo.files[fact.location.path]
            if is_valid_evidence(file.kind, entry) and not file.path.startswith(_CONTRIB_PREFIX):
                is_runtime = file.directory in package_paths or not is_auxiliary_compose_file(file.path)
                item = Evidence(technology_id, find_owning_package(file.path, package_paths), fact.location, is_runtime)
                (configs if get_signal_kind(fact.name) in _CONFIG_SIGNAL_KINDS else evidence).append(item)
    # Config files often remain after their tool is removed. In an ecosystem where the project declares its
    # tools, ignore the config of a tool that is neither declared nor run.
    active_ids = detected_ids | {item.id for item in evidence}
    ecosystems = {package.ecosystem for package in packages if _declares_static_checker(catalog, package)}
    return evidence + [
        item for item in configs if item.id in active_ids or ecosystems.isdisjoint(catalog.entries[item.id].ecosystems)
    ]


def find_owning_package(path: str, package_paths: set[str]) -> str:
    return find_nearest_ancestor(get_parent(path), package_paths) or ROOT


def is_valid_evidence(file_kind: str, entry: CatalogEntry) -> bool:
    """Return whether a file of kind `file_kind` is evidence for the technology `entry`.

    Source files always count. Test files count only for test tools, and docs files only for documentation tools.
    """
    if file_kind == "test":
        return not _TEST_CAPABILITIES.isdisjoint(entry.does)
    return file_kind == "source" or (file_kind == "docs" and "docs" in entry.does)


def find_implied_evidence(catalog: Catalog, evidence: list[Evidence]) -> list[Evidence]:
    """Return evidence for the technologies transitively implied by `evidence`, such as React for Next.js."""
    queue = list(evidence)
    seen = {(item.id, item.package, item.runtime) for item in queue}
    for item in queue:
        for implied_id in catalog.entries[item.id].implies:
            if (implied_id, item.package, item.runtime) not in seen:
                seen.add((implied_id, item.package, item.runtime))
                queue.append(replace(item, id=implied_id, declared=None))
    return queue[len(evidence) :]


def demote_docs_sites(repo: Repository, catalog: Catalog, evidence: list[Evidence]) -> list[Evidence]:
    """Return `evidence` with `runtime` set to False for the items in documentation-site packages."""
    paths = {item.package for item in evidence if item.declared and catalog.entries[item.id].does[0] == "docs"}
    site_paths = {
        path for path in paths if repo.classify_directory(path) == "docs" or get_basename(path) in _DOCS_SITE_NAMES
    }
    return [replace(item, runtime=False) if item.package in site_paths else item for item in evidence]


def _declares_static_checker(catalog: Catalog, package: Package) -> bool:
    """Return whether `package` depends on a linter, formatter or type checker in `catalog`."""
    entries = (
        catalog.entries[key]
        for dependency in package.dependencies
        for key in catalog.find_technology_ids(dependency.name)
    )
    return any(entry.does[0] in ("lint", "format", "typecheck") for entry in entries)
