"""Resolve imports in languages whose namespaces mirror directories: Java, Kotlin, C#, PHP and Elixir.

Namespace roots are inferred from the parsed files that declare one, so no build configuration is needed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from team_creator.ecosystems.resolver import Project, find_closest_path
from team_creator.model.code import Import
from team_creator.model.paths import get_basename, get_parent

# In these languages each file declares one module, and its path is the module name in snake case.
_FILE_MODULE_SUFFIXES = (".ex", ".exs")
_SUFFIXES = {".java": (".java", ".kt"), ".kt": (".kt", ".java"), ".exs": (".ex",)}
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def _split_namespace(name: str, suffix: str) -> tuple[str, ...]:
    name = _WORD_START.sub("_", name).lower() if suffix in _FILE_MODULE_SUFFIXES else name
    return tuple(name.replace("\\", ".").strip(".").split("."))


class NamespaceResolver:
    def __init__(self, project: Project) -> None:
        self._project, self._repo = project, project.repo
        self._roots: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._definitions: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for path, module in project.modules.items():
            file = self._repo.files[path]
            if module.namespace and file.suffix != ".go":
                parts = _split_namespace(module.namespace, file.suffix)
                self._add_root(
                    parts, path.removesuffix(file.suffix) if file.suffix in _FILE_MODULE_SUFFIXES else get_parent(path)
                )
                for symbol in module.definitions:
                    self._definitions[*parts, symbol.name].append(path)
        self._get_candidates = cache(self._find_candidates)

    def _add_root(self, parts: tuple[str, ...], path: str) -> None:
        """Record the root directory of the namespace `parts`, located at `path`: `a.b.c` at `x/b/c` maps `a` to `x`."""
        while len(parts) > 1 and get_basename(path) == parts[-1]:
            parts, path = parts[:-1], get_parent(path)
        self._roots[parts].add(path)

    def resolve_import(self, source: str, statement: Import) -> Iterator[str]:
        suffix = self._repo.files[source].suffix
        for name in [f"{statement.module}.{name}" for name in statement.names] or [statement.module]:
            if target := find_closest_path(source, self._get_candidates(name, suffix)):
                yield target

    def _find_candidates(self, name: str, suffix: str) -> list[str]:
        """Return the files that may define `name`. With no such file, return the namespace's directories."""
        parts = _split_namespace(name, suffix)
        if parts in self._definitions:
            return self._definitions[parts]
        suffixes = _SUFFIXES.get(suffix, (suffix,))
        paths = [
            "/".join((path, *parts[length:])).removeprefix("./")
            for length in range(len(parts), 0, -1)
            for path in sorted(self._roots.get(parts[:length], ()))
        ]
        for owners in (paths, map(get_parent, paths)):
            if files := [
                owner + ending for owner in owners for ending in suffixes if owner + ending in self._repo.files
            ]:
                return files
        directories = [path for path in paths if path in self._repo.by_directory]
        # A Kotlin function or class need not be in a file of its name.
        if not directories and suffix == ".kt":
            directories = [directory for directory in map(get_parent, paths) if directory in self._repo.by_directory]
        return directories
