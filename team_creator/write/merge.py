"""Merge a file three ways: the frontmatter by key, the body by section, and each of those by line."""

import json
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from team_creator.extract.toml_text import parse_toml
from team_creator.util import frontmatter
from team_creator.util.json_text import format_json
from team_creator.write.canonical import canonicalize_text, is_equivalent, list_comments
from team_creator.write.lines import Conflict, Lines, MergeResult, concatenate_results, merge_atomic_values, merge_lines
from team_creator.write.restyle import redo_formatting, undo_formatting
from team_creator.write.text import join_lines, split_lines

# The keys or sections of a file in order, each by its name and its occurrence index.
_Units = dict[tuple[str, int], Lines]

MAX_LINES = 2000  # comparing lines can take quadratic time

_FENCE = "---"
_KEY = re.compile(r"""["']?(\w[\w.-]*)["']?[ \t]*:(?:\s|$)""")
_SECTION = re.compile(r"<\w+>$|#{1,6} ")
_DELIMITER = re.compile(r"</?\w+>$|#{1,6} |$")


def merge_file(path: str, base: Lines, local: Lines, generated: Lines) -> MergeResult:
    """Merge the changes of `local` and `generated` to `base`, keeping `local` at conflicts.

    If the merged text is not parseable, report the whole file as one conflict.
    """
    whole = merge_atomic_values(base, local, generated)
    if not whole.conflicts:
        return whole
    if is_equivalent(path, join_lines(generated), join_lines(base)):
        return MergeResult(local, generated)
    if max(len(base), len(local)) > MAX_LINES:
        return replace(whole, reason=f"it has more than {MAX_LINES} lines, too many to merge")
    # Trailing whitespace comes from editors, and is not an edit.
    unpadded = {line.rstrip(): line for line in base}
    local = tuple(unpadded.get(line.rstrip(), line) for line in local)
    versions = [_split_frontmatter(lines) for lines in (base, local, generated)]
    headers = [header for header, _ in versions if header is not None]
    if len(headers) == len(versions):
        fence = MergeResult((_FENCE,), (_FENCE,))
        header = _merge_units(_merge_frontmatter_key, *map(_split_frontmatter_keys, headers))
        body = _merge_formatted_body(path, *(body for _, body in versions))
        merged = concatenate_results([fence, header, fence, body])
    else:
        merged = _merge_formatted_body(path, base, local, generated)
    if path.endswith(".json") and merged.conflicts and (by_key := _merge_json(base, local, generated)):
        return MergeResult(by_key, generated)
    if _is_parseable(path, join_lines(merged.lines), has_header=versions[-1][0] is not None):
        return merged
    return replace(whole, reason="with your edits and the generated changes together, it would not load")


def _merge_json(*versions: Lines) -> Lines | None:
    """Merge the JSON `versions` (base, local, generated) by top-level key. Return None on a conflict."""
    try:
        base, local, generated = (dict(json.loads(join_lines(lines)).items()) for lines in versions)
    except ValueError, RecursionError, AttributeError:
        return None
    changed = {key: generated.get(key) for key in base | generated if base.get(key) != generated.get(key)}
    if any(local.get(key) not in (base.get(key), value) for key, value in changed.items()):
        return None
    merged = {key: value for key, value in (local | changed).items() if key in generated or key not in changed}
    return split_lines(format_json(merged))


def _split_frontmatter(lines: Lines) -> tuple[Lines | None, Lines]:
    fences = [index for index, line in enumerate(lines) if line.rstrip() == _FENCE]
    if len(fences) < 2 or fences[0]:
        return None, lines
    return lines[1 : fences[1]], lines[fences[1] + 1 :]


def _is_parseable(path: str, text: str, has_header: bool) -> bool:
    try:
        if has_header:
            frontmatter.parse_document(text)
        elif path.endswith(".toml"):
            parse_toml(text)
        elif path.endswith(".json"):
            json.loads(text)
    except ValueError, RecursionError:
        return False
    return True


def _split_units(lines: Lines, starts: dict[int, str]) -> _Units:
    """Split `lines` into named units. `starts` maps the index of each unit's first line to the unit's name."""
    name_counts: Counter[str] = Counter()
    units = {}
    starts = {0: ""} | starts
    for (start, name), end in zip(starts.items(), [*list(starts)[1:], len(lines)], strict=True):
        units[name, name_counts[name]] = lines[start:end]
        name_counts[name] += 1
    return units


def _split_frontmatter_keys(header: Lines) -> _Units:
    """Split the YAML `header` into one unit per top-level key, including the comments directly above it."""
    starts = {}
    for index, line in enumerate(header):
        if key := _KEY.match(line):
            start = index
            while start and header[start - 1].startswith("#"):
                start -= 1
            starts[start] = key[1]
    return _split_units(header, starts)


def _split_sections(body: Lines) -> _Units:
    return _split_units(body, {index: line for index, line in enumerate(body) if _SECTION.match(line)})


def _merge_units(
    merge: Callable[[Lines, Lines, Lines], MergeResult], base: _Units, local: _Units, generated: _Units
) -> MergeResult:
    merged = {
        key: merge(base.get(key, ()), local.get(key, ()), generated.get(key, ())) for key in base | local | generated
    }
    return MergeResult(
        concatenate_results(merged[key] for key in _merge_key_order(local, generated)).lines,
        concatenate_results(merged[key] for key in _merge_key_order(generated, base)).base,
        concatenate_results(merged.values()).conflicts,
    )


def _merge_key_order(primary: _Units, secondary: _Units) -> list[tuple[str, int]]:
    """Return the keys of `primary`, inserting each extra key of `secondary` after its predecessor in `secondary`."""
    order, position = list(primary), 0
    for key in secondary:
        if key not in primary:
            order.insert(position, key)
        position = order.index(key) + 1
    return order


def _merge_frontmatter_key(base: Lines, local: Lines, generated: Lines) -> MergeResult:
    whole = merge_atomic_values(base, local, generated)
    if not whole.conflicts:
        return whole
    canonical_base, canonical_local, canonical_generated = map(_canonicalize_frontmatter_key, (base, local, generated))
    if canonical_generated in (canonical_base, canonical_local):
        return MergeResult(local, generated)
    if canonical_local == canonical_base:
        return MergeResult(generated, generated)
    if not (base and local and generated):
        return whole
    # Lines with different indentation may merge into valid YAML that means what neither side intended.
    merged, by_value = (
        merge_lines(base, local, generated),
        merge_lines(*map(_reformat_frontmatter_key, (base, local, generated))),
    )
    if by_value.conflicts:
        return whole
    if not merged.conflicts and _reformat_frontmatter_key(merged.lines) == by_value.lines:
        return merged
    loses_comment = list_comments(join_lines(_reformat_frontmatter_key(local))) != list_comments(join_lines(local))
    return whole if loses_comment else MergeResult(by_value.lines, generated)


def _format_header(unit: Lines) -> str:
    return join_lines((_FENCE, *unit, _FENCE))


def _canonicalize_frontmatter_key(unit: Lines) -> str:
    return canonicalize_text(".md", _format_header(unit))


def _reformat_frontmatter_key(unit: Lines) -> Lines:
    """Return the YAML `unit` in the generated style, keeping only unindented comments. Invalid YAML is unchanged."""
    with suppress(frontmatter.FrontmatterError, RecursionError):
        keys, _ = frontmatter.parse_document(_format_header(unit))
        return (*(line for line in unit if line.startswith("#")), *frontmatter.format_yaml(keys))
    return unit


def _merge_formatted_body(path: str, base: Lines, local: Lines, generated: Lines) -> MergeResult:
    """Merge the document bodies `local` and `generated` against `base`, ignoring formatting-only edits in `local`.

    A reformatted line keeps its local formatting unless `generated` changes that line.
    """
    if path.endswith(".json") or local == base:
        return _merge_body(base, local, generated)
    unformatted, spellings = undo_formatting(path, local, (*generated, "", *base))
    merged = _merge_body(base, unformatted, generated)
    return replace(merged, lines=redo_formatting(merged.lines, spellings, local))


def _merge_body(base: Lines, local: Lines, generated: Lines) -> MergeResult:
    merged = _merge_units(_merge_section, *map(_split_sections, (base, local, generated)))
    if not merged.conflicts:
        return merged
    # A heading that the user added, renamed or deleted moves lines to another section without changing them.
    by_line = merge_lines(base, local, generated)
    return merged if by_line.conflicts or _split_sections(base).keys() != _split_sections(generated).keys() else by_line


def _merge_section(base: Lines, local: Lines, generated: Lines) -> MergeResult:
    whole = merge_atomic_values(base, local, generated)
    if not whole.conflicts:
        return whole
    if not local:
        changed = tuple(line for line in generated if line not in base)
        return MergeResult((), base, (Conflict((), changed),)) if any(changed) else MergeResult((), generated)
    if not base:  # both sides added it: keep the generated delimiters, and the lines of both
        return merge_lines(_extract_delimiters(generated), local, generated)
    if not generated and list(filter(None, local)) == list(filter(None, base)):
        return MergeResult((), ())
    if not generated:  # no longer generated: local additions keep their delimiters
        merged = merge_lines(base, local, _extract_delimiters(base))
        return merged if merged.conflicts else MergeResult(merged.lines, ())
    return merge_lines(base, local, generated)


def _extract_delimiters(section: Lines) -> Lines:
    """Return the tags, headings and blank lines of `section`."""
    return tuple(line for line in section if _DELIMITER.match(line))
