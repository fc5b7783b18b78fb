"""Undo a formatter's changes to a file before a merge, and redo them afterwards, so that they cause no conflict."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping

from team_creator.write.canonical import canonicalize_prose, canonicalize_text
from team_creator.write.lines import Lines

MAX_RUN_LINES = 40  # of one rewrapped paragraph or list item

_BLOCK_START = re.compile(r"\s*(?:$|(?:[-*+]|\d+[.)]|#{1,6})\s|```|~~~)")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_TOML_ASSIGNMENT = re.compile(r"""\s*["']?[\w-]+["']?\s*=""")


def undo_formatting(path: str, local: Lines, known: Lines) -> tuple[Lines, dict[Lines, Lines]]:
    """Revert each group of `local` lines that differs from a group of `known` lines only in formatting.

    Return the resulting lines, and a map from each restored group of `known` lines to its `local` lines.
    """
    canonicalize: Callable[[Lines], Hashable] = _canonicalize_toml if path.endswith(".toml") else canonicalize_prose
    known_runs = [run for start in range(len(known)) for run in _iter_paragraph_prefixes(known, start)]
    originals, known_lines = {canonicalize(run): run for run in known_runs}, set(known)
    lines: list[str] = []
    spellings, index, is_fenced = {}, 0, False
    while index < len(local):
        run = original = local[index : index + 1]
        is_fenced ^= bool(_FENCE.match(local[index]))
        if not is_fenced and local[index] not in known_lines:
            pairs = ((run, originals.get(canonicalize(run))) for run in _iter_paragraph_prefixes(local, index))
            run, original = next(((run, match) for run, match in pairs if match), (run, original))
        if run != original:
            spellings[original] = run
        lines += original
        index += len(run)
    return tuple(lines), spellings


def redo_formatting(lines: Lines, spellings: Mapping[Lines, Lines], local: Lines) -> Lines:
    """Reapply the local formatting in `spellings` to `lines`, and give new list items the marker of `local`."""
    markers = {run[0][0] for original, run in spellings.items() if original[0].startswith("- ")} & {"*", "+"}
    marker = markers.pop() if len(markers) == 1 and not any(line.startswith("- ") for line in local) else "-"
    result: list[str] = []
    index = 0
    while index < len(lines):
        run = next(
            (run for run in _iter_paragraph_prefixes(lines, index) if run in spellings), lines[index : index + 1]
        )
        result += spellings.get(run) or [re.sub("^- ", f"{marker} ", run[0])]
        index += len(run)
    return tuple(result)


def _iter_paragraph_prefixes(lines: Lines, start: int) -> Iterator[Lines]:
    """Yield the slices of `lines` that begin at `start` and stay within one paragraph or list item, shortest first."""
    for end in range(start, min(start + MAX_RUN_LINES, len(lines)) if lines[start].strip() else start):
        if end > start and _BLOCK_START.match(lines[end]):
            return
        yield lines[start : end + 1]


def _canonicalize_toml(run: Lines) -> Hashable:
    return canonicalize_text(".toml", run[0]) if len(run) == 1 and _TOML_ASSIGNMENT.match(run[0]) else run
