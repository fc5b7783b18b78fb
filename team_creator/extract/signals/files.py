"""Match `file:`, `config:` and `text:` signals against files, and list the tools configured in pyproject.toml."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from team_creator.extract.documents import load_toml
from team_creator.extract.signals.fact import Fact
from team_creator.model.base import Location
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

MAX_SEARCHED_FILES = 60  # per pattern, shallowest first
MAX_SEARCHED_BYTES = 2**17
_COMMENT_PREFIXES = ("#", "//", "/*", "*", "<!--", ";", "--")
# Fixtures, examples, and vendored or generated files are not evidence of the project's own stack.
_FIRST_PARTY_KINDS = ("source", "test", "docs")


def find_file_facts(repo: Repository, signals: Iterable[str]) -> Iterator[Fact]:
    sorted_names = sorted(repo.by_name)
    texts_by_pattern: dict[str, dict[str, str]] = {}
    for signal in signals:
        kind, _, value = signal.partition(":")
        pattern, _, substring = value.partition(":")
        if kind != "text":
            files = _keep_first_per_directory(_match_files(repo, sorted_names, pattern))
            yield from (Fact(signal, Location(file.path)) for file in files)
            continue
        if pattern not in texts_by_pattern:
            texts_by_pattern[pattern] = _read_shallowest_files(repo, _match_files(repo, sorted_names, pattern))
        for path, text in texts_by_pattern[pattern].items():
            if substring in text and (line_number := _find_uncommented_line(text, substring)):
                yield Fact(signal, Location(path, line_number))


def find_pyproject_tool_facts(repo: Repository) -> Iterator[Fact]:
    for file in repo.find_files_by_name("pyproject.toml"):
        if file.kind == "source":
            for tool, table in load_toml(repo, file.path)["tool"].items():
                yield Fact(f"tool:{tool.lower()}", table.location)


def _match_files(repo: Repository, sorted_names: list[str], pattern: str) -> list[File]:
    """Return the first-party files that match `pattern`.

    `[dir/]name`, `prefix*` and `*.ext` match at any depth; `dir/*` is relative to the repository root.
    """
    directory, _, name = pattern.rpartition("/")
    if name == "*":
        return [file for file in repo.list_files_under(directory) if file.kind in _FIRST_PARTY_KINDS]
    if name.startswith("*"):
        suffix = "." + name.rpartition(".")[2].lower()
        files = [file for file in repo.by_suffix.get(suffix, ()) if file.name.endswith(name[1:])]
    elif name.endswith("*"):
        start, end = (bisect_left(sorted_names, name[:-1] + bound) for bound in ("", "\U0010ffff"))
        files = repo.find_files_by_name(*sorted_names[start:end])
    else:
        files = repo.by_name.get(name, [])
    files = [file for file in files if file.kind in _FIRST_PARTY_KINDS]
    return [file for file in files if not directory or f"/{file.path}".endswith(f"/{directory}/{file.name}")]


def _keep_first_per_directory(files: list[File]) -> list[File]:
    """Return the first file in `files` for each distinct (directory, file kind) pair."""
    return sorted({(file.directory, file.kind): file for file in reversed(files)}.values())


def _read_shallowest_files(repo: Repository, files: list[File]) -> dict[str, str]:
    shallowest = sorted(files, key=lambda file: file.path.count("/"))[:MAX_SEARCHED_FILES]
    return {file.path: repo.read_head(file.path, MAX_SEARCHED_BYTES) for file in shallowest}


def _find_uncommented_line(text: str, substring: str) -> int | None:
    for line_number, line in enumerate(text.split("\n"), start=1):
        if substring in line and not line.lstrip().startswith(_COMMENT_PREFIXES):
            return line_number
    return None
