"""Find registries: files that import every module of a directory, so that a new module must be added to them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from team_creator.model.base import Location
from team_creator.model.code import DefinitionKind, Registry
from team_creator.model.paths import ROOT, get_basename, get_parent, get_stem, is_within
from team_creator.profile.knowledge.code_index import CodeIndex
from team_creator.profile.knowledge.names import is_index_file, is_support_file, is_wiring_file, load_names
from team_creator.scan.file_set import FileSet

MAX_REGISTRIES = 3
_MIN_MEMBERS = 3  # for members that define one of _REGISTERED_KINDS
_MIN_BARREL_MEMBERS = 10  # for other members: with fewer, importing a whole directory may be a coincidence
_MEMBERS_PER_OMISSION = 8  # a large directory may also contain a few support modules that are not registered
_MAX_EXTRA_READS = 3
_HEADER_BYTES = 200
# These tools write index files without a header.
_INDEX_GENERATOR = re.compile(r'"(?:@svgr/cli|barrelsby|ctix|create-ts-index)"')
_PUBLIC_DIRECTORIES = ("src", "lib")  # an index there is the public API, which a new module need not join
_WIRING_SUFFIXES = ("router", "routes", "module")
_REGISTERED_KINDS: frozenset[DefinitionKind] = frozenset({"route", "model", "job", "command", "pipeline"})


def find_registries(index: CodeIndex, files: FileSet, saved: Sequence[Registry] = ()) -> tuple[Registry, ...]:
    """Return the registries for the directories of `files`. A registry is a file that imports a directory's modules.

    The `saved` registries are revalidated and listed first.
    """
    paths = [path for path in index.profile.modules if path in files.paths]
    paths += _find_unparsed_indexes(index, files.directory_counts)
    paths += [registry.where.path for registry in saved if registry.where.path in index.repo.files]
    saved_kinds = {registry.folder: registry.trait for registry in saved}
    by_directory = defaultdict(list)
    for path in filter(_may_be_registry, dict.fromkeys(paths)):
        for size, registry in _iter_registries(index, path, saved_kinds):
            if _is_maintained_list(index, path) and any(
                is_within(directory, registry.folder) for directory in files.directory_counts
            ):
                by_directory[registry.folder].append((size, registry))
    # If two files import a whole directory, it is ambiguous which one is the registry.
    unique = sorted((matches[0] for matches in by_directory.values() if len(matches) == 1), key=_get_sort_key)
    registries = {registry.folder: registry for _, registry in unique}
    directories = [directory for directory in saved_kinds | registries if directory in registries]
    return tuple(registries[directory] for directory in directories[:MAX_REGISTRIES])


def _is_maintained_list(index: CodeIndex, path: str) -> bool:
    """Return False if the file `path` is generated, or is a Python package that loads its modules by name."""
    is_lazy = path.endswith(".py") and "\ndef __getattr__(" in index.repo.read_text(path)
    return not is_lazy and not _is_generated_file(index, path)


def _is_generated_file(index: CodeIndex, path: str) -> bool:
    if index.is_generated(path) or "generated" in index.repo.read_head(path, _HEADER_BYTES).lower():
        return True
    manifests = (package.manifests[0] for package in index.profile.packages if is_within(path, package.path))
    return get_stem(path) == "index" and any(_INDEX_GENERATOR.search(index.repo.read_text(name)) for name in manifests)


def _get_sort_key(sized_registry: tuple[int, Registry]) -> tuple[bool, int, str]:
    size, registry = sized_registry
    return registry.trait is None, -size, registry.folder


def _is_directory_entry_point(path: str) -> bool:
    return is_index_file(path) or get_stem(path) == get_basename(get_parent(path))


def _may_be_registry(path: str) -> bool:
    is_named = (
        _is_directory_entry_point(path) or is_wiring_file(path) or get_stem(path).lower().endswith(_WIRING_SUFFIXES)
    )
    return is_named and not path.endswith(".rs")  # the Rust compiler itself reports a missing `mod` line


def _find_unparsed_indexes(index: CodeIndex, file_counts: Counter[str]) -> list[str]:
    """Return the paths of unparsed index files in the largest directories of `file_counts`.

    Directories that contain registrable definitions come first.
    """
    preferred = {get_parent(path) for path in index.definitions if index.get_kinds(path) & _REGISTERED_KINDS}
    child_counts = file_counts + Counter(map(get_parent, file_counts))
    directories = sorted(file_counts, key=lambda path: (path not in preferred, -child_counts[path], path))
    paths = (
        file.path
        for directory in directories[: 2 * _MAX_EXTRA_READS]
        if child_counts[directory] > _MIN_MEMBERS
        for prefixes in [(*load_names().index_stems, get_basename(directory).lower(), "app.")]
        for file in index.repo.by_directory[directory]
        if file.name.lower().startswith(prefixes) and file.kind == "source" and file.is_code
        if _is_directory_entry_point(file.path) or file.name.startswith("app.")
    )
    return list(islice((path for path in paths if path not in index.profile.modules), _MAX_EXTRA_READS))


def _iter_registries(
    index: CodeIndex, path: str, kinds: Mapping[str, DefinitionKind | None]
) -> Iterator[tuple[int, Registry]]:
    """Yield `(member_count, registry)` for each directory whose modules the file `path` imports.

    One omission is allowed per _MEMBERS_PER_OMISSION imported modules. `kinds` maps directories to definition kinds.
    """
    imported: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    for edge in index.get_edges(path):
        is_file = edge.target in index.repo.files
        if is_file and not index.repo.files[edge.target].is_code:
            continue
        if is_file and not is_index_file(edge.target):
            imported[get_parent(edge.target), False][edge.target] = edge.target
        target_directory = get_parent(edge.target) if is_file else edge.target
        if not is_file or _get_infix(path) in (_get_infix(edge.target), ""):
            imported[get_parent(target_directory), True][target_directory] = edge.target
    is_aggregator = _is_directory_entry_point(path) or bool(_get_infix(path))
    for (directory, of_directories), members in imported.items():
        if len(members) < _MIN_MEMBERS or directory == ROOT:
            continue
        kind = kinds.get(directory) or _find_majority_kind(index, members)
        is_barrel = get_parent(path) == directory and (is_index_file(path) or (of_directories and is_aggregator))
        is_barrel = is_barrel and get_basename(directory) not in _PUBLIC_DIRECTORIES
        if kind is None and not (is_barrel and len(members) >= _MIN_BARREL_MEMBERS):
            continue
        if _count_omissions(index, path, directory, of_directories, members) <= len(members) // _MEMBERS_PER_OMISSION:
            line = next(edge.source.line for edge in index.get_edges(path) if edge.target in members.values())
            yield len(members), Registry(directory, Location(path, line), kind, of_directories)


def _get_infix(path: str) -> str:
    """Return the part of the file name between its first and last dot: `module` for `app.module.ts`."""
    return get_basename(path).partition(".")[2].rpartition(".")[0]


def _find_majority_kind(index: CodeIndex, members: dict[str, str]) -> DefinitionKind | None:
    """Return the definition kind that most of the parsed `members` have, or None."""
    kind_sets = []
    for target in members.values():
        paths = [file.path for file in index.repo.by_directory.get(target, ())] or [target]
        if parsed_paths := [path for path in paths if path in index.profile.modules]:
            kind_sets.append({kind for path in parsed_paths for kind in index.get_kinds(path)} & _REGISTERED_KINDS)
    counts = Counter(kind for kinds in kind_sets for kind in sorted(kinds))
    return next((kind for kind, count in counts.most_common(1) if count > 1 and count * 2 > len(kind_sets)), None)


def _count_omissions(
    index: CodeIndex, source: str, directory: str, of_directories: bool, members: dict[str, str]
) -> int:
    """Count the modules of `directory` that are missing from `members`. If `of_directories`, count subdirectories."""
    suffix, infix = index.repo.files[source].suffix.removesuffix("x"), _get_infix(source)
    files = index.repo.list_files_under(directory) if of_directories else index.repo.by_directory[directory]
    paths = {file.path for file in files if file.kind == "source" and file.suffix.removesuffix("x") == suffix}
    if not of_directories:
        expected = {path for path in paths if not is_index_file(path)}
    elif infix:  # `app.module.ts` registers only other `*.module.ts` files
        expected = {
            get_parent(path)
            for path in paths
            if _get_infix(path) == infix and get_parent(get_parent(path)) == directory
        }
    else:
        nested_paths = (path[len(directory) + 1 :] for path in paths if get_parent(path) != directory)
        expected = {f"{directory}/{path.partition('/')[0]}" for path in nested_paths}
    return sum(not (path in members or is_within(source, path) or is_support_file(path)) for path in expected)
