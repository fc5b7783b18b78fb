"""Read requirements files, Pipfile and conda environments."""

import re
from collections.abc import Iterable, Iterator

from team_creator.ecosystems import Manager, Manifest, Scope, make_dependency
from team_creator.extract.documents import Node, load_toml, load_yaml
from team_creator.model.base import Location
from team_creator.model.packages import Dependency
from team_creator.model.paths import get_basename, get_parent, join_path
from team_creator.scan.repository import Repository

# Importing `packaging.requirements` takes about as long as reading all of a typical repository's manifests.
_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?\s*+(?:$|[;@#\\]|--|\(?([<>=!~][^;#)\\]*))")
_SEPARATORS = re.compile(r"[-_.]+")
_DEV_GROUP = re.compile(
    r"(?<![a-z])(dev|develop|development|tests?|testing|docs?|documentation|lint|linting|ci|typing|types|mypy|style"
    r"|quality|qa|build|release|bench|benchmarks?|coverage|local|examples?)(?![a-z])"
)
_LOCAL_PATH = re.compile(r"(?:-e\s+|--editable[\s=]+)?(\.[^\s\[#]*)")


def normalize_name(name: str) -> str:
    return _SEPARATORS.sub("-", name).lower()


def infer_scope(group: str, default: Scope) -> Scope:
    """Return `dev` if the extra or file name `group` denotes development dependencies; otherwise return `default`."""
    return "dev" if _DEV_GROUP.search(group.lower()) else default


def parse_requirement(text: str, location: Location, scope: Scope) -> Iterator[Dependency]:
    """Yield the dependency that the PEP 508 requirement `text` declares, or nothing if `text` is invalid."""
    if match := _REQUIREMENT.match(text):
        yield make_dependency(normalize_name(match[1]), location, (match[2] or "").partition(" --")[0], scope)


def parse_requirement_list(nodes: Iterable[Node], scope: Scope) -> Iterator[Dependency]:
    for node in nodes:
        yield from parse_requirement(node.text, node.location, scope)


def parse_requirement_table(table: Node, scope: Scope) -> Iterator[Dependency]:
    """Yield a dependency for each `name = "1.0"` or `name = { version = "1.0" }` in a Poetry, Pipenv or Pixi table."""
    for name, node in table.items():
        if name != "python":
            entry_scope = "optional" if node["optional"].value is True and scope == "runtime" else scope
            yield make_dependency(normalize_name(name), node.location, node.text or node["version"].text, entry_scope)


def read_requirements(repo: Repository, path: str) -> Manifest | None:
    if path.endswith(".txt") and path.removesuffix("txt") + "in" in repo.files:
        return None  # compiled from the `.in` file
    directory = get_parent(path)
    scope = infer_scope(get_basename(path), "runtime")
    lines = repo.read_text(path).splitlines()
    transitive = _find_transitive_lines(lines)
    dependencies = [
        dependency
        for line_number, line in enumerate(lines, 1)
        if line_number not in transitive
        for dependency in parse_requirement(
            line.partition("#egg=")[2].partition("&")[0] or line, Location(path, line_number), scope
        )
    ]
    base_directory = get_parent(directory) if get_basename(directory).endswith("requirements") else directory
    links = [
        join_path(base_directory, match[1])
        for line in lines
        if scope == "runtime" and (match := _LOCAL_PATH.match(line))
    ]
    return Manifest(base_directory, dependencies=dependencies, links=links, role="list")


def _find_transitive_lines(lines: list[str]) -> set[int]:
    """Return the line numbers of the transitive requirements in pip-compile output `lines`, using `# via` comments."""
    annotated, direct, entry_line = set(), set(), 0
    for line_number, line in enumerate(lines, 1):
        entry_line = line_number if line[:1].isalnum() else entry_line
        comment = line.partition("#")[2].strip()
        if comment == "via" or comment.startswith("via "):
            annotated.add(entry_line)
        if entry_line in annotated and ("-r " in comment or comment.endswith(")")):
            direct.add(entry_line)
    return annotated - direct


def read_pipfile(repo: Repository, path: str) -> Manifest:
    document = load_toml(repo, path)
    dependencies = [
        *parse_requirement_table(document["packages"], "runtime"),
        *parse_requirement_table(document["dev-packages"], "dev"),
    ]
    return Manifest(dependencies=dependencies, managers=[Manager("pipenv", Location(path))])


def read_conda_environment(repo: Repository, path: str) -> Manifest | None:
    entries = load_yaml(repo, path)["dependencies"]
    scope = infer_scope(get_basename(path), "runtime")
    dependencies: list[Dependency] = []
    for node in entries:
        dependencies += parse_requirement(node.text.rpartition("::")[2], node.location, scope)
        dependencies += parse_requirement_list(node["pip"], scope)
    dependencies = [dependency for dependency in dependencies if dependency.name not in ("python", "pip")]
    return (
        Manifest(dependencies=dependencies, fallback_manager=Manager("conda", Location(path)), role="list")
        if entries
        else None
    )
