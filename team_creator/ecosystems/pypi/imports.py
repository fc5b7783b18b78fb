"""Resolve Python imports: relative ones, and absolute ones from the directories on the module search path."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from team_creator.ecosystems.resolver import Project, find_closest_path
from team_creator.model.code import Import
from team_creator.model.paths import ROOT, get_parent, join_path

_SOURCE_DIRECTORIES = ("", "src", "lib", "python")


class PythonResolver:
    def __init__(self, project: Project) -> None:
        self._project, repo = project, project.repo
        package_directories = (
            project.list_package_directories("pypi")
            | {ROOT}
            | {file.directory for file in repo.find_files_by_name("manage.py")}
        )
        self._roots = {
            root
            for base_directory in package_directories
            for name in _SOURCE_DIRECTORIES
            if (root := join_path(base_directory, name)) in repo.directories
        }
        self._roots -= {root for root in self._roots - package_directories if f"{root}/__init__.py" in repo.files}
        self._external_names = sys.stdlib_module_names | {
            dependency.name.partition(":")[2].replace("-", "_")
            for package in project.packages
            for dependency in package.dependencies
        }
        self._roots_by_name = defaultdict(list)
        for path in sorted(repo.directories) + [
            file.path for root in sorted(self._roots) for file in repo.by_directory.get(root, ())
        ]:
            if (root := get_parent(path)) in self._roots:
                self._roots_by_name[path.rpartition("/")[2].removesuffix(".py")].append(root)
        self._get_module_path = cache(self._find_module_path)

    def resolve_import(self, source: str, statement: Import) -> Iterator[str]:
        if not (module_path := self._get_module_path(get_parent(source), statement.module)):
            return
        # `from package import name` imports either a submodule or a name defined in `__init__`.
        modules = {name: file for name in statement.names if (file := self._find_module_file(f"{module_path}/{name}"))}
        yield from modules.values()
        if (not modules or modules.keys() != set(statement.names)) and (file := self._find_module_file(module_path)):
            yield file

    def _find_module_file(self, module_path: str) -> str | None:
        module_path = module_path.removeprefix("./")
        return self._project.find_first_file((f"{module_path}.py", f"{module_path}/__init__.py"))

    def _find_module_path(self, directory: str, module: str) -> str | None:
        """Return the path, without an extension, of `module` as imported from `directory`, or None."""
        dotted = module.lstrip(".")
        path, top_name = dotted.replace(".", "/"), dotted.partition(".")[0]
        if dots := len(module) - len(dotted):
            return join_path(directory, "../" * (dots - 1) + path)
        if top_name in sys.stdlib_module_names:
            return None
        roots = self._roots_by_name.get(top_name, []) + (
            [] if top_name in self._external_names else [self._find_import_root(directory)]
        )
        candidates = [join_path(root, path) for root in roots]
        return find_closest_path(
            directory,
            [
                module_path
                for module_path in candidates
                if self._find_module_file(module_path) or module_path in self._project.repo.directories
            ],
        )

    def _find_import_root(self, directory: str) -> str:
        """Return the parent of the outermost Python package containing `directory`, or `directory` if there is none."""
        while directory != ROOT and f"{directory}/__init__.py" in self._project.repo.files:
            directory = get_parent(directory)
        return directory
