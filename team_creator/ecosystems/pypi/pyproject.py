"""Read pyproject.toml in its standard, Poetry, PDM, Hatch, Pixi and uv forms."""

from collections.abc import Iterable, Iterator

from team_creator.ecosystems import Manager, Manifest, Scope, make_dependency
from team_creator.ecosystems.pypi.requirements import (
    infer_scope,
    normalize_name,
    parse_requirement_list,
    parse_requirement_table,
)
from team_creator.extract.documents import Node, load_toml
from team_creator.model.base import Location
from team_creator.model.packages import Dependency
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository

# Tables under `tool` that choose a manager, each with the keys that only configure a build backend.
_MANAGERS = {"poetry": set(), "pdm": {"build", "version"}, "uv": {"build-backend", "pip"}}


def read_pyproject(repo: Repository, path: str) -> Manifest:
    document, directory = load_toml(repo, path), get_parent(path)
    project, tool = document["project"], document["tool"]
    poetry, workspace = tool["poetry"], tool["uv"]["workspace"]
    name = project["name"].text or poetry["name"].text
    own_name = normalize_name(name)  # an extra includes another by depending on the project itself
    dependencies = [dependency for dependency in _read_dependencies(document) if dependency.name != own_name]
    runtime = {dependency.name for dependency in dependencies if dependency.scope != "dev"}
    sources = [*tool["uv"]["sources"].items(), *poetry["dependencies"].items()]
    scripts = [*project["scripts"].items(), *project["gui-scripts"].items(), *poetry["scripts"].items()]
    members = workspace["members"].texts + [f"!{text}" for text in workspace["exclude"].texts]
    return Manifest(
        name=name,
        description=project["description"].text or poetry["description"].text,
        dependencies=dependencies,
        links=[
            join_path(directory, node["path"].text)
            for key, node in sources
            if node["path"] and normalize_name(key) in runtime
        ],
        members=members if workspace else None,
        managers=[
            Manager(key, tool[key].location)
            for key, backend_keys in _MANAGERS.items()
            if any(setting not in backend_keys for setting, _ in tool[key].items())
        ],
        fallback_manager=Manager("hatch", tool["hatch"]["envs"].location) if tool["hatch"]["envs"] else None,
        entry_points=list_module_files(directory, (node.text for _, node in scripts)),
        role="package" if project or poetry or workspace or dependencies or not document else "part",
    )


def read_pixi_manifest(repo: Repository, path: str) -> Manifest:
    document = load_toml(repo, path)
    workspace = document["workspace"] or document["project"]
    return Manifest(
        name=workspace["name"].text,
        description=workspace["description"].text,
        dependencies=list(_read_pixi_dependencies(document, "runtime")),
        managers=[Manager("pixi", Location(path))],
    )


def _read_pixi_dependencies(table: Node, scope: Scope) -> Iterator[Dependency]:
    """Yield the conda and PyPI dependencies in the Pixi `table` and in its `target` and `feature` subtables."""
    for key in ("dependencies", "pypi-dependencies"):
        yield from parse_requirement_table(table[key], scope)
    for _, target in table["target"].items():
        yield from _read_pixi_dependencies(target, scope)
    for name, feature in table["feature"].items():
        yield from _read_pixi_dependencies(feature, infer_scope(name, "optional"))


def list_module_files(directory: str, entry_points: Iterable[str]) -> list[str]:
    """Return the candidate files under `directory` for the modules of `entry_points`, such as `shop.cli:main`."""
    modules = [entry_point.partition(":")[0].strip().replace(".", "/") for entry_point in entry_points]
    return [
        join_path(directory, f"{base}{module}{ending}")
        for module in modules
        for base in ("", "src/")
        for ending in (".py", "/__init__.py")
    ]


def _read_dependencies(document: Node) -> Iterator[Dependency]:
    project, tool = document["project"], document["tool"]
    yield from parse_requirement_list(project["dependencies"], "runtime")
    yield from parse_requirement_table(tool["poetry"]["dependencies"], "runtime")
    yield from _read_pixi_dependencies(tool["pixi"], "runtime")
    for extra, entries in project["optional-dependencies"].items():
        yield from parse_requirement_list(entries, infer_scope(extra, "optional"))
    for _, entries in (*document["dependency-groups"].items(), *tool["pdm"]["dev-dependencies"].items()):
        yield from parse_requirement_list(entries, "dev")
    for _, environment in tool["hatch"]["envs"].items():
        yield from parse_requirement_list([*environment["dependencies"], *environment["extra-dependencies"]], "dev")
    yield from parse_requirement_list([*tool["uv"]["dev-dependencies"], *tool["rye"]["dev-dependencies"]], "dev")
    yield from parse_requirement_table(tool["poetry"]["dev-dependencies"], "dev")
    for _, group in tool["poetry"]["group"].items():
        yield from parse_requirement_table(group["dependencies"], "dev")
    build = document["build-system"]
    yield from parse_requirement_list(build["requires"], "dev")
    if build["build-backend"].text and not build["requires"]:
        backend = build["build-backend"]
        yield make_dependency(normalize_name(backend.text.partition(".")[0]), backend.location, scope="dev")
