"""Read restricted imports from the configuration of ESLint, Oxlint and Biome."""

import re
from collections.abc import Iterator

from team_creator.model.conventions import Instruction
from team_creator.profile.conventions.bans import (
    Ban,
    describe_bans,
    find_scopes,
)
from team_creator.profile.conventions.literals import Literal, parse_literals
from team_creator.scan.repository import Repository

SCRIPT_SUFFIXES = (".js", ".jsx", ".mjs", ".ts", ".tsx", ".vue", ".svelte")
_IMPORT_RULES = ("no-restricted-imports", "noRestrictedImports")


def _wrap_in_list(value: Literal) -> list[Literal]:
    return value if isinstance(value, list) else [value]


def _iter_import_bans(options: Literal) -> Iterator[Ban]:
    """Yield `(module, reason)` for each module or member banned by the `options` of a restricted-imports lint rule."""
    for option in _wrap_in_list(options):
        if isinstance(option, str) and option not in ("error", "warn", "deny"):
            yield option, ""
        elif isinstance(option, dict):
            message, paths = option.get("message"), option.get("paths")
            if not any("ImportName" in key or key.startswith("importName") for key in option):
                names = _wrap_in_list(option.get("name") or option.get("group"))
                yield from (
                    (name, message if isinstance(message, str) else "") for name in names if isinstance(name, str)
                )
            elif isinstance(option.get("name"), str) and isinstance(members := option.get("importNames"), list):
                reason = message if isinstance(message, str) else ""
                yield from ((f"{option['name']}.{member}", reason) for member in members if member != "default")
            if isinstance(paths, dict):
                yield from ((name, reason) for name, reason in paths.items() if isinstance(reason, str))
            for key in ("options", "paths", "patterns"):
                yield from _iter_import_bans(option.get(key))


def _iter_import_rules(value: Literal, globs: list[Literal]) -> Iterator[tuple[Literal, list[Literal]]]:
    """Yield `(options, file_globs)` for each enabled restricted-imports rule in the linter configuration `value`."""
    if isinstance(value, list):
        for element in value:
            yield from _iter_import_rules(element, globs)
    elif isinstance(value, dict):
        globs = next((_wrap_in_list(value[key]) for key in ("files", "includes") if key in value), globs)
        for key, member in value.items():
            if not key.endswith(_IMPORT_RULES):
                yield from _iter_import_rules(member, globs)
            elif (member.get("level") if isinstance(member, dict) else [*_wrap_in_list(member), None][0]) != "off":
                yield member, globs


def read_eslint_config(repo: Repository, path: str) -> Iterator[Instruction]:
    for options, globs in _iter_import_rules(parse_literals(repo.read_text(path)), []):
        scopes = find_scopes(repo, path, globs)
        is_global = all(isinstance(glob, str) and re.fullmatch(r"(\*\*/)?\*\.[\w{},?()]+", glob) for glob in globs)
        if is_global or scopes:
            yield from describe_bans(path, "bans importing", _iter_import_bans(options), SCRIPT_SUFFIXES, scopes)
