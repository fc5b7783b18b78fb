"""Exit codes and output helpers. Data goes to stdout; progress and warnings go to stderr."""

import os
import re
import sys
lazy import json
lazy import shutil

lazy import msgspec

from team_creator.model.characters import NONPRINTING_CHARACTERS
lazy from team_creator.util.redact import redact_text

EXIT_FINDINGS, EXIT_BAD_INPUT, EXIT_INTERNAL_ERROR = 1, 2, 70


_PIPED_WIDTH = 120
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
_NONPRINTING = f"[{NONPRINTING_CHARACTERS}]"


def get_terminal() -> tuple[bool, int, bool]:
    """Return whether stdout is a terminal, its width, and whether to use colour."""
    if not sys.stdout.isatty():
        return False, _PIPED_WIDTH, False
    return True, shutil.get_terminal_size().columns, not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def sanitize_text(text: str) -> str:
    """Replace the control and bidirectional characters in `text`, so that it is safe to print to a terminal."""
    return text if text.isprintable() else re.sub(_NONPRINTING, _REPLACEMENT, text)


def print_line(text: str = "") -> None:
    print(sanitize_text(text))


def print_warning(text: str) -> None:
    print(sanitize_text(redact_text(text)), file=sys.stderr)


def print_json(value: object) -> None:
    """Print `value` as JSON, escaping non-printing characters and replacing bytes that were not valid UTF-8."""

    def escape_character(match: re.Match[str]) -> str:
        return _REPLACEMENT if "\ud800" <= match[0] <= "\udfff" else json.dumps(match[0])[1:-1]

    print(re.sub(_NONPRINTING, escape_character, json.dumps(msgspec.to_builtins(value), indent=2, ensure_ascii=False)))


def format_count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
