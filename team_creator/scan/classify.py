"""Determine the kind and language of each file from its path."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain, compress
from pathlib import Path
from sys import intern
from typing import Literal, cast

import msgspec
import rtoml

from team_creator.ecosystem_specs import SPECS, list_manifest_formats
from team_creator.model.base import Table, Value
from team_creator.model.paths import ROOT, get_basename, get_parent, join_path, list_ancestors

# `source` covers every first-party file of no other kind, including configuration.
FileKind = Literal["source", "test", "fixture", "example", "vendored", "generated", "docs"]

_TOOLING_PREFIXES = (".", "scripts/", "tools/", "hack/")
# Every descendant of a directory of these kinds inherits the kind.
_FINAL_KINDS = ("fixture", "vendored", "generated")
_PREFILTER_MIN_NAMES = 5000
_WILDCARD_PREFIX = re.compile(r"\.\*(?:(?:\\\.|[-_])(?![?*+]))?")
_CAPTURING_GROUP = re.compile(r"(?<!\\)\((?!\?)")

_FileType = tuple[str, str, bool]  # (suffix, language, is_code)


class File(Value, frozen=True, order=True, gc=False):
    path: str
    directory: str
    name: str
    suffix: str  # the last extension, in lower case with its dot
    kind: FileKind
    language: str  # empty if unknown
    is_code: bool  # in a programming, template or style language; not data or prose


class _KindRules(Table, frozen=True):
    namespace_roots: list[str]
    code_roots: frozenset[str]
    copied_assets: list[str]
    in_code: list[str]
    suites: list[str]
    template_directories: list[str]
    benchmark_directories: frozenset[str]
    test_suffixes: tuple[str, ...]
    siblings: dict[FileKind, dict[str, list[str]]]
    directories: dict[FileKind, list[str]]
    in_tests: dict[FileKind, list[str]]
    names: dict[FileKind, list[str]]
    projects: set[str] = msgspec.field(default_factory=set)  # file names that mark a project root


class _AmbiguousSuffix(Table, frozen=True, rename={"indicators": "with", "counter_indicators": "against"}):
    suffix: str
    language: str
    indicators: list[str]
    counter_indicators: list[str]
    unless: frozenset[str] = frozenset()


class _LanguageTable(Table, frozen=True):
    code: dict[str, list[str]]
    other: dict[str, list[str]]
    shared: list[_AmbiguousSuffix]


class _DirectoryState(Value, frozen=True, gc=False):
    kind: FileKind = "source"
    depth: int = 0  # levels below the directory that determined `kind`
    in_code: bool = False
    in_namespace: bool = False
    in_templates: bool = False


@cache
def load_kind_rules() -> _KindRules:
    rules = msgspec.convert(rtoml.load(Path(__file__).with_name("kinds.toml")), _KindRules)
    rules.names["test"] += [pattern for spec in SPECS.values() for pattern in spec.test_files]
    for manifest_format in list_manifest_formats():
        rules.projects.update(manifest_format.files if manifest_format.project else ())
        for kind, directories in manifest_format.sibling_directories.items():
            rules.siblings.setdefault(kind, {}).update(dict.fromkeys(manifest_format.files, directories))
    return rules


@cache
def load_languages() -> _LanguageTable:
    table = msgspec.convert(rtoml.load(Path(__file__).with_name("languages.toml")), _LanguageTable)
    for language, extensions in chain.from_iterable(spec.languages.items() for spec in SPECS.values()):
        table.code.setdefault(language, []).extend(extensions)
    return table


def _compile_alternatives(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


def _compile_path_suffixes(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?:^|/)(?:{'|'.join(patterns)})$")


def _compile_kind_groups(table: dict[FileKind, list[str]]) -> re.Pattern[str]:
    return _compile_alternatives(f"(?P<{kind}>{_join_patterns(patterns)})" for kind, patterns in table.items())


def _join_patterns(patterns: Iterable[str]) -> str:
    """Return one regex alternation of `patterns`, with common wildcard prefixes factored out to reduce backtracking."""
    remainders_by_prefix = defaultdict(list)
    for pattern in patterns:
        prefix = match[0] if (match := _WILDCARD_PREFIX.match(pattern)) else ""
        remainders_by_prefix[prefix].append(_CAPTURING_GROUP.sub("(?:", pattern.removeprefix(prefix)))
    return "|".join(f"{prefix}(?:{'|'.join(remainders)})" for prefix, remainders in remainders_by_prefix.items())


def _match_kind(expression: re.Pattern[str], name: str) -> FileKind | None:
    match = expression.fullmatch(name)
    return cast(FileKind, match.lastgroup) if match else None


def is_test_suite_name(directory_name: str) -> bool:
    return bool(_compile_alternatives(load_kind_rules().suites).fullmatch(directory_name))


@cache
def find_language(name: str) -> tuple[str, bool] | None:
    """Return (language, is_code) for the .gitattributes language `name`, or None if it is unknown."""
    table, normalized = load_languages(), name.lower().replace("-", " ")
    matches = (language for language in table.code | table.other if language.lower().replace("-", " ") == normalized)
    return next(((language, language in table.code) for language in matches), None)


class DirectoryClassifier:
    """Derives the kind of a directory from its name and its ancestors."""

    def __init__(self, markers: list[tuple[str, str]], test_directories: set[str], with_examples: bool) -> None:
        """Index `markers`, the `(directory, name)` pairs of marker files, and the directories with test files."""
        rules = load_kind_rules()
        self._projects = {directory for directory, name in markers if name in rules.projects}
        self._test_directories = set(chain.from_iterable(map(list_ancestors, test_directories)))
        self._sibling_kinds = {
            join_path(directory, sibling): kind
            for directory, name in markers
            for kind, table in rules.siblings.items()
            for sibling in table.get(name, ())
        }
        self._names, self._in_tests = _compile_kind_groups(rules.directories), _compile_kind_groups(rules.in_tests)
        self._in_code = _compile_alternatives(rules.in_code)
        self._templates = _compile_alternatives(rules.template_directories)
        self._namespace_root = _compile_path_suffixes(rules.namespace_roots)
        self._copied_assets = _compile_path_suffixes(rules.copied_assets)
        self._with_examples = with_examples
        self._states = {ROOT: _DirectoryState()}

    def classify_directory(self, directory: str) -> FileKind:
        pending = []
        while directory not in self._states:
            pending.append(directory)
            directory = get_parent(directory)
        state = self._states[directory]
        for descendant in reversed(pending):
            state = self._states[descendant] = self._derive_state(state, descendant)
        return state.kind

    def _derive_state(self, parent_state: _DirectoryState, directory: str) -> _DirectoryState:
        if parent_state.kind in _FINAL_KINDS or parent_state.in_namespace:
            return parent_state
        if directory in self._sibling_kinds and parent_state.kind == "source":
            return _DirectoryState(self._sibling_kinds[directory])
        name, is_project = directory.rpartition("/")[2], directory in self._projects
        in_templates = parent_state.in_templates or bool(self._templates.fullmatch(name))
        kind = self._classify_directory_by_name(parent_state, directory, name) or parent_state.kind
        is_nested_test = kind == "test" == parent_state.kind and (parent_state.depth or parent_state.in_code)
        if is_project and is_nested_test and not is_test_suite_name(name):
            kind = "fixture"
        elif is_project and in_templates and kind == "source":
            kind = "example"
        if kind == "example" and not self._with_examples:
            kind = parent_state.kind
        return _DirectoryState(
            kind,
            parent_state.depth + 1 if kind == parent_state.kind else 0,
            # A top-level `src` or `app` often contains whole projects, each with its own docs and examples.
            in_code=not is_project and (parent_state.in_code or name in load_kind_rules().code_roots),
            in_namespace="src/" in directory and bool(self._namespace_root.search(directory)),
            in_templates=in_templates or name in load_kind_rules().benchmark_directories,
        )

    def _classify_directory_by_name(self, parent_state: _DirectoryState, directory: str, name: str) -> FileKind | None:
        if name.startswith(("vendor", "lib")) and self._copied_assets.search(directory):
            return "vendored"
        kind = _match_kind(self._names, name)
        if parent_state.kind == "test":
            if kind in _FINAL_KINDS:
                return kind
            is_input = kind == "example" or _match_kind(self._in_tests, name)
            return "fixture" if is_input and directory not in self._test_directories else None
        if kind and parent_state.in_code and directory not in self._projects and not self._in_code.fullmatch(name):
            return None
        return None if parent_state.kind == "example" and kind in ("test", "docs") else kind


def classify_files(paths: list[str]) -> tuple[list[File], DirectoryClassifier]:
    files, classifier = _classify_paths(paths, with_examples=True)

    def has_code_of_kind(kind: FileKind) -> bool:
        return any(file.kind == kind and file.is_code and not file.path.startswith(_TOOLING_PREFIXES) for file in files)

    if not has_code_of_kind("source") and has_code_of_kind(
        "example"
    ):  # in a repository of examples, they are the source
        return _classify_paths(paths, with_examples=False)
    return files, classifier


def _classify_paths(paths: list[str], with_examples: bool) -> tuple[list[File], DirectoryClassifier]:
    rules = load_kind_rules()
    names = [path[path.rfind("/") + 1 :] for path in paths]
    types = _detect_file_types(names)
    name_kinds = _classify_names(types)
    markers = rules.projects.union(*rules.siblings.values())
    test_names = {name for name, kind in name_kinds.items() if kind == "test"}
    test_names |= {name for name in types if name.endswith(rules.test_suffixes)}
    classifier = DirectoryClassifier(
        [(get_parent(path), get_basename(path)) for path in compress(paths, map(markers.__contains__, names))],
        set(map(get_parent, compress(paths, map(test_names.__contains__, names)))),
        with_examples,
    )
    files = []
    directory, directory_kind, previous_prefix = ROOT, classifier.classify_directory(ROOT), ""
    for path, name in zip(paths, names, strict=True):
        # Sorted siblings are adjacent, so they can share one interned directory string.
        if (prefix := path.removesuffix(name)) != previous_prefix:
            previous_prefix, directory = prefix, intern(prefix[:-1] or ROOT)
            directory_kind = classifier.classify_directory(directory)
        kind = directory_kind
        if name in name_kinds and (kind == "source" or (name_kinds[name] in _FINAL_KINDS and kind not in _FINAL_KINDS)):
            kind = name_kinds[name]
        suffix, language, is_code = types[name]
        files.append(File(path, directory, name, suffix, kind, language, is_code))
    return files, classifier


def exclude_code_files(paths: list[str]) -> list[str]:
    types = _detect_file_types(map(get_basename, paths)) if paths else {}
    return [path for path in paths if not types[get_basename(path)][2]]


def _detect_file_types(names: Iterable[str]) -> dict[str, _FileType]:
    """Map each of `names` to its file type, resolving ambiguous suffixes by the suffix counts of all `names`."""
    table = load_languages()
    languages = {key: name for name, keys in (table.code | table.other).items() for key in keys}
    suffixes = {name: name[dot:] if (dot := name.rfind(".")) > 0 else "" for name in names}
    raw_counts = Counter(suffixes.values())
    counts: Counter[str] = Counter()
    for raw_suffix, count in raw_counts.items():
        counts[raw_suffix.lower()] += count
    for rule in table.shared:
        margin = sum(map(counts.__getitem__, rule.indicators)) - sum(map(counts.__getitem__, rule.counter_indicators))
        if margin > 0 and not any(name in suffixes for name in rule.unless):
            languages[rule.suffix] = rule.language

    def make_file_type(key: str, raw_suffix: str) -> _FileType:
        language = languages.get(key, "")
        return intern(raw_suffix.lower()), language, language in table.code

    by_suffix = {raw_suffix: make_file_type(raw_suffix.lower(), raw_suffix) for raw_suffix in raw_counts}
    types = dict(zip(suffixes, map(by_suffix.__getitem__, suffixes.values()), strict=True))
    types.update({name: make_file_type(name, suffixes[name]) for name in languages if name in suffixes})
    return types


def _classify_names(types: dict[str, _FileType]) -> dict[str, FileKind]:
    """Map each file name in `types` that matches a name rule to its file kind. Test rules apply only to code files."""
    table = load_kind_rules().names
    name_kinds: dict[str, FileKind] = {}
    expression = _compile_kind_groups(table)
    # The combined prefilter matches faster than the per-kind groups, but takes 2 ms to compile.
    use_prefilter = len(types) > _PREFILTER_MIN_NAMES
    for name in filter(re.compile(_join_patterns(chain(*table.values()))).fullmatch, types) if use_prefilter else types:
        *_, is_code = types[name]
        if (kind := _match_kind(expression, name)) and (is_code or kind != "test"):
            name_kinds[name] = kind
    return name_kinds
