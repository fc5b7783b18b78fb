"""Verify that the quotation of a note still occurs in the file that it cites."""

from collections.abc import Iterable

from team_creator.scan.repository import Repository
from team_creator.schemas.config import NoteConfig


def get_citation_error(repo: Repository, note: NoteConfig) -> str:
    """Return why the citation of `note` is invalid, or "" if it is valid. Whitespace differences are ignored."""
    if note.path not in repo.files:
        return f"{note.path} is not a file of the repository"
    quote = "".join(note.quote.split())
    if not quote or quote not in "".join(repo.read_text(note.path).split()):
        return f"{note.path} does not hold the quotation"
    return ""


def find_invalid_citations(repo: Repository, notes: Iterable[NoteConfig]) -> list[tuple[NoteConfig, str]]:
    """Return (note, error) for each of `notes` whose citation is invalid."""
    return [(note, error) for note in notes if (error := get_citation_error(repo, note))]
