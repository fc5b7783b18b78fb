"""Regular-expression search in build scripts, with comments removed and line numbers preserved.

For languages without a dependable grammar: Groovy's splits a call without parentheses into unrelated statements.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from team_creator.model.base import Location
from team_creator.scan.repository import Repository

MAX_SCRIPT_BYTES = 2**19

_STRING = r'"""[\s\S]*?(?:"""|\Z)|"(?:[^"\\\n]|\\.)*+"?'
_SINGLE_QUOTED = r"'(?:[^'\\\n]|\\.)*+'?"
_SLASHES = r"//.*|/\*[\s\S]*?(?:\*/|\Z)"

# Each pattern matches a comment, or a string literal in group 1, which is kept.
SLASH_COMMENTS = rf"({_STRING}|{_SINGLE_QUOTED})|{_SLASHES}"
HASH_COMMENTS = rf"({_STRING}|{_SINGLE_QUOTED})|#.*"
HCL_COMMENTS = rf"({_STRING})|#.*|{_SLASHES}"
DASH_COMMENTS = rf"({_STRING})|(?<!\S)--.*"
LISP_COMMENTS = rf"({_STRING})|;.*"
PERCENT_COMMENTS = rf"({_STRING})|%.*"

_BRACKET = re.compile(r"[(\[{]|([)\]}])")
Span = tuple[int, int]


def _remove_comment(match: re.Match[str]) -> str:
    return match[1] or "\n" * match[0].count("\n")


class BuildScript:
    def __init__(self, repo: Repository, path: str, comments: str) -> None:
        self.path = path
        self.text = re.sub(comments, _remove_comment, repo.read_text(path, MAX_SCRIPT_BYTES))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def get_location(self, offset: int) -> Location:
        return Location(self.path, bisect_right(self._line_starts, offset))

    def find_matches(self, pattern: str, span: Span | None = None) -> Iterator[tuple[re.Match[str], Location]]:
        for match in re.compile(pattern).finditer(self.text, *(span or (0, len(self.text)))):
            yield match, self.get_location(match.start())

    def find_first_capture(self, pattern: str, span: Span | None = None) -> str:
        """Return group 1 of the first match of `pattern` in `span`, or an empty string."""
        return next((match[1] for match, _ in self.find_matches(pattern, span)), "")

    def find_blocks(self, opening: str, span: Span | None = None) -> Iterator[Span]:
        """Yield the span of each outermost bracketed block in `span`. The regex `opening` ends at the open bracket."""
        regex, (start, end) = re.compile(opening), span or (0, len(self.text))
        while match := regex.search(self.text, start, end):
            depth, start = 1, end
            for bracket in _BRACKET.finditer(self.text, match.end(), end):
                depth += -1 if bracket[1] else 1
                if not depth:
                    start = bracket.start()
                    break
            yield match.end(), start
