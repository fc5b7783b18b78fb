"""Resolve JavaScript and TypeScript imports: relative paths, tsconfig `paths`, package `imports` and workspaces."""

from collections.abc import Iterator
from functools import cache

from team_creator.ecosystems.resolver import Project
from team_creator.extract.documents import load_json
from team_creator.model.code import Import
from team_creator.model.paths import ROOT, find_nearest_ancestor, get_parent, join_path

Aliases = list[tuple[str, str]]  # a specifier and its path, each with at most one `*`

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts", ".vue", ".d.ts")
_ENDINGS = ("", *_EXTENSIONS, *(f"/index{extension}" for extension in _EXTENSIONS))
# Bundlers and frameworks define these aliases in code, which is not read. None is a valid package name.
_CONVENTIONAL_ALIASES = (
    ("$lib/*", "src/lib/*"),
    *((f"{prefix}/*", path) for prefix in "@~" for path in ("src/*", "app/*", "*")),
)
_CONFIGS = ("tsconfig.json", "jsconfig.json")
_MAX_EXTENDS = 4


class EcmaScriptResolver:
    def __init__(self, project: Project) -> None:
        self._project, self._repo = project, project.repo
        self._workspace = project.index_packages("npm")
        self._configs = {file.directory: file.path for file in self._repo.find_files_by_name(*_CONFIGS)}
        self._scopes = {*self._configs, *project.list_package_directories("npm")}
        self._get_scope = cache(lambda directory: find_nearest_ancestor(directory, self._scopes) or ROOT)
        self._get_aliases = cache(self._find_aliases)
        self._get_bare_target = cache(self._resolve_bare_specifier)

    def resolve_import(self, source: str, statement: Import) -> Iterator[str]:
        directory, specifier = get_parent(source), statement.module.partition("?")[0]
        is_relative = specifier.startswith(".")
        if (
            target := self._find_module_file(join_path(directory, specifier))
            if is_relative
            else self._get_bare_target(self._get_scope(directory), specifier)
        ):
            yield target

    def _find_module_file(self, path: str) -> str | None:
        if path in self._repo.files:
            return path
        # TypeScript imports a source file by the name of its compiled output.
        path = path.rpartition(".")[0] if path.endswith((".js", ".jsx", ".mjs")) else path
        return self._project.find_first_file((path + ending).removeprefix("./") for ending in _ENDINGS)

    def _resolve_bare_specifier(self, scope: str, specifier: str) -> str | None:
        for alias, path in self._get_aliases(scope):
            prefix, star, _ = alias.partition("*")
            is_match = specifier.startswith(prefix) if star else specifier == alias
            if is_match and (file := self._find_module_file(path.replace("*", specifier[len(prefix) :]))):
                return file
        parts = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        if (package_directory := self._workspace.get("/".join(parts[:length]))) is None:
            return None
        rest = "/".join(parts[length:])
        return (
            self._find_module_file(join_path(join_path(package_directory, "src"), rest))
            or self._find_module_file(join_path(package_directory, rest))
            or package_directory
        )

    def _find_aliases(self, scope: str) -> Aliases:
        aliases = []
        if (directory := find_nearest_ancestor(scope, self._configs)) is not None:
            aliases = self._read_config_aliases(self._configs[directory], _MAX_EXTENDS, set())
        for alias, path in load_json(self._repo, join_path(scope, "package.json"))["imports"].items():
            aliases += [(alias, join_path(scope, text)) for text in path.texts]
        aliases.sort(key=lambda alias: -len(alias[0]))
        return aliases + [(alias, join_path(scope, path)) for alias, path in _CONVENTIONAL_ALIASES]

    def _read_config_aliases(self, path: str, depth: int, visited: set[str]) -> Aliases:
        """Return the path aliases of the tsconfig `path`, falling back to its extended and referenced configs."""
        if not depth or path in visited:
            return []
        visited.add(path)
        config, directory = load_json(self._repo, path), get_parent(path)
        options = config["compilerOptions"]
        base = join_path(directory, options["baseUrl"].text)
        aliases = [(alias, join_path(base, text)) for alias, paths in options["paths"].items() for text in paths.texts]
        related_configs = config["extends"].texts + [reference["path"].text for reference in config["references"]]
        for related in related_configs if not aliases else ():
            if file := self._project.find_first_file(
                (join_path(directory, related), join_path(directory, f"{related}.json"))
            ):
                aliases += self._read_config_aliases(file, depth - 1, visited)
        return [*aliases, ("*", join_path(base, "*"))] if options["baseUrl"] else aliases
