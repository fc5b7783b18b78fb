"""Resolve a path's owner from ordered gitignore patterns, where the last match wins."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from team_creator.hook.patterns import matches_pattern


def find_owner(ownership: Mapping[str, str], path: str) -> str | None:
    return next((ownership[pattern] for pattern in reversed(list(ownership)) if matches_pattern(pattern, path)), None)


def build_ownership_map(rules: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Map the patterns in `rules` to agent names. A repeated pattern is ordered by its last occurrence."""
    ownership: dict[str, str] = {}
    for pattern, agent in rules:
        ownership.pop(pattern, None)
        ownership[pattern] = agent
    return ownership
