"""Edit `team-creator.toml`, preserving its comments, layout and line endings."""

from collections.abc import Callable
from pathlib import Path

import tomlkit

from team_creator.config.load import parse_settings
from team_creator.model.output import CONFIG_FILE
from team_creator.write.disk import acquire_write_lock, read_file, write_files
from team_creator.write.text import decode_document, normalize_newlines


def edit_config(root: Path, edit: Callable[[tomlkit.TOMLDocument], None]) -> bool:
    """Apply `edit` to the config file in `root`, validating input and result. Return whether the file changed."""
    root = root.resolve()
    with acquire_write_lock(root):
        stored = decode_document(read_file(root, CONFIG_FILE))
        before = normalize_newlines(stored.text)
        parse_settings(before, CONFIG_FILE)
        document = tomlkit.parse(before)
        edit(document)
        after = document.as_string()
        parse_settings(after, CONFIG_FILE)
        if after != before:
            write_files(root, [(CONFIG_FILE, stored.encode(after.replace("\n", stored.newline)))])
        return after != before


def set_dropped(document: tomlkit.TOMLDocument, role: str, dropped: bool) -> None:
    roles = document.setdefault("roles", tomlkit.table(is_super_table=True))
    roles.setdefault(role, {})["drop"] = dropped
