"""Read banned APIs and import boundaries from lint configuration."""

import re
from collections.abc import Callable, Iterator
lazy from configparser import ConfigParser
lazy from configparser import Error as ConfigError

from team_creator.extract.documents import Node, load_toml, load_yaml
from team_creator.model.conventions import Instruction
from team_creator.model.paths import get_parent, join_path
from team_creator.profile.conventions.bans import (
    MAX_NAMES,
    MAX_REASON_LENGTH,
    Ban,
    describe_bans,
    find_scopes,
    format_names,
)
from team_creator.profile.conventions.documents import quote_text
from team_creator.profile.conventions.eslint_rules import SCRIPT_SUFFIXES, read_eslint_config
from team_creator.scan.repository import Repository

MAX_FILES_PER_NAME = 20

_PYTHON, _GO, _RUST, _PHP = (".py",), (".go",), (".rs",), (".php",)
_SEMGREP_SUFFIXES = frozendict(
    python=_PYTHON, go=_GO, rust=_RUST, php=_PHP, javascript=SCRIPT_SUFFIXES, typescript=SCRIPT_SUFFIXES
)
_IMPERATIVE = r"(?:Do not|Don't|Never|Avoid|Use|Prefer) "
# Clippy's opt-in lints that reject ordinary Rust.
_RESTRICTION_LINTS = frozendict(
    unwrap_used="`unwrap()`",
    expect_used="`expect()`",
    panic="`panic!`",
    indexing_slicing="indexing with `[]`",
    as_conversions="`as` casts",
    print_stdout="`println!`",
)

type _Reader = Callable[[Repository, str], Iterator[Instruction]]


def _read_ruff_config(repo: Repository, path: str) -> Iterator[Instruction]:
    root = load_toml(repo, path)
    settings = root["tool"]["ruff"] if path.endswith("pyproject.toml") else root
    lint = settings["lint"] or settings
    codes = {"ALL", "TID", "TID2", "TID25", "TID251"}
    is_selected = codes.intersection(lint["select"].texts + lint["extend-select"].texts)
    if is_selected and codes.isdisjoint(lint["ignore"].texts):
        bans = lint["flake8-tidy-imports"]["banned-api"].items()
        yield from describe_bans(path, "bans", ((name, node["msg"].text) for name, node in bans), _PYTHON)


def _read_import_contracts(repo: Repository, path: str) -> list[dict[str, list[str]]]:
    if path.endswith(".toml"):
        contracts = load_toml(repo, path)["tool"]["importlinter"]["contracts"]
        return [{key: node.texts for key, node in contract.items()} for contract in contracts]
    parser = ConfigParser(interpolation=None)
    try:
        parser.read_string(repo.read_text(path))
    except ConfigError:
        return []
    sections = (parser[name] for name in parser if name.startswith("importlinter:contract"))
    return [{key: value.strip().splitlines() for key, value in section.items()} for section in sections]


def _read_import_linter_config(repo: Repository, path: str) -> Iterator[Instruction]:
    for contract in _read_import_contracts(repo, path):
        kind, layers = "".join(contract.get("type", ())), contract.get("layers", [])
        sources, targets, modules = (
            format_names(contract.get(key, [])[:MAX_NAMES])
            for key in ("source_modules", "forbidden_modules", "modules")
        )
        if kind == "forbidden" and sources and targets:
            text = f"forbids {sources} to import {targets}."
        elif kind == "independence" and modules:
            text = f"forbids imports between {modules}."
        elif kind == "layers" and len(layers) > 1:
            order = " > ".join(format_names(re.findall(r"[\w.]+", layer)) for layer in layers)
            text = f"lets imports go only from left to right: {order}."
            if len(layers) > 2 * MAX_NAMES:
                text = "orders the packages in layers: a package imports only from those listed below it."
        else:
            continue
        yield Instruction("boundary", text, path, (get_parent(path),), _PYTHON)


def _read_clippy_config(repo: Repository, path: str) -> Iterator[Instruction]:
    root = load_toml(repo, path)
    levels = load_toml(repo, join_path(get_parent(path), "Cargo.toml"))["workspace"]["lints"]["clippy"]
    allowed = {key.replace("_", "-") for key, node in levels.items() if "allow" in (node.text, node["level"].text)}
    keys = [key for key in ("disallowed-types", "disallowed-methods", "disallowed-macros") if key not in allowed]
    bans = ((node["path"].text or node.text, node["reason"].text) for key in keys for node in root[key])
    yield from describe_bans(path, "disallows", bans, _RUST)


def _read_cargo_lints(repo: Repository, path: str) -> Iterator[Instruction]:
    root = load_toml(repo, path)
    levels = root["workspace"]["lints"]["clippy"] or root["lints"]["clippy"]
    enabled = {
        key.replace("-", "_") for key, node in levels.items() if {node.text, node["level"].text} & {"deny", "forbid"}
    }
    if constructs := [construct for lint, construct in _RESTRICTION_LINTS.items() if lint in enabled]:
        yield Instruction(
            "ban", f"makes Clippy reject {', '.join(constructs)}.", path, (get_parent(path),), _RUST, ("unwrap",)
        )


def _read_banned_symbols(repo: Repository, path: str) -> Iterator[Instruction]:
    bans = re.findall(r"(?m)^[A-Z]:([\w.]+)(?:`+\d([\w.]*))?[^;\r\n]*(?:;[ \t]*([^\r\n]*))?", repo.read_text(path))
    yield from describe_bans(path, "bans", ((name + member, reason) for name, member, reason in bans), (".cs",))


def _read_semgrep_rules(repo: Repository, path: str) -> Iterator[Instruction]:
    for rule in load_yaml(repo, path)["rules"]:
        sentence = re.split(r"(?<=\.)\s", " ".join(rule["message"].text.split()))[0]
        suffixes = tuple(suffix for name in rule["languages"].texts for suffix in _SEMGREP_SUFFIXES.get(name, ()))
        is_unconditional = rule["severity"].text == "ERROR" and not rule["paths"]["include"]
        is_quotable = (
            re.match(_IMPERATIVE, sentence)
            and len(sentence) <= MAX_REASON_LENGTH
            and not re.search(r"\$|://", sentence)
        )
        if suffixes and is_unconditional and is_quotable:
            yield Instruction("prohibition", quote_text(sentence), path, (get_parent(path),), suffixes)


def _parse_forbidigo_ban(node: Node) -> Ban:
    """Return `(pattern, message)` for the forbidigo rule `node`, with anchors and escapes removed from the pattern."""
    pattern, _, comment = (node["pattern"].text or node["p"].text or node.text).partition("(#")
    message = node["msg"].text or comment.removesuffix("$").removesuffix(")?").replace("\\", "").strip()
    return pattern.strip("^$").replace(r"\.", "."), message


def _read_golangci_config(repo: Repository, path: str) -> Iterator[Instruction]:
    root = load_yaml(repo, path)
    linters = root["linters"]
    settings = linters["settings"] or root["linters-settings"]
    has_all = linters["default"].text == "all" or linters["enable-all"].boolean
    enabled = {*linters["enable"].texts, *(("depguard", "forbidigo") if has_all else ())} - {*linters["disable"].texts}
    for _, rule in settings["depguard"]["rules"].items() if "depguard" in enabled else ():
        bans = ((node["pkg"].text, node["desc"].text) for node in rule["deny"])
        is_global = all(glob == "$all" or glob.startswith("!") for glob in rule["files"].texts)
        scopes = find_scopes(repo, path, [glob.removeprefix("**/") for glob in rule["files"].texts])
        if is_global or scopes:
            yield from describe_bans(path, "bans importing", bans, _GO, scopes)
    if "forbidigo" in enabled:
        yield from describe_bans(path, "bans", map(_parse_forbidigo_ban, settings["forbidigo"]["forbid"]), _GO)


def _read_deptrac_config(repo: Repository, path: str) -> Iterator[Instruction]:
    root = load_yaml(repo, path)
    if (root["deptrac"] or root["parameters"])["ruleset"].items():
        text = "lists under `ruleset` which layers may depend on which: read it before you add a dependency."
        yield Instruction("boundary", text, path, (get_parent(path),), _PHP)


# Each reader, the names of its files, and a substring without which a file need not be parsed.
_READERS: tuple[tuple[_Reader, str, str], ...] = (
    (_read_import_linter_config, ".importlinter setup.cfg pyproject.toml", "importlinter"),
    (_read_deptrac_config, "deptrac.yaml deptrac.yml", "ruleset"),
    (_read_ruff_config, "ruff.toml .ruff.toml pyproject.toml", "banned-api"),
    (_read_clippy_config, "clippy.toml .clippy.toml", "disallowed-"),
    (_read_cargo_lints, "Cargo.toml", "lints.clippy]"),
    (_read_banned_symbols, "BannedSymbols.txt", ":"),
    (_read_semgrep_rules, ".semgrep.yml .semgrep.yaml semgrep.yml", "message"),
    (_read_golangci_config, ".golangci.yml .golangci.yaml", "settings"),
    (
        read_eslint_config,
        ".eslintrc .eslintrc.json .eslintrc.js .eslintrc.cjs eslint.config.js eslint.config.mjs eslint.config.cjs"
        " eslint.config.ts eslint.config.mts .oxlintrc.json biome.json biome.jsonc",
        "estricted",
    ),
)


def find_lint_instructions(repo: Repository) -> list[Instruction]:
    instructions: list[Instruction] = []
    for read, names, substring in _READERS:
        files = [file for file in repo.find_files_by_name(*names.split()) if file.kind == "source"]
        for file in sorted(files, key=lambda file: file.path.count("/"))[:MAX_FILES_PER_NAME]:
            if substring in repo.read_text(file.path):
                with repo.catch_reader_errors(file.path):
                    instructions += read(repo, file.path)
    return instructions
