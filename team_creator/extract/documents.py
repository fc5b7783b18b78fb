"""Load TOML, JSON and YAML files as `Node` trees, in which a missing key or a wrong type yields an empty value.

The JSON5 and YAML libraries are imported lazily: importing them eagerly would add a tenth to the run time of `check`.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import msgspec
lazy import pyjson5

from team_creator.model.base import Location
from team_creator.scan.repository import Repository
lazy from team_creator.extract.limits import LimitError, format_parse_error
lazy from team_creator.extract.toml_text import parse_toml
lazy from team_creator.extract.yaml_tree import LineIndex, parse_yaml

MAX_JSON_DEPTH = 100

# Beyond these search limits a node inherits its parent's line, so that a huge document takes linear time.
_MAX_SCANNED_LENGTH = 50_000_000
_MAX_KEY_CANDIDATES = 200
_MAX_LINE_PREFIX_LENGTH = 200
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_BEFORE_KEY = frozenset("\"'.[{, \t\n")
_AFTER_KEY = re.compile(r"""["']?[ \t]*[=:.\]]""")

type _Parser = Callable[[str], tuple[list[Any], LineIndex | None]]


class _Source:
    def __init__(self, path: str, text: str, lines: LineIndex | None) -> None:
        self.path, self.text, self.lines = path, text, lines
        self.scanned_length = 0  # the number of characters scanned to locate nodes

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]


class Node:
    """A value in a document: `document["tool"]["ruff"]["line-length"].text` never raises."""

    __slots__ = ("_offset", "_parent", "_source", "key", "value")

    def __init__(self, value: Any, source: _Source, parent: Node | None = None, key: str | int = "") -> None:
        self.value, self.key = value, key
        self._source, self._parent = source, parent
        self._offset: int | None = None if parent is not None else 0

    def __bool__(self) -> bool:
        """Return whether the value is present. An empty table and `false` count as present."""
        return self.value is not None

    def __getitem__(self, key: str) -> Node:
        return Node(self.value.get(key) if isinstance(self.value, dict) else None, self._source, self, key)

    def __iter__(self) -> Iterator[Node]:
        """Iterate over the elements of a list value. Treat any other non-null value as a one-element list."""
        if isinstance(self.value, list):
            return (Node(value, self._source, self, index) for index, value in enumerate(self.value))
        return iter([self] if self else [])

    def items(self) -> list[tuple[str, Node]]:
        return [(key, self[key]) for key in self.value] if isinstance(self.value, dict) else []

    @property
    def text(self) -> str:
        """The scalar value as a string, or "". YAML scalars keep their source spelling, such as `3.10` and `on`."""
        if isinstance(self.value, bool):
            return str(self.value).lower()
        return str(self.value) if isinstance(self.value, str | int | float) else ""

    @property
    def boolean(self) -> bool | None:
        """The value as a boolean, accepting YAML spellings (`true`, `yes`, `on`), or None for any other value."""
        return _BOOLEANS.get(self.text.lower())

    @property
    def texts(self) -> list[str]:
        return [text for element in self if (text := element.text)]

    @property
    def location(self) -> Location:
        """The location of this node's key or list element. A YAML block scalar is located at its `|` indicator."""
        source = self._source
        if self._parent is None:
            return Location(source.path)
        if source.lines is not None:
            line = source.lines.get((id(self._parent.value), self.key))
            return Location(source.path, line) if line else self._parent.location
        return Location(source.path, bisect_right(source.line_starts, self._find_offset()))

    def _find_offset(self) -> int:
        """Return this node's text offset, found by text search because TOML and JSON parsers record no positions."""
        if self._offset is None:
            start = self._parent._find_offset() if self._parent is not None else 0
            source, offset = self._source, start
            if source.scanned_length < _MAX_SCANNED_LENGTH:
                if isinstance(self.key, str):
                    offset = _find_key(source.text, self.key, start)
                else:
                    offset = _find_scalar(source.text, self.text, start)
                source.scanned_length += (offset if offset >= 0 else len(source.text)) - start
            self._offset = max(offset, start)
        return self._offset


def _find_key(text: str, key: str, start: int) -> int:
    offset = text.find(key, start)
    for _ in range(_MAX_KEY_CANDIDATES):
        if offset < 0 or _is_key(text, offset, len(key), is_top_level=start == 0):
            return offset
        offset = text.find(key, offset + 1)
    return -1


def _is_key(text: str, offset: int, length: int, is_top_level: bool) -> bool:
    if not (offset == 0 or text[offset - 1] in _BEFORE_KEY) or not _AFTER_KEY.match(text, offset + length):
        return False
    if text[offset - 1 : offset] == '"' and not text.startswith('"', offset + length):  # `"build:css"` is not `"build"`
        return False
    line_prefix = text[max(0, offset - _MAX_LINE_PREFIX_LENGTH) : offset].rpartition("\n")[2].lstrip()
    return not line_prefix.startswith(("#", "//")) and not (is_top_level and line_prefix.endswith("."))


def _find_scalar(text: str, value: str, start: int) -> int:
    offset = text.find(f'"{value}"', start) if value else start
    return offset if offset >= 0 else text.find(value, start)


def _parse_json(text: str) -> tuple[list[Any], None]:
    if text.count("{") + text.count("[") <= MAX_JSON_DEPTH:
        with suppress(msgspec.MsgspecError):  # most files are strict JSON, which needs no further library
            return [msgspec.json.decode(text)], None
    try:
        return [pyjson5.decode(text, maxdepth=MAX_JSON_DEPTH)], None
    except pyjson5.Json5NestingTooDeep as error:
        raise LimitError(f"nested deeper than {MAX_JSON_DEPTH} levels", 1) from error
    except pyjson5.Json5Exception as error:
        position = re.search(r"near (\d+)", str(error.args[0]))
        line = text.count("\n", 0, int(position[1])) + 1 if position else 1
        raise ValueError(f"at line {line}") from error


def _load_documents(repo: Repository, path: str, format_name: str, parse: _Parser) -> list[Node]:
    if (path, format_name) not in repo.documents:
        text = repo.read_text(path)
        try:
            values, lines = parse(text) if text.strip() else ([], None)
        except ValueError as error:
            repo.add_diagnostic(path, format_parse_error(error, format_name))
            values, lines = [], None
        source = _Source(path, text, lines)
        repo.documents[path, format_name] = [Node(value, source) for value in values or [None]]
    documents: list[Node] = repo.documents[path, format_name]
    return documents


def load_toml(repo: Repository, path: str) -> Node:
    """Return the cached root node of the TOML file `path`, or an empty node if the file is missing or invalid.

    An invalid file also adds a diagnostic to `repo`.
    """
    return _load_documents(repo, path, "TOML", lambda text: ([parse_toml(text)], None))[0]


def load_json(repo: Repository, path: str) -> Node:
    """Return the cached root node of the JSON file `path`, allowing comments and trailing commas."""
    return _load_documents(repo, path, "JSON", _parse_json)[0]


def load_yaml_all(repo: Repository, path: str) -> list[Node]:
    return _load_documents(repo, path, "YAML", parse_yaml)


def load_yaml(repo: Repository, path: str) -> Node:
    """Return the root node of the last YAML document in `path`. An earlier document is usually a header."""
    return load_yaml_all(repo, path)[-1]
