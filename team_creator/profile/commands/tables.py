"""Load the command tables from `data/` and `ecosystems/*/commands.toml`; see docs/ecosystems.md."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec
import rtoml
from msgspec import field

from team_creator.ecosystem_specs import ECOSYSTEMS_DIRECTORY, SPECS
from team_creator.model.base import Table
from team_creator.model.commands import CommandKind

Argv = tuple[str, ...]


class Family(Table, frozen=True):
    languages: Argv = ()
    ecosystems: Argv = ()
    requires_package: bool = False
    domains: Argv = ()
    launchers: dict[str, str] = field(default_factory=dict)
    launches_as: str = ""
    launched: bool = False
    stubs: str = ""
    installed_in: str = ""
    installed_in_setting: Argv = ()
    interpreter: str = ""
    standalone_tools: Argv = ()
    standalone_launchers: dict[str, str] = field(default_factory=dict)
    pinned_by: dict[str, str] = field(default_factory=dict)
    compiles_on_demand: bool = False
    separate_tests: bool = False
    build_output: str = ""
    suffixes: Argv = ()


class Tool(Table, frozen=True):
    key: str
    family: str
    kind: CommandKind | Literal["other"]
    label: str = ""
    other_kinds: tuple[CommandKind, ...] = ()
    args: str = ""
    trailing_args: str = ""
    keep: Argv = ()
    flags: Argv = ()
    fix: Argv = ()
    check: Argv = ()
    writes: bool | None = None
    no_watch: Argv = ()
    single_test: str = ""
    single_test_in_module: str = ""
    single_test_runner: str = ""
    single_test_unless: Argv = ()
    single_test_unless_file: tuple[str, str] | None = None  # a path, and a regex whose match disables `single_test`
    framework_single_test: Argv = ()
    files: str = ""
    keep_matching: str = ""
    features: Argv = ()
    settings: Argv = ()
    baseline: str = ""
    embedded: str = ""
    paths: Literal["optional", "needed", "never", "none", "flagged", "literal"] = "optional"
    projects: Argv = ()
    unless: Argv = ()
    hooks: Argv = ()
    triggers: Argv = ()
    requires_path: str = ""
    custom_build: str = ""
    variadic: Argv = ()
    conventional: bool = False
    server_setting: str = ""
    classify_only: bool = False
    minor: bool = False
    is_global: bool = field(default=False, name="global")


class Targets(Table, frozen=True):
    file: str
    names: Argv


class Launcher(Table, frozen=True):
    keep: Argv = ()
    directory: Argv = ()
    plain: bool = False
    opaque: bool = False
    container: bool = False


class Program(Table, frozen=True):
    runner: str = ""
    family: str = "any"
    verbs: Argv = ()
    bare: bool = False
    reserved: Argv = ()
    shortcuts: Argv = ()
    form: str = ""
    separator: str = ""
    goals: bool = False
    directory: Argv = ()
    member: Argv = ()
    all_members: Argv = ()
    flags: Argv = ()
    stub: str = ""
    package: str = ""
    manifests: Argv = ()
    runs_in_members: bool = False
    launches: bool = False
    launched: bool = False
    inherited: bool = False
    isolated: bool = False


class Programs(Table, frozen=True):
    nonterminating: list[str]
    targets_in: dict[str, Targets]
    nonterminating_flags: frozenset[str]
    ignored: frozenset[str]
    informational_flags: frozenset[str]
    shells: Argv
    interpreters: Argv
    toolchains: Argv
    spawners: Argv
    settings: str
    connections: str
    services: Argv
    aliases: dict[str, str]
    actions: dict[str, str]
    launchers: dict[str, Launcher]
    programs: dict[str, Program]

    def get_canonical_name(self, program: str) -> str:
        return self.aliases.get(program, program)


class Names(Table, frozen=True):
    excluded: frozenset[str]
    secondary: frozenset[str]
    auxiliary: frozenset[str]
    ambiguous: frozenset[str]
    kinds: dict[CommandKind, Argv]
    labels: dict[str, str]
    families: dict[str, str]
    single_test_labels: dict[str, str]
    domains: dict[str, Argv]


class Default(Table, frozen=True):
    run: str
    kind: CommandKind | None = None
    manager: Argv = ()
    dependency: Argv = ()
    excluded_dependency: Argv = ()
    in_members: bool = False
    file: Argv = ()
    requires_path: str = ""
    text: str = ""
    without: str = ""
    has_tests: bool = False
    workspace_root_only: bool = False
    outermost: bool = False
    only_package: bool = False
    no_members: bool = False
    minor: bool = False
    unless_scripted: bool = False
    unless_directory: str = ""


class EcosystemCommands(Table, frozen=True):
    families: dict[str, Family]
    tools: tuple[Tool, ...]
    defaults: tuple[Default, ...] = ()
    root_defaults: tuple[Default, ...] = ()
    nonterminating: Argv = ()
    aliases: dict[str, str] = field(default_factory=dict)
    actions: dict[str, str] = field(default_factory=dict)
    launchers: dict[str, Launcher] = field(default_factory=dict)
    programs: dict[str, Program] = field(default_factory=dict)


def load_data(name: str) -> dict[str, Any]:
    return rtoml.load(Path(__file__).with_name("data") / f"{name}.toml")


def _load_ecosystem_commands(path: Path) -> EcosystemCommands:
    """Load the commands.toml at `path`, defaulting each family's `languages` and `ecosystems` from its ecosystem."""
    data, ecosystem = rtoml.load(path), path.parent.name
    inherited = {"languages": [*SPECS[ecosystem].languages], "ecosystems": [ecosystem]} if ecosystem in SPECS else {}
    families = {name: {} for name in data.get("tools", ())} | data.get("families", {})
    data |= {
        "families": {name: inherited | family for name, family in families.items()},
        "tools": _list_tools(data.get("tools", {})),
    }
    try:
        return msgspec.convert(data, EcosystemCommands)
    except ValueError as error:
        raise ValueError(f"invalid command data in {path}: {error}") from error


def _list_tools(tables: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"key": key, "family": family, **tool} for family, tools in tables.items() for key, tool in tools.items()]


FAMILIES = msgspec.convert(load_data("families"), dict[str, Family])
PROGRAMS = msgspec.convert(load_data("programs"), Programs)
NAMES = msgspec.convert(load_data("names"), Names)
TOOLS = msgspec.convert(_list_tools(load_data("tools")), list[Tool])
ROOT_DEFAULTS = msgspec.convert(load_data("defaults")["root_defaults"], list[Default])
DEFAULTS: dict[str, tuple[Default, ...]] = {}
for _path in sorted(ECOSYSTEMS_DIRECTORY.glob("*/commands.toml")):
    _commands = _load_ecosystem_commands(_path)
    DEFAULTS[_path.parent.name] = _commands.defaults
    ROOT_DEFAULTS += _commands.root_defaults
    FAMILIES |= _commands.families
    TOOLS += _commands.tools
    PROGRAMS.nonterminating.extend(_commands.nonterminating)
    PROGRAMS.aliases.update(_commands.aliases)
    PROGRAMS.actions.update(_commands.actions)
    PROGRAMS.launchers.update(_commands.launchers)
    PROGRAMS.programs.update(_commands.programs)
PLAIN_PROGRAM = Program()


def _index_by_program(keys: Sequence[str]) -> dict[str, list[tuple[Argv, int]]]:
    """Map each program in `keys` to `(subcommand_expressions, position)` pairs, longest key first."""
    index = defaultdict(list)
    for position, key in sorted(enumerate(keys), key=lambda entry: -entry[1].count(" ")):
        programs, *argv = key.split()
        for program in programs.split("|"):
            index[program].append((tuple(argv), position))
    return dict(index)


TOOL_INDEX = _index_by_program([tool.key for tool in TOOLS])
NONTERMINATING_INDEX = _index_by_program(PROGRAMS.nonterminating)
HOOK_TOOLS = {name: tool for tool in TOOLS for name in tool.key.split("|") if " " not in tool.key} | {
    hook: tool for tool in TOOLS for hook in tool.hooks
}
KNOWN_PROGRAMS = frozenset(
    (*TOOL_INDEX, *PROGRAMS.programs, *PROGRAMS.shells, *PROGRAMS.interpreters, *PROGRAMS.aliases)
) | {key.partition(" ")[0] for key in PROGRAMS.launchers}


def matches_expression(expression: str, token: str) -> bool:
    """Return whether the regex `expression` fully matches `token`. A literal `a|b` is compared without compiling."""
    return token in expression.split("|") if _is_literal(expression) else bool(re.fullmatch(expression, token))


@cache
def _is_literal(expression: str) -> bool:
    return not set(expression) & set("\\(*")
