"""Parse the `linguist-*` attributes of .gitattributes files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from team_creator.model.base import Location, Value
from team_creator.model.paths import ROOT, get_parent, make_file_pattern
from team_creator.scan.git import find_work_tree
from team_creator.scan.reading import read_text

# Captures the pattern (quoted or unquoted) and the attribute list.
_LINE = re.compile(r'\s*(?:"([^"]*)"|([^\s#!]\S*))\s+(.*)')


class Attribute(Value, frozen=True):
    pattern: str  # anchored at the repository root; matches files only, never a directory's contents
    name: str  # `generated`, `vendored`, `documentation` or `language`
    value: str  # `true`, `false`, a language name, or empty if reset to unspecified
    location: Location


def read_ancestor_attributes(root: Path) -> Iterator[tuple[str, Attribute]]:
    """Yield `(prefix, attribute)` for each .gitattributes entry in the ancestors of `root`, outermost first.

    `prefix` is the path of `root` relative to that ancestor. The search stops at the root of the git work tree.
    """
    work_tree_root = find_work_tree(root)
    for ancestor in reversed([path for path in root.parents if work_tree_root and path.is_relative_to(work_tree_root)]):
        segments = root.relative_to(ancestor).parts
        with suppress(OSError):
            for attribute in parse_attributes(".gitattributes", read_text(ancestor, ".gitattributes")):
                location = Location("../" * len(segments) + attribute.location.path, attribute.location.line)
                yield "/".join(segments) + "/", replace(attribute, location=location)


def parse_attributes(path: str, text: str) -> Iterator[Attribute]:
    directory = get_parent(path)
    prefix = "" if directory == ROOT else make_file_pattern(directory)
    for line_number, line in enumerate(text.split("\n"), 1):
        match = _LINE.match(line) if "linguist-" in line else None
        pattern = match[1] or match[2] if match else ""
        if not match or not pattern or pattern.endswith("/"):
            continue  # in .gitattributes, a directory pattern matches no file
        pattern = f"{prefix}/{pattern.lstrip('/')}" if "/" in pattern else f"{prefix}/**/{pattern}"
        for token in match[3].split():
            name, _, value = token.lstrip("-!").partition("=")
            if name.startswith("linguist-"):
                value = {"-": "false", "!": ""}.get(token[0], value or "true")
                yield Attribute(pattern, name.removeprefix("linguist-"), value, Location(path, line_number))
