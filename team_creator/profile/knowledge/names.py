"""The lookup tables of `names.toml`, and predicates that classify a file by its name."""

from functools import cache
from pathlib import Path

import msgspec
import rtoml

from team_creator.model.base import Table
from team_creator.model.paths import get_stem


class NameTables(Table, frozen=True):
    index_stems: frozenset[str]
    wiring_stems: frozenset[str]
    support_stems: frozenset[str]
    document_suffixes: tuple[str, ...]


@cache
def load_names() -> NameTables:
    return msgspec.convert(rtoml.load(Path(__file__).with_name("names.toml")), NameTables)


def is_index_file(path: str) -> bool:
    return get_stem(path).lower() in load_names().index_stems


def is_wiring_file(path: str) -> bool:
    return get_stem(path).lower() in load_names().wiring_stems


def is_support_file(path: str) -> bool:
    name = get_stem(path).lower()
    return name in load_names().support_stems or name.startswith(("_", "base_", "abstract", "application_"))
