"""Find runtime dependencies that are missing from the catalog but that many source files import."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping

from team_creator.catalog.entry import get_signal_kind
from team_creator.catalog.index import Catalog
from team_creator.ecosystem_specs import SPECS
from team_creator.extract.signals.imports import IMPORT_FAMILIES
from team_creator.model.code import Module
from team_creator.model.packages import Dependency, Package
from team_creator.model.stack import Technology, TechnologyUse
from team_creator.profile.stack.evidence import find_technology_ids
from team_creator.scan.repository import Repository

MIN_IMPORTERS = 3
MAX_LIBRARIES = 12
_MAX_MODULE_SEGMENTS = 6

# Language polyfills, and names that are meaningless without their namespace.
_IGNORED_NAME = r"(?:typing|mypy)[-_]extensions|tslib|six|future|core|common|commons|api|sdk|client|utils?|errors?"
_PLATFORM_GROUPS = ("javax.", "jakarta.", "androidx.")
_SEGMENT_SEPARATOR = re.compile(r"[./\\]|::")
_WORD_SEPARATOR = re.compile(r"[-_]")
# Matches the root module of a repository, but not a nested one such as `golang.org/x/sync` or `…/pkg/runtime`.
_GO_ROOT_MODULE = re.compile(r"(?:(?:github|gitlab)\.com/[^/]+|[^/]+)/([\w-]+)(?:[./]v\d+)?")
_VALID_NAME = re.compile(r"[\w@][\w./-]{1,60}")

ModuleKey = tuple[str, ...]  # a language family, followed by the normalized segments of a module name


def find_uncataloged_libraries(
    repo: Repository, catalog: Catalog, packages: tuple[Package, ...], modules: Mapping[str, Module]
) -> list[Technology]:
    """Return up to MAX_LIBRARIES runtime dependencies of `packages` missing from `catalog`, most imported first."""
    uses: dict[ModuleKey, dict[str, TechnologyUse]] = defaultdict(dict)
    declarations: dict[ModuleKey, tuple[str, str]] = {}
    for package in packages:
        for dependency in package.dependencies:
            if dependency.scope == "runtime" and not find_technology_ids(catalog, dependency):
                for key, name in _infer_module_keys(dependency):
                    declarations.setdefault(key, (name, get_signal_kind(dependency.name)))
                    # A package keeps its first declaration, and is ordered by its last.
                    uses[key][package.path] = uses[key].pop(
                        package.path, TechnologyUse(package.path, dependency.location)
                    )
    importers = _find_importers(modules, declarations)
    counts = {key: sum(repo.files[path].kind == "source" for path in paths) for key, paths in importers.items()}
    libraries: dict[str, Technology] = {}
    for key in sorted(counts, key=lambda key: (-counts[key], key)):
        name, ecosystem = declarations[key]
        slug = re.sub(r"[\W_]+", "-", name).strip("-")
        has_cataloged_scope = name.startswith("@") and name[1:].partition("/")[0] in catalog.entries  # `@angular/forms`
        if counts[key] >= MIN_IMPORTERS and slug not in catalog.entries and not has_cataloged_scope:
            paths, languages = frozenset(importers[key]), tuple(sorted(SPECS[ecosystem].languages))
            libraries.setdefault(slug, Technology(slug, name, ("library",), (*uses[key].values(),), paths, languages))
    return list(libraries.values())[:MAX_LIBRARIES]


def _build_module_key(family: str, module: str) -> ModuleKey:
    normalized = _WORD_SEPARATOR.sub("", module.lower().removeprefix("package:").strip("\\"))
    return family, *_SEGMENT_SEPARATOR.split(normalized)


def _infer_module_keys(dependency: Dependency) -> Iterator[tuple[ModuleKey, str]]:
    """Yield `(module_key, library_name)` for each importable module name derived from the name of `dependency`."""
    ecosystem, _, name = dependency.name.partition(":")
    family = SPECS[ecosystem].import_family or ecosystem
    modules = {name}
    match ecosystem:
        case "pypi":
            modules |= {name.removeprefix("python-"), name.removeprefix("py"), name.removeprefix("django-")}
        case "swift":
            modules.add(name.removeprefix("swift-"))
        case "go":
            name = match[1] if (match := _GO_ROOT_MODULE.fullmatch(name)) else ""
        case "maven":
            # The group id is also the namespace. Its last segment names the library only if the artifact repeats it.
            group, _, artifact = name.partition(":")
            modules, name = {group}, group.rpartition(".")[2]
            name = name if name in artifact and not group.startswith(_PLATFORM_GROUPS) else ""
    if _VALID_NAME.fullmatch(name) and not re.fullmatch(_IGNORED_NAME, name):
        yield from ((_build_module_key(family, module), name) for module in sorted(modules))


def _find_importers(modules: Mapping[str, Module], keys: Container[ModuleKey]) -> dict[ModuleKey, set[str]]:
    """Map each module key in `keys` to the paths of the `modules` that import it, using longest-prefix matching."""
    by_import: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path, module in modules.items():
        for statement in module.imports:
            by_import[IMPORT_FAMILIES.get(module.language, ""), statement.module].append(path)
    importers: dict[ModuleKey, set[str]] = defaultdict(set)
    for (family, name), paths in by_import.items():
        segments = _build_module_key(family, name)[: _MAX_MODULE_SEGMENTS + 1]
        if key := next((segments[:size] for size in range(len(segments), 1, -1) if segments[:size] in keys), None):
            importers[key].update(paths)
    return importers
