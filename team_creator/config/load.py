"""Read and merge the repository's settings and an organisation's defaults."""

import os
from pathlib import Path
from typing import Any

from team_creator.config.validate import validate_settings
from team_creator.errors import InputError
from team_creator.model.output import CONFIG_FILE
from team_creator.scan.reading import read_text
lazy from team_creator.extract.limits import format_parse_error
lazy from team_creator.extract.toml_text import parse_toml
lazy from team_creator.util.redact import redact_command, redact_text

Settings = dict[str, Any]

MAX_CONFIG_BYTES = 2**20

# Keys that grant tools. `memory` is one, since the host adds Write and Edit for it.
_PRIVILEGED_KEYS = ("tools", "memory")
# Lists that are concatenated, not replaced, when settings are merged.
_CONCATENATED_KEYS = ("exclude", "commands", "notes")


def parse_settings(text: str, source: str) -> Settings:
    try:
        settings = parse_toml(text)
    except ValueError as error:
        raise InputError(f"{source}: {format_parse_error(error, 'TOML')}") from error
    validate_settings(settings, source)
    return settings


def read_repository_settings(root: Path) -> Settings:
    """Return the settings from the configuration file in the resolved `root`, or {} if there is none."""
    try:
        return parse_settings(read_text(root, CONFIG_FILE, MAX_CONFIG_BYTES), CONFIG_FILE)
    except FileNotFoundError, NotADirectoryError:
        return {}
    except OSError as error:
        raise InputError(f"cannot read {CONFIG_FILE}: {error.strerror}") from error


def read_defaults(file: Path) -> Settings:
    real_path = Path(os.path.realpath(file))  # `Path.resolve` raises on a symlink loop
    try:
        return parse_settings(read_text(real_path.parent, real_path.name, MAX_CONFIG_BYTES), str(file))
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error


def merge_settings(defaults: Settings, overrides: Settings) -> Settings:
    """Merge `overrides` into `defaults` recursively. For a key present in both, `overrides` takes precedence."""
    merged = defaults | overrides
    for key in defaults.keys() & overrides.keys():
        if isinstance(defaults[key], dict) and isinstance(overrides[key], dict):
            merged[key] = merge_settings(defaults[key], overrides[key])
        elif key in _CONCATENATED_KEYS and isinstance(defaults[key], list) and isinstance(overrides[key], list):
            inherited = [item for item in defaults[key] if item not in overrides[key]]
            # Order for precedence: in `exclude` the last match wins, and in the other lists the first entry does.
            merged[key] = inherited + overrides[key] if key == "exclude" else overrides[key] + inherited
    return merged


def redact_settings(value: Any, key: str = "") -> Any:
    """Return the setting `value` for `key` with secrets redacted. In commands, secrets become variable references."""
    match value:
        case dict():
            return {name: redact_settings(item, name) for name, item in value.items()}
        case list():
            return [redact_settings(item, key) for item in value]
        case str() if key in ("run", "replaces", "allow_commands"):
            return redact_command(value)[0]
        case str() if key in ("description", "notes", "text", "quote"):
            return redact_text(value)
    return value


def remove_privileged_settings(settings: Settings) -> tuple[Settings, list[str]]:
    """Remove template overrides and tool grants from the validated `settings`. Return the result and removed keys."""
    roles = settings.get("roles", {})
    withheld = ["templates"] if settings.get("templates") else []
    withheld += [f"roles.{role}.{key}" for role, table in roles.items() for key in _PRIVILEGED_KEYS if table.get(key)]
    roles = {role: {key: table[key] for key in table if key not in _PRIVILEGED_KEYS} for role, table in roles.items()}
    return {key: settings[key] for key in settings if key != "templates"} | {"roles": roles}, withheld
