"""Split a Markdown or reStructuredText guide into sections, and quote its text safely."""

import re

from team_creator.model.base import Value
from team_creator.profile.conventions.heuristics import load_heuristics
from team_creator.util.redact import redact_text

_HEADING = re.compile(
    r"(?m)^(?P<fence>[ \t]*(?:```|~~~))"
    r"|^(?P<marks>#{1,6}) +(?P<title>.+)$"
    r"|^(?P<underlined>\w.*)\n(?P<rule>={3,}|-{3,}|~{3,}|\^{3,})[ \t]*$"
)
_UNDERLINE_CHARACTERS = "=-~^"  # by conventional level
_MARKUP = re.compile(r"(`[^`]+`)|\*\*|\]\([^()\s]*\)|\[(?=[^\[\]]*\]\()|\{#[\w-]+\}|(?<!\S):[a-z_]+:(?!\S)")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")


class Section(Value, frozen=True):
    titles: tuple[str, ...]  # the enclosing headings, then its own
    text: str  # up to the next heading, with code blocks
    prose: str  # the same without code blocks


def parse_sections(text: str) -> list[Section]:
    """Return the sections of `text` in order. Lines in fenced code blocks are not headings."""
    sections: list[Section] = []
    titles: dict[int, str] = {}
    start = prose_start = 0
    prose, is_fenced = "", False
    for match in _HEADING.finditer(text):
        if match["fence"]:
            prose += "" if is_fenced else text[prose_start : match.start()] + "\n\n"
            is_fenced, prose_start = not is_fenced, match.end()
        elif not is_fenced:
            prose += text[prose_start : match.start()]
            sections.append(Section(tuple(titles.values()), text[start : match.start()], prose))
            level = len(match["marks"]) if match["marks"] else _UNDERLINE_CHARACTERS.index(match["rule"][0]) + 1
            titles = {key: title for key, title in titles.items() if key < level}
            titles[level] = strip_markup(match["title"] or match["underlined"]).strip(" #:")
            start, prose_start, prose = match.end(), match.end(), ""
    prose += "" if is_fenced else text[prose_start:]
    return [section for section in (*sections, Section(tuple(titles.values()), text[start:], prose)) if section.titles]


def infer_suffixes(heading: str, text: str) -> tuple[str, ...]:
    """Return the file suffixes that a document section applies to, from `heading` or else `text`; () means all code."""
    subjects = load_heuristics().sections.subjects
    if subject := next((item for item in subjects if re.search(item.title_regex, heading.replace("_", " "))), None):
        return subject.suffixes
    counts = {subject: len(re.findall(subject.text_regex, text)) for subject in subjects if subject.text_regex}
    min_count = max(1, max(counts.values()) / 2)
    return tuple(suffix for subject, count in counts.items() if count >= min_count for suffix in subject.suffixes)


def strip_markup(text: str) -> str:
    """Return `text` on one line, without bold markers, link targets, anchors and emoji codes."""
    return " ".join(_MARKUP.sub(r"\1", text.replace("``", "`")).split())


def list_code_spans(text: str) -> list[str]:
    return _CODE_SPAN.findall(text)


def quote_text(text: str) -> str:
    """Return `text` on one line in double quotes, with secrets redacted and inner double quotes made single."""
    return '"' + redact_text(" ".join(text.split())).replace('"', "'") + '"'
