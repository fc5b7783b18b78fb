"""Find named sections in Markdown, marked by headings of any level, bold labels or plain labels."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from team_creator.model.base import Value
from team_creator.util.redact import redact_text

SECTION_LEVEL = 2
LABEL_LEVEL = 7  # deeper than any heading; plain labels and those in lists are deeper still

_LABEL = re.compile(
    r"(?P<lead>[^\w*\n]{0,8}(?:\d{1,2}[.)] )?)"
    r"(?:(?P<bold>\*\*|__)(?P<strong>[^\n]{1,120}?)(?P=bold) ?[:\u2013\u2014-]?|(?P<plain>\w[\w ()/-]{0,40}):(?= |$))"
)
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")
_SEPARATOR = re.compile(r"[:(\u2013\u2014]| - ")
_NUMBERING = re.compile(r"^(?:(?:option|solution|section|part|step) [a-z\d] |[\divx]{1,3} )(?=.)")


class Marker(Value, frozen=True):
    """A heading or label that may start a section. Line indexes are 0-based."""

    text: str
    level: int
    line: int
    body_line: int
    inline_text: str = ""  # the text after a label on the same line


@cache
def _get_parser() -> MarkdownIt:
    # HTML is disabled: models wrap text in tags, and an HTML block would hide the headings inside it.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")


def parse_blocks(text: str) -> list[Token]:
    """Return the block-level tokens of the Markdown `text`, leaving inline markup unparsed."""
    return _get_parser().parse(text)


def extract_prose(text: str) -> list[str]:
    """Return the content of each paragraph, heading and table cell in `text`, excluding code blocks."""
    return [token.content for token in parse_blocks(text) if token.type == "inline"]


def strip_outer_fence(text: str) -> str:
    """Return `text` without a code fence that encloses all of it, which language models often add."""
    match = re.fullmatch(r"\s*(`{3,})(markdown|md|json)?[ \t]*\n(.*)\n\1\s*", text, re.DOTALL)
    return match[3] if match and (match[2] or match[1] not in match[3]) else text


def sanitize_markdown(text: str) -> str:
    """Return `text` with secrets redacted, control sequences removed, and line endings normalized to LF."""
    return (
        redact_text(_UNPRINTABLE.sub("", strip_outer_fence(text.replace("\r", "\n").replace("\xa0", " ")))).strip()
        + "\n"
    )


def split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def find_markers(text: str) -> Iterator[Marker]:
    """Yield each heading and label of `text` outside code blocks, in document order."""
    tokens = parse_blocks(text)
    for opening, token in pairwise(tokens):
        if token.type != "inline" or not opening.map:
            continue
        first_line, body_line = opening.map
        if opening.type == "heading_open":
            yield Marker(" ".join(token.content.split()), int(opening.tag[1]), first_line, body_line)
            continue
        for line, content in enumerate(token.content.split("\n"), first_line):
            if match := _LABEL.match(content := content.strip()):
                label = match["strong"] or match["plain"]
                level = LABEL_LEVEL + bool(opening.level) + (not match["bold"])
                yield Marker(label.rstrip(": "), level, line, line + 1, content[match.end() :].strip())


def _parse_marker_names(marker: Marker) -> Iterator[tuple[str, str]]:
    """Yield each possible (section name, trailing text) split of `marker`, as in `2. Root cause: a stale cache`."""
    for start in (0, *(match.end() for match in _SEPARATOR.finditer(marker.text, 0, len("Solution 1 - ")))):
        separator = _SEPARATOR.search(marker.text, start)
        name = _NUMBERING.sub("", " ".join(split_words(marker.text[start : separator.start() if separator else None])))
        suffix = marker.text[separator.start() :].lstrip(":\u2013\u2014- ").strip("* ") if separator else ""
        yield name, " ".join(filter(None, (suffix, marker.inline_text)))


def find_sections(text: str, names: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Return {key: body} for the non-empty sections of `text`.

    `names` maps each key to its accepted lowercase titles, in order of preference.
    """
    spellings = {name: (key, rank) for key, aliases in names.items() for rank, name in enumerate(aliases)}
    markers = list(find_markers(text))
    candidates = [
        (_rank_marker(marker, spellings[name][1], rest), spellings[name][0], marker, rest)
        for marker in markers
        for name, rest in _parse_marker_names(marker)
        if name in spellings
    ]
    chosen: dict[str, tuple[Marker, str]] = {}
    for _, key, marker, rest in sorted(candidates, key=lambda candidate: candidate[0]):
        if key not in chosen and not _is_nested_label(marker, names[key][0], (other for other, _ in chosen.values())):
            chosen[key] = marker, rest
    lines, starts = text.split("\n"), {marker.line for marker, _ in chosen.values()}
    sections = {}
    for key, (marker, rest) in chosen.items():
        level = marker.level if marker.level < LABEL_LEVEL else SECTION_LEVEL
        later = (other for other in markers if other.line > marker.line)
        ends = (other.line for other in later if other.line in starts or other.level <= level)
        body = "\n".join([rest, *lines[marker.body_line : next(ends, None)]])
        sections[key] = re.sub(r"\n\n[-*_]{3,}\Z", "", body.strip("\n").rstrip()).rstrip()
    return {key: sections[key] for key in names if sections.get(key)}


def _rank_marker(marker: Marker, rank: int, rest: str) -> tuple[bool, bool, int, int]:
    """Return the sort key of `marker`: plain headings, then headings with trailing text `rest`, then labels."""
    return marker.level >= LABEL_LEVEL, marker.level < LABEL_LEVEL and bool(rest), marker.level, rank


def _is_nested_label(marker: Marker, full_name: str, sections: Iterable[Marker]) -> bool:
    """Return whether `marker` is a label nested under a heading in `sections`, and its text lacks `full_name`.

    For example, `**Impact:** none` belongs to the enclosing section, but `**Impact Assessment:**` starts a new section.
    """
    is_inside = any(other.line < marker.line and 1 < other.level < LABEL_LEVEL <= marker.level for other in sections)
    return is_inside and full_name not in " ".join(split_words(marker.text))
