"""Find the files that import each technology, and detect undeclared technologies from their imports."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from team_creator.catalog.index import Catalog
from team_creator.extract.signals.imports import (
    IMPORT_FAMILIES,
    format_import_signal,
    infer_dependency_name,
    is_required_import,
)
from team_creator.model.base import Location, Value
from team_creator.model.code import Import, Module
from team_creator.model.packages import Package
from team_creator.model.paths import get_basename, get_parent
from team_creator.profile.packages.find import is_platform_project
from team_creator.profile.stack.evidence import Evidence, find_owning_package, is_valid_evidence
from team_creator.profile.stack.rank import is_development_tool
from team_creator.scan.repository import Repository

MIN_IMPORTERS = 2  # a single import may be accidental
# Apple frameworks appear in no manifest, and a widget or an intent is often a single file.
_SINGLE_IMPORT_FAMILY = "apple"
# Other families cannot import an undeclared package, so there a module with the same name is something else.
_UNDECLARED_IMPORT_FAMILIES = ("python", "js")


class ImportSite(Value, frozen=True):
    path: str
    family: str
    statement: Import
    is_explicit: bool  # matched an `import:` signal, rather than a dependency name derived from the module name


def find_import_sites(catalog: Catalog, modules: Mapping[str, Module]) -> dict[str, list[ImportSite]]:
    """Map each technology id in `catalog` to its import sites in `modules`, with at most one site per module."""
    match_cache: dict[tuple[str, str], dict[str, bool]] = {}
    sites: dict[str, dict[str, ImportSite]] = defaultdict(dict)
    for path, module in sorted(modules.items()):
        family = IMPORT_FAMILIES.get(module.language, "")
        for statement in module.imports:
            key = family, statement.module
            if key not in match_cache:
                match_cache[key] = dict.fromkeys(catalog.find_technology_ids(infer_dependency_name(*key)), False)
                match_cache[key] |= dict.fromkeys(catalog.find_technology_ids(format_import_signal(*key)), True)
            for technology_id, is_explicit in match_cache[key].items():
                sites[technology_id].setdefault(path, ImportSite(path, family, statement, is_explicit))
    return {technology_id: list(by_path.values()) for technology_id, by_path in sites.items()}


def find_import_evidence(
    repo: Repository, catalog: Catalog, packages: tuple[Package, ...], sites_by_id: Mapping[str, list[ImportSite]]
) -> Iterator[Evidence]:
    package_paths = {package.path for package in packages}
    local_names = {
        get_basename(directory).lower() for directory in repo.directories if _is_top_level_module(repo, directory)
    }
    local_names |= {package.name.lower() for package in packages}
    for technology_id, sites in sites_by_id.items():
        valid_sites = [
            site
            for site in sites
            if is_valid_evidence(repo.files[site.path].kind, catalog.entries[technology_id])
            and (site.is_explicit or site.family in _UNDECLARED_IMPORT_FAMILIES)
            and not _may_be_first_party(repo, local_names, site)
            and not is_platform_project(repo, get_parent(site.path))
            and is_required_import(repo, site.path, site.family, site.statement)
        ]
        if len(valid_sites) >= (1 if sites[0].family == _SINGLE_IMPORT_FAMILY else MIN_IMPORTERS):
            for site in valid_sites:
                location, is_runtime = Location(site.path, site.statement.line), repo.files[site.path].kind == "source"
                yield Evidence(technology_id, find_owning_package(site.path, package_paths), location, is_runtime)


def _may_be_first_party(repo: Repository, local_names: set[str], site: ImportSite) -> bool:
    """Return whether the import at `site` may refer to a first-party module, such as a local `redis.py`."""
    if site.family not in _UNDECLARED_IMPORT_FAMILIES:
        return False
    root_name = site.statement.module.partition("." if site.family == "python" else "/")[0]
    package_name = infer_dependency_name(site.family, site.statement.module).partition(":")[2]
    is_local_module = any(_is_top_level_module(repo, file.path) for file in repo.by_name.get(f"{root_name}.py", ()))
    return is_local_module or root_name.lower() in local_names or package_name in local_names


def _is_top_level_module(repo: Repository, path: str) -> bool:
    """Return whether the directory of `path` has no `__init__.py`, so that `path` is a top-level Python module."""
    return f"{get_parent(path)}/__init__.py" not in repo.files


def find_bundled_evidence(
    repo: Repository, catalog: Catalog, evidence: list[Evidence], sites_by_id: Mapping[str, list[ImportSite]]
) -> Iterator[Evidence]:
    """Yield runtime evidence for each npm dev dependency in `evidence` that source files use, as it gets bundled."""
    package_paths = {item.package for item in evidence}
    used = {(item.id, item.package) for item in evidence if not item.ecosystem}
    for technology_id, sites in sites_by_id.items():
        source_paths = (site.path for site in sites if repo.files[site.path].kind == "source")
        used |= {(technology_id, find_owning_package(path, package_paths)) for path in source_paths}
    for item in evidence:
        is_library = not is_development_tool(catalog.entries[item.id].does)
        if item.ecosystem == "npm" and not item.runtime and is_library and (item.id, item.package) in used:
            yield replace(item, runtime=True)
