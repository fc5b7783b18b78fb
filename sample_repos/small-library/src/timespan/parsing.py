import re

from timespan.units import SECONDS

_PART = re.compile(r"(\d+)([dhms])")


def parse_duration(text: str) -> int:
    """The number of seconds in text such as `1h30m`."""
    if not text or _PART.sub("", text):
        raise ValueError(f"not a duration: {text!r}")
    return sum(int(count) * SECONDS[unit] for count, unit in _PART.findall(text))
