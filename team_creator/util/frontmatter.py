"""Parse and format Markdown documents with YAML frontmatter, such as agents and skills."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

MAX_ALIASES = 12
MAX_DEPTH = 20

_DOCUMENT = re.compile(r"\A---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)(.*)\Z", re.DOTALL | re.MULTILINE)
_PLAIN_SCALAR = re.compile(r"[\w ,.-]+")
_TEXT_KEY = re.compile(r"^(name|description):(.*)$", re.MULTILINE)
_MAX_WIDTH = 2**30  # disables line folding


class FrontmatterError(ValueError):
    """The frontmatter is missing or cannot be parsed."""


class _Loader(yaml.SafeLoader):
    """Limits aliases, each of which can double the document, and nesting, on which PyYAML takes quadratic time."""

    alias_count = 0

    def fetch_alias(self) -> None:
        self.alias_count += 1
        if self.alias_count > MAX_ALIASES:
            raise ValueError(f"it has more than {MAX_ALIASES} aliases")
        super().fetch_alias()

    def fetch_flow_collection_start(self, token: type[yaml.Token]) -> None:
        if self.flow_level >= MAX_DEPTH:
            raise ValueError(f"it is nested deeper than {MAX_DEPTH} levels")
        super().fetch_flow_collection_start(token)


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    # Claude Code drops an agent whose unquoted scalar contains `: ` if the file has CRLF line endings.
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=None if _PLAIN_SCALAR.fullmatch(text) else '"')


_Dumper.add_representer(str, _represent_text)


def _format_scalar(value: Any) -> str:
    """Format `value`, a scalar or an empty collection, as YAML with Prettier's quoting style."""
    text: str = yaml.dump([value], Dumper=_Dumper, allow_unicode=True, width=_MAX_WIDTH).removeprefix("- ").rstrip("\n")
    if text.startswith("'"):  # such as 'yes', which contains no character that needs an escape
        return f'"{value}"'
    if '\\"' in text and "\\" not in text.replace('\\"', ""):
        return "'" + str(value).replace("'", "''") + "'"
    return text


def format_yaml(value: Any) -> list[str]:
    """Return `value` as lines of block-style YAML, with sequences indented under their key as Prettier does."""
    if not _is_block(value):
        return [_format_scalar(value)]
    lines = []
    for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
        nested = format_yaml(item)
        if not isinstance(value, Mapping):
            first = f"- {nested.pop(0)}"
        else:
            first = f"{_format_scalar(key)}:" + ("" if _is_block(item) else f" {nested.pop()}")
        lines += [first, *(f"  {line}" for line in nested)]
    return lines


def _is_block(value: Any) -> bool:
    return isinstance(value, Mapping | list | tuple) and bool(value)


def split_document(text: str) -> tuple[str, str]:
    """Split `text` into (YAML source, body), or raise FrontmatterError."""
    if match := _DOCUMENT.match(text):
        return match[1], match[2]
    raise FrontmatterError("no frontmatter: the file must start with a `---` line and contain a closing one")


def parse_document(text: str) -> tuple[dict[str, Any], str]:
    """Parse `text` into (frontmatter keys, body), or raise FrontmatterError."""
    header, body = split_document(text)
    try:
        keys = yaml.load(header, _Loader)
    except Exception as error:  # PyYAML propagates arbitrary constructor exceptions for an invalid date or tag
        raise FrontmatterError(f"the frontmatter is not valid YAML: {getattr(error, 'problem', error)}") from error
    if not isinstance(keys, dict):
        raise FrontmatterError("the frontmatter is not a mapping of keys")
    return keys, body


def parse_keys_leniently(text: str) -> dict[str, object]:
    try:
        return parse_document(text)[0]
    except FrontmatterError:
        # Claude Code also accepts some invalid YAML, such as a description with an unquoted `: `.
        return {key: value.strip().strip("\"'") for key, value in _TEXT_KEY.findall(split_document(text)[0])}


def format_document(keys: Mapping[str, Any], body: str, comments: Mapping[str, str] | None = None) -> str:
    """Return a document with the frontmatter `keys` and `body`, checking that the result parses.

    Each entry of `comments` is written above the key of the same name.
    """
    lines = []
    for key, value in keys.items():
        if comments and key in comments:
            lines.append(f"# {' '.join(comments[key].split())}\n")
        lines += (f"{line}\n" for line in format_yaml({key: value}))
    # Claude Code ends the frontmatter at any `---`, even a quoted one.
    header = re.sub(r"-{3,}", "--", "".join(lines))
    text = f"---\n{header}---\n{body}"
    if list(yaml.load(split_document(text)[0], yaml.CSafeLoader)) != list(keys):
        raise FrontmatterError(f"the formatted frontmatter parses to different keys: {header!r}")
    return text
