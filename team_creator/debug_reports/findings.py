"""Find a report's missing sections and its citations of files or lines that do not exist."""

import re
from collections.abc import Iterator
from pathlib import Path

from team_creator.debug_reports.outline import extract_prose
from team_creator.debug_reports.parse import SOLUTIONS, Report
from team_creator.errors import InputError
from team_creator.model import paths
from team_creator.scan.repository import Repository, scan_repository

_URL = re.compile(r"://\S+")
_CITATION = re.compile(
    r"(?<![\w./\\@~$+\[\]()-])[(\[]?`?(?P<path>[\w./\\@~$+\[\]()-]{1,300})"
    r"(?:(?::L?|#L|`?,? \(?(?:at |on )?lines? )(?P<line>\d{1,9})(?:[\u2013-]L?(?P<last>\d{1,9}))?)?"
)
_LINK = re.compile(r"\]\((?=[^\s)]+\))")


def _parse_citations(text: str) -> Iterator[tuple[str, int]]:
    """Yield (path, last cited line or 0) for each file citation in `text`.

    Code blocks are skipped, because their stack traces name library files.
    """
    for paragraph in extract_prose(text):
        for match in _CITATION.finditer(_LINK.sub(" ", _URL.sub(" ", paragraph))):
            path, line = match["path"].replace("\\", "/").rstrip(".)]"), int(match["last"] or match["line"] or 0)
            # Without a line number, `Node.js` and `read/write` are not paths.
            if line or ("/" in path and "." in paths.get_basename(path)):
                yield path, line


def _check_citation(repo: Repository, path: str, line: int) -> str:
    """Return an error message if `path` or its `line` does not exist in `repo`, or else ""."""
    path = paths.join_path(paths.ROOT, path.removeprefix(f"{repo.root.as_posix()}/"))
    if path.startswith(("/", "../", "~")):
        return ""
    # Match by suffix, because cited paths often omit leading directories.
    files = [
        file.path for file in repo.find_files_by_name(paths.get_basename(path)) if f"/{file.path}".endswith(f"/{path}")
    ]
    if not files:
        _, dot, suffix = paths.get_basename(path).rpartition(".")
        is_file_name = f".{suffix.lower()}" in repo.by_suffix or (
            line and paths.get_parent(path) in repo.directories - {"."}
        )
        return f"{path} does not exist" if dot and is_file_name and not (repo.root / path).exists() else ""
    matches = [path] if path in files else files
    line_count = max(repo.read_text(file).removesuffix("\n").count("\n") + 1 for file in matches)
    return f"{path}:{line} is past the end of the file, at line {line_count}" if line > line_count else ""


def _find_broken_citations(repo: Repository, report: Report) -> list[str]:
    """Return a message for each broken citation in `report`.

    The solutions section may cite files that do not exist yet.
    """
    proposed = {path for path, line in _parse_citations(report.sections.get(SOLUTIONS, "")) if not line}
    cited = dict.fromkeys((path, line) for path, line in _parse_citations(report.text) if line or path not in proposed)
    return list(dict.fromkeys(error for path, line in cited if (error := _check_citation(repo, path, line))))


def validate_report(root: Path, report: Report) -> list[str]:
    """Return a message for each missing section and broken citation in `report`."""
    missing = [f"missing section: {name}" for name in report.missing_sections]
    try:
        return missing + (
            _find_broken_citations(scan_repository(root), report) if any(_parse_citations(report.text)) else []
        )
    except InputError as error:
        return [*missing, f"citations were not checked: {error}"]
