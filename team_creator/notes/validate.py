"""Validate proposed notes. Agents obey notes, so a note without evidence is rejected."""

import re
from collections.abc import Sequence

import msgspec

from team_creator.config.citations import get_citation_error
from team_creator.config.validate import format_suggestion
from team_creator.debug_reports.outline import split_words, strip_outer_fence
from team_creator.errors import InputError
from team_creator.model import paths
from team_creator.model.base import Value
from team_creator.model.team import Agent, Team
from team_creator.scan.repository import Repository
from team_creator.schemas.config import NoteConfig
from team_creator.util.redact import find_secrets

MAX_TEXT_LENGTH = 300
MIN_QUOTE_LENGTH, MAX_QUOTE_LENGTH = 8, 200  # shorter quotes match anywhere; longer ones break on any edit


class ValidatedNote(Value, frozen=True):
    note: NoteConfig
    error: str  # empty if the note is accepted


def parse_proposed_notes(text: str) -> list[NoteConfig]:
    """Parse `text` as a JSON list of notes or a single note."""
    try:
        decoded = msgspec.json.decode(strip_outer_fence(text), type=list[NoteConfig] | NoteConfig)
    except msgspec.DecodeError as error:
        raise InputError(f"expected a JSON list of notes, each with role, text, path and quote: {error}") from error
    return decoded if isinstance(decoded, list) else [decoded]


def validate_notes(
    repo: Repository, team: Team, existing: Sequence[NoteConfig], proposed: Sequence[NoteConfig]
) -> list[ValidatedNote]:
    """Validate each note in `proposed`, replacing agent names by role names, which are stable across renames."""
    agents = {key: agent for agent in team.agents for key in (agent.name, agent.role)}
    accepted, results = list(existing), []
    for proposal in proposed:
        agent = agents.get(proposal.role.strip().lower())
        note = _normalize_note(repo, proposal, agent.role if agent else proposal.role)
        if agent is None:
            error = f"the team has no role or agent {note.role!r}; {format_suggestion(note.role, agents)}"
        else:
            error = _check_format(note) or get_citation_error(repo, note) or _check_duplicate(note, agent, accepted)
        accepted += [] if error else [note]
        results.append(ValidatedNote(note, error))
    return results


def _normalize_note(repo: Repository, note: NoteConfig, role: str) -> NoteConfig:
    path = re.sub(r":\d+(-\d+)?$", "", note.path.strip().replace("\\", "/")).removeprefix(f"{repo.root.as_posix()}/")
    return NoteConfig(
        role, " ".join(note.text.split()), paths.join_path(paths.ROOT, path), " ".join(note.quote.split())
    )


def _check_format(note: NoteConfig) -> str:
    if not 0 < len(note.text) <= MAX_TEXT_LENGTH:
        return f"the text must have 1 to {MAX_TEXT_LENGTH} characters"
    if not MIN_QUOTE_LENGTH <= len(note.quote) <= MAX_QUOTE_LENGTH:
        return f"the quotation must have {MIN_QUOTE_LENGTH} to {MAX_QUOTE_LENGTH} characters"
    if not (note.text + note.quote).isprintable():
        return "the note contains a control character"
    secrets = find_secrets(f"{note.text}\n{note.quote}")
    return f"the note contains a secret ({secrets[0].kind})" if secrets else ""


def _check_duplicate(note: NoteConfig, agent: Agent, existing: Sequence[NoteConfig]) -> str:
    role_notes = [other for other in existing if other.role == note.role]
    texts = (*agent.brief.notes, *agent.brief.traps, *(other.text for other in role_notes))
    if split_words(note.text) in map(split_words, texts):
        return f"{agent.name} already has this note"
    if any(other.path == note.path and split_words(other.quote) == split_words(note.quote) for other in role_notes):
        return f"{agent.name} already has a note on this quotation"
    return ""
