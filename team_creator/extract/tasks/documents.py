"""Read commands from the code blocks and code spans of a contributor document."""

import re
from collections.abc import Callable, Iterator
from functools import cache

lazy from markdown_it import MarkdownIt

from team_creator.extract.tasks.values import Step
from team_creator.model.base import Location
from team_creator.model.output import blank_managed_block
from team_creator.scan.repository import Repository

MAX_DOCUMENT_CHARACTERS = 60_000
MAX_LINE_LENGTH = 400

_SHELL_LANGUAGES = frozenset({"", "sh", "bash", "shell", "zsh", "console", "shell-session", "terminal", "text", "fish"})
_CODE_SPAN = re.compile(r"`{1,2}([^`\n]+)`{1,2}")
_HEADING_START = re.compile(r"(?m)^(?=#)")
_PROSE_LINE = re.compile(r"(?m)^(?!#|.*(?:```|~~~)|[=-]{3}|.*\n[=-]{3}).+")
_PROMPT = re.compile(r"^\s*(?:\(\S+\) )?[$%>] ")
_DEVELOPER_HEADING = re.compile(
    r"develop|contribut|\btest|\bbuild|\blint|compil|hacking|from source|local", re.IGNORECASE
)
_PROHIBITION = re.compile(
    r"\b(?:(?:not|never|n['\u2019]t|don['\u2019]t|avoid)(?: ever| directly| just)?"
    r"(?: run| running| use| using| call| invoke| execute)?|no|instead of|rather than):? ?$",
    re.IGNORECASE,
)
_FAILURE_NOTE = re.compile(r" (?:alone |directly )?(?:does not|doesn.t|will not|won.t) work(?:[.,;:]| [-\u2014]|$)")
_AVOID_COMMENT = re.compile(r"#.*\((?:avoid|discouraged|not recommended|do not (?:run|use))\)", re.IGNORECASE)
_LIST_SEPARATORS = frozenset({",", "or", ", or", "/", "nor"})


@cache
def _create_parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable(["inline", "html_block", "reference"])


def read_document_commands(
    repo: Repository, path: str, is_command: Callable[[str], bool], *, mixed: bool
) -> Iterator[Step]:
    """Yield the shell commands in the document `path`. If `mixed` is true, read only the developer sections."""
    text = blank_managed_block(repo.read_text(path)[:MAX_DOCUMENT_CHARACTERS].replace("\N{NO-BREAK SPACE}", " "))
    sections = _HEADING_START.split(text)
    has_commands = [_has_command(section, is_command) for section in sections]
    if not any(has_commands):
        return
    # Parsing is slow, so a section without a command keeps only its headings, its fences and its line count.
    text = "".join(
        section if has_command else _PROSE_LINE.sub("", section)
        for section, has_command in zip(sections, has_commands, strict=True)
    )
    if not path.endswith((".md", ".mdx")):
        # In reStructuredText, any indentation makes a block.
        text = "\n".join("    " + line if line.startswith(" ") else line for line in text.split("\n"))
    headings: dict[str, str] = {}
    tokens = _create_parser().parse(text)
    for index, token in enumerate(tokens):
        line_number = token.map[0] + 1 if token.map else 1
        if token.type == "heading_open":
            headings = {tag: title for tag, title in headings.items() if tag < token.tag}
            headings[token.tag] = tokens[index + 1].content
        elif not token.content or (mixed and not any(map(_DEVELOPER_HEADING.search, headings.values()))):
            continue
        elif token.type == "inline":
            yield from _read_code_spans(token.content, path, line_number, is_command)
        elif token.info.partition(" ")[0].lower() in _SHELL_LANGUAGES:
            line_number += token.type == "fence"
            yield _read_code_block(token.content, Location(path, line_number), is_command)
            yield from _read_avoided_lines(token.content, path, line_number, is_command)


def _has_command(text: str, is_command: Callable[[str], bool]) -> bool:
    lines = (_PROMPT.sub("", line) for line in text.split("\n") if line)
    return any(map(is_command, _CODE_SPAN.findall(text))) or any(map(is_command, lines))


def _read_code_block(text: str, location: Location, is_command: Callable[[str], bool]) -> Step:
    """Return the code block `text` as a Step, with non-command lines blanked to preserve line numbers."""
    lines, is_continued = [], False
    for line in text.split("\n"):
        line = _PROMPT.sub("", line[:MAX_LINE_LENGTH]).strip()
        lines.append(_replace_placeholders(line) if is_continued or is_command(line) else "")
        is_continued = lines[-1].endswith("\\")
    return Step("\n".join(lines).rstrip(), location)


def _read_avoided_lines(text: str, path: str, line_number: int, is_command: Callable[[str], bool]) -> Iterator[Step]:
    """Yield a forbidden Step for each command in the code block `text` that a comment marks with "(avoid)"."""
    is_avoided = False
    for offset, raw_line in enumerate(text.split("\n")):
        line = _PROMPT.sub("", raw_line[:MAX_LINE_LENGTH]).strip()
        if not line or line.startswith("#"):
            is_avoided = bool(_AVOID_COMMENT.search(line))
        elif (is_avoided or _AVOID_COMMENT.search(line)) and is_command(line):
            yield Step(_replace_placeholders(line), Location(path, line_number + offset), is_forbidden=True)


def _read_code_spans(text: str, path: str, line_number: int, is_command: Callable[[str], bool]) -> Iterator[Step]:
    end, forbidden = 0, False
    for span in _CODE_SPAN.finditer(text):
        preceding_text = " ".join(text[end : span.start()][-MAX_LINE_LENGTH:].replace("*", "").replace("_", "").split())
        forbidden = bool(_PROHIBITION.search(preceding_text)) or (forbidden and preceding_text in _LIST_SEPARATORS)
        forbidden = forbidden or bool(_FAILURE_NOTE.match(text, span.end()))
        line_number, end = line_number + text.count("\n", end, span.start()), span.end()
        # A single token is a tool or file name, unless the preceding text says to run it.
        is_instruction = " " in span[1] or forbidden or preceding_text.lower().endswith(("run", "running", ":"))
        if is_instruction and len(span[1]) < MAX_LINE_LENGTH and is_command(span[1]):
            yield Step(_replace_placeholders(span[1]), Location(path, line_number), is_forbidden=forbidden)


def _replace_placeholders(line: str) -> str:
    return re.sub(r"<[\w ./-]+>|\{[\w ./-]+\}", "${_}", line)
