"""Read the object, array and string literals of a JavaScript or JSON configuration file without running it."""

import re
from collections.abc import Iterator

MAX_DEPTH = 40

type Literal = str | list[Literal] | dict[str, Literal] | None  # None stands for any computed value

_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|(?P<token>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[\w$]+|[][{}():,+])"""
)
_CLOSERS = frozendict({"{": "}", "[": "]", "(": ")"})


def parse_literals(text: str) -> Literal:
    """Return the top-level literals in the JavaScript or JSON `text` as a list. Parse call arguments as lists."""
    return _parse_group((match["token"] for match in _TOKEN.finditer(text) if match["token"]), "", 0)


def _parse_group(tokens: Iterator[str], closer: str, depth: int) -> Literal:
    elements: list[Literal] = []
    members: dict[str, Literal] = {}
    key = previous = ""
    for token in tokens:
        if token == closer or depth > MAX_DEPTH:
            break
        if token == ",":
            key = ""
        elif token == ":" and closer == "}":
            key = key or previous.strip("\"'")
        elif token not in ":)]}":
            value = _parse_group(tokens, _CLOSERS[token], depth + 1) if token in _CLOSERS else _parse_string(token)
            elements.append(value)
            if key:
                members[key] = None if key in members else value  # several tokens make an expression
        previous = token
    return members if closer == "}" else elements


def _parse_string(token: str) -> str | None:
    if token[0] not in "\"'`" or "${" in token:
        return None
    return re.sub(r"((?:\\u[0-9a-fA-F]{4})+)|\\(.)", _decode_escape, token[1:-1])


def _decode_escape(match: re.Match[str]) -> str:
    """Return the text of the escape sequence `match`, with a space for each non-printing character."""
    if match[2]:
        return " " if match[2] in "bfnrtv" else match[2]
    text = bytes.fromhex(match[1].replace("\\u", "")).decode("utf-16-be", "replace")
    return "".join(char if char.isprintable() else " " for char in text)
