"""Load the built-in catalog and merge user-defined entries into it."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, get_args
lazy from difflib import get_close_matches

import msgspec
import rtoml

from team_creator.catalog.entry import ECOSYSTEMS, FILE_KINDS, SIGNAL_KINDS, CatalogEntry, VersionNote, get_signal_kind
from team_creator.catalog.index import Catalog
from team_creator.catalog.notes import parse_version
from team_creator.errors import InputError
from team_creator.model.output import CONFIG_FILE
from team_creator.model.stack import Capability

TECHNOLOGIES_DIRECTORY = Path(__file__).with_name("technologies")
NOTES_FILE = Path(__file__).with_name("notes.toml")
_FILE_PATTERN = r"[^*]+\*?|([^*]+/)?\*[^*/]*\.[^*/.]+"


@cache
def load_builtin_catalog() -> Catalog:
    return _parse_catalog(path.read_text(encoding="utf-8") for path in sorted(TECHNOLOGIES_DIRECTORY.glob("*.toml")))


def load_catalog_subset(ids: Collection[str], overrides: Mapping[str, Mapping[str, Any]]) -> Catalog:
    """Return a catalog with at least the entries `ids`. Without `overrides`, parse only those entries, for speed."""
    if overrides:
        return load_catalog(overrides)
    text = "".join(f"\n{path.read_text(encoding='utf-8')}" for path in TECHNOLOGIES_DIRECTORY.glob("*.toml"))
    starts = [start for key in ids if (start := text.find(f"\n{key} = {{")) >= 0]
    return _parse_catalog(text[start : text.index("}\n", start) + 1] for start in starts)


def _parse_catalog(documents: Iterable[str]) -> Catalog:
    tables = {key: table for document in documents for key, table in rtoml.loads(document).items()}
    for key, notes in rtoml.load(NOTES_FILE).items():
        if key in tables:
            tables[key]["notes"] = notes
    return Catalog(msgspec.convert(tables, dict[str, CatalogEntry]))


def load_catalog(overrides: Mapping[str, Mapping[str, Any]]) -> Catalog:
    """Return the built-in catalog merged key by key with `overrides`. Raise InputError for an invalid override."""
    if not overrides:
        return load_builtin_catalog()
    entries = dict(load_builtin_catalog().entries)
    known_ids = entries.keys() | overrides.keys()
    for key, table in overrides.items():
        base = msgspec.to_builtins(entries[key]) if key in entries else {}
        try:
            entries[key] = parse_entry(base | dict(table), known_ids)
        except ValueError as error:
            raise InputError(f"{CONFIG_FILE}: technologies.{key}: {error}") from error
    return Catalog(entries)


def parse_entry(table: Mapping[str, Any], known_ids: Collection[str]) -> CatalogEntry:
    """Convert `table` to a CatalogEntry. Raise ValueError if a value is invalid or a name is unknown."""
    _require_known_values("key", list(table), CatalogEntry.__struct_fields__)
    for note in _get_typed_items(table, "notes", dict):
        _require_known_values("key of a note", list(note), VersionNote.__struct_fields__)
    _require_known_values("capability", _get_typed_items(table, "does", str), get_args(Capability))
    entry = msgspec.convert(table, CatalogEntry)
    _require_known_values("ecosystem", list(map(get_signal_kind, entry.packages)), ECOSYSTEMS)
    _require_known_values("kind of signal", list(map(get_signal_kind, entry.signals)), SIGNAL_KINDS)
    _require_known_values("technology", list(entry.implies), known_ids)
    if not entry.does:
        raise ValueError("`does` needs at least one capability")
    for signal in entry.packages + entry.signals:
        _check_signal(signal)
    for bound in (bound for note in entry.notes for bound in (note.since, note.until) if bound):
        if not parse_version(bound):
            raise ValueError(f"{bound!r} is not a version")
    return entry


def _check_signal(signal: str) -> None:
    kind, _, value = signal.partition(":")
    parts = value.split(":", 1)
    if not all(parts) or (kind in ("text", "import") and len(parts) == 1):
        raise ValueError(f"the signal {signal!r} is incomplete")
    if kind in FILE_KINDS and not re.fullmatch(_FILE_PATTERN, parts[0]):
        raise ValueError(f"{signal!r} is not a pattern: write `name`, `start*`, `*end.ext` or `directory/*`")
    if kind not in FILE_KINDS and signal != signal.lower():
        raise ValueError(f"write the signal {signal!r} in lower case")


def _get_typed_items(table: Mapping[str, Any], key: str, item_type: type) -> list[Any]:
    """Return the items of type `item_type` in the list `table[key]`, or [] if that value is not a list."""
    value = table.get(key)
    return [item for item in value if isinstance(item, item_type)] if isinstance(value, list | tuple) else []


def _require_known_values(label: str, values: list[str], valid_values: Collection[str]) -> None:
    for value in values:
        if value not in valid_values:
            closest = get_close_matches(value, sorted(valid_values), n=1, cutoff=0)[0]
            raise ValueError(f"unknown {label} {value!r}; the nearest is {closest!r}")
