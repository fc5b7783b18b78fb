"""Elixir, Erlang and Gleam: mix.exs, rebar.config and gleam.toml."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from team_creator.ecosystems import Manifest, Plugin, Scope, make_dependency
from team_creator.ecosystems.namespaces import NamespaceResolver
from team_creator.extract.build_script import PERCENT_COMMENTS, BuildScript
from team_creator.extract.documents import load_toml
from team_creator.extract.grammars import get_node_text, iter_query_matches, parse_text
from team_creator.extract.syntax.nodes import get_location, iter_nodes, parse_literal
from team_creator.extract.tasks.values import FORWARDED_ARGUMENTS, OPAQUE, Task
from team_creator.model.base import Location
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository

# A tuple is a dependency if it has a version or one of these options.
_SOURCE_OPTIONS = {"git", "github", "path", "in_umbrella"}
_VERSION_STARTS = tuple("~<>=0123456789")
_ALIASES_QUERY = """(_ target: (_) . (_ . (_) @name (#match? @name "^aliases"))
  (_ "do" (_ "[" (keywords (_ key: (_) @key value: (_) @value)))))"""


def _index_keywords(nodes: list[Node]) -> dict[str, Node]:
    """Map the keyword of each `pair` node in `nodes` to its value node. The first occurrence of a keyword is used."""
    pairs = (node.named_children for node in reversed(nodes) if node.type == "pair")
    return {get_node_text(parts[0]).strip(": \n"): parts[-1] for parts in pairs}


def read_mix(repo: Repository, path: str) -> Manifest:
    directory, nodes = get_parent(path), list(iter_nodes(repo, path, "elixir"))
    dependencies, links = [], []
    for parts in (node.named_children for node in nodes if node.type == "tuple"):
        if len(parts) < 2 or parts[0].type != "atom":
            continue
        name, version, options = (
            parse_literal(parts[0]),
            parse_literal(parts[1]),
            _index_keywords(parts[-1].named_children),
        )
        only = get_node_text(options.get("only"))
        scope: Scope = "dev" if only and ":prod" not in only else "optional" if "optional" in options else "runtime"
        if "in_umbrella" in options or "path" in options:
            links += (
                [join_path(directory, parse_literal(options.get("path")) or f"../{name}")] if scope != "dev" else []
            )
        elif (
            version.startswith(_VERSION_STARTS)
            or _SOURCE_OPTIONS & options.keys()
            or get_node_text(parts[1]).startswith("@")
        ):
            dependencies.append(make_dependency(name, get_location(path, parts[0]), version, scope))
    settings = {key: parse_literal(value) for key, value in _index_keywords(nodes).items()}
    return Manifest(
        name=settings.get("app", ""),
        description=settings.get("description", ""),
        dependencies=dependencies,
        links=links,
        members=[f"{settings['apps_path']}/*"] if settings.get("apps_path") else None,
    )


def read_rebar(repo: Repository, path: str) -> Manifest:
    script = BuildScript(repo, path, PERCENT_COMMENTS)
    dependencies = []
    for start, end in script.find_blocks(r"(?m)^\{deps\s*,\s*\["):
        depth = 0
        for match, _ in script.find_matches(r'"[^"]*"|([{\[])|([}\]])|(?:(?<=[\[,{])\s*+)([a-z]\w*+)', (start, end)):
            depth += bool(match[1]) - bool(match[2])
            opens_entry = depth == 1 and script.text[match.start() - 1] == "{"
            if match[3] and (depth == 0 or opens_entry):
                dependencies.append(make_dependency(match[3], script.get_location(match.start(3))))
    return Manifest(dependencies=dependencies)


def read_gleam(repo: Repository, path: str) -> Manifest:
    document = load_toml(repo, path)
    sections: dict[str, Scope] = {"dependencies": "runtime", "dev-dependencies": "dev"}
    dependencies = [
        make_dependency(name, node.location, node.text, scope)
        for section, scope in sections.items()
        for name, node in document[section].items()
    ]
    return Manifest(name=document["name"].text, description=document["description"].text, dependencies=dependencies)


def read_mix_aliases(repo: Repository, path: str) -> Iterator[Task]:
    text = repo.read_text(path)
    for captures in (
        iter_query_matches("elixir", _ALIASES_QUERY, parse_text("elixir", text).root_node) if "aliases" in text else ()
    ):
        lines = re.findall(r'"([^"\n]+)"', get_node_text(captures["value"]))
        body = "\n".join(line[4:] if line.startswith("cmd ") else f"mix {line}" for line in lines)
        location = Location(path, captures["key"].start_point[0] + 1)
        yield Task(
            get_node_text(captures["key"]).strip('": \n'), body + FORWARDED_ARGUMENTS if body else OPAQUE, location
        )


PLUGIN = Plugin(
    {"mix": read_mix, "rebar": read_rebar, "gleam": read_gleam},
    create_resolver=NamespaceResolver,
    task_readers={"mix": read_mix_aliases},
)
