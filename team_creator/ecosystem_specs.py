"""The schema and loader of `ecosystems/*/ecosystem.toml`; docs/ecosystems.md describes every key.

This module imports no ecosystem's code, so the stages below `ecosystems` can use it.
"""

from pathlib import Path
from typing import Literal

import msgspec
import rtoml
from msgspec import field

from team_creator.model.base import Table

ECOSYSTEMS_DIRECTORY = Path(__file__).with_name("ecosystems")


class ManifestFormat(Table, frozen=True):
    files: tuple[str, ...]  # exact names, or `*.suffix`
    tool: str = ""  # the default package manager; empty if the format has no reader
    path_pattern: str = ""  # a regular expression that the path must also contain
    project: bool = False  # marks a project root when files are classified
    sampled: bool = False  # its directory always contributes a file to the syntax sample
    volatile: bool = False  # changes with every dependency or release, so history rules ignore it
    sibling_directories: dict[Literal["vendored", "test", "generated"], list[str]] = field(default_factory=dict)
    platform_directories: tuple[str, ...] = ()  # sibling directories whose projects are built as part of this one

    @property
    def suffixes(self) -> list[str]:
        return [pattern[1:] for pattern in self.files if pattern.startswith("*")]


class Lockfile(Table, frozen=True):
    file: str
    entry: tuple[str, ...]  # literal templates that start a dependency's entry; the first that occurs is used
    version: str  # a regular expression, matched right after `entry`, whose first group is the version
    section: str = ""  # a literal template that opens the block to search


class Syntax(Table, frozen=True):
    grammar: str
    language: str
    suffixes: tuple[str, ...]
    import_prefixes: tuple[str, ...]  # how an import line begins
    embedded: tuple[tuple[str, str], ...] = ()  # (language, suffix) of files with this language in a `<script>`
    queries: tuple[str, ...] = ()  # names of `.scm` files; by default the grammar's name
    quotes: tuple[str, ...] = ()  # delimiters that both open and close a multi-line string
    block_comments: bool = True  # `/* ... */`
    markup: str = ""  # the text that starts markup in a function; closing brackets cannot repair a cut inside it
    block_end: str = ""  # the keyword that closes a block, in a language without braces
    cues: tuple[str, ...] = ()  # substrings that make a later declaration worth parsing
    names_first: bool = False  # an import lists its names before its module


class EcosystemSpec(Table, frozen=True):
    languages: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the file extensions of each language
    interoperable_languages: tuple[str, ...] = ()  # mixed freely in one code base; the first names the group
    manifests: dict[str, ManifestFormat] = field(default_factory=dict)  # by reader key; main manifests first
    lockfiles: tuple[Lockfile, ...] = ()
    lockfile_managers: dict[str, str] = field(default_factory=dict)  # by file name; the first match wins
    task_runners: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the task files of each runner
    qualified_names: bool = False  # package names hold a host or group, so they are unique outside a workspace
    exact_workspaces: bool = False  # a workspace lists only what is built, never test input
    source_packages_only: bool = False  # a manifest in a test or docs directory is never a package
    test_files: tuple[str, ...] = ()  # regular expressions for whole names of test files
    unmarked_tests: tuple[str, ...] = ()  # suffixes of files that are tests by their directory alone
    import_family: str = ""  # FAMILY in the catalog's `import:FAMILY:module` signals; by default the id
    import_pattern: str = ""  # a regular expression whose first group is the package name in a lower-case import
    hyphenated_names: bool = False  # `_` in an import is `-` in the package name
    optional_import_prefixes: tuple[str, ...] = ()  # how the line of a conditional or type-only import begins
    grammars: dict[str, str] = field(
        default_factory=dict
    )  # the `module:function` entry point of each tree-sitter grammar
    syntax: tuple[Syntax, ...] = ()


def load_spec(path: Path) -> EcosystemSpec:
    try:
        return msgspec.convert(rtoml.load(path), EcosystemSpec)
    except ValueError as error:
        raise ValueError(f"invalid ecosystem spec {path}: {error}") from error


def list_manifest_formats() -> list[ManifestFormat]:
    return [manifest_format for spec in SPECS.values() for manifest_format in spec.manifests.values()]


SPECS = frozendict(
    {path.parent.name: load_spec(path) for path in sorted(ECOSYSTEMS_DIRECTORY.glob("*/ecosystem.toml"))}
)
ECOSYSTEM_BY_LANGUAGE = frozendict({language: name for name, spec in SPECS.items() for language in spec.languages})
# By language and suffix: the scan has already assigned a language to an ambiguous suffix such as `.h`.
SYNTAXES = frozendict(
    {
        key: syntax
        for spec in SPECS.values()
        for syntax in spec.syntax
        for key in (*((syntax.language, suffix) for suffix in syntax.suffixes), *syntax.embedded)
    }
)
LANGUAGE_GROUPS = frozendict(
    {name: spec.interoperable_languages[0] for spec in SPECS.values() for name in spec.interoperable_languages}
)
