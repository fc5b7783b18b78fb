"""Merge the definitions found by syntax with those found by path."""

from collections.abc import Iterable, Mapping

from team_creator.model.code import Definition, Module
from team_creator.model.stack import Technology
from team_creator.profile.definitions.by_path import find_path_definitions
from team_creator.profile.definitions.by_syntax import find_syntax_definitions
from team_creator.scan.repository import Repository


def find_definitions(
    repo: Repository, modules: Mapping[str, Module], stack: Iterable[Technology]
) -> tuple[Definition, ...]:
    """Return the definitions found by path rules in `repo` and by syntax rules in `modules`, sorted by location."""
    technology_ids = frozenset(technology.id for technology in stack)
    by_path = list(find_path_definitions(repo, technology_ids))
    # A migration may declare tables and have an entry point, but it counts only as a migration.
    migrations = {item.location.path for item in by_path if item.kind == "migration"}
    sources = [modules[path] for path in modules if repo.files[path].kind == "source" and path not in migrations]
    by_syntax = find_syntax_definitions(repo, sources, technology_ids)
    parsed_keys = {(item.location.path, item.kind) for item in by_syntax}
    definitions = by_syntax + [item for item in by_path if (item.location.path, item.kind) not in parsed_keys]
    unique = {(item.location.path, item.kind, item.name): item for item in reversed(definitions)}
    return tuple(sorted(unique.values(), key=lambda item: (item.location.path, item.location.line or 0, item.kind)))
