"""Format JSON as Prettier does by default. JSON has no comments, so it cannot carry an ignore marker."""

import json
import unicodedata
from typing import Any

MAX_WIDTH = 80

_encode = json.JSONEncoder(ensure_ascii=False).encode


def format_json(value: Any, indent: str = "  ") -> str:
    """Format `value` as JSON.

    Arrays, and objects inside arrays, use one line if they fit. Other objects use one line per key.
    """
    return _format_value(value, indent, "", 0, is_in_array=False) + "\n"


def _format_value(value: Any, unit: str, indent: str, used_width: int, is_in_array: bool) -> str:
    """Format `value` as JSON at `indent`. `used_width` is the number of columns that other text uses on its line."""
    if not isinstance(value, dict | list | tuple) or not value:
        return _encode(value)
    is_object = isinstance(value, dict)
    if (is_in_array or not is_object) and (line := _format_inline(value, MAX_WIDTH - used_width)):
        return line
    inner = indent + unit
    members = [(f"{_encode(key)}: ", value[key]) for key in value] if is_object else [("", item) for item in value]
    lines = []
    for number, (prefix, item) in enumerate(members, start=1):
        comma = "," if number < len(members) else ""
        width = _measure_width(inner + prefix + comma)
        lines.append(prefix + _format_value(item, unit, inner, width, not is_object) + comma)
    if not is_object and all(type(item) in (int, float) for item in value):
        lines = _fill_lines(lines, MAX_WIDTH - len(inner))
    opening, closing = "{}" if is_object else "[]"
    return f"{opening}\n{inner}" + f"\n{inner}".join(lines) + f"\n{indent}{closing}"


def _format_inline(value: Any, max_width: int) -> str:
    """Return `value` as one line of JSON, or "" if the line exceeds `max_width` or Prettier would split it."""
    if not isinstance(value, dict | list | tuple) or not value:
        return _encode(value)
    if len(value) > max_width // 3 or _is_table(value):
        return ""
    items = [_format_inline(item, max_width) for item in (value.values() if isinstance(value, dict) else value)]
    if isinstance(value, dict):
        line = "{ " + ", ".join(f"{_encode(key)}: {item}" for key, item in zip(value, items, strict=True)) + " }"
    else:
        line = f"[{', '.join(items)}]"
    return line if all(items) and _measure_width(line) <= max_width else ""


def _is_table(value: Any) -> bool:
    """Return whether `value` is an array of two or more objects (or arrays), each with two or more members."""
    return not isinstance(value, dict) and any(
        len(value) > 1 and all(isinstance(item, kind) and len(item) > 1 for item in value)
        for kind in (dict, (list, tuple))
    )


def _fill_lines(items: list[str], max_width: int) -> list[str]:
    lines = items[:1]
    for item in items[1:]:
        joined = f"{lines[-1]} {item}"
        lines[-1:] = [joined] if len(joined) <= max_width else [lines[-1], item]
    return lines


def _measure_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char))
