"""Build plain values from libyaml's events.

PyYAML's loaders drop line numbers, reject unknown tags, read `on` as True and overflow the C stack on deep nesting.
"""

from collections.abc import Callable
from typing import Any

import yaml
from msgspec import Struct

lazy from team_creator.extract.limits import LimitError

MAX_DEPTH = 100
MAX_VALUES = 1_000_000  # with aliases expanded
_CHARACTERS_PER_VALUE = 16  # a long scalar counts towards MAX_VALUES once per this many characters

# Maps (id of the container, key or index) to the entry's line number.
LineIndex = dict[tuple[int, str | int], int]


class _OpenCollection(Struct):
    """A sequence or mapping whose end event has not been parsed yet."""

    value: Any
    anchor: str | None = None
    start_count: int = 0
    key: str | None = None

    def add_value(self, value: Any, line: int, lines: LineIndex) -> None:
        if isinstance(self.value, list):
            lines[id(self.value), len(self.value)] = line
            self.value.append(value)
        elif self.key is None:
            self.key = value if isinstance(value, str) else ""
            lines[id(self.value), self.key] = line
        else:
            self.value[self.key] = value
            self.key = None

    def apply_merge_keys(self) -> None:
        if isinstance(self.value, dict) and "<<" in self.value:
            merged = self.value.pop("<<")
            for base in merged if isinstance(merged, list) else [merged]:
                for key, value in base.items() if isinstance(base, dict) else ():
                    self.value.setdefault(key, value)


def parse_yaml(text: str, resolve_plain: Callable[[str], Any] = str) -> tuple[list[Any], LineIndex]:
    """Return the YAML documents in `text` and an index of line numbers. Raise ValueError if `text` is invalid.

    Scalars are strings, unless `resolve_plain` is given to convert the unquoted scalars.
    """
    try:
        return _build_documents(text, resolve_plain)
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from error


def _build_documents(text: str, resolve_plain: Callable[[str], Any]) -> tuple[list[Any], LineIndex]:
    lines: LineIndex = {}
    stack = [_OpenCollection([])]
    anchors: dict[str | None, tuple[Any, int]] = {}
    value_count = 0
    for event in yaml.parse(text, Loader=yaml.CBaseLoader):
        line = event.start_mark.line + 1 if event.start_mark else 0
        if isinstance(event, yaml.ScalarEvent):
            size = 1 + len(event.value) // _CHARACTERS_PER_VALUE
            scalar = resolve_plain(event.value) if event.implicit[0] else event.value
            anchors[event.anchor] = scalar, size
            stack[-1].add_value(scalar, line, lines)
            value_count += size
        elif isinstance(event, yaml.CollectionStartEvent):
            container: Any = {} if isinstance(event, yaml.MappingStartEvent) else []
            stack[-1].add_value(container, line, lines)
            stack.append(_OpenCollection(container, event.anchor, value_count))
            value_count += 1
            if len(stack) > MAX_DEPTH:
                raise LimitError(f"nested deeper than {MAX_DEPTH} levels", line)
        elif isinstance(event, yaml.CollectionEndEvent):
            collection = stack.pop()
            collection.apply_merge_keys()
            anchors[collection.anchor] = collection.value, value_count - collection.start_count
        elif isinstance(event, yaml.AliasEvent):
            value, size = anchors.get(event.anchor, ("", 1))
            stack[-1].add_value(value, line, lines)
            value_count += size
            if value_count > MAX_VALUES:
                raise LimitError(f"its aliases expand to more than {MAX_VALUES:,} values", line)
    return stack[0].value, lines
