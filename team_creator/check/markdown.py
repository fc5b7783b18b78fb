"""Extract lines and code spans from the Markdown of a prompt."""

import re
from collections.abc import Iterator

from team_creator.model.base import Value

MAX_LINE_CHARACTERS = 4000

_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([\w-]*)([^`]*)")
_SPAN = re.compile(r"(?<!`)(`{1,4})(?!`)(.{1,500}?)(?<!`)\1(?!`)")


class Line(Value, frozen=True):
    number: int
    text: str
    fence: str | None = None  # the language of the enclosing code block; None in prose


class Reference(Value, frozen=True):
    """A code span in a prompt, or a line of a shell block."""

    path: str
    line: Line
    span: str


def parse_lines(text: str, first_line: int = 1) -> Iterator[Line]:
    """Yield the lines of `text`, numbered from `first_line`, omitting code fence delimiters."""
    opening, language = "", None
    for line_number, line in enumerate(text.split("\n"), start=first_line):
        match = _FENCE.fullmatch(line) if line.lstrip().startswith(("```", "~~~")) else None
        if match and not opening:
            opening, language = match[1], match[2].lower()
        elif match and match[1].startswith(opening) and not match[2]:
            opening, language = "", None
        else:
            yield Line(line_number, line[:MAX_LINE_CHARACTERS], language)


def find_code_spans(text: str) -> list[str]:
    return [match[2].strip() for match in _SPAN.finditer(text)] if "`" in text else []


def find_line_number(text: str, substring: str) -> int:
    """Return the 1-based number of the first line of `text` that contains `substring`, or 1 if there is none."""
    return text.count("\n", 0, max(text.find(substring), 0)) + 1
