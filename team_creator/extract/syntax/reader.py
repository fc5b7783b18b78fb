"""Parse a stable sample of a repository's source files and tests, within a budget."""

import time
from functools import cache

from tree_sitter import Query, QueryCursor

from team_creator.ecosystem_specs import ECOSYSTEM_BY_LANGUAGE, ECOSYSTEMS_DIRECTORY, SYNTAXES, Syntax
from team_creator.extract import grammars
from team_creator.extract.syntax.captures import build_module
from team_creator.extract.syntax.excerpt import MAX_LINE_LENGTH, build_excerpt, extract_scripts, truncate_at_long_line
from team_creator.extract.syntax.sampling import group_parseable_files, is_likely_definition_file, sample_files
from team_creator.model.base import Value
from team_creator.model.code import Module
from team_creator.model.paths import ROOT
from team_creator.scan.classify import File, FileKind
from team_creator.scan.repository import Repository


class ParseLimits(Value, frozen=True):
    """Limits on how much of one file is read, in characters, so that line endings and encodings have no effect."""

    searched_characters: int  # characters searched for cues
    parsed_characters: int  # characters parsed after the imports
    declarations: int  # later declarations that contain a cue


SHALLOW_LIMITS = ParseLimits(searched_characters=12_000, parsed_characters=400, declarations=1)
MEDIUM_LIMITS = ParseLimits(searched_characters=100_000, parsed_characters=1_500, declarations=8)
DEEP_LIMITS = ParseLimits(searched_characters=100_000, parsed_characters=4_000, declarations=30)

MAX_FILES: dict[FileKind, int] = {"source": 200, "test": 24}
MAX_CHARACTERS: dict[FileKind, int] = {"source": 330_000, "test": 30_000}
MAX_SECONDS = 10.0  # of processor time; a real repository takes a hundredth of that
# In a repository of at most this many source files, each is read one step deeper.
_SMALL_REPOSITORY_FILES = 64
_MAX_BYTES_PER_CHARACTER = 4
_MAX_PENDING_MATCHES = 256


def read_modules(repo: Repository) -> dict[str, Module]:
    """Parse a sample of the source and test files of `repo`, and return the modules keyed by path."""
    modules: dict[str, Module] = {}
    deadline = time.thread_time() + MAX_SECONDS
    files_by_kind = group_parseable_files(repo)
    is_small = sum(map(len, files_by_kind["source"].values())) <= _SMALL_REPOSITORY_FILES
    for kind, files_by_directory in files_by_kind.items():
        budget = MAX_CHARACTERS[kind]
        for file in sample_files(repo, files_by_directory, MAX_FILES[kind]):
            if time.thread_time() > deadline:
                repo.add_diagnostic(ROOT, f"some files were not parsed: parsing took more than {MAX_SECONDS:g} seconds")
                break
            depth = (
                (SHALLOW_LIMITS, MEDIUM_LIMITS, DEEP_LIMITS)[is_small + is_likely_definition_file(file)]
                if kind == "source"
                else SHALLOW_LIMITS
            )
            syntax = SYNTAXES[file.language, file.suffix]
            text = _read_excerpt(repo, file, syntax, depth)
            if module := _parse_module(repo, file, syntax, text):
                modules[file.path] = module
            budget -= len(text)
            if budget <= 0:
                break
    return dict(sorted(modules.items()))


def read_module(repo: Repository, file: File, depth: ParseLimits) -> Module | None:
    """Return the module parsed from `file` within the size limits `depth`, or None if `file` cannot be parsed."""
    syntax = SYNTAXES.get((file.language, file.suffix))
    return _parse_module(repo, file, syntax, _read_excerpt(repo, file, syntax, depth)) if syntax else None


def _read_excerpt(repo: Repository, file: File, syntax: Syntax, depth: ParseLimits) -> str:
    head = repo.read_head(file.path, depth.searched_characters * _MAX_BYTES_PER_CHARACTER)[: depth.searched_characters]
    if "\0" in head:  # binary, such as a video stream that ends in `.ts`
        return ""
    text = truncate_at_long_line(head)
    if head and not text:
        repo.add_diagnostic(file.path, f"not parsed: its first line is longer than {MAX_LINE_LENGTH:,} characters")
    if file.language != syntax.language:
        text = extract_scripts(text)
    # Truncated text gets a paragraph break, so that the excerpt closes what the truncation left open.
    ending = "\n\n" if len(head) == depth.searched_characters or len(text) < len(head) else ""
    return build_excerpt(text + ending, syntax, depth.parsed_characters, depth.declarations) if text else ""


@cache
def load_query(syntax: Syntax) -> Query:
    directory = ECOSYSTEMS_DIRECTORY / ECOSYSTEM_BY_LANGUAGE[syntax.language]
    sources = [(directory / f"{name}.scm").read_text(encoding="utf-8") for name in syntax.queries or (syntax.grammar,)]
    return grammars.compile_query(syntax.grammar, "".join(sources))


def _parse_module(repo: Repository, file: File, syntax: Syntax, text: str) -> Module | None:
    if not text:
        return None
    source = text.encode()
    tree = grammars.parse_with_timeout(syntax.grammar, source)
    if tree is None:
        repo.add_diagnostic(file.path, "not parsed: it took too long")
        return None
    cursor = QueryCursor(load_query(syntax), match_limit=_MAX_PENDING_MATCHES)
    return build_module(file, syntax, source, cursor.captures(tree.root_node))
