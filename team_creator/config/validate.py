"""Validate settings against `Config`. Each error names the invalid key and suggests a valid alternative."""

import re
from collections.abc import Iterable
from typing import Any
lazy from difflib import get_close_matches

import msgspec
from msgspec import inspect

from team_creator.errors import InputError
from team_creator.schemas.config import ALL_ROLES, IDENTITY_FIELDS, Config, RoleConfig

# These keys run programs or disable permission prompts, and a configuration file may be untrusted.
_FORBIDDEN_KEYS = ("hooks", "mcpServers", "permissionMode")
_EXPECTED_TYPES: dict[type[inspect.Type], tuple[type, str]] = {
    inspect.StructType: (dict, "a table"),
    inspect.DictType: (dict, "a table"),
    inspect.VarTupleType: (list, "a list"),
    inspect.StrType: (str, "a string"),
    inspect.LiteralType: (str, "a string"),
    inspect.BoolType: (bool, "true or false"),
    inspect.IntType: (int, "an integer"),
}


def validate_settings(settings: dict[str, Any], source: str) -> Config:
    if not settings:
        return Config()
    try:
        _check_value(settings, inspect.type_info(Config), "")
        config = msgspec.convert(settings, Config)
        for position, command in enumerate(config.commands, 1):
            if not command.run and not command.replaces:
                raise ValueError(f"`commands[{position}]` needs `run` or `replaces`")
        _reject_backslashes(config)
        _reject_contradictory_roles(config)
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{source}: {error}") from error
    return config


def _reject_backslashes(config: Config) -> None:
    """Raise ValueError for a path in `config` with Windows separators, which would silently match nothing."""
    paths = [*config.exclude, *(command.cwd for command in config.commands), *(note.path for note in config.notes)]
    paths += [path for role in config.roles.values() for path in (*role.paths, *role.allow_paths)]
    for path in paths:
        if re.search(r"\\(?:[\w.]|\*\*)", path):
            raise ValueError(f"`{path}` has a backslash; separate directories with `/` on every system")


def _reject_contradictory_roles(config: Config) -> None:
    shared = msgspec.structs.asdict(config.roles.get(ALL_ROLES, RoleConfig()))
    if name := next((name for name in IDENTITY_FIELDS if shared[name]), None):
        raise ValueError(f'`roles."*".{name.removeprefix("role_")}` cannot apply to all roles; set it for one role')
    targets: dict[str, str] = {}
    for key, role in config.roles.items():
        if role.agent and role.name:
            raise ValueError(f"`roles.{key}` has both `agent` and `name`; your own agent keeps its name")
        for merged in role.merge:
            other = config.roles.get(merged, RoleConfig())
            if merged == key:
                raise ValueError(f"`roles.{key}.merge` names `{key}` itself; list only the other roles")
            if targets.setdefault(merged, key) != key:
                raise ValueError(f"`roles.{targets[merged]}.merge` and `roles.{key}.merge` both name `{merged}`")
            if other.merge:
                raise ValueError(f"`roles.{key}.merge` names `{merged}`, which has a `merge` too; use one list")
            if other.drop or role.drop:
                raise ValueError(f"`roles.{key}.merge` joins `{merged}` and `{key}`, but one of them has `drop`")


def format_suggestion(value: str, choices: Iterable[str]) -> str:
    """Return an error hint for the invalid `value`: the closest match in `choices`, or else all of `choices`."""
    choices = list(choices)
    matches = get_close_matches(value, choices, n=1)
    return f"did you mean `{matches[0]}`?" if matches else f"use one of {', '.join(choices)}"


def _check_value(value: Any, schema: inspect.Type, key: str) -> None:
    description = ""
    while isinstance(schema, inspect.Metadata | inspect.UnionType):
        if isinstance(schema, inspect.Metadata):
            description, schema = (schema.extra or {}).get("form", description), schema.type
        else:
            schema = next(option for option in schema.types if not isinstance(option, inspect.NoneType))
    _check_type(value, schema, key)
    match schema:
        case inspect.StructType():
            _check_table(value, schema, f"{key}." if key else "")
        case inspect.DictType():
            for name, item in value.items():
                _check_value(name, schema.key_type, f"{key}.{name}")
                _check_value(item, schema.value_type, f"{key}.{name}")
        case inspect.VarTupleType():
            for position, item in enumerate(value, 1):
                _check_value(item, schema.item_type, f"{key}[{position}]")
        case inspect.LiteralType() if value not in schema.values:
            raise ValueError(f"`{key}` cannot be {value!r}; {format_suggestion(value, map(str, schema.values))}")
        case inspect.StrType(pattern=str(pattern)) if not re.fullmatch(pattern, value):
            raise ValueError(f"`{key}` must be {description}")
        case inspect.IntType(ge=int(minimum)) if value < minimum:
            raise ValueError(f"`{key}` must be at least {minimum}, got {value}")


def _check_type(value: object, schema: inspect.Type, key: str) -> None:
    expected, type_name = _EXPECTED_TYPES.get(type(schema), (type(value), ""))
    if type(value) is not expected:
        raise ValueError(f"`{key}` must be {type_name}")


def _check_table(table: dict[str, Any], schema: inspect.StructType, prefix: str) -> None:
    fields = {field.encode_name: field for field in schema.fields}
    for name, value in table.items():
        if name in _FORBIDDEN_KEYS:
            raise ValueError(f"`{prefix}{name}` cannot be set here; add it to the agent's file, where it is kept")
        if name not in fields:
            raise ValueError(f"unknown key `{prefix}{name}`; {format_suggestion(name, fields)}")
        _check_value(value, fields[name].type, prefix + name)
    for name, field in fields.items():
        if field.required and name not in table:
            raise ValueError(f"`{prefix}{name}` is missing")
