"""Write the HTML or CSV batch report. Rows are spooled to a temporary file to keep memory use constant."""

import base64
import csv
import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import TextIO

import msgspec
from jinja2 import Environment, StrictUndefined

from team_creator.errors import InputError
from team_creator.schemas.batch import Row
from team_creator.version import VERSION

_COLUMNS = (
    "name", "source", "status", "reason", "languages", "stack", "test_command", "agents", "changed", "withheld",
    "seconds", "verified_commands", "findings", "warnings",
)  # fmt: skip
_SCRIPTS = ("dom.js", "search.js", "table.js", "page.js")  # concatenated in this order
_FORMULA_PREFIXES = ("=", "+", "-", "@", *map(chr, (0xFF1D, 0xFF0B, 0xFF0D, 0xFF20)))  # and their full-width forms


class RowSpool:
    """A temporary file of rows, added in any order and iterated in order of name."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (see `close`)
        self._offsets: list[tuple[str, int]] = []

    def add_row(self, row: Row) -> None:
        self._offsets.append((row.name.casefold(), self._file.seek(0, os.SEEK_END)))
        self._file.write(msgspec.json.encode(row) + b"\n")

    def __iter__(self) -> Iterator[Row]:
        for _, offset in sorted(self._offsets):
            self._file.seek(offset)
            yield msgspec.json.decode(self._file.readline(), type=Row)

    def close(self) -> None:
        self._file.close()


def validate_report_path(file: Path) -> None:
    """Raise InputError unless `file` is a writable .html or .csv path, so that a long batch fails before it starts."""
    if file.suffix.lower() not in (".html", ".csv"):
        raise InputError(f"--report {file}: the name must end in .html or .csv")
    ancestor = next(parent for parent in file.resolve().parents if parent.exists())
    if file.is_dir() or not ancestor.is_dir() or not os.access(ancestor, os.W_OK):
        raise InputError(f"--report {file}: cannot write to this path")


def write_report(file: Path, rows: Iterable[Row], mode: str) -> None:
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    is_csv = file.suffix.lower() == ".csv"
    temp_file = file.with_name(f".team-creator.report-{os.getpid()}.tmp")
    try:
        # Excel reads a CSV file as UTF-8 only if it has a byte-order mark.
        with temp_file.open("w", encoding="utf-8-sig" if is_csv else "utf-8", newline="") as stream:
            if is_csv:
                _write_csv(stream, rows)
            else:
                _write_html(stream, rows, mode)
        temp_file.replace(file)
    finally:
        temp_file.unlink(missing_ok=True)


def _write_csv(stream: TextIO, rows: Iterable[Row]) -> None:
    # Quoting keeps a cell intact in spreadsheets that also split on semicolons.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    for row in rows:
        cells = (
            *(row.name, row.source, row.status, row.reason),
            ", ".join(language.name for language in row.languages),
            ", ".join(f"{entry.name} {'/'.join(entry.versions)}".strip() for entry in row.stack),
            row.test_command or "",
            ", ".join(agent.name for agent in row.agents),
            ", ".join(row.changed),
            ", ".join(row.withheld),
        )
        verified = ", ".join(command.run for command in row.commands if command.is_verified)
        trailing_cells = (verified, " | ".join(row.findings), " | ".join(row.warnings))
        writer.writerow([*map(_escape_formula, cells), row.seconds, *map(_escape_formula, trailing_cells)])


def _escape_formula(text: str) -> str:
    """Prefix formulas in `text` with `'`, including after each `;`, which some spreadsheets treat as a delimiter."""
    fields = "".join(char if char.isprintable() else " " for char in text).split(";")
    return ";".join(f"'{field}" if field.lstrip(' "').startswith(_FORMULA_PREFIXES) else field for field in fields)


def _write_html(stream: TextIO, rows: Iterable[Row], mode: str) -> None:
    directory = files("team_creator.templates") / "batch"
    page, style = ((directory / name).read_text("utf-8") for name in ("page.html.j2", "page.css"))
    script = "\n".join((directory / name).read_text("utf-8") for name in _SCRIPTS)
    template = Environment(undefined=StrictUndefined, keep_trailing_newline=True).from_string(page)
    # Repository text is embedded only here, as JSON with `<` escaped so that it cannot open a tag or comment.
    data = (msgspec.json.encode(row).decode().replace("<", r"\u003c") for row in rows)
    csp = f"default-src 'none'; style-src '{_hash_asset(style)}'; script-src '{_hash_asset(script)}'; img-src data:"
    stream.writelines(template.generate(rows=data, style=style, script=script, policy=csp, mode=mode, version=VERSION))


def _hash_asset(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
