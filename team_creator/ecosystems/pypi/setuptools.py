"""Read setup.py, which is parsed and never run, and setup.cfg."""

import warnings
from collections.abc import Iterator
lazy import ast

from team_creator.ecosystems import Manifest, Scope
from team_creator.ecosystems.pypi.pyproject import list_module_files
from team_creator.ecosystems.pypi.requirements import infer_scope, parse_requirement
from team_creator.model.base import Location
from team_creator.model.packages import Dependency
from team_creator.model.paths import get_parent
from team_creator.scan.repository import Repository
lazy from team_creator.extract.ini import load_ini

_REQUIREMENT_KEYS: dict[str, Scope] = {"install_requires": "runtime", "tests_require": "dev", "setup_requires": "dev"}


class _SetupScript:
    """The literal arguments of the `setup()` call, resolved through variable assignments."""

    def __init__(self, tree: ast.Module) -> None:
        self.names: dict[str, ast.expr] = {}
        self.arguments: dict[str | None, ast.expr] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                self.names.setdefault(node.targets[0].id, node.value)
            elif isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) == "setup":
                self.arguments |= {keyword.arg: keyword.value for keyword in node.keywords}
        self.arguments |= dict(self.list_entries(self.arguments.get(None)))

    def list_entries(self, node: ast.expr | None) -> list[tuple[str, ast.expr]]:
        node = self.names.get(node.id) if isinstance(node, ast.Name) else node
        if isinstance(node, ast.Call):
            return [(keyword.arg, keyword.value) for keyword in node.keywords if keyword.arg]
        pairs = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ()
        return [(str(key.value), value) for key, value in pairs if isinstance(key, ast.Constant)]

    def iter_strings(self, node: ast.expr | None) -> Iterator[tuple[str, int]]:
        pending, visited = [node], set()
        while pending:
            match pending.pop():
                case ast.Constant(value=str(text), lineno=line):
                    yield text, line
                case ast.Name(id=name) if name not in visited:
                    visited.add(name)
                    pending.append(self.names.get(name))
                case ast.List(elts=values) | ast.Tuple(elts=values) | ast.Dict(values=values):
                    pending += reversed(values)
                case ast.BinOp(left=left, op=ast.Add(), right=right):
                    pending += [right, left]
                case ast.Starred(value=value):
                    pending.append(value)

    def get_text(self, argument: str) -> str:
        return "".join(text for text, _ in self.iter_strings(self.arguments.get(argument)))


def read_setup_py(repo: Repository, path: str) -> Manifest | None:
    text = repo.read_text(path)
    is_in_package = "/" in path and f"{get_parent(path)}/__init__.py" in repo.files
    is_build_script = any(name in text for name in ("setuptools", "distutils", "skbuild"))
    if not is_build_script or (is_in_package and not ("setuptools" in text and "\nsetup(" in text)):
        return None  # an ordinary module of that name
    try:
        with warnings.catch_warnings(action="ignore"):
            script = _SetupScript(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        repo.add_diagnostic(path, f"line {getattr(error, 'lineno', None) or 1}: invalid Python")
        return Manifest()
    lists = [(script.arguments.get(key), scope) for key, scope in _REQUIREMENT_KEYS.items()]
    lists += [
        (node, infer_scope(key, "optional"))
        for key, node in script.list_entries(script.arguments.get("extras_require"))
    ]
    programs = dict(script.list_entries(script.arguments.get("entry_points"))).get("console_scripts")
    return Manifest(
        name=script.get_text("name"),
        description=script.get_text("description"),
        dependencies=[
            dependency
            for node, scope in lists
            for requirement, line in script.iter_strings(node)
            for dependency in parse_requirement(requirement, Location(path, line), scope)
        ],
        entry_points=list_module_files(
            get_parent(path), (entry.partition("=")[2] for entry, _ in script.iter_strings(programs))
        ),
    )


def read_setup_cfg(repo: Repository, path: str) -> Manifest | None:
    text, config = repo.read_text(path), load_ini(repo, path)
    lists = [(config.get("options", key, fallback=""), scope) for key, scope in _REQUIREMENT_KEYS.items()]
    if config.has_section("options.extras_require"):
        lists += [(value, infer_scope(key, "optional")) for key, value in config.items("options.extras_require")]
    lines = {line.rpartition(" = ")[2].strip(): line_number for line_number, line in enumerate(text.split("\n"), 1)}
    dependencies: list[Dependency] = []
    for value, scope in lists:
        for requirement in value.split("\n"):
            dependencies += parse_requirement(requirement, Location(path, lines.get(requirement)), scope)
    name = config.get("metadata", "name", fallback="")
    programs = config.get("options.entry_points", "console_scripts", fallback="").split("\n")
    manifest = Manifest(
        name=name,
        description=config.get("metadata", "description", fallback=""),
        dependencies=dependencies,
        entry_points=list_module_files(get_parent(path), (entry.partition("=")[2] for entry in programs if entry)),
    )
    return manifest if name or dependencies else None
