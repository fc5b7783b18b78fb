"""Find definitions in parsed modules by matching base classes, decorators and calls against syntax.toml."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from team_creator.ecosystems.resolver import find_closest_path
from team_creator.model.base import Location
from team_creator.model.code import Definition, DefinitionKind, Module, Symbol
from team_creator.model.paths import get_parent
from team_creator.profile.definitions.rules import SYMBOL_GETTERS, SymbolKind, SyntaxRule, load_syntax_rules
from team_creator.scan.repository import Repository

_SEPARATORS_TO_DOTS = str.maketrans("/\\:", "...")
_MAX_INHERITANCE_DEPTH = 3
# Names of abstract bases and mixins, which are not models or jobs themselves.
_ABSTRACT_NAME = re.compile(r"^(?:Abstract|Base|Application)[A-Z]|(?:Base|Mixin)$|^Model$|^_")


def find_syntax_definitions(repo: Repository, modules: Sequence[Module], stack_ids: frozenset[str]) -> list[Definition]:
    rules_by_language = defaultdict(list)
    for kind, rules in load_syntax_rules().items():
        for rule in rules:
            is_enabled = not (rule.imports or rule.stack) or not stack_ids.isdisjoint(rule.stack)
            required_imports = () if is_enabled else tuple(map(_normalize_module_name, rule.imports))
            for language in rule.languages if is_enabled or required_imports else ():
                rules_by_language[language].append((kind, rule, required_imports))
    definitions, base_kinds = [], {}
    for module in modules:
        imports = "".join(_normalize_module_name(statement.module) for statement in module.imports)
        for kind, rule, required_imports in rules_by_language[module.language]:
            if required_imports and not any(map(imports.__contains__, required_imports)):
                continue
            for definition in _apply_rule(repo, module, kind, rule):
                definitions.append(definition)
                if rule.inherited:
                    base_kinds[get_parent(module.path), definition.name] = kind
    definitions += _find_subclasses(modules, base_kinds)
    return [item for item in definitions if item.kind not in ("model", "job") or not _ABSTRACT_NAME.search(item.name)]


@cache
def _normalize_module_name(module: str) -> str:
    """Return `module` dot-separated, with a leading space and trailing dot, so substring tests match whole segments."""
    return f" {module.translate(_SEPARATORS_TO_DOTS)}."


def _strip_qualifier(name: str) -> str:
    return name.translate(_SEPARATORS_TO_DOTS).rpartition(".")[2]


@cache
def _convert_to_suffixes(patterns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple((name[1:] if name[0] == "*" else f".{name}").translate(_SEPARATORS_TO_DOTS) for name in patterns)


def _apply_rule(repo: Repository, module: Module, kind: DefinitionKind, rule: SyntaxRule) -> Iterator[Definition]:
    for symbol_kind, patterns in rule.match.items():
        symbols = SYMBOL_GETTERS[symbol_kind](module)
        if not symbols or (rule.path and not re.search(rule.path, module.path)):
            continue
        suffixes = _convert_to_suffixes(patterns)
        for symbol in symbols:
            if f".{symbol.name.translate(_SEPARATORS_TO_DOTS)}".endswith(suffixes):
                name = _derive_name(symbol, symbol_kind, kind)
                if not rule.name or re.search(rule.name, name):
                    path = _find_model_file(repo, module, symbol) if symbol_kind == "models" else None
                    yield Definition(kind, name, Location(path) if path else Location(module.path, symbol.line))


def _derive_name(symbol: Symbol, symbol_kind: SymbolKind, kind: DefinitionKind) -> str:
    if symbol_kind in ("definitions", "models"):
        return symbol.name
    if kind == "route" and (symbol.argument or symbol_kind == "routes"):
        return symbol.argument
    return "" if symbol_kind == "starts" else _strip_qualifier(symbol.owner)


def _find_model_file(repo: Repository, module: Module, model: Symbol) -> str | None:
    """Return the path of the source file named after `model` that is nearest to `module`, or None."""
    files = repo.find_files_by_name(model.name + repo.files[module.path].suffix)
    return find_closest_path(module.path, [file.path for file in files if file.kind == "source"])


def _find_subclasses(modules: Sequence[Module], kinds: dict[tuple[str, str], DefinitionKind]) -> Iterator[Definition]:
    """Yield a Definition for each class in `modules` whose base class is in `kinds`, and add the class to `kinds`.

    `kinds` maps `(directory, class_name)` to a definition kind.
    """
    # Only the same directory counts: elsewhere, the same name often denotes another class.
    directories = {directory for directory, _ in kinds}
    candidates = [(module, directory) for module in modules if (directory := get_parent(module.path)) in directories]
    for _ in range(_MAX_INHERITANCE_DEPTH):
        for module, directory in candidates:
            for base in module.bases:
                name, kind = _strip_qualifier(base.owner), kinds.get((directory, _strip_qualifier(base.name)))
                if name and kind and (directory, name) not in kinds:
                    kinds[directory, name] = kind
                    yield Definition(kind, name, Location(module.path, base.line))
