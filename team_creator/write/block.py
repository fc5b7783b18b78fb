"""Maintain the marked block in a user's Markdown file, preserving every other byte."""

import re
from collections.abc import Iterable

from team_creator.errors import InputError
from team_creator.model.output import BLOCK_END, BLOCK_START
from team_creator.schemas.lock import Scaffold
from team_creator.write.text import Document, normalize_newlines

_MARKER = re.compile(rf"^({BLOCK_START}|{BLOCK_END})[ \t]*(?:\r?\n|\Z)", re.MULTILINE)

NEW_FILE_SCAFFOLD = Scaffold(file=True)


def normalize_region(block: str) -> str:
    content = normalize_newlines(block).removeprefix(f"{BLOCK_START}\n").removesuffix(f"{BLOCK_END}\n")
    return f"{BLOCK_START}\n{_MARKER.sub('', content)}{BLOCK_END}\n"


def find_region(document: Document, known_texts: Iterable[str]) -> str | None:
    span = _find_span(document.text)
    return normalize_newlines(document.text[span]) if span else None


def put_region(document: Document, old: str | None, block: str, _: Scaffold | None) -> tuple[str, Scaffold | None]:
    """Replace the managed block in `document` with `block`, or append `block` if there is none.

    Return the new text and, if `block` was appended, a Scaffold that records the added whitespace.
    """
    text, block = document.text, block.replace("\n", document.newline)
    if span := _find_span(text):
        return text[: span.start] + block + text[span.stop :], None
    space = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return text + space.replace("\n", document.newline) + block, Scaffold(space=space)


def remove_region(document: Document, old: str, scaffold: Scaffold) -> str:
    span = _find_span(document.text)
    assert span is not None
    before, after = document.text[: span.start], document.text[span.stop :]
    return before + after if after else before.removesuffix(scaffold.space.replace("\n", document.newline))


def strip_block(text: str) -> str:
    """Return `text` without the marked block and surrounding whitespace."""
    before, _, rest = text.partition(BLOCK_START)
    return (before + rest.partition(BLOCK_END)[2]).strip()


def _find_span(text: str) -> slice | None:
    """Return the managed block's offsets in `text`, or None if absent. Raise InputError for unbalanced markers."""
    markers = list(_MARKER.finditer(text))
    if not markers:
        return None
    if [marker[1] for marker in markers] != [BLOCK_START, BLOCK_END]:
        raise InputError(f"the file must contain `{BLOCK_START}` once, and `{BLOCK_END}` once after it")
    return slice(markers[0].start(), markers[1].end())
