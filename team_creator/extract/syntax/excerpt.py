"""Reduce a file to the parts worth parsing, preserving line numbers.

Brackets, strings and comments left open by a cut are closed. This avoids slow error recovery in the parser, and keeps
the rest of a string or comment from being parsed as code.
"""

import re

from team_creator.ecosystem_specs import Syntax

MAX_LINE_LENGTH = 5_000
_MAX_IMPORT_OFFSET = 8_000
_MAX_PARAGRAPH = 2_000
_MAX_DECLARATION = 4_000
_CUE_FRACTION = 3  # `size` divided by this is kept after a cue
_INDENT_WIDTH = 2  # conventional in languages whose blocks end with a keyword

_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"()[]{}")
_CLOSERS = bytes.maketrans(b"([{", b")]}")
_MAX_NESTING = 40
_SCRIPT = re.compile(r"^<script\b[^\n]{0,300}>[ \t]*$", re.MULTILINE)


def extract_scripts(text: str) -> str:
    """Return the contents of the `<script>` elements in `text`, preserving line numbers."""
    output, consumed = [], 0
    while opening := _SCRIPT.search(text, consumed):
        end = text.find("</script>", opening.end())
        end = end if end >= 0 else len(text)
        output += ["\n" * text.count("\n", consumed, opening.end()), text[opening.end() : end]]
        consumed = end
    return "".join(output)


def truncate_at_long_line(text: str) -> str:
    """Return `text` truncated before the first line longer than MAX_LINE_LENGTH, such as a line of minified code."""
    start = 0
    while len(text) - start > MAX_LINE_LENGTH:
        end = text.rfind("\n", start, start + MAX_LINE_LENGTH + 1)
        if end < 0:
            return text[:start]
        start = end + 1
    return text


def build_excerpt(text: str, syntax: Syntax, size: int, max_declarations: int) -> str:
    """Return an excerpt of the source `text` that preserves line numbers.

    The excerpt has the imports, about `size` further characters, and up to `max_declarations` declarations that contain
    a substring in `syntax.cues`.
    """
    last_import = max(text.rfind(f"\n{start}", 0, _MAX_IMPORT_OFFSET) for start in syntax.import_prefixes)
    spans = [(0, _find_paragraph_end(text, last_import + size))]
    for _ in range(max_declarations):
        previous_start, consumed = spans[-1]
        if (cue := _find_next_cue(text, consumed, syntax)) < 0:
            break
        start, end = _find_declaration_start(text, cue + 1), _find_paragraph_end(text, cue + size // _CUE_FRACTION)
        if start > consumed and not _ends_in_string_or_comment(text[:start], syntax):
            spans.append((start, end))
        elif end - consumed < _MAX_DECLARATION:  # the last cut fell inside this declaration
            spans[-1] = (previous_start, end)
        else:
            break
    output = ""
    for start, end in spans:
        output += "\n" * (text.count("\n", 0, start) - output.count("\n")) + _slice_with_closing_delimiters(
            text, start, end, syntax
        )
    return output + "\n"


def _find_next_cue(text: str, start: int, syntax: Syntax) -> int:
    nearest = len(text)
    for cue in syntax.cues:
        offset = text.find(cue, start, nearest)
        nearest = offset if offset >= 0 else nearest
    return nearest if nearest < len(text) else -1


def _find_paragraph_end(text: str, start: int) -> int:
    end = text.find("\n\n", start, start + _MAX_PARAGRAPH)
    if end < 0 and start + _MAX_PARAGRAPH < len(text):
        end = text.find("\n", start)
    return end if end >= 0 else len(text)


def _find_declaration_start(text: str, offset: int) -> int:
    """Return the offset of the last unindented line before `offset` that follows a blank line, or -1."""
    end = offset
    while (blank := text.rfind("\n\n", max(offset - _MAX_DECLARATION, 0), end)) >= 0:
        if not text[blank + 2 : blank + 3].isspace():
            return blank + 2
        end = blank + 1
    return -1


def _ends_in_string_or_comment(text: str, syntax: Syntax) -> bool:
    return bool(_find_open_quote(text, syntax) or (syntax.block_comments and text.rfind("\n/*") > text.rfind("*/")))


def _find_open_quote(text: str, syntax: Syntax) -> str:
    return max((quote for quote in syntax.quotes if text.count(quote) % 2), key=text.rfind, default="")


def _slice_with_closing_delimiters(text: str, start: int, end: int, syntax: Syntax) -> str:
    fragment = text[start:end]
    if end == len(text):
        return fragment
    if syntax.markup and (markup := fragment.rfind(syntax.markup)) > fragment.rfind("\n}"):
        fragment = fragment[:markup]
    # This ends an open block comment, and is a line comment anywhere else.
    closers = [" // */" * syntax.block_comments, _find_open_quote(fragment, syntax) + _build_closing_brackets(fragment)]
    if syntax.block_end:
        following = text[end : end + _MAX_PARAGRAPH].lstrip("\n")
        closers += [syntax.block_end] * ((len(following) - len(following.lstrip(" "))) // _INDENT_WIDTH)
    return fragment + "\n".join(closers)


def _build_closing_brackets(text: str) -> str:
    brackets = text.encode().translate(None, _NOT_BRACKETS)
    for _ in range(_MAX_NESTING):
        unpaired = brackets.replace(b"()", b"").replace(b"[]", b"").replace(b"{}", b"")
        if unpaired == brackets:
            break
        brackets = unpaired
    return brackets.translate(_CLOSERS, b")]}")[::-1].decode()
