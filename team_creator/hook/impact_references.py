"""Extract, without a parser, the modules that a file imports and the identifiers that it defines or uses."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator

from team_creator.hook.impact_storage import load_cache, read_project_file, save_cache

MAX_SCANNED_BYTES = 2**17
MAX_IMPORT_BYTES = 2**13  # imports are at the start of a file
MIN_IDENTIFIER_LENGTH = 4
INDEX_STEMS = frozenset({"__init__", "index", "mod", "lib", "main"})  # such a file is named by its directory

_QUOTED_IMPORT = (
    r"""(?m)(?:\b(?:from|import|require(?:_relative)?|include|mock)[ (]*|^\t(?:\w+ )?)["']([\w@~./-]+)["']"""
)
_QUALIFIED_IMPORT = (
    r"(?m)^[ \t]*(?:from ([\w.]+) import (\([^)]*|.*)"
    r"|(?:@testable )?(?:import|use|using|alias)(?: static)? ([\w.:\\]+)(?:\{([^}]*))?)"
)
_DEFINITION = (
    r"(?m)^[ \t]{0,4}(?:[a-z]+(?:\(\w+\))? ){0,4}?"
    r"(?:class|def|defmodule|enum|fn|fun|func(?: \([^)\n]*\))?|function|interface|module|object|record|struct|trait"
    r"|type) (?:\w+\.)*(\w+)|^export (?:const|let) (\w+)"
)
_WORD = r"[A-Z]+(?![a-z])|[A-Za-z][a-z]+"
_IGNORED_PREFIXES = ("test_", *"0123456789")  # test functions and numbers, which no other file uses
_NON_WORD_TO_SPACE = re.sub(rb"\W", b" ", bytes(range(256)))  # a table for `bytes.translate`


def normalize_name(name: str) -> str:
    """Return `name` in a form that is equal for `OrderItem`, `order_item` and `order-item`."""
    return name.lower().replace("_", "").replace("-", "")


def join_words(text: str) -> str:
    """Return the words in `text`, space-separated, in lower case and without a plural `s`. Identifiers are split."""
    return " ".join([*re.findall(_WORD, text), ""]).lower().replace("s ", " ")


def split_module_path(path: str) -> list[str]:
    """Return the segments of `path` without extensions. For an index file, return its directory's segments."""
    *directories, name = path.split("/")
    stem = posixpath.splitext(name)[0]
    return directories if directories and stem in INDEX_STEMS else [*directories, stem]


def format_module_key(segments: list[str]) -> str:
    """Return a key that identifies a module under any source root: its last two path `segments`, normalized."""
    return normalize_name("/".join(["", *segments][-2:]))


def list_module_keys(path: str) -> set[str]:
    """Return the module keys that an import of the file `path` can have."""
    segments = path.split("/")[:-1] if path.endswith(".go") else split_module_path(path)  # Go imports directories
    is_top_level = len(segments) <= 2 or segments[-2] == "src"  # such a module is imported by its name, as in `@/i18n`
    return {format_module_key(segments), format_module_key(segments[-1:] if is_top_level else segments)}


def _iter_import_keys(path: str, text: str) -> Iterator[str]:
    directory = posixpath.dirname(path)
    for specifier in re.findall(_QUOTED_IMPORT, text):
        resolved = posixpath.normpath(posixpath.join(directory, specifier)) if specifier[0] == "." else specifier
        resolved = re.sub(r"\.(?:[cm]?[jt]sx?|vue|svelte|dart|h|hpp)$", "", resolved.lstrip("@~/"))
        yield format_module_key(split_module_path(resolved + ".x"))
    for python_module, python_names, module, names in re.findall(_QUALIFIED_IMPORT, text):
        segments = re.findall(r"\w+", python_module or module)
        if level := len(python_module) - len(python_module.lstrip(".")):
            segments = path.split("/")[:-level] + segments
        yield format_module_key(segments)
        yield format_module_key(segments[:-1]) if module.count("::") else ""  # `use a::b::Item` names an item of `a::b`
        yield from (format_module_key([*segments, name]) for name in re.findall(r"\w+", python_names or names))


def list_import_keys(path: str, data: bytes) -> set[str]:
    """Return the module keys of the imports in `data`, the content of `path`."""
    return set(_iter_import_keys(path, data[:MAX_IMPORT_BYTES].decode("latin-1"))) - {""}


def _select_distinctive_identifiers(identifiers: Iterable[str]) -> set[str]:
    """Return the `identifiers` that contain an upper-case letter or an underscore, unlike ordinary English words."""
    return {name for name in identifiers if len(name) >= MIN_IDENTIFIER_LENGTH and ("_" in name or not name.islower())}


def list_defined_names(data: bytes) -> set[str]:
    names = (first or second for first, second in re.findall(_DEFINITION, data.decode("latin-1")))
    return _select_distinctive_identifiers(name for name in names if not name.startswith("__"))


def list_references(path: str, data: bytes) -> set[str]:
    """Return the import keys and the identifiers with capitals or underscores in `data`, the content of `path`."""
    names = _select_distinctive_identifiers(set(data.translate(_NON_WORD_TO_SPACE).decode().split()))
    return list_import_keys(path, data) | {name for name in names if not name.startswith(_IGNORED_PREFIXES)}


def load_references(root: str, paths: Iterable[str], cache_path: str) -> dict[str, tuple[str, str]]:
    """Map each of `paths` that exists to (its import keys and identifiers, the words in them), both space-separated."""
    cached = load_cache(cache_path) or {}
    entries = {}
    for path in paths:
        try:
            info = os.lstat(f"{root}/{path}")
        except OSError:
            continue
        entry = cached.get(path)
        if not entry or entry[:2] != [info.st_mtime_ns, info.st_size]:
            terms = " ".join(list_references(path, read_project_file(root, path, MAX_SCANNED_BYTES)))
            entry = [info.st_mtime_ns, info.st_size, terms, join_words(terms)]
        entries[path] = entry
    if entries != cached:
        save_cache(cache_path, entries)
    return {path: (terms, words) for path, (_, _, terms, words) in entries.items()}
