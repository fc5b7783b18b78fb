"""The checks that need no repository scan: linting, and the integrity of the team's own files."""

from collections.abc import Iterator
from pathlib import Path

from team_creator.check.drift.files import check_team_files
from team_creator.check.drift.recorded import RecordedTeam
from team_creator.check.finding import LintResult
from team_creator.check.lint.collection import lint_collection
from team_creator.check.lint.discover import discover_collections
from team_creator.check.lint.document import Document
from team_creator.check.lint.tables import HEURISTICS
from team_creator.check.markdown import Reference, find_code_spans


def check_files(root: Path, subpath: str, team: RecordedTeam | None) -> LintResult:
    collections, findings = discover_collections(root, subpath)
    is_empty = not (collections or findings)
    for collection in collections:
        findings += lint_collection(root, collection)
    findings += check_team_files(team) if team else ()
    paths = [document.path for collection in collections for document in collection.documents]
    # A plugin refers to whichever repository uses it, so only project documents are compared with this one.
    documents = [document for group in collections if group.kind == "project" for document in group.documents]
    references = [reference for document in documents for reference in _find_references(document, team)]
    return LintResult(is_empty, paths, findings, references)


def _find_references(document: Document, team: RecordedTeam | None) -> Iterator[Reference]:
    """Yield the user-written code spans and shell lines in `document`. Generated ones are covered by drift checks."""
    file = team.files.get(document.path) if team else None
    generated_lines, recorded_spans = (set(file.entry.base or ()), file.span_lines) if file else (set(), {})
    # An update never corrects a user's note, so its line counts as hand-written.
    notes = [text for role in team.config.roles.values() for text in role.notes] if team else []
    notes += [note.text for note in team.config.notes] if team else []
    generated_lines -= {f"- {' '.join(note.split())}" for note in notes}
    for line in document.body:
        if line.text.rstrip("\r") not in generated_lines:
            spans = find_code_spans(line.text) if line.fence is None else []
            spans += [line.text.partition("#")[0]] if line.fence in HEURISTICS.shell_fences else []
            yield from (Reference(document.path, line, span) for span in spans if span not in recorded_spans)
