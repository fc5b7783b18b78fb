"""The scanned repository: its classified files, and all access to their contents."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from team_creator.errors import InputError, require_directory
from team_creator.hook.patterns import compile_pattern, matches_pattern_list
from team_creator.model.base import Diagnostic
from team_creator.model.output import CONFIG_FILE, LOCK_FILE
from team_creator.model.paths import ROOT, get_pattern_directory, list_ancestors, make_directory_pattern
from team_creator.scan.attributes import Attribute, parse_attributes, read_ancestor_attributes
from team_creator.scan.classify import File, FileKind, classify_files, exclude_code_files, find_language
from team_creator.scan.file_set import FileSet
from team_creator.scan.listing import Listing, resolve_links, start_listing
from team_creator.scan.reading import MAX_FILE_BYTES, clear_directory_cache, decode_text, read_bytes, read_text
lazy from team_creator.scan.internal_errors import describe_internal_error
lazy from team_creator.util.redact import redact_text

_ATTRIBUTE_KINDS = frozendict[str, FileKind](generated="generated", vendored="vendored", documentation="docs")
_HOST_DIRECTORIES = (
    ".claude/",
    ".codex/",
    ".gemini/",
    ".opencode/",
    ".cursor/",
    ".github/agents/",
    ".github/instructions/",
)
_PATTERN_DELIMITER = re.compile(r"[*?\]/\\]")


def _apply_attribute(file: File, attribute: Attribute) -> File:
    kind = _ATTRIBUTE_KINDS.get(attribute.name)
    if kind and attribute.value == "true" and file.kind != "fixture":
        return replace(file, kind=kind)
    if kind == file.kind and attribute.value == "false":
        return replace(file, kind="source")
    if attribute.name == "language" and (language := find_language(attribute.value)):
        return replace(file, language=language[0], is_code=language[1])
    return file


def _group_files(files: list[File], get_key: Callable[[File], str]) -> dict[str, list[File]]:
    index = defaultdict(list)
    for key, file in zip(map(get_key, files), files, strict=True):
        index[key].append(file)
    index.default_factory = None
    return index


class Repository:
    """An index of files. Lists are sorted by path. An unreadable file reads as empty and adds to `diagnostics`."""

    def __init__(self, root: Path, paths: list[str], in_git: bool, diagnostics: Iterable[Diagnostic]) -> None:
        files, classifier = classify_files(paths)
        self.root = root
        self.classify_directory = classifier.classify_directory
        self.files = dict(zip(paths, files, strict=True))
        self.in_git = in_git
        self.diagnostics = set(diagnostics)
        self.documents: dict[tuple[str, str], Any] = {}  # parse cache of `extract.documents`
        self._paths = paths
        self._texts: dict[str, str] = {}
        # The effective `linguist-*` attributes, keyed by (path, attribute name).
        self.attributes = self._read_attributes()
        for (path, _), attribute in self.attributes.items():
            self.files[path] = _apply_attribute(self.files[path], attribute)
        self._sorted_files = list(self.files.values())

    @cached_property
    def by_directory(self) -> dict[str, list[File]]:
        """The files grouped by their parent directory."""
        return FileSet(self._sorted_files).by_directory

    @cached_property
    def directories(self) -> frozenset[str]:
        return frozenset().union(*map(list_ancestors, self.by_directory))

    @cached_property
    def by_name(self) -> dict[str, list[File]]:
        return _group_files(self._sorted_files, attrgetter("name"))

    @cached_property
    def by_suffix(self) -> dict[str, list[File]]:
        return _group_files(self._sorted_files, attrgetter("suffix"))

    def find_files_by_name(self, *names: str) -> list[File]:
        return sorted(file for name in names for file in self.by_name.get(name, ()))

    def find_names_containing(self, *substrings: str) -> set[str]:
        """Return the file names that contain any of `substrings`, ignoring case."""
        text, lowercase = self._joined_names
        names = set()
        for substring in map(str.lower, substrings):
            end = 0
            while (index := lowercase.find(substring, end)) >= 0:
                end = text.index("\n", index)
                names.add(text[text.rfind("\n", 0, index) + 1 : end])
        return names

    @cached_property
    def _joined_names(self) -> tuple[str, str]:
        text = "\n".join((*self.by_name, ""))
        return text, text.encode().lower().decode()  # lowering only ASCII preserves every offset

    def find_files_by_suffix(self, *suffixes: str) -> list[File]:
        """Return the files whose last extension is in `suffixes`, which are lower case and include the dot."""
        return sorted(file for suffix in suffixes for file in self.by_suffix.get(suffix, ()))

    def list_files_under(self, directory: str) -> list[File]:
        return self._sorted_files[self._get_directory_range(directory)]

    def count_files_under(self, directory: str) -> int:
        span = self._get_directory_range(directory)
        return span.stop - span.start

    def find_files_by_pattern(self, pattern: str) -> list[File]:
        """Return the files that match the gitignore `pattern`. An unanchored pattern requires a scan of all paths."""
        if pattern.startswith("/") and pattern[1:] in self.files:
            return [self.files[pattern[1:]]]
        directory = get_pattern_directory(pattern)
        if pattern == make_directory_pattern(directory):
            return self.list_files_under(directory)
        literal_suffix = _PATTERN_DELIMITER.split(pattern.rstrip("/ "))[-1]
        files = [file for file in self.list_files_under(directory) if literal_suffix in file.path]
        expression = compile_pattern(pattern) if files else None
        return [file for file in files if expression.match(file.path)] if expression else []

    def find_index_ranges(self, pattern: str) -> list[slice]:
        """Return the slices of the sorted file list that match the gitignore `pattern`."""
        directory = get_pattern_directory(pattern)
        if pattern == make_directory_pattern(directory):
            return [self._get_directory_range(directory)]
        return [slice(index := self.get_index(file.path), index + 1) for file in self.find_files_by_pattern(pattern)]

    def get_index(self, path: str) -> int:
        return bisect_left(self._paths, path)

    def has_path(self, path: str) -> bool:
        return path in self.files or path in self.directories

    def read_text(self, path: str, limit: int = MAX_FILE_BYTES) -> str:
        if path not in self._texts:
            self._texts[path] = self._read_text_or_report_error(path, limit) if path in self.files else ""
        return self._texts[path]

    def read_head(self, path: str, size: int) -> str:
        """Return the first `size` bytes of `path` as text, or "" if unreadable, without caching or a diagnostic."""
        try:
            text = decode_text(read_bytes(self.root, path, size, whole=False)) if path in self.files else ""
        except OSError:
            return ""
        return text.replace("\N{NO-BREAK SPACE}", " ")  # pasted text would otherwise fail phrase searches

    def get_size(self, path: str) -> int:
        try:
            return os.stat(os.path.join(self.root, path)).st_size
        except OSError:
            return 0

    def add_diagnostic(self, path: str, message: str) -> None:
        self.diagnostics.add(Diagnostic(path, redact_text(message)))

    @contextmanager
    def catch_reader_errors(self, path: str) -> Iterator[None]:
        """Record an unexpected exception as a diagnostic for `path`, so that one file cannot abort the run."""
        try:
            yield
        except Exception as error:
            self.add_diagnostic(path, f"not read: {describe_internal_error(error)}")

    def _get_directory_range(self, directory: str) -> slice[int, int, None]:
        if directory == ROOT:
            return slice(0, len(self._paths))
        return slice(self.get_index(directory + "/"), self.get_index(directory + "0"))  # "0" follows "/" in ASCII

    def _read_attributes(self) -> dict[tuple[str, str], Attribute]:
        attributes: dict[tuple[str, str], Attribute] = {}
        for prefix, attribute in read_ancestor_attributes(self.root) if self.in_git else ():
            if regex := compile_pattern(attribute.pattern, exact=True):
                attributes |= {(path, attribute.name): attribute for path in self._paths if regex.match(prefix + path)}
        sources = [file.path for file in self.files.values() if file.name == ".gitattributes"]
        for path in sorted(sources, key=lambda path: path.count("/")):  # deeper files take precedence
            for attribute in parse_attributes(path, self.read_text(path)):
                matches = self._find_exact_matches(attribute.pattern)
                attributes |= {(match, attribute.name): attribute for match in matches}
        return attributes

    def _find_exact_matches(self, pattern: str) -> list[str]:
        """Return the paths that the anchored `pattern` matches directly, not through an ancestor directory."""
        if pattern[1:] in self.files:
            return [pattern[1:]]
        directory, literal_suffix = get_pattern_directory(pattern), _PATTERN_DELIMITER.split(pattern)[-1]
        paths = [path for path in self._paths[self._get_directory_range(directory)] if path.endswith(literal_suffix)]
        expression = compile_pattern(pattern, exact=True) if paths else None
        return list(filter(expression.match, paths)) if expression else []

    def _read_text_or_report_error(self, path: str, limit: int) -> str:
        try:
            return read_text(self.root, path, limit)
        except FileNotFoundError:
            self.add_diagnostic(path, "not read: git tracks it, but it is not checked out")
        except OSError as error:
            self.add_diagnostic(path, f"not read: {error.strerror}")
        return ""


def _exclude_agent_config(paths: Iterable[str]) -> list[str]:
    """Return `paths` without the lock file, the config file and the agent host directories, such as `.claude/`."""
    files, prefixes = (LOCK_FILE, CONFIG_FILE), _HOST_DIRECTORIES
    initials = {name[0] for name in (*prefixes, *files)}
    return [path for path in paths if path[0] not in initials or not (path.startswith(prefixes) or path in files)]


def _find_linked_files(root: Path, listing: Listing) -> list[str]:
    """Return the symlinks in `listing` that point to listed files, except code files, which would be counted twice."""
    targets = resolve_links(root, exclude_code_files(listing.links))
    sources = set(_exclude_agent_config(targets.values())).intersection(listing.paths) if targets else set()
    return [path for path, target in targets.items() if target in sources]


def scan_repository(
    directory: Path, exclude: Sequence[str] = (), drafts: Iterator[Listing] | None = None
) -> Repository:
    """Scan `directory` into a Repository, skipping paths that match `exclude`.

    `drafts` is the result of an earlier `start_listing` call, if there was one.
    """
    require_directory(directory)
    root = directory.resolve()
    clear_directory_cache()
    for listing in drafts or start_listing(root):
        paths = sorted(_exclude_agent_config([*listing.paths, *_find_linked_files(root, listing)]))
        paths = [path for path in paths if not matches_pattern_list(exclude, path)] if exclude else paths
        if not paths:
            causes = [diagnostic.message for diagnostic in listing.diagnostics if diagnostic.path == ROOT]
            raise InputError("; ".join([f"{directory} holds no files to analyse", *causes]))
        repo = Repository(root, paths, listing.in_git, listing.diagnostics)
    return repo
