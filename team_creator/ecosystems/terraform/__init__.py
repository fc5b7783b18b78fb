"""Terraform and OpenTofu: providers and local modules, read with tree-sitter."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from team_creator.ecosystems import Manifest, Plugin, make_dependency, parse_repository_name
from team_creator.extract.build_script import MAX_SCRIPT_BYTES
from team_creator.extract.grammars import get_node_text
from team_creator.extract.syntax.nodes import get_location, parse_file
from team_creator.model.packages import Dependency
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository

_BUILT_IN_PROVIDER = "terraform"
# Files without a match, such as those of variables and outputs, are not parsed.
_RELEVANT_BLOCK = re.compile(r'required_providers|(?:provider|resource|module)[ \t]++(?:"|[\w-]++[ \t\w"-]{0,200}+\{)')
_UNUSED_BODY = re.compile(r"(\n(?:resource|data|variable|output|locals) [^\n{#]*+\{)((?:\n(?:[ \t].*+)?+)++)(?=\})")


def _remove_body(match: re.Match[str]) -> str:
    """Return the HCL block `match` with its body replaced by newlines, to reduce parse time.

    Return the block unchanged if it contains a comment or heredoc delimiter.
    """
    return match[0] if re.search(r"/\*|\*/|<<", match[0]) else match[1] + "\n" * match[2].count("\n")


def _find_nodes(nodes: Iterable[Node], *types: str) -> Iterator[Node]:
    """Yield the outermost nodes with a type in `types` from `nodes` and their descendants, in source order."""
    pending = list(nodes)[::-1]
    while pending:
        node = pending.pop()
        if node.type in types:
            yield node
        else:
            pending += reversed(node.named_children)


def _index_attributes(node: Node) -> dict[str, Node]:
    """Map the name of each attribute of the block or object `node` to its value, ignoring nested blocks."""
    entries = _find_nodes(node.named_children, "attribute", "object_elem", "block")
    return {get_node_text(entry.child(0)).strip('"'): entry.children[-1] for entry in entries if entry.type != "block"}


def _parse_string(node: Node | None) -> str:
    """Return the value of `node` if it is a quoted string without interpolation, and "" otherwise."""
    match = re.fullmatch(r'"([^"$]*)"', get_node_text(node))
    return match[1] if match else ""


def _read_required_providers(path: str, terraform_block: Node) -> Iterator[Dependency]:
    for block in _find_nodes(terraform_block.named_children, "block"):
        for name, value in (
            _index_attributes(block).items() if get_node_text(block.child(0)) == "required_providers" else ()
        ):
            settings = _index_attributes(value)
            provider = parse_repository_name(_parse_string(settings.get("source"))) or name
            version = _parse_string(settings.get("version", value))
            yield make_dependency(provider, get_location(path, value), version)


def read_configuration(repo: Repository, path: str) -> Manifest:
    text = repo.read_text(path, MAX_SCRIPT_BYTES)
    text = _UNUSED_BODY.sub(_remove_body, text) if _RELEVANT_BLOCK.search(text) else ""
    required: list[Dependency] = []
    implied, links = [], []
    for block in _find_nodes(parse_file(repo, path, "hcl", text), "block"):
        match get_node_text(block.child(0)):
            case "terraform":
                required += _read_required_providers(path, block)
            case "provider" | "resource":
                provider = re.match(r'"?([a-z0-9-]+)', get_node_text(block.child(1)))
                if provider and provider[1] != _BUILT_IN_PROVIDER:
                    implied.append(make_dependency(provider[1], get_location(path, block)))
            case "module":
                if (source := _parse_string(_index_attributes(block).get("source"))).startswith(("./", "../")):
                    links.append(join_path(get_parent(path), source))
    return Manifest(dependencies=required + implied, links=links)


PLUGIN = Plugin({"configuration": read_configuration})
