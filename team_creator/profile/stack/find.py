"""Combine all evidence into the list of technologies that a repository uses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from team_creator.catalog.entry import VersionNote
from team_creator.catalog.index import Catalog
from team_creator.catalog.notes import select_notes
from team_creator.extract.signals.fact import Fact
from team_creator.model.code import Module
from team_creator.model.packages import Package
from team_creator.model.paths import make_directory_pattern
from team_creator.model.stack import Technology, TechnologyUse
from team_creator.profile.packages.versions import find_dependency_version
from team_creator.profile.stack.evidence import (
    Evidence,
    demote_docs_sites,
    find_declared_evidence,
    find_file_evidence,
    find_implied_evidence,
)
from team_creator.profile.stack.imports import find_bundled_evidence, find_import_evidence, find_import_sites
from team_creator.profile.stack.rank import VERSIONED_CAPABILITIES, get_importance_key, infer_languages
from team_creator.profile.stack.uncataloged import find_uncataloged_libraries
from team_creator.scan.repository import Repository


def find_stack(
    repo: Repository,
    catalog: Catalog,
    packages: tuple[Package, ...],
    modules: Mapping[str, Module],
    facts: Iterable[Fact],
) -> tuple[Technology, ...]:
    """Return the technologies detected in `packages`, the imports of `modules` and `facts`, most important first."""
    sites = find_import_sites(catalog, modules)
    evidence = find_declared_evidence(repo, catalog, packages)
    declared_ids = {item.id for item in evidence}
    evidence += find_import_evidence(repo, catalog, packages, {k: v for k, v in sites.items() if k not in declared_ids})
    evidence += find_file_evidence(repo, catalog, packages, facts, {item.id for item in evidence})
    evidence += list(find_bundled_evidence(repo, catalog, evidence, sites))
    grouped: dict[str, dict[str, list[Evidence]]] = defaultdict(lambda: defaultdict(list))
    for item in demote_docs_sites(repo, catalog, evidence + find_implied_evidence(catalog, evidence)):
        grouped[item.id][item.package].append(item)

    stack = find_uncataloged_libraries(repo, catalog, packages, modules)
    for technology_id, by_package in grouped.items():
        entry = catalog.entries[technology_id]
        uses = tuple(_build_use(repo, catalog, items) for items in by_package.values())
        importers = frozenset(site.path for site in sites.get(technology_id, ()))
        ecosystems = {item.ecosystem for items in by_package.values() for item in items if item.ecosystem}
        languages = infer_languages(entry, ecosystems, {modules[path].language for path in importers})
        stack.append(Technology(technology_id, entry.name, entry.does, uses, importers, languages))
    return tuple(sorted(stack, key=get_importance_key))


def _build_use(repo: Repository, catalog: Catalog, evidence: list[Evidence]) -> TechnologyUse:
    """Merge `evidence` for one package and technology into a TechnologyUse. Manifest evidence determines `runtime`."""
    entry, package_path = catalog.entries[evidence[0].id], evidence[0].package
    decisive = [item for item in evidence if item.ecosystem] or evidence
    direct = [item for item in evidence if item.declared and catalog.is_primary_package(item.id, item.declared[1].name)]
    version, notes = "", list[VersionNote]()
    for package, dependency in (item.declared for item in direct if item.declared):
        if not version and (entry.notes or entry.does[0] in VERSIONED_CAPABILITIES):
            version = find_dependency_version(repo, package, dependency)
            notes = select_notes(entry, version, dependency.requirement)
    note_texts = tuple(note.text for note in notes if _is_note_applicable(repo, package_path, note))
    best = min(direct or decisive, key=lambda item: (not item.runtime, item.location.path.count("/")))
    return TechnologyUse(package_path, best.location, version, any(item.runtime for item in decisive), note_texts)


def _is_note_applicable(repo: Repository, package_path: str, note: VersionNote) -> bool:
    prefix = make_directory_pattern(package_path).removesuffix("**")
    return not note.when or any(repo.find_files_by_pattern(prefix + pattern) for pattern in note.when)
