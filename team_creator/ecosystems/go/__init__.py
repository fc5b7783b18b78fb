"""Go: go.mod, go.work, and imports by module path."""

from collections.abc import Iterator

from team_creator.ecosystems import Argv, Manifest, PackageContext, Plugin, make_dependency
from team_creator.ecosystems.go.mage import read_magefile
from team_creator.ecosystems.resolver import Project
from team_creator.model.base import Location
from team_creator.model.code import Import
from team_creator.model.paths import find_nearest_ancestor, get_parent, is_within, join_path
from team_creator.scan.repository import Repository

MAX_SEARCHED_FILES = 250
HEAD_BYTES = 4_096


def _parse_directives(repo: Repository, path: str) -> Iterator[tuple[str, list[str], bool, Location]]:
    """Yield `(verb, arguments, is_indirect, location)` for each directive in the go.mod or go.work file `path`."""
    block: list[str] = []
    for line_number, line in enumerate(repo.read_text(path).split("\n"), 1):
        code, _, comment = line.partition("//")
        tokens = code.replace('"', "").replace("(", " ( ").split()
        if tokens[1:] == ["("]:
            block = tokens[:1]
        elif tokens == [")"]:
            block = []
        elif tokens and len(tokens := block + tokens) > 1:
            yield tokens[0], tokens[1:], comment.strip().startswith("indirect"), Location(path, line_number)


def read_go_mod(repo: Repository, path: str) -> Manifest:
    directory = get_parent(path)
    directives = list(_parse_directives(repo, path))
    name = next((tokens[0] for verb, tokens, _, _ in directives if verb == "module"), "")
    versions = {tokens[0]: tokens[-1] for verb, tokens, _, _ in directives if verb == "require"}
    direct = {
        tokens[0]: location for verb, tokens, indirect, location in directives if verb == "require" and not indirect
    }
    dependencies = [make_dependency(module, location, versions[module]) for module, location in direct.items()]
    links = []
    for verb, tokens, _, location in directives:
        if verb == "tool" and not is_within(tokens[0], name):
            module = max((module for module in versions if is_within(tokens[0], module)), key=len, default=tokens[0])
            dependencies.append(make_dependency(module, location, versions.get(module, ""), "dev"))
        elif verb == "replace" and tokens[-1].startswith(".") and tokens[0] in direct:
            links.append(join_path(directory, tokens[-1]))
    programs = [join_path(directory, "main.go")]
    programs += [file.path for file in repo.list_files_under(join_path(directory, "cmd")) if file.name == "main.go"]
    return Manifest(name=name, dependencies=dependencies, links=links, entry_points=programs)


def read_go_work(repo: Repository, path: str) -> Manifest:
    return Manifest(members=[tokens[0] for verb, tokens, _, _ in _parse_directives(repo, path) if verb == "use"])


class GoResolver:
    def __init__(self, project: Project) -> None:
        self._repo, self._modules = project.repo, project.index_packages("go")

    def resolve_import(self, source: str, statement: Import) -> Iterator[str]:
        if module := find_nearest_ancestor(statement.module.lstrip("/"), self._modules):
            directory = join_path(self._modules[module], statement.module[len(module) + 1 :])
            if directory in self._repo.by_directory:
                yield directory


def require_generate_directive(context: PackageContext) -> Argv | None:
    files = [file for file in context.repo.by_suffix.get(".go", ()) if is_within(file.path, context.package.path)]
    files.sort(key=lambda file: (not file.name.startswith(("gen", "doc", "main", "interface")), file.path.count("/")))
    paths = [file.path for file in files if file.kind == "source"][:MAX_SEARCHED_FILES]
    return () if any("\n//go:generate " in context.repo.read_head(path, HEAD_BYTES) for path in paths) else None


PLUGIN = Plugin(
    {"module": read_go_mod, "workspace": read_go_work},
    create_resolver=GoResolver,
    task_readers={"mage": read_magefile},
    placeholders={"go_directive": require_generate_directive},
)
