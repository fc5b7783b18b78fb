"""The error for a document that exceeds a size or nesting limit, and the formatting of parse errors."""

import re


class LimitError(ValueError):
    def __init__(self, reason: str, line: int) -> None:
        super().__init__(f"line {line}")
        self.reason = reason


def format_parse_error(error: ValueError, format_name: str) -> str:
    """Return the line number and cause of `error`. Omit the parser's message, which can quote secrets in the file."""
    line_numbers = re.findall(r"line (\d+)", str(error))
    reason = error.reason if isinstance(error, LimitError) else f"invalid {format_name}"
    return f"line {line_numbers[-1]}: {reason}" if line_numbers else reason
