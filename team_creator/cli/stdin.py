"""Read text from standard input."""

import sys

from team_creator.errors import InputError
from team_creator.scan.reading import decode_text


def read_stdin(limit: int, tty_error: str) -> str:
    """Return the text on stdin. Raise InputError if it exceeds `limit` bytes, or with `tty_error` if stdin is a TTY."""
    if sys.stdin.isatty():
        raise InputError(tty_error)
    data = sys.stdin.buffer.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"standard input is larger than {limit / 2**20:g} MB")
    return decode_text(data)
