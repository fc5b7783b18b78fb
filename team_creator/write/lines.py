"""A three-way merge of lines. Unlike diff3, it merges changes to adjacent lines and insertions at the same index."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
lazy from difflib import SequenceMatcher

from team_creator.model.base import Value

Lines = tuple[str, ...]

_TOKEN = re.compile(r"\w+")
_MIN_SIMILARITY = 0.3  # from this token overlap on, one line counts as an edit of another
_MAX_PAIRS = 2500


class Conflict(Value, frozen=True):
    """Lines that both sides changed. An empty side deleted them."""

    local: Lines
    generated: Lines


class MergeResult(Value, frozen=True):
    lines: Lines
    base: Lines  # for the next merge: the generated lines, but the old base at conflicts, so that they recur
    conflicts: tuple[Conflict, ...] = ()
    reason: str = ""  # why the whole file is one conflict


def merge_atomic_values(base: Lines, local: Lines, generated: Lines) -> MergeResult:
    """Merge `local` and `generated` as indivisible values. If both changed `base`, keep `local` with a conflict."""
    if local in (base, generated):
        return MergeResult(generated, generated)
    return MergeResult(local, base, () if generated == base else (Conflict(local, generated),))


def merge_lines(base: Lines, local: Lines, generated: Lines) -> MergeResult:
    if not (whole := merge_atomic_values(base, local, generated)).conflicts:
        return whole
    local_changes, local_insertions = _diff_lines(base, local)
    generated_changes, generated_insertions = _diff_lines(base, generated)
    results = []
    for index in range(len(base) + 1):
        local_gap, generated_gap = local_insertions.get(index, ()), generated_insertions.get(index, ())
        results.append(MergeResult(_merge_insertions(local_gap, generated_gap), generated_gap))
        old = base[index : index + 1]
        results.append(merge_atomic_values(old, local_changes.get(index, old), generated_changes.get(index, old)))
    return concatenate_results(results)


def concatenate_results(results: Iterable[MergeResult]) -> MergeResult:
    results = list(results)
    return MergeResult(
        tuple(line for result in results for line in result.lines),
        tuple(line for result in results for line in result.base),
        tuple(conflict for result in results for conflict in result.conflicts),
    )


def _merge_insertions(local: Lines, generated: Lines) -> Lines:
    """Combine two insertions at one position: the `local` lines, then the `generated` lines that are not in `local`."""
    remaining = iter(local)
    if all(line in remaining for line in generated):
        return local
    return local + tuple(line for line in generated if line not in local or not _TOKEN.search(line))


def _diff_lines(base: Lines, side: Lines) -> tuple[dict[int, Lines], dict[int, Lines]]:
    """Compare `side` with `base`, and return the replaced lines and the inserted lines, each keyed by `base` index."""
    changed: dict[int, Lines] = {}
    inserted: dict[int, Lines] = {}
    for tag, start, end, side_start, side_end in SequenceMatcher(None, base, side).get_opcodes():
        if tag == "equal":
            continue
        changed.update(dict.fromkeys(range(start, end), ()))
        for old, new in _align_lines(base, side, range(start, end), range(side_start, side_end)):
            changed[old], inserted[old] = (side[new],), side[side_start:new]
            side_start = new + 1
        inserted[end] = side[side_start:side_end]
    return changed, inserted


def _align_lines(base: Lines, side: Lines, old: range, new: range) -> Iterator[tuple[int, int]]:
    """Yield (`base` index, `side` index) pairs that match the lines in the range `old` to those in the range `new`.

    Lines are paired by token similarity, and the remaining lines by position.
    """
    if 1 < len(old) * len(new) <= _MAX_PAIRS:
        old_tokens = {index: _tokenize_line(base[index]) for index in old}
        new_tokens = {index: _tokenize_line(side[index]) for index in new}
        scores = {pair: _compute_similarity(old_tokens[pair[0]], new_tokens[pair[1]]) for pair in product(old, new)}
        left, right = max(scores, key=scores.__getitem__)
        if scores[left, right] >= _MIN_SIMILARITY:
            yield from _align_lines(base, side, range(old.start, left), range(new.start, right))
            yield left, right
            yield from _align_lines(base, side, range(left + 1, old.stop), range(right + 1, new.stop))
            return
    yield from zip(old, new, strict=False)


def _tokenize_line(line: str) -> frozenset[str]:
    return frozenset(_TOKEN.findall(line))


def _compute_similarity(left: frozenset[str], right: frozenset[str]) -> float:
    """Return the Jaccard index of the token sets `left` and `right`."""
    return len(left & right) / (len(left | right) or 1)
