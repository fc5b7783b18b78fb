"""Typed lookup tables, loaded from host.toml and heuristics.toml."""

from pathlib import Path

import msgspec
import rtoml

from team_creator.model.base import Table


class KeySpec(Table, frozen=True):
    values: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()  # valid too, but not suggested
    ignores_case: bool = False
    is_flag: bool = False  # any other value, even an empty one, counts as false
    minimum: float | None = None  # integers from this one up are valid
    confused_with: tuple[str, ...] = ()
    keys: dict[str, KeySpec] = {}  # noqa: RUF012 (msgspec copies it)


class Host(Table, frozen=True):
    tools: tuple[str, ...]
    dropped_tools: tuple[str, ...]
    writing_tools: frozenset[str]
    substitutes: dict[str, tuple[str, ...]]
    model_aliases: tuple[str, ...]
    ignored_in_plugins: tuple[str, ...]
    hook_events: tuple[str, ...]
    permission_events: tuple[str, ...]
    max_name_length: int
    other_hosts_keys: frozenset[str]
    description_budget: int
    skill_description_characters: int
    agent_keys: dict[str, KeySpec]
    skill_keys: dict[str, KeySpec]


class Heuristics(Table, frozen=True):
    hedge_pattern: str
    negation_pattern: str
    placeholder_pattern: str
    generic_users: frozenset[str]
    shell_fences: frozenset[str]
    heuristic_secret_kinds: frozenset[str]
    task_commands: dict[str, str]


HOST = msgspec.convert(rtoml.load(Path(__file__).with_name("host.toml")), Host)
HEURISTICS = msgspec.convert(rtoml.load(Path(__file__).with_name("heuristics.toml")), Heuristics)
