"""Parse untrusted TOML. rtoml alone overflows the C stack on long keys and on unclosed brackets."""

import re
from typing import Any
lazy import tomllib

import rtoml

from team_creator.extract.limits import LimitError

MAX_KEY_PARTS = 24

_MAX_RTOML_BRACKETS = 500  # a document with more goes to tomllib, which is slower but cannot overflow the C stack
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = f"{_KEY_PART}(?:{_KEY_PART}){{{MAX_KEY_PARTS - 1}}}"


def parse_toml(text: str) -> dict[str, Any]:
    """Parse `text` as TOML. Raise ValueError if it is invalid or exceeds a limit."""
    if match := re.search(_LONG_KEY, text):
        raise LimitError(f"a key of more than {MAX_KEY_PARTS} parts", text.count("\n", 0, match.start()) + 1)
    if text.count("{") + text.count("[") <= _MAX_RTOML_BRACKETS:
        return rtoml.loads(text)
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise LimitError("nested too deeply", 1) from error
