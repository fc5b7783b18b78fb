"""Group manifests into units: all manifests of one tool in one directory."""

import re
from collections import defaultdict

from msgspec import Struct, field
from msgspec.structs import replace

from team_creator.ecosystem_specs import SPECS, EcosystemSpec, ManifestFormat
from team_creator.ecosystems import Manifest
from team_creator.ecosystems.registry import load_plugin
from team_creator.model.paths import ROOT, get_basename, get_parent, list_ancestors
from team_creator.scan.classify import File, FileKind
from team_creator.scan.repository import Repository

# A dependency list in one of these directories belongs to the package in the parent directory.
_SUPPORT_DIRECTORIES = {"ci", "scripts", "tools", "dev", "docker", "deploy", "benchmarks", "binder", "conda", "envs"}

MAX_TEST_LISTS = 8  # per test directory; more than this are test input

UnitKey = tuple[str, str]  # a directory and a tool


class Unit(Struct):
    directory: str
    tool: str
    ecosystem: str
    kind: FileKind
    manifests: dict[str, Manifest] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return next((manifest.name for manifest in self.manifests.values() if manifest.name), "")

    @property
    def roles(self) -> set[str]:
        return {manifest.role for manifest in self.manifests.values()}

    @property
    def is_hidden(self) -> bool:
        return self.directory != ROOT and "/." in f"/{self.directory}"


def read_units(repo: Repository) -> dict[UnitKey, Unit]:
    units: dict[UnitKey, Unit] = {}
    for ecosystem, spec in SPECS.items():
        for reader_key, manifest_format in spec.manifests.items():
            for file in _find_manifest_files(repo, spec, manifest_format) if manifest_format.tool else ():
                for manifest in _read_manifests(repo, file.path, ecosystem, reader_key):
                    key = manifest.directory or file.directory, manifest_format.tool
                    unit = units.setdefault(key, Unit(*key, ecosystem, repo.classify_directory(key[0])))
                    unit.manifests[file.path] = manifest
    _merge_dependency_lists(units)
    return {key: unit for key, unit in sorted(units.items()) if unit.roles != {"part"} and not unit.is_hidden}


def _find_manifest_files(repo: Repository, spec: EcosystemSpec, manifest_format: ManifestFormat) -> list[File]:
    kinds = ("source",) if spec.source_packages_only else ("source", "test", "docs")
    # A file of the `generated` kind counts: projects often set that attribute only to collapse its diffs.
    return [
        file
        for file in repo.find_files_by_name(*manifest_format.files)
        + repo.find_files_by_suffix(*manifest_format.suffixes)
        if re.search(manifest_format.path_pattern, file.path)
        and file.kind != "vendored"
        and repo.classify_directory(file.directory) in kinds
    ]


def _read_manifests(repo: Repository, path: str, ecosystem: str, reader_key: str) -> list[Manifest]:
    read_manifest = load_plugin(ecosystem).manifest_readers[reader_key]
    with repo.catch_reader_errors(path):
        result = read_manifest(repo, path)
        manifests = [result] if isinstance(result, Manifest) else result or []
        return [_add_name_prefix(manifest, ecosystem) for manifest in manifests]
    return []


def _add_name_prefix(manifest: Manifest, ecosystem: str) -> Manifest:
    dependencies = [replace(entry, name=f"{ecosystem}:{entry.name}") for entry in manifest.dependencies]
    return replace(manifest, dependencies=dependencies)


def _merge_dependency_lists(units: dict[UnitKey, Unit]) -> None:
    """Merge the requirements files of docs, test and CI directories in `units` into the parent's dev dependencies."""
    merged = defaultdict(list)
    for key, unit in list(units.items()):
        is_support = unit.kind != "source" or unit.is_hidden or get_basename(unit.directory) in _SUPPORT_DIRECTORIES
        if unit.roles != {"list"} or not is_support or unit.directory == ROOT:
            continue
        parent_directory = get_parent(unit.directory)
        is_input = unit.kind == "test" and len(unit.manifests) > MAX_TEST_LISTS
        if (
            not is_input
            and (parent_directory, unit.tool) in units
            and units[parent_directory, unit.tool].roles != {"part"}
        ):
            merged[parent_directory, unit.tool].append(unit)
            del units[key]
        elif any((directory, unit.tool) in units for directory in list_ancestors(parent_directory)):
            del units[key]  # a more deeply nested list is test input or a one-off environment
    for key, lists in merged.items():
        for path, manifest in (entry for unit in lists for entry in unit.manifests.items()):
            dependencies = [replace(dependency, scope="dev") for dependency in manifest.dependencies]
            if key in units:
                units[key].manifests[path] = Manifest(dependencies=dependencies, role="list")
