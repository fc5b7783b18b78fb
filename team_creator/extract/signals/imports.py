"""Convert an import into the signal names under which the catalog may list it."""

import re

from team_creator.ecosystem_specs import ECOSYSTEM_BY_LANGUAGE, SPECS
from team_creator.model.code import Import
from team_creator.scan.repository import Repository

IMPORT_FAMILIES = frozendict(
    {language: SPECS[name].import_family or name for language, name in ECOSYSTEM_BY_LANGUAGE.items()}
)
_ECOSYSTEM_BY_FAMILY = frozendict({spec.import_family or name: name for name, spec in SPECS.items()})
_HEAD_BYTES = 2**14


def format_import_signal(family: str, module: str) -> str:
    return f"import:{family}:" + module.lower().strip('<>"\\')


def infer_dependency_name(family: str, module: str) -> str:
    """Return the `ecosystem:package` name that provides `module`, or "" if it cannot be derived from `module`."""
    spec = SPECS[ecosystem := _ECOSYSTEM_BY_FAMILY[family]]
    if not spec.import_pattern or not (match := re.match(spec.import_pattern, module.lower())):
        return ""
    return f"{ecosystem}:{match[1].replace('_', '-') if spec.hyphenated_names else match[1]}"


def is_required_import(repo: Repository, path: str, family: str, statement: Import) -> bool:
    """Return False if `statement` is a type-only import or is indented, as optional imports are; otherwise True."""
    if not (prefixes := SPECS[_ECOSYSTEM_BY_FAMILY[family]].optional_import_prefixes):
        return True
    lines = repo.read_head(path, _HEAD_BYTES).split("\n")
    return statement.line <= len(lines) and not lines[statement.line - 1].startswith(prefixes)
