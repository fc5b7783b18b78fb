"""Suggest corrections for misspelled names."""

from collections.abc import Iterable
lazy from difflib import get_close_matches

_MIN_SIMILARITY = 0.8


def find_close_match(name: str, candidates: Iterable[str]) -> str:
    """Return the element of `candidates` that is an anagram of `name` or reaches _MIN_SIMILARITY to it, or ""."""
    by_normalized = {_normalize_name(candidate): candidate for candidate in candidates}
    similar = get_close_matches(_normalize_name(name), by_normalized, n=1, cutoff=_MIN_SIMILARITY)
    anagrams = [normalized for normalized in by_normalized if sorted(normalized) == sorted(_normalize_name(name))]
    return next((by_normalized[normalized] for normalized in anagrams + similar), "")


def _normalize_name(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")
