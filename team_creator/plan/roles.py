"""Load and validate `roles.toml`, whose comments document the fields."""

import math
from functools import cache
from pathlib import Path

import msgspec
import rtoml

from team_creator.model.base import Table
from team_creator.model.code import DefinitionKind
from team_creator.model.stack import Capability
from team_creator.model.team import RoleClass

# The roles whose areas hold no product code.
SUPPORT_ROLES = ("infrastructure", "tooling", "docs", "tests")


class Role(Table, frozen=True):
    template: str
    color: str
    description: str
    role_class: RoleClass = msgspec.field(name="class")
    checks: str = ""  # fills `{checks}` in the description, unless the team is read-only


class Domain(Table, frozen=True):
    noun: str
    subject: str
    tasks: str
    color: str
    definition_kinds: tuple[DefinitionKind, ...] = ()
    languages: frozenset[str] = frozenset()
    capabilities: tuple[Capability, ...] = ()
    directories: tuple[str, ...] = ()
    required_capabilities: tuple[Capability, ...] = ()
    imports: tuple[str, ...] = ()
    marker_suffixes: tuple[str, ...] = ()
    marker_directories: frozenset[str] = frozenset()
    min_share: float = 0.06
    min_files: float = math.inf
    stack: tuple[Capability, ...] = ()
    search_patterns: tuple[str, ...] = ()


class Concern(Table, frozen=True):
    topic: str
    keywords: tuple[str, ...]
    question: str
    client_question: str = ""


class NameLists(Table, frozen=True):
    containers: frozenset[str]
    namespaces: frozenset[str]
    generic: frozenset[str]
    structural: frozenset[str]
    stop_words: frozenset[str]
    tooling: frozenset[str]
    auxiliary_languages: frozenset[str]
    shell_languages: frozenset[str]
    implicit_import_languages: frozenset[str]
    synonyms: dict[str, tuple[str, ...]]


class RoleCatalog(Table, frozen=True):
    tools: dict[RoleClass, tuple[str, ...]]
    roles: dict[str, Role]
    domains: dict[str, Domain]
    concerns: dict[Capability, Concern]
    names: NameLists


@cache
def load_roles() -> RoleCatalog:
    return msgspec.convert(rtoml.load(Path(__file__).with_name("roles.toml")), RoleCatalog)


def get_passive_languages() -> frozenset[str]:
    """Return the template, style, query and script languages, which do not determine an area's language."""
    return load_roles().domains["frontend"].languages | load_roles().names.auxiliary_languages
