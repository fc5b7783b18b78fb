"""Save and load reports under `.claude/reports/`."""

import re
from datetime import datetime
from itertools import count
from pathlib import Path

from team_creator.debug_reports.parse import Report, parse_report
from team_creator.errors import InputError
from team_creator.model.base import Value
from team_creator.scan.reading import read_text
from team_creator.write.disk import resolve_path, write_file

BASE_DIRECTORY = ".claude/reports"
REPORTS_DIRECTORY = f"{BASE_DIRECTORY}/debugging"
MAX_REPORT_BYTES = 2**20

_TIME_FORMAT = "%Y-%m-%d-%H%M"
_FILE_NAME = re.compile(r"report-(\d{4}-\d\d-\d\d-\d{4})(?:-(\d+))?\.md")
_GITIGNORE = (
    b"# Reports can quote logs and customer data. To commit them, keep this file and delete the next line.\n*\n"
)


class SavedReport(Value, frozen=True):
    path: str  # relative to the repository root if inside it, else absolute
    created: datetime
    report: Report


def write_ignored_file(root: Path, path: str, text: str, *, overwrite: bool) -> bool:
    """Write `text` to `path`, creating the reports' `.gitignore` if absent. Return whether `path` was written."""
    write_file(root, f"{BASE_DIRECTORY}/.gitignore", _GITIGNORE, overwrite=False)
    return write_file(root, path, text.encode(), overwrite=overwrite)


def save_report(root: Path, report: Report, now: datetime) -> str:
    """Write `report` under `root` to a new file named after the time `now`, and return the file's relative path."""
    stem = f"{REPORTS_DIRECTORY}/report-{now:{_TIME_FORMAT}}"
    names = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
    return next(path for path in names if write_ignored_file(root, path, report.text, overwrite=False))


def _get_creation_order(file: Path) -> tuple[datetime, int]:
    """Return a (time, sequence number) sort key from the name of `file`, falling back to its modification time."""
    try:
        if match := _FILE_NAME.fullmatch(file.name):
            return datetime.strptime(match[1], _TIME_FORMAT), int(match[2] or 1)
    except ValueError:
        pass
    return datetime.fromtimestamp(file.lstat().st_mtime), 1


def _find_report_file(root: Path, name: str | None) -> Path:
    directory = resolve_path(root, REPORTS_DIRECTORY)
    if name is None:
        if files := [file for file in directory.glob("*.md") if file.is_file()]:
            return max(files, key=lambda file: (_get_creation_order(file), file.name))
        raise InputError(f"{REPORTS_DIRECTORY} contains no report: run /generate-debugger or pass REPORT")
    for file in (Path(name), root / name, directory / name, directory / f"{name}.md"):
        if file.is_file():
            return file.parent.resolve() / file.name
    raise InputError(f"report {name} not found in the working directory or {REPORTS_DIRECTORY}")


def load_report(root: Path, name: str | None) -> SavedReport:
    """Load the report with the path or file name `name`, or the newest report if `name` is None."""
    file = _find_report_file(root, name)
    is_inside = file.is_relative_to(root)
    path = (file.relative_to(root) if is_inside else file).as_posix()
    try:
        text = read_text(root if is_inside else file.parent, path, MAX_REPORT_BYTES)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if not text.strip() or "\0" in text:
        raise InputError(f"{path} is {'not text' if text.strip() else 'empty'}")
    return SavedReport(path, _get_creation_order(file)[0], parse_report(text))
