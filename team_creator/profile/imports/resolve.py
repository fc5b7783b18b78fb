"""Resolve imports to edges between first-party files. An import that cannot be resolved with certainty is omitted."""

from collections.abc import Callable, Mapping, Sequence

from team_creator.ecosystem_specs import ECOSYSTEM_BY_LANGUAGE
from team_creator.ecosystems.registry import load_plugin
from team_creator.ecosystems.resolver import Project, Resolver
from team_creator.model.base import Location
from team_creator.model.code import ImportEdge, Module
from team_creator.model.packages import Package
from team_creator.scan.repository import Repository


class ImportResolver:
    """Resolves the imports of any module, creating each ecosystem's resolver on first use."""

    def __init__(self, repo: Repository, packages: Sequence[Package], modules: Mapping[str, Module]) -> None:
        self._project = Project(repo, packages, modules)
        self._resolvers: dict[Callable[[Project], Resolver], Resolver] = {}

    def resolve_edges(self, module: Module) -> list[ImportEdge]:
        if not (create_resolver := load_plugin(ECOSYSTEM_BY_LANGUAGE[module.language]).create_resolver):
            return []
        if create_resolver not in self._resolvers:
            self._resolvers[create_resolver] = create_resolver(self._project)
        resolve = self._resolvers[create_resolver].resolve_import
        return [
            ImportEdge(Location(module.path, statement.line), target)
            for statement in module.imports + module.type_imports
            for target in resolve(module.path, statement)
            if target != module.path
        ]


def resolve_imports(
    repo: Repository, packages: Sequence[Package], modules: Mapping[str, Module]
) -> tuple[ImportEdge, ...]:
    imports = ImportResolver(repo, packages, modules)
    return tuple(edge for module in modules.values() for edge in imports.resolve_edges(module))
