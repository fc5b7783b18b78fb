"""Read and edit the `[[notes]]` tables of `team-creator.toml`."""

from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec
import tomlkit

from team_creator.config.load import read_repository_settings
from team_creator.errors import InputError
from team_creator.schemas.config import NoteConfig
from team_creator.write.config_file import edit_config


def read_notes(root: Path) -> list[NoteConfig]:
    return msgspec.convert(read_repository_settings(root).get("notes", []), list[NoteConfig])


def add_notes(root: Path, notes: Sequence[NoteConfig]) -> None:
    def append_note_entries(document: tomlkit.TOMLDocument) -> None:
        for note in notes:
            document.setdefault("notes", tomlkit.aot()).append(msgspec.to_builtins(note))

    edit_config(root, append_note_entries)


def remove_notes(root: Path, numbers: Collection[int]) -> list[NoteConfig]:
    """Remove and return the notes at the 1-based positions `numbers`."""
    removed: list[NoteConfig] = []

    def delete_note_entries(document: tomlkit.TOMLDocument) -> None:
        entries = document.get("notes", [])
        if unknown := [number for number in numbers if not 0 < number <= len(entries)]:
            raise InputError(f"note {unknown[0]} does not exist: `team-creator note list` prints the numbers")
        for number in sorted(set(numbers), reverse=True):
            removed.insert(0, msgspec.convert(entries[number - 1].unwrap(), NoteConfig))
            del entries[number - 1]
        if not entries:
            del document["notes"]

    edit_config(root, delete_note_entries)
    return removed
