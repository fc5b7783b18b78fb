"""Derive a Jira issue's fields from a debugging report."""

import hashlib
import re
import unicodedata

from markdown_it import MarkdownIt

from team_creator.debug_reports.outline import extract_prose, split_words
from team_creator.debug_reports.parse import AGENTS, CAUSE, SUMMARY, Report
from team_creator.jira.limits import LABEL_LIMIT, SUMMARY_LIMIT, truncate_line

MAX_LABELS = 10
_FINGERPRINT_DIGITS = 12
_SEARCH_WORD_COUNT = 3
_MAX_WORD_LENGTH = 40

_AGENT_NAME = re.compile(r"\W*([a-z\d]+(?:-[a-z\d]+)+)[*`]*(?:$|[.:]| \W)")
_STATED_TYPES = {
    "Bug": {"bug", "defect", "regression", "incident"},
    "Story": {"story", "feature"},
    "Task": {"task", "chore", "improvement", "enhancement", "refactor", "refactoring", "debt"},
}
_IMPLIED_TYPES = {
    "Story": r"\b(?:feature request|missing feature|never implemented)\b",
    "Task": r"^(?:refactor|clean up|deprecate)\b|\btech(?:nical)? debt\b|\bnot a (?:bug|defect)\b",
}
_PRIORITIES = {
    "Highest": {"blocker", "critical", "highest", "p0"},
    "High": {"high", "major", "p1"},
    "Medium": {"medium", "moderate", "normal", "p2"},
    "Low": {"low", "minor", "trivial", "p3"},
}
# Words too common to identify an issue, and the operators of Jira's text search.
_STOP_WORDS = """about after all and any are before bug but can cannot does error errors every fail failed fails failure
for from has have into its issue more not only returns some than that the their then there this under was were when
where which while with without wrong"""


def strip_markdown(markdown: str) -> str:
    """Return `markdown` as one line of plain text, because Jira displays markup in a summary literally."""
    tokens = MarkdownIt("commonmark", {"html": False}).parseInline(markdown[: SUMMARY_LIMIT * 4])[0].children or []
    # Keep underscores: they are part of identifiers such as `__init__`.
    kept = (" " if "break" in t.type else t.markup if t.markup.startswith("_") else t.content for t in tokens)
    return " ".join("".join(kept).split())


def derive_summary(report: Report) -> str:
    """Return the title of `report`, or else its first descriptive sentence, truncated to SUMMARY_LIMIT."""
    paragraphs = extract_prose(report.sections.get(SUMMARY) or report.sections.get(CAUSE) or report.text)
    lines = (line for paragraph in paragraphs for line in re.split(r"\n(?=\*\*)", paragraph))
    sentence = next((text for line in lines if not _is_metadata_line(text := strip_markdown(line))), "")
    first = re.split(r"(?<=\w\w|\w\))\. (?=[A-Z])", sentence, maxsplit=1)[0].removesuffix(".")
    return truncate_line(strip_markdown(report.title) or first or "Investigate a reported fault", SUMMARY_LIMIT)


def _is_metadata_line(line: str) -> bool:
    return bool(re.match(r"\Z|(?:date|severity|priority|status|type|labels|reported by|reporter):", line, re.I))


def _map_field_value(report: Report, names: tuple[str, ...], aliases: dict[str, set[str]]) -> str | None:
    field_words = (word for name in names for word in split_words(report.fields.get(name, "")))
    return next((value for word in field_words for value, spellings in aliases.items() if word in spellings), None)


def derive_issue_type(report: Report) -> str:
    text = "\n".join((derive_summary(report), report.sections.get(SUMMARY, ""), report.sections.get(CAUSE, "")))
    implied = (name for name, pattern in _IMPLIED_TYPES.items() if re.search(pattern, text, re.IGNORECASE))
    return _map_field_value(report, ("issue type", "type"), _STATED_TYPES) or next(implied, "Bug")


def derive_priority(report: Report) -> str | None:
    return _map_field_value(report, ("priority", "severity"), _PRIORITIES)


def compute_fingerprint(report: Report) -> str:
    """Return a searchable hash of the summary and root cause of `report`, independent of formatting."""
    text = " ".join(report.sections.get(name, "") for name in (SUMMARY, CAUSE))
    digest = hashlib.sha256(" ".join(split_words(text) or split_words(report.text)).encode()).hexdigest()
    return f"tc{digest[:_FINGERPRINT_DIGITS]}"


def _normalize_label(text: str) -> str:
    normalized = unicodedata.normalize("NFKC", text).lower()
    return "-".join(re.findall(r"[^\W_]+", normalized))[: LABEL_LIMIT // 2].rstrip("-")


def derive_labels(report: Report) -> tuple[str, ...]:
    """Return up to MAX_LABELS labels: `debug-report`, the fingerprint, the labels of `report`, then its agents."""
    stated = re.split(r"[,;]", f"{report.fields.get('labels', '')},{report.fields.get('tags', '')}")
    lines = extract_prose(report.sections.get(AGENTS, ""))
    entries = (entry for line in lines for entry in re.split(r"[,\n]", line, maxsplit=MAX_LABELS))
    agents = (match[1] for entry in entries if (match := _AGENT_NAME.match(entry)))
    consulted = (name for name in agents if not name.endswith("-debugger"))
    labels = ["debug-report", compute_fingerprint(report), *stated, *consulted]
    return tuple(dict.fromkeys(filter(None, map(_normalize_label, labels))))[:MAX_LABELS]


def build_duplicate_queries(report: Report, project: str | None) -> dict[str, str]:
    """Return the "exact" and "similar" JQL queries that find duplicates of `report` in `project`.

    Search terms are alphanumeric, so they need no escaping.
    """
    scope = f'project = "{project}" AND ' if project else ""
    fingerprint = compute_fingerprint(report)
    queries = {"exact": f'{scope}(labels = "{fingerprint}" OR description ~ "{fingerprint}") ORDER BY created DESC'}
    stop_words = set(_STOP_WORDS.split())
    # Jira indexes `get_user` as one token, so searching for `get` or `user` would not match it.
    summary_words = re.findall(r"(?<![\w.])[^\W\d_][^\W_]{2,}(?![\w]|\.\w)", derive_summary(report).lower())
    candidates = (word for word in summary_words if word not in stop_words and len(word) <= _MAX_WORD_LENGTH)
    if keywords := list(dict.fromkeys(candidates)):
        phrase = " ".join(keywords[:_SEARCH_WORD_COUNT])
        queries["similar"] = f'{scope}text ~ "{phrase}" AND statusCategory != Done ORDER BY updated DESC'
    return queries
