"""Parse an agent, skill or command file with the same rules as Claude Code."""

import json
import re
from functools import partial
from typing import Any, Literal

from team_creator.check.finding import Finding, Severity
from team_creator.check.markdown import Line, parse_lines
from team_creator.extract.yaml_tree import parse_yaml
from team_creator.model.base import Value
from team_creator.model.paths import get_basename, get_parent

Kind = Literal["agent", "skill", "command"]

# Claude Code ends the frontmatter at the first `---`, even in the middle of a line.
_HEADER = re.compile(r"---[ \t]*\n(.*?)---[ \t]*\n?", re.DOTALL)
_PLAIN_ENTRY = re.compile(r"""^([A-Za-z_-]+:) +(?![>|][-+]?$|".*"$|'.*'$)(\S.*)$""", re.MULTILINE)
_NEEDS_QUOTES = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
# The core schema of YAML 1.2, in which `yes` and `on` are strings.
_CONSTANTS = frozendict(
    dict.fromkeys(("true", "True", "TRUE"), True)
    | dict.fromkeys(("false", "False", "FALSE"), False)
    | dict.fromkeys(("null", "Null", "NULL", "~", ""))
)
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_LEADING_TABS = re.compile(r"^\t+", re.MULTILINE)


class Document(Value, frozen=True):
    path: str
    kind: Kind
    text: str
    key_lines: dict[str, list[int]] = {}  # noqa: RUF012
    keys: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it)
    body: tuple[Line, ...] = ()
    error: str = ""  # why the frontmatter cannot be parsed; empty if it can
    error_line: int = 1

    @property
    def name(self) -> str:
        default = (
            get_basename(get_parent(self.path)) if self.kind == "skill" else get_basename(self.path).removesuffix(".md")
        )
        return self.get_scalar("name") or default

    def get_scalar(self, key: str) -> str:
        return format_scalar(self.keys.get(key))

    def make_finding(self, key: str, code: str, message: str, fix: str, severity: Severity = "failure") -> Finding:
        """Return a finding at the line of the frontmatter `key`. If `key` is repeated, use its last occurrence."""
        return Finding(self.path, self.key_lines.get(key, [1])[-1], code, message, fix, severity)


def format_scalar(value: object) -> str:
    """Return `value` as text, or "" if it is null or not a scalar."""
    return value.strip() if isinstance(value, str) else json.dumps(value) if isinstance(value, int | float) else ""


def read_document(path: str, kind: Kind, text: str) -> Document:
    match = _HEADER.match(text)
    if not match:
        reason = "the frontmatter has no closing `---`" if text.startswith("---") else "line 1 is not `---`"
        return Document(path, kind, text, body=tuple(parse_lines(text)), error=reason)
    header, end_line = match[1], match[1].count("\n") + 2
    make_document = partial(Document, path, kind, text, body=tuple(parse_lines(text[match.end() :], end_line + 1)))
    if header[-1:] not in ("", "\n"):
        return make_document(error="a `---` in a value ends the frontmatter", error_line=end_line)
    try:
        keys = _load_header(header)
    except ValueError as error:
        # Report only the position: the parser's message may contain file content.
        line = min(int(re.findall(r"line (\d+)", f"line 1 {error}")[-1]) + 1, end_line)
        return make_document(error="the frontmatter is not valid YAML", error_line=line)
    if not isinstance(keys, dict):
        return make_document(error="the frontmatter is not a mapping of keys", error_line=2)
    key_lines: dict[str, list[int]] = {}
    for line_number, entry in enumerate(header.split("\n"), start=2):
        key_lines.setdefault(entry.partition(":")[0].rstrip().strip("\"'"), []).append(line_number)
    return make_document(key_lines, keys)


def _load_header(header: str) -> Any:
    """Parse `header` as YAML. On failure, retry as Claude Code does: quote plain values and expand leading tabs."""
    try:
        documents, _ = parse_yaml(header, _resolve_scalar)
    except ValueError:
        repaired = _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), _PLAIN_ENTRY.sub(_quote_value, header))
        documents, _ = parse_yaml(repaired, _resolve_scalar)
    return documents[0] if documents else {}


def _resolve_scalar(text: str) -> object:
    if not _NUMBER.fullmatch(text):
        return _CONSTANTS.get(text, text)
    return int(number) if (number := float(text)).is_integer() else number


def _quote_value(entry: re.Match[str]) -> str:
    is_list = entry[2].startswith("[") and entry[2].endswith("]") and entry[2].count("[") == 1
    if is_list or not _NEEDS_QUOTES.search(entry[2]):
        return entry[0]
    return f"{entry[1]} {json.dumps(entry[2], ensure_ascii=False)}"
