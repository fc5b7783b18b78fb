"""Build a Module from query captures. All languages share the capture names listed in docs/ecosystems.md."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from team_creator.ecosystem_specs import Syntax
from team_creator.model.code import Import, Module, Symbol
from team_creator.scan.classify import File

_QUOTES = "\"'`"
_MAX_NAME = 200
_MAX_GROUP = 4_000
_NAME = re.compile(r"[\w$\\.:]+")
_TAG_KEY = re.compile(r'(\w{1,20}):"')
_GROUP_TOKEN = re.compile(r"\sas\s+\w+|//.*|[{},]|[^\s{},]+")


class _Captures:
    """The nodes of each capture name in source order. Captures are associated by position alone."""

    def __init__(self, source: bytes, captures: dict[str, list[Node]]) -> None:
        self.source = source
        self._nodes = {name: {node.start_byte: node for node in nodes} for name, nodes in captures.items()}
        self.definitions = self.list_nodes("definition")
        self._definition_starts = [node.start_byte for node in self.definitions]
        self._arguments = sorted(self._nodes.get("argument", ()))

    def list_nodes(self, name: str) -> list[Node]:
        return [node for _, node in sorted(self._nodes.get(name, {}).items())]

    def get_text(self, node: Node, limit: int = _MAX_NAME) -> str:
        start = node.start_byte
        return self.source[start : min(node.end_byte, start + limit)].decode(errors="replace")

    def list_symbols(self, name: str) -> tuple[Symbol, ...]:
        return tuple(Symbol(self.get_text(node).strip(_QUOTES), _get_line(node)) for node in self.list_nodes(name))

    def list_owned_symbols(self, name: str) -> tuple[Symbol, ...]:
        """Return a Symbol for each node of the capture `name`, with its owning definition and call argument."""
        return tuple(
            Symbol(match[0], _get_line(node), self.find_owner(node, name == "decorator"), self._find_argument(node))
            for node in self.list_nodes(name)
            if (match := _NAME.search(self.get_text(node).replace("->", ".")))
        )

    def find_owner(self, node: Node, is_prefix: bool = False) -> str:
        """Return the name of the last definition before `node`, or "" if there is none.

        If `is_prefix` (a decorator), prefer the next definition when it has the same indentation as `node`.
        """
        index = bisect_right(self._definition_starts, node.start_byte)
        following = self.definitions[index] if is_prefix and index < len(self.definitions) else None
        if following and self._get_indent(following) == self._get_indent(node):
            return self.get_text(following)
        return self.get_text(self.definitions[index - 1]) if index else ""

    def _get_indent(self, node: Node) -> int:
        line_prefix = self.source[node.start_byte - node.start_point[1] : node.start_byte]
        return len(line_prefix) - len(line_prefix.lstrip())

    def _find_argument(self, callee: Node) -> str:
        index = bisect_left(self._arguments, callee.end_byte)
        if index == len(self._arguments) or self.source[callee.end_byte : self._arguments[index]].strip(b"( \t\n"):
            return ""
        return self.get_text(self._nodes["argument"][self._arguments[index]]).strip(_QUOTES)


def _get_line(node: Node) -> int:
    return node.start_point[0] + 1


def build_module(file: File, syntax: Syntax, source: bytes, nodes: dict[str, list[Node]]) -> Module:
    captures = _Captures(source, nodes)
    imports, type_imports = _build_imports(captures, syntax)
    tags = (
        Symbol(f"{key}:", _get_line(tag), captures.find_owner(tag))
        for tag in captures.list_nodes("tag")
        for key in _TAG_KEY.findall(captures.get_text(tag))
    )
    return Module(
        path=file.path,
        language=file.language,
        imports=imports,
        type_imports=type_imports,
        namespace=next((symbol.name for symbol in captures.list_symbols("namespace")), ""),
        definitions=captures.list_symbols("definition"),
        models=captures.list_symbols("model"),
        starts=captures.list_symbols("start"),
        decorators=captures.list_owned_symbols("decorator"),
        routes=captures.list_owned_symbols("route"),
        bases=captures.list_owned_symbols("base"),
        calls=captures.list_owned_symbols("call"),
        fields=(*captures.list_owned_symbols("field"), *tags),
    )


def _build_imports(captures: _Captures, syntax: Syntax) -> tuple[tuple[Import, ...], tuple[Import, ...]]:
    """Return the run-time imports and the type-only imports in `captures`."""
    nodes = captures.list_nodes("import")
    names = _index_imported_names(captures, nodes, syntax)
    type_spans = [(node.start_byte, node.end_byte) for node in captures.list_nodes("import.types")]
    type_names = {captures.get_text(node) for node in captures.list_nodes("import.type")}
    local = {node.start_byte for node in captures.list_nodes("import.local")}
    imports: dict[bool, list[Import]] = {False: [], True: []}
    for index, node in enumerate(nodes):
        start, imported_names = node.start_byte, names.get(index, [])
        is_type = any(low <= start < high for low, high in type_spans)
        is_type |= bool(imported_names and type_names.issuperset(imported_names))
        for module in _expand_import_group(captures.get_text(node, _MAX_GROUP).strip(_QUOTES + "<>")):
            path = f"./{module.lstrip('/')}" if start in local and not module.startswith(".") else module
            imports[is_type].append(Import(path, _get_line(node), tuple(dict.fromkeys(imported_names))))
    return tuple(imports[False]), tuple(imports[True])


def _index_imported_names(captures: _Captures, imports: list[Node], syntax: Syntax) -> dict[int, list[str]]:
    starts = [node.start_byte for node in imports]
    names = defaultdict(list)
    for node in captures.list_nodes("import.name"):
        following = bisect_right(starts, node.start_byte)
        names[following if syntax.names_first else following - 1].append(captures.get_text(node))
    return names


def _expand_import_group(text: str) -> Iterator[str]:
    """Yield each path of the grouped import `text`: `a::{b, c::{d as e}}` gives `a::b` and `a::c::d`."""
    if "{" not in text:
        yield text.partition(" as ")[0]
        return
    prefixes, path = [""], ""
    for token in _GROUP_TOKEN.findall(text):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token in ",}" and path:
            yield (prefixes[-1] + path).removesuffix("::self")
        if token == "}" and len(prefixes) > 1:
            prefixes.pop()
        if token in "{,}":
            path = ""
        elif not token[0].isspace() and not token.startswith("//"):
            path = token
