"""Load tree-sitter grammars on first use, and parse with a timeout."""

import sys
import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Tree

from team_creator.ecosystem_specs import SPECS

MAX_PARSE_SECONDS = 1.0
MAX_TREE_DEPTH = 1000
_MAX_STRAY_TOKENS = 5000
_CHUNK_BYTES = 1024

_ENTRY_POINTS = frozendict(
    {name: entry_point for spec in SPECS.values() for name, entry_point in spec.grammars.items()},
    bash="tree_sitter_bash:language",
)


def _import_grammar_package(name: str) -> ModuleType:
    """Import the package `name`, deferring its import of `importlib.resources`, which takes 10 ms and is not needed."""
    if name not in sys.modules and (spec := find_spec(name)) and spec.loader:
        module = sys.modules[name] = module_from_spec(spec)
        vars(module)["__lazy_modules__"] = ["importlib.resources"]
        spec.loader.exec_module(module)
    return import_module(name)


@cache
def load_language(grammar: str) -> Language:
    module, function = _ENTRY_POINTS[grammar].split(":")
    return Language(getattr(_import_grammar_package(module), function)())


@cache
def compile_query(grammar: str, source: str) -> Query:
    return Query(load_language(grammar), source)


def parse_with_timeout(grammar: str, source: bytes) -> Tree | None:
    """Return the syntax tree of `source` in `grammar`, or None if parsing exceeds MAX_PARSE_SECONDS of CPU time.

    Also return None if the tree's depth or error nodes would make queries take quadratic time.
    """
    deadline, wall_deadline = time.thread_time() + MAX_PARSE_SECONDS, time.monotonic() + MAX_PARSE_SECONDS
    is_parsing = True

    def is_timed_out(*_: object) -> bool:
        # `thread_time` is a system call, and cannot pass its deadline before the wall clock does.
        return is_parsing and time.monotonic() > wall_deadline and time.thread_time() > deadline

    # The progress callback runs only if the input is a function. A looping scanner never calls it, but it does
    # read, so the input also ends at the deadline.
    def read_chunk(offset: int, _: object) -> bytes:
        return b"" if is_timed_out() else source[offset : offset + _CHUNK_BYTES]

    try:
        tree = Parser(load_language(grammar)).parse(read_chunk, progress_callback=is_timed_out)
    except ValueError:
        return None
    timed_out, is_parsing = is_timed_out(), False
    return None if timed_out or _is_too_costly_to_query(tree.root_node) else tree


def _is_too_costly_to_query(root: Node) -> bool:
    """Return whether the tree `root` exceeds the depth or error-node size above which queries take quadratic time."""
    pending = [(root, 0)] if root.descendant_count > _MAX_STRAY_TOKENS else []
    while pending:
        node, depth = pending.pop()
        if depth >= MAX_TREE_DEPTH or (node.is_error and node.child_count > _MAX_STRAY_TOKENS):
            return True
        pending += [(child, depth + 1) for child in node.children if depth + child.descendant_count >= MAX_TREE_DEPTH]
    return False


def get_node_text(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node is not None and node.text else ""


def parse_text(grammar: str, text: str) -> Tree:
    """Return the syntax tree of `text`, or an empty tree on a timeout."""
    return parse_with_timeout(grammar, text.encode()) or Parser(load_language(grammar)).parse(b"")


def iter_query_matches(grammar: str, source: str, node: Node) -> Iterator[dict[str, Node]]:
    """Run the tree-sitter query `source` on `node`, and yield a `{capture name: first node}` dict for each match."""
    for _, captures in QueryCursor(compile_query(grammar, source)).matches(node):
        yield {name: nodes[0] for name, nodes in captures.items()}
