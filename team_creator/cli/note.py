"""`team-creator note`."""

import contextlib
import sys
from pathlib import Path
from typing import Any

import click
import msgspec

from team_creator.cli.changes import format_changes, print_findings
from team_creator.cli.options import json_flag
from team_creator.cli.printing import EXIT_FINDINGS, print_json, print_line, print_warning
from team_creator.cli.skill_input import find_root, open_input_text, root_option, take_flag
from team_creator.config.citations import get_citation_error
from team_creator.errors import InputError
from team_creator.model.output import LOCK_FILE
from team_creator.notes.store import add_notes, read_notes, remove_notes
from team_creator.notes.validate import parse_proposed_notes, validate_notes
from team_creator.pipeline import analyze, apply
from team_creator.scan.repository import scan_repository
from team_creator.schemas.config import NoteConfig
from team_creator.util.redact import redact_text
from team_creator.write.diff import serialize_change

command = click.Group()


def _redact_note(note: NoteConfig, **extra_fields: object) -> dict[str, Any]:
    return {key: redact_text(value) for key, value in msgspec.to_builtins(note).items()} | extra_fields


def _regenerate_team(root: Path, result: dict[str, Any], as_json: bool) -> bool:
    """Update the team in `root`, if any, and print the changes.

    Return whether any file could not be updated cleanly.
    """
    update = apply(analyze(root, may_fork=True)).update if (root / LOCK_FILE).exists() else None
    if as_json:
        print_json(result | {"changes": [serialize_change(change) for change in update.written] if update else []})
    elif update:
        for line in format_changes(update, written=True):
            print_line(line)
    if update:
        print_findings(update)
    return bool(update and update.needs_attention)


@command.command("add")
@click.argument("role", default="", metavar="[ROLE]", help="A role or an agent.")
@click.argument("text", default="", metavar="[TEXT]", help="What it must know.")
@click.option("--file", default="", metavar="FILE", help="The file that backs the note.")
@click.option("--quote", default="", metavar="TEXT", help="A short quotation from that file.")
@take_flag
@root_option
@json_flag
def add_note(role: str, text: str, file: str, quote: str, take: bool, path: Path | None, as_json: bool) -> None:
    """Check notes, store the valid ones, and regenerate.

    With no arguments, reads a JSON list from standard input: each note has role, text, path and quote.
    """
    root, fields = find_root(path), (role, text, file, quote)
    if any(fields) and (take or not all(fields)):
        raise InputError("pass ROLE, TEXT, --file and --quote together, or a JSON list of notes with none of them")
    if not (root / LOCK_FILE).exists():
        raise InputError(f"{root} has no team: run `team-creator analyze` first")
    with contextlib.nullcontext() if role else open_input_text(take) as notes_json:
        proposed = [NoteConfig(*fields)] if notes_json is None else parse_proposed_notes(notes_json)
        analysis = analyze(root, may_fork=True)
        results = validate_notes(analysis.profile.repo, analysis.team, analysis.config.notes, proposed)
        add_notes(root, accepted := [result.note for result in results if not result.error])
    rejected = [_redact_note(result.note, reason=result.error) for result in results if result.error]
    if not as_json:
        for note in accepted:
            print_line(f"Added for {note.role}: {note.text}")
        for entry in rejected:
            print_warning(f'refused "{entry["text"]}": {entry["reason"]}')
    if _regenerate_team(root, {"added": accepted, "refused": rejected}, as_json) or rejected:
        sys.exit(EXIT_FINDINGS)


@command.command("list")
@root_option
@json_flag
def list_notes(path: Path | None, as_json: bool) -> None:
    """List the notes, and mark those whose quotation is no longer in the cited file."""
    root = find_root(path)
    notes = read_notes(root)
    repo = scan_repository(root)
    rows = [
        _redact_note(note, number=number, fault=get_citation_error(repo, note)) for number, note in enumerate(notes, 1)
    ]
    if as_json:
        print_json({"notes": rows})
        return
    for row in rows:
        print_line(f"{row['number']}. {row['role']}: {row['text']}\n   {row['path']}: {row['quote']}")
        if row["fault"]:
            print_line(f"   evidence gone: {row['fault']}")
    if not rows:
        print_line("No notes.")


@command.command("remove")
@click.argument("numbers", type=int, nargs=-1, required=True, metavar="NUMBER...", help="As `note list` gives them.")
@root_option
@json_flag
def remove_note(numbers: tuple[int, ...], path: Path | None, as_json: bool) -> None:
    """Remove notes, and regenerate."""
    root = find_root(path)
    removed = [_redact_note(note) for note in remove_notes(root, numbers)]
    for entry in () if as_json else removed:
        print_line(f"Removed from {entry['role']}: {entry['text']}")
    if _regenerate_team(root, {"removed": removed}, as_json):
        sys.exit(EXIT_FINDINGS)
