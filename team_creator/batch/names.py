"""Assign each repository a unique directory name under `--out`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from team_creator.batch.cache import make_cache_key
from team_creator.batch.sources import Source

_MAX_SEGMENT_LENGTH = 24  # characters of up to 4 bytes each; file names are limited to 255 bytes
_MAX_NAME_LENGTH = 56
_HASH_LENGTH = 8


def assign_names(sources: Sequence[Source], existing: Mapping[str, str]) -> dict[str, str]:
    """Map the cache key of each of `sources` to a unique output name, independent of the order of `sources`.

    The candidates are, in order: the base name, the parent and base name, and both plus a hash. Names in `existing` are
    kept, so that a repository never receives another repository's output directory.
    """
    names = dict(existing)
    candidates = {make_cache_key(source.identity): _list_name_candidates(source) for source in sources}
    for attempt in zip(*candidates.values(), strict=True):
        requested = {key: name for key, name in zip(candidates, attempt, strict=True) if key not in names}
        # Compare case-insensitively, as the macOS and Windows file systems do.
        counts = Counter(name.casefold() for name in (*names.values(), *requested.values()))
        names |= {key: name for key, name in requested.items() if counts[name.casefold()] == 1}
    return names


def _list_name_candidates(source: Source) -> tuple[str, ...]:
    normalized = (unicodedata.normalize("NFC", segment) for segment in source.path_segments[-2:])
    segments = [re.sub(r"[^\w.+-]+", "-", segment).strip(".-") for segment in normalized]
    base_name, key = segments[-1][:_MAX_NAME_LENGTH] or "repository", make_cache_key(source.identity)
    qualified = "-".join(filter(None, (segment[:_MAX_SEGMENT_LENGTH] for segment in segments))) or base_name
    return base_name, qualified, f"{qualified}-{key[:_HASH_LENGTH]}", key
