"""Truncate text to Jira's length limits, using a conservative estimate of its stored size."""

import json
import re
from collections.abc import Mapping

from team_creator.debug_reports.outline import parse_blocks

SUMMARY_LIMIT = LABEL_LIMIT = 255
DESCRIPTION_LIMIT = 32_767
TRUNCATION_NOTICE = "*(Shortened to fit Jira. The report has the rest.)*"

# Jira Cloud stores rich text as JSON, in which each block and each run of marked-up text has a wrapper.
_NODE_COST = 50
_INLINE_NODE = re.compile(r"`+|\*+|__|\]\(|://|\n")
_SHRINK_RATIO = 0.85


def count_utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def truncate_line(text: str, limit: int) -> str:
    """Return `text` as one line of at most `limit` UTF-16 units, cut at a word boundary if possible."""
    text = " ".join(text.split())
    if count_utf16_units(text) <= limit:
        return text
    text = text.encode("utf-16-le", "replace")[: 2 * (limit - 1)].decode("utf-16-le", "ignore")
    whole_words = text.rpartition(" ")[0]
    return (whole_words if len(whole_words) > limit // 2 else text) + "\N{HORIZONTAL ELLIPSIS}"


def estimate_stored_size(markdown: str) -> int:
    """Return an upper estimate of the length of `markdown` in Jira's JSON document format."""
    tokens = parse_blocks(markdown)
    nodes = sum(token.nesting >= 0 for token in tokens)
    nodes += sum(len(_INLINE_NODE.findall(token.content)) for token in tokens if token.type == "inline")
    return count_utf16_units(json.dumps(markdown, ensure_ascii=False)) + nodes * _NODE_COST


def close_fence(markdown: str) -> str:
    """Return `markdown` with a closing fence appended if it ends inside a code block."""
    last = parse_blocks(f"{markdown}\n\nend")[-1]
    return f"{markdown}\n{last.markup}" if last.type == "fence" else markdown


def _shrink_section(markdown: str) -> str:
    text = markdown.removesuffix(TRUNCATION_NOTICE)
    text = text[: min(int(len(text) * _SHRINK_RATIO), DESCRIPTION_LIMIT)]
    whole_lines = text.rpartition("\n")[0]
    return f"{close_fence(whole_lines if len(whole_lines) > len(text) // 2 else text).rstrip()}\n\n{TRUNCATION_NOTICE}"


def truncate_sections(sections: Mapping[str, str], limit: int) -> dict[str, str]:
    """Shrink the longest of `sections` until all fit in `limit`, so a long log cannot displace the other sections."""
    bodies = {name: _shrink_section(body) if len(body) > limit else body for name, body in sections.items()}
    sizes = {name: estimate_stored_size(f"## {name}\n\n{body}") for name, body in bodies.items()}
    while sum(sizes.values()) > limit:
        name = max(sizes, key=sizes.__getitem__)
        shorter = _shrink_section(bodies[name])
        if len(shorter) < len(bodies[name]):
            bodies[name], sizes[name] = shorter, estimate_stored_size(f"## {name}\n\n{shorter}")
        else:  # only many tiny sections remain: drop the last
            del sizes[bodies.popitem()[0]]
    return bodies
