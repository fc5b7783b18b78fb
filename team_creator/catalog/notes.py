"""Select the version notes of a catalog entry that apply to a version."""

import re

from team_creator.catalog.entry import CatalogEntry, VersionNote

_VERSION = re.compile(r"v?(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?")


def parse_version(version: str) -> tuple[int, ...]:
    """Return (major, minor, patch) of `version`, ignoring a pre-release suffix, or () if `version` is invalid."""
    match = _VERSION.match(version)
    return tuple(map(int, match.groups("0"))) if match else ()


def select_notes(entry: CatalogEntry, version: str, requirement: str) -> list[VersionNote]:
    """Return the notes of `entry` whose version range contains `version`.

    If `requirement` has no upper bound, omit the notes that have an `until` version.
    """
    numbers = parse_version(version)
    is_unbounded = "|" in requirement or (">" in requirement.replace("~>", "") and "<" not in requirement)
    started = [note for note in entry.notes if numbers and parse_version(note.since) <= numbers]
    return [note for note in started if not note.until or (not is_unbounded and numbers < parse_version(note.until))]
