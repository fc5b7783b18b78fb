"""Resolve Rust `mod` declarations, and paths that start at `crate`, `super`, `self` or a workspace crate."""

from collections.abc import Iterator

from team_creator.ecosystems.resolver import Project
from team_creator.model.code import Import
from team_creator.model.paths import find_nearest_ancestor, get_basename, get_parent, join_path

_DIRECTORY_MODULES = ("mod.rs", "lib.rs", "main.rs")


class RustResolver:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._crate_directories = project.list_package_directories("cargo")
        crates = project.index_packages("cargo").items()
        self._source_roots = {name.replace("-", "_"): join_path(directory, "src") for name, directory in crates}

    def resolve_import(self, source: str, statement: Import) -> Iterator[str]:
        first, *rest = statement.module.replace("./", "self::").split("::")
        module_path = get_parent(source) if get_basename(source) in _DIRECTORY_MODULES else source.removesuffix(".rs")
        if first == "crate":
            module_path = join_path(
                find_nearest_ancestor(source, self._crate_directories) or get_parent(get_parent(source)), "src"
            )
        elif first in self._source_roots:
            module_path = self._source_roots[first]
        elif first == "super" or self._find_module_file(f"{module_path}/{first}"):
            rest.insert(0, first)
        elif first != "self":
            return
        while rest and (rest[0] == "super" or self._find_module_file(f"{module_path}/{rest[0]}")):
            segment = rest.pop(0)
            module_path = get_parent(module_path) if segment == "super" else f"{module_path}/{segment}"
        if file := self._find_module_file(module_path):
            yield file

    def _find_module_file(self, module_path: str) -> str | None:
        return self._project.find_first_file(
            (f"{module_path}.rs", *(f"{module_path}/{name}" for name in _DIRECTORY_MODULES))
        )
