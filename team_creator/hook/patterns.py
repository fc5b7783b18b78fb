"""Match gitignore patterns. The guard can use no library, and the planner must match exactly as the guard does."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, takewhile

_WILDCARDS = frozenset("*?[\\")
_PATTERN_TOKEN = r"(?s)\*+|\\.|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|(?!\[:[a-z]+:\])[^\]\\])*\]|."
_ESCAPED_SLASH = "\\/"  # separates path segments, but neither anchors a pattern nor marks a directory
_CLASS_MEMBER = r"(?s)\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?"
_NAMED_CLASSES = {
    "alnum": "0-9A-Za-z", "alpha": "A-Za-z", "blank": " \t", "cntrl": "\0-\x1f\x7f", "digit": "0-9", "graph": "!-~",
    "lower": "a-z", "print": " -~", "punct": r"!-/:-@\[-`{-~", "space": " \t\n\r", "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}  # fmt: skip


@cache
def compile_pattern(pattern: str, exact: bool = False) -> re.Pattern[str] | None:
    """Compile the gitignore `pattern` for `re.match`, or return None if it is a comment or malformed.

    A pattern that matches a directory also matches its descendants, unless `exact` is set.
    """
    tokens = re.findall(_PATTERN_TOKEN, pattern)
    while tokens[-1:] == [" "]:
        tokens.pop()
    is_directory_only = tokens[-1:] == ["/"]
    del tokens[len(tokens) - is_directory_only :]
    if not tokens or tokens[0] == "#" or _ESCAPED_SLASH in (tokens[0], tokens[-1]):
        return None
    segments = _split_at_slashes(tokens)
    if "/" not in "".join(tokens):
        segments.insert(0, ["**"])
    elif not segments[0]:
        del segments[0]
    segments += [["*"]] * (_is_globstar(segments[-1]) + is_directory_only)
    group_ids, runs = count(), [""]  # the regular expressions between `**` segments
    try:
        for segment in segments:
            if _is_globstar(segment):
                runs.append("")
            else:
                runs[-1] += _translate_segment(segment, group_ids) + "/"
        runs[-1] = runs[-1][:-1] + (r"\Z" if exact else r"(?:/|\Z)")
        return re.compile(_join_with_wildcards(runs, "(?:[^/]+/)*?", "(?:.*/)?", group_ids), re.DOTALL)
    except (KeyError, ValueError):
        return None


def _split_at_slashes(tokens: list[str]) -> list[list[str]]:
    segments: list[list[str]] = [[]]
    for token in tokens:
        if token in ("/", _ESCAPED_SLASH):
            segments.append([])
        else:
            segments[-1].append(token)
    return segments


def _is_globstar(segment: list[str]) -> bool:
    return len(segment) == 1 and segment[0].startswith("**")


def _join_with_wildcards(runs: list[str], lazy_wildcard: str, final_wildcard: str, group_ids: Iterator[int]) -> str:
    """Join the regex fragments `runs` with wildcards. Inner fragments match atomically, which bounds backtracking."""
    inner = (f"(?=(?P<g{n}>{lazy_wildcard}{run}))(?P=g{n})" for run, n in zip(runs[1:-1], group_ids))
    return runs[0] + "".join(inner) + (final_wildcard + runs[-1] if runs[1:] else "")


def _translate_segment(segment: list[str], group_ids: Iterator[int]) -> str:
    runs = [""]  # the regular expressions between `*` wildcards
    for token in segment:
        if token[0] == "*":
            runs.append("")
        elif token in ("[", "\\", "[]", "[!]", "[^]"):
            raise ValueError(f"unterminated character class or escape: {token!r}")
        elif token[0] == "[":
            runs[-1] += _translate_character_class(token)
        else:
            runs[-1] += "[^/]" if token == "?" else re.escape(token[-1])
    return _join_with_wildcards(runs, "[^/]*?", "[^/]*", group_ids)


def _translate_character_class(token: str) -> str:
    is_negated = token[1] in "!^"
    members = (
        _NAMED_CLASSES[name] if name else re.escape(first) + (f"-{re.escape(last)}" if last > first else "")
        for name, first, last in re.findall(_CLASS_MEMBER, token[1 + is_negated : -1])
    )
    return f"(?!/)[{'^' * is_negated}{''.join(members)}]"


def matches_pattern(pattern: str, path: str) -> bool:
    """Return whether `pattern` matches `path` or one of its ancestor directories."""
    expression = get_literal_prefix(pattern) in path and compile_pattern(pattern)
    return bool(expression and expression.match(path))


def matches_pattern_list(patterns: Iterable[str], path: str) -> bool:
    """Return whether the gitignore `patterns` match `path`. The last matching pattern wins, and `!` negates it."""
    matching = [pattern for pattern in patterns if matches_pattern(pattern.removeprefix("!"), path)]
    return bool(matching) and not matching[-1].startswith("!")


@cache
def get_literal_prefix(pattern: str) -> str:
    """Return the leading path segments of `pattern` that contain no wildcard."""
    segments = pattern.rstrip(" ").strip("/").split("/")
    return "/".join(takewhile(_WILDCARDS.isdisjoint, segments))
