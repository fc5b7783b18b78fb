"""Splice the team's entries into `hooks` of the user's settings, preserving every other byte."""

import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from team_creator.errors import InputError
from team_creator.schemas.lock import Scaffold
from team_creator.write.text import Document

_GUARD_EVENT = "PreToolUse"
_EVENTS = (_GUARD_EVENT, "Stop", "SubagentStop")
_LEVELS = 3  # the root object, `hooks` and an event's array
_SPACE = re.compile(r"[ \t\r\n]*")
_SEPARATOR = re.compile(r"[ \t\r\n,:]*")
_INDENT = re.compile(r"\n([ \t]+)\S")
_SCRIPT = re.compile(r"\.claude/hooks/[\w./-]+")
_DECODER = json.JSONDecoder()

NEW_FILE_SCAFFOLD = Scaffold(file=True, levels=_LEVELS)


class _Member(NamedTuple):
    key: str | None
    start: int  # the offset of the key, or of the value in an array
    value_start: int
    end: int
    value: Any


def _parse_region(region: str) -> dict[str, Any]:
    """Parse the JSON `region` into hook entries keyed by event. The 0.1.0 format, a bare guard entry, is accepted."""
    try:
        value = json.loads(region)
    except ValueError, RecursionError:
        return {}  # a damaged lock file
    if not isinstance(value, dict):
        return {}
    return value if value.keys() <= set(_EVENTS) else {_GUARD_EVENT: value}


def _format_region(value: Any) -> str:
    return _dump_json(value, "  ") + "\n"


def normalize_region(region: str) -> str:
    """Return the JSON `region` in the canonical formatting used for comparing and merging."""
    return _format_region(_parse_region(region))


def fill_region(region: str, base: str) -> str:
    """Return `region` with its missing hook entries restored from `base`, so that deleted entries are recreated."""
    return _format_region(_parse_region(base) | _parse_region(region))


def find_region(document: Document, known_texts: Iterable[str]) -> str | None:
    """Return the generated hook entries in the settings `document` as JSON, or None if there are none.

    An entry is generated if it equals an entry in `known_texts` or runs the same script as such an entry.
    """
    regions, entries = [_parse_region(text) for text in known_texts], {}
    for event in _EVENTS:
        known = [region[event] for region in regions if event in region]
        if known and (member := _find_entry(document.text, _find_containers(document.text, event), known)):
            entries[event] = member.value
    return _format_region(entries) if entries else None


def put_region(document: Document, old: str | None, new: str, scaffold: Scaffold | None) -> tuple[str, Scaffold | None]:
    """Replace the hook entries `old` with `new` in the settings `document`.

    Return the new text, and `scaffold` updated with the JSON containers that were added.
    """
    old_entries, new_entries = _parse_region(old or "{}"), _parse_region(new)
    scaffold = scaffold if old_entries else None
    for event, entry in new_entries.items():
        if entry == old_entries.get(event):
            continue
        text, added = _put_entry(document, event, old_entries.get(event), entry)
        document = replace(document, text=text)
        if added:
            arrays = {name: space for name, space in (scaffold.arrays if scaffold else {}).items() if name != event}
            arrays |= {} if added.levels or (event == _GUARD_EVENT and not scaffold) else {event: added.space}
            scaffold = replace(scaffold or added, arrays=arrays)
    removed = {event: entry for event, entry in old_entries.items() if event not in new_entries}
    return remove_region(document, _format_region(removed), scaffold or Scaffold()), scaffold


def remove_region(document: Document, old: str, scaffold: Scaffold) -> str:
    """Return the text of `document` without the hook entries `old` and any emptied container listed in `scaffold`."""
    for event, entry in reversed(_parse_region(old).items()):
        if event in scaffold.arrays:
            added = Scaffold(space=scaffold.arrays[event])
        else:
            added = scaffold if event == _GUARD_EVENT else replace(scaffold, levels=scaffold.levels or 1)
        document = replace(document, text=_remove_entry(document, event, entry, added))
    return document.text


def _put_entry(document: Document, event: str, old: Any, value: Any) -> tuple[str, Scaffold | None]:
    """Replace the hook entry `old` of `event` in `document` with `value`, or append `value` if `old` is absent.

    Return the new text and, if `value` was appended, a Scaffold that records the added containers.
    """
    text, containers = document.text, _find_containers(document.text, event)
    if old is not None and (member := _find_entry(text, containers, [old])):
        return text[: member.start] + _format_value(document, value, _LEVELS) + text[member.end :], None
    levels = _LEVELS - len(containers)
    wrapped = (value, [value], {event: [value]}, {"hooks": {event: [value]}})[levels]
    if not containers:
        return _format_value(document, wrapped, 0) + document.newline, Scaffold(
            levels=levels, space=_strip_carriage_returns(text)
        )
    depth, container = len(containers), containers[-1]
    added = (f'"{"hooks" if depth == 1 else event}": ' if levels else "") + _format_value(document, wrapped, depth)
    if members := _parse_members(text, container):
        end = members[-1].end
        return f"{text[:end]},{_format_line_break(document, depth)}{added}{text[end:]}", Scaffold(levels=levels)
    start, end = container.value_start + 1, container.end - 1
    filled = (
        text[:start]
        + _format_line_break(document, depth)
        + added
        + _format_line_break(document, depth - 1)
        + text[end:]
    )
    return filled, Scaffold(levels=levels, space=_strip_carriage_returns(text[start:end]))


def _remove_entry(document: Document, event: str, old: Any, scaffold: Scaffold) -> str:
    text, containers = document.text, _find_containers(document.text, event)
    member = _find_entry(text, containers, [old])
    assert member is not None
    space = scaffold.space.replace("\n", document.newline)
    for level, container in enumerate(reversed(containers)):
        members = _parse_members(text, container)
        index = members.index(member)
        if index:
            return text[: members[index - 1].end] + text[member.end :]
        if len(members) > 1:
            return text[: member.start] + text[members[1].start :]
        if level >= scaffold.levels:
            return text[: container.value_start + 1] + space + text[container.end - 1 :]
        member = container
    return space


def _find_containers(text: str, event: str) -> list[_Member]:
    """Return the JSON containers that exist in `text`, outermost first: root object, `hooks`, `event` array."""
    if _SPACE.fullmatch(text):
        return []
    try:
        value = json.loads(text)
        _dump_json(value, " ")  # dumping hits the recursion limit at a lower depth than loading
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: invalid JSON") from error
    except (ValueError, RecursionError) as error:
        raise InputError("invalid JSON") from error
    start = len(text) - len(text.lstrip())
    containers = [_Member(None, start, start, len(text.rstrip()), value)]
    for key, expected_type in zip(("hooks", event, None), (dict, dict, list), strict=True):
        if not isinstance(containers[-1].value, expected_type):
            subject = f"`{containers[-1].key}`" if containers[-1].key else "the top-level value"
            raise InputError(f"{subject} is not a JSON {'object' if expected_type is dict else 'array'}")
        # Among duplicate keys, the last one wins.
        member = {member.key: member for member in _parse_members(text, containers[-1])}.get(key) if key else None
        if member is None:
            break
        containers.append(member)
    return containers


def _parse_members(text: str, container: _Member) -> list[_Member]:
    def skip_separators(offset: int) -> int:
        return match.end() if (match := _SEPARATOR.match(text, offset)) else offset

    members, offset = [], skip_separators(container.value_start + 1)
    while offset < container.end - 1:
        key, value_start = None, offset
        if isinstance(container.value, dict):
            key, key_end = _DECODER.raw_decode(text, offset)
            value_start = skip_separators(key_end)
        value, end = _DECODER.raw_decode(text, value_start)
        members.append(_Member(key, offset, value_start, end, value))
        offset = skip_separators(end)
    return members


def _find_entry(text: str, containers: list[_Member], known_entries: Iterable[Any]) -> _Member | None:
    entries = _parse_members(text, containers[-1]) if len(containers) == _LEVELS else []
    texts = {_format_region(member.value): member for member in entries}
    known_texts = list(map(_format_region, known_entries))
    scripts = {script for entry in known_texts for script in _SCRIPT.findall(entry)}
    equal = [texts[entry] for entry in known_texts if entry in texts]
    same_script = [member for entry, member in texts.items() if scripts.intersection(_SCRIPT.findall(entry))]
    return next(iter(equal + same_script), None)


def _dump_json(value: Any, indent: str | None) -> str:
    # Sorted, because the host reorders keys when it saves its settings.
    return json.dumps(value, indent=indent, sort_keys=True)


def _detect_indent(document: Document) -> str | None:
    """Return the indentation unit of `document`, or None if the JSON is on one line."""
    match = _INDENT.search(document.text)
    is_one_line = ":" in document.text and "\n" not in document.text.strip()
    return match[1] if match else None if is_one_line else "  "


def _format_line_break(document: Document, depth: int) -> str:
    indent = _detect_indent(document)
    return "" if indent is None else document.newline + indent * depth


def _format_value(document: Document, value: Any, depth: int) -> str:
    return _dump_json(value, _detect_indent(document)).replace("\n", _format_line_break(document, depth))


def _strip_carriage_returns(text: str) -> str:
    return text.replace("\r", "")
