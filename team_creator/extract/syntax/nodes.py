"""Helpers for manifest readers that use a tree-sitter grammar."""

from collections.abc import Iterator

from tree_sitter import Node

from team_creator.extract.grammars import get_node_text, parse_with_timeout
from team_creator.model.base import Location
from team_creator.scan.repository import Repository

MAX_MANIFEST_BYTES = 2**18


def parse_file(repo: Repository, path: str, grammar: str, text: str) -> list[Node]:
    """Return the top-level named nodes of `text`, the source of `path`, or [] with a diagnostic on a timeout."""
    if (path, grammar) not in repo.documents:
        repo.documents[path, grammar] = parse_with_timeout(grammar, text.encode())
    if (tree := repo.documents[path, grammar]) is None:
        repo.add_diagnostic(path, "not read: parsing timed out")
    return tree.root_node.named_children if tree else []


def iter_nodes(repo: Repository, path: str, grammar: str) -> Iterator[Node]:
    """Yield every named node of the file `path` in source order."""
    pending = parse_file(repo, path, grammar, repo.read_text(path, MAX_MANIFEST_BYTES))[::-1]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.named_children)


def parse_literal(node: Node | None) -> str:
    """Return the value of a Ruby or Elixir string or symbol literal, or an empty string for any other node."""
    text = get_node_text(node).removesuffix(".freeze")
    if text.startswith("%q"):
        return text[3:-1]
    return text.strip("\"':") if text.startswith(("'", '"', ":")) and "#{" not in text else ""


def get_location(path: str, node: Node) -> Location:
    return Location(path, node.start_point.row + 1)
