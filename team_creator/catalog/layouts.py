"""The conventional file layout of each technology."""

from functools import cache
from pathlib import Path

import msgspec
import rtoml

# Maps a domain to directory names (`name/`), file names and file name suffixes (`*.suffix`).
Layout = dict[str, tuple[str, ...]]


@cache
def load_layouts() -> dict[str, Layout]:
    """Return each framework's conventional file layout from layouts.toml, keyed by technology id."""
    return msgspec.convert(rtoml.load(Path(__file__).with_name("layouts.toml")), dict[str, Layout])
