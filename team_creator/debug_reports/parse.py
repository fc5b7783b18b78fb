"""Parse a debugging report into its title, sections and fields."""

import re

from team_creator.debug_reports.outline import LABEL_LEVEL, find_markers, find_sections, sanitize_markdown, split_words
from team_creator.model.base import Value
from team_creator.util import frontmatter

SUMMARY, TRAIL, CAUSE = "Issue Summary", "Investigation Trail", "Root Cause Analysis"
IMPACT, SOLUTIONS, AGENTS = "Impact Assessment", "Solutions", "Agents Used"

_SECTIONS = {
    SUMMARY: ("issue summary", "summary", "executive summary", "problem statement", "problem", "issue"),
    TRAIL: ("investigation trail", "investigation", "investigation steps", "investigation log", "trail"),
    CAUSE: ("root cause analysis", "root cause", "root causes", "cause", "rca"),
    IMPACT: ("impact assessment", "impact", "impact analysis"),
    SOLUTIONS: (
        *("solutions", "solution", "solution options", "proposed solutions", "recommended solutions"),
        *("possible solutions", "proposed solution", "recommended solution", "fixes", "recommendations"),
    ),
    AGENTS: ("agents used", "agents", "agents consulted", "agents involved", "specialists consulted"),
}  # fmt: skip
_SOLUTIONS = {
    kind: (kind, f"{kind} fix", f"{kind} solution", *others)
    for kind, others in {
        "quick": ("workaround", "hotfix", "short term"),
        "proper": ("recommended fix",),
        "comprehensive": ("long term",),
    }.items()
}
_FIELDS = ("title", "type", "issue type", "severity", "priority", "labels", "tags")
# A prefix such as "Debugging Report 2026-01-05:", which does not describe the issue.
_TITLE_BOILERPLATE = re.compile(
    r"^\W*(?:(?:debug|debugging|bug|incident|investigation) report|root cause analysis|report(?=\W*(?:\d{4}|$)))"
    r"(?:\W*\d{4}-\d\d-\d\d(?:[ T-]\d\d:?\d\d)?)?[\s:|)\u2013\u2014-]*",
    re.IGNORECASE,
)


class Report(Value, frozen=True):
    """A parsed debugging report. Secrets are redacted in every field."""

    text: str
    title: str  # empty if the report has no descriptive title
    sections: dict[str, str]
    solutions: dict[str, str]
    fields: dict[str, str]  # labelled values, such as `severity`

    @property
    def missing_sections(self) -> list[str]:
        """The names of the required sections and solution kinds that are absent or empty."""
        missing = [name for name in _SECTIONS if name not in self.sections]
        if solution_words := set(split_words(self.sections.get(SOLUTIONS, ""))):
            present = solution_words.union(self.solutions)
            missing += [f"{SOLUTIONS} ({kind})" for kind in _SOLUTIONS if kind not in present]
        return missing


def _split_frontmatter(text: str) -> tuple[dict[str, str], str]:
    try:
        keys, body = frontmatter.parse_document(text)
    except frontmatter.FrontmatterError:
        return {}, text
    values = {str(key).lower(): value if isinstance(value, list) else [value] for key, value in keys.items()}
    return {key: ", ".join(v for v in values[key] if isinstance(v, str)) for key in _FIELDS if key in values}, body


def parse_report(text: str) -> Report:
    text = sanitize_markdown(text)
    fields, body = _split_frontmatter(text)
    markers = list(find_markers(body))
    for marker in markers:
        name, _, value = marker.text.partition(":")
        if (name := " ".join(split_words(name))) in _FIELDS and (value := (value or marker.inline_text).strip()):
            fields.setdefault(name, value)
    sections = find_sections(body, _SECTIONS)
    opening = next((first.text for first in markers[:1] if first.level <= LABEL_LEVEL and not first.inline_text), "")
    is_section = bool(find_sections(f"# {opening.partition(':')[0]}\ntext", _SECTIONS)) and ":" not in opening
    title = fields.get("title") or ("" if is_section else _TITLE_BOILERPLATE.sub("", opening))
    return Report(text, title, sections, find_sections(sections.get(SOLUTIONS, ""), _SOLUTIONS), fields)
