"""The schemas and loaders of `syntax.toml` and `paths.toml`, which map syntax and paths to definition kinds."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import rtoml

from team_creator.model.base import Table
from team_creator.model.code import DefinitionKind, Module, Symbol

SymbolKind = Literal["bases", "calls", "decorators", "definitions", "fields", "models", "routes", "starts"]
SYMBOL_GETTERS: Mapping[SymbolKind, Callable[[Module], tuple[Symbol, ...]]] = frozendict(
    {
        "bases": lambda module: module.bases,
        "calls": lambda module: module.calls,
        "decorators": lambda module: module.decorators,
        "definitions": lambda module: module.definitions,
        "fields": lambda module: module.fields,
        "models": lambda module: module.models,
        "routes": lambda module: module.routes,
        "starts": lambda module: module.starts,
    }
)


class SyntaxRule(Table, frozen=True):
    """A rule that matches symbols by name. If `imports` or `stack` is set, at least one of the two must hold."""

    languages: tuple[str, ...]
    match: dict[SymbolKind, tuple[str, ...]]  # qualified names or their last segments; `*View` is a suffix, `*` any
    imports: tuple[str, ...] = ()  # holds if the file imports one of these modules, or a submodule
    stack: tuple[str, ...] = ()  # holds if the repository uses one of these technologies
    path: str = ""  # a regex that the file's path must also match
    name: str = ""  # a regex that the definition's name must also match
    inherited: bool = False  # subclasses in the same directory match too


class PathRule(Table, frozen=True):
    """A rule that matches files by path, and optionally searches their text for declarations."""

    suffixes: tuple[str, ...]
    within: tuple[str, ...] = ()  # one of these must be the name of an ancestor directory
    path: str = ""  # a regex that the file's path must also match
    stack: tuple[str, ...] = ()  # the repository must use one of these technologies
    declares: str = ""  # a regex whose first group captures the name of each definition in the text


@cache
def load_syntax_rules() -> dict[DefinitionKind, tuple[SyntaxRule, ...]]:
    return msgspec.convert(
        rtoml.load(Path(__file__).with_name("syntax.toml")), dict[DefinitionKind, tuple[SyntaxRule, ...]]
    )


@cache
def load_path_rules() -> dict[DefinitionKind, tuple[PathRule, ...]]:
    return msgspec.convert(
        rtoml.load(Path(__file__).with_name("paths.toml")), dict[DefinitionKind, tuple[PathRule, ...]]
    )
