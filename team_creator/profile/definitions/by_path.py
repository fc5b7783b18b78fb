"""Find definitions without a grammar: by a framework's path conventions, or by a regex over a schema language."""

import re
from collections import defaultdict
from collections.abc import Iterator

from team_creator.model.base import Location
from team_creator.model.code import Definition, DefinitionKind
from team_creator.model.paths import get_stem
from team_creator.profile.definitions.rules import PathRule, load_path_rules
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

MAX_READ_FILES = 60  # per rule with a `declares` regex
_MAX_BYTES = 400_000


def find_path_definitions(repo: Repository, technology_ids: frozenset[str]) -> Iterator[Definition]:
    directories_by_name = defaultdict(list)
    for directory in repo.directories:
        directories_by_name[directory.rpartition("/")[2]].append(directory)
    for kind, rules in load_path_rules().items():
        for rule in rules:
            if rule.stack and technology_ids.isdisjoint(rule.stack):
                continue
            files = _match_files(repo, rule, [path for name in rule.within for path in directories_by_name[name]])
            if rule.declares:
                for file in files[:MAX_READ_FILES]:
                    yield from _search_declarations(repo, file, kind, rule)
            else:
                yield from (Definition(kind, _derive_name(file, kind), Location(file.path)) for file in files)


def _match_files(repo: Repository, rule: PathRule, directories: list[str]) -> list[File]:
    if rule.within:
        files = [
            file for path in sorted(directories) for file in repo.list_files_under(path) if file.suffix in rule.suffixes
        ]
    else:
        files = repo.find_files_by_suffix(*rule.suffixes)
    files = [file for file in files if file.kind == "source"]
    if not (files and rule.path):
        return files
    path_regex = re.compile(rule.path)
    return [file for file in files if path_regex.search(file.path)]


def _derive_name(file: File, kind: DefinitionKind) -> str:
    name = get_stem(file.name)
    return name.title().replace("_", "") if kind == "model" and name.islower() else name


def _search_declarations(repo: Repository, file: File, kind: DefinitionKind, rule: PathRule) -> Iterator[Definition]:
    text, line_number, offset = _strip_block_comments(repo.read_head(file.path, _MAX_BYTES)), 1, 0
    for match in re.finditer(rule.declares, text, re.MULTILINE):
        line_number, offset = line_number + text.count("\n", offset, match.start()), match.start()
        yield Definition(kind, match[1], Location(file.path, line_number))


def _strip_block_comments(text: str) -> str:
    """Return `text` without the `/* */` comments that start a line, preserving line numbers."""
    # Line comments need no removal, because every `declares` regex is anchored to the start of a line.
    first, *rest = f"\n{text}".split("\n/*")
    chunks = (chunk.partition("*/") for chunk in rest)
    return first[1:] + "".join("\n" * (comment.count("\n") + 1) + code for comment, _, code in chunks)[not first :]
