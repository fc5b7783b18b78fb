"""The `Fact` type that the signal extractors yield, and their shared regex search."""

import re
from collections.abc import Iterator

from team_creator.model.base import Location, Value


class Fact(Value, frozen=True):
    name: str  # in the catalog's signal notation: `image:postgres`, `hook:ruff`
    location: Location


def iter_uncommented_matches(regex: re.Pattern[str], path: str, text: str) -> Iterator[tuple[re.Match[str], Location]]:
    """Yield each match of `regex` in `text` that is outside a `#` comment, with its location in `path`."""
    line_number, offset, is_comment = 1, 0, False
    for match in regex.finditer(text):
        line_number += text.count("\n", offset, match.start())
        line_start = text.rfind("\n", offset, match.start()) + 1
        is_comment = "#" in text[line_start or offset : match.start()] or (is_comment and not line_start)
        offset = match.start()
        if not is_comment:
            yield match, Location(path, line_number)
