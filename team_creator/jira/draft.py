"""The issue as a Markdown file, with the summary as its title and the description as its sections.

The file is the only source of the issue's text, so the user's edits to it are sent.
"""

import re
from pathlib import Path

from team_creator.debug_reports import outline
from team_creator.debug_reports.parse import CAUSE, IMPACT, SOLUTIONS, SUMMARY, TRAIL
from team_creator.debug_reports.store import BASE_DIRECTORY, SavedReport, write_ignored_file
from team_creator.errors import InputError
from team_creator.jira import fields, limits
from team_creator.model.base import Value
from team_creator.model.paths import get_basename
from team_creator.render.templating import render_template
from team_creator.scan.reading import decode_text
from team_creator.write.disk import read_file

DRAFTS_DIRECTORY = f"{BASE_DIRECTORY}/jira-drafts"

_TITLE = "Summary"
# The sections that the planner and writer agents supply, in draft order.
_SECTION_ALIASES = {
    _TITLE: ("summary", "title"),
    "Description": ("description",),
    "Solution": ("solution", "chosen solution", "recommended solution", "approach"),
    "Steps": ("steps", "implementation steps", "implementation plan", "plan"),
    "Tests": ("tests", "testing", "test plan", "testing requirements"),
    "Risks": ("risks", "risk", "risk assessment"),
    "Acceptance criteria": ("acceptance criteria", "acceptance"),
}
_PREAMBLE_BUDGET = 2500  # reserved for the title and labels, so the whole file fits in a description


class Draft(Value, frozen=True):
    summary: str
    preamble: str  # the fields that are not part of the description
    sections: dict[str, str]

    @property
    def text(self) -> str:
        return f"# {self.summary}\n\n{self.preamble}\n\n{_format_sections(self.sections)}\n"


def _format_sections(sections: dict[str, str]) -> str:
    return "\n\n".join(f"## {name}\n\n{body}" for name, body in sections.items())


def _nest_markdown(markdown: str) -> str:
    """Demote the headings of `markdown` to level 3 and close any open code fence, to embed it in one section."""
    lines = markdown.split("\n")
    for marker in reversed(list(outline.find_markers(markdown))):
        if marker.level <= outline.SECTION_LEVEL:
            lines[marker.line : marker.body_line] = [f"### {marker.text}"]
    return limits.close_fence("\n".join(lines))


def _parse_draft(text: str) -> Draft:
    lines, headings = (
        text.split("\n"),
        [marker for marker in outline.find_markers(text) if marker.level < outline.LABEL_LEVEL],
    )
    title = next((marker for marker in headings[:1] if marker.level == 1), None)
    starts = [marker for marker in headings if marker.level == outline.SECTION_LEVEL]
    ends = [*(marker.line for marker in starts), len(lines)]
    sections: dict[str, str] = {}
    for marker, end in zip(starts, ends[1:], strict=True):
        sections[marker.text] = "\n".join([sections.get(marker.text, ""), *lines[marker.body_line : end]]).strip("\n")
    preamble = "\n".join(lines[title.body_line if title else 0 : ends[0]]).strip()
    return Draft(title.text if title else "", preamble, sections)


def get_draft_path(saved: SavedReport) -> str:
    """Return the draft path for the report `saved`.

    The path includes the report's fingerprint, so a changed root cause gets a new draft.
    """
    name = re.sub(r"[^\w-]+", "-", get_basename(saved.path).removesuffix(".md"))[:60]
    return f"{DRAFTS_DIRECTORY}/{name}-{fields.compute_fingerprint(saved.report)}.md"


def _render_draft(saved: SavedReport) -> Draft:
    report = saved.report
    sections = {name: report.sections.get(name) for name in (SUMMARY, CAUSE, IMPACT, TRAIL)}
    values = {
        "summary": fields.derive_summary(report),
        "issue_type": fields.derive_issue_type(report),
        "priority": fields.derive_priority(report),
        "labels": fields.derive_labels(report),
        "path": saved.path,
        "sections": {name: _nest_markdown(body) for name, body in sections.items() if body},
        "full_text": "" if sections[SUMMARY] or sections[CAUSE] else _nest_markdown(report.text.strip()),
        "solutions": _nest_markdown(report.sections.get(SOLUTIONS, "")),
        "has_proper": "proper" in report.solutions,
    }
    return _parse_draft(render_template("drafts/jira.md.j2", **values))


def load_draft(root: Path, saved: SavedReport) -> Draft:
    """Read the draft file of `saved`, or render a draft from the report if there is no file."""
    data = read_file(root, get_draft_path(saved))
    draft = _render_draft(saved) if data is None else _parse_draft(outline.sanitize_markdown(decode_text(data)))
    if not (draft.summary and draft.sections):
        raise InputError(f"{get_draft_path(saved)} needs a `# ` title and `## ` sections: fix or delete it")
    return _truncate_draft(draft, saved)


def _format_footer(saved: SavedReport) -> str:
    """Return a description footer with the fingerprint of the report `saved`, for Jira projects without labels."""
    return f"Fingerprint: {fields.compute_fingerprint(saved.report)}"


def _truncate_draft(draft: Draft, saved: SavedReport) -> Draft:
    budget = limits.DESCRIPTION_LIMIT - _PREAMBLE_BUDGET - limits.estimate_stored_size(_format_footer(saved))
    return Draft(
        limits.truncate_line(draft.summary, limits.SUMMARY_LIMIT),
        draft.preamble,
        limits.truncate_sections(draft.sections, budget),
    )


def format_description(draft: Draft, saved: SavedReport) -> str:
    return f"{limits.close_fence(_format_sections(draft.sections))}\n\n{_format_footer(saved)}"


def _merge_sections(draft: Draft, text: str) -> Draft:
    updates = outline.find_sections(outline.sanitize_markdown(text), _SECTION_ALIASES)
    if not updates:
        raise InputError(f"the text has none of these headings: {', '.join(_SECTION_ALIASES)}")
    title = fields.strip_markdown(next(iter(outline.extract_prose(updates.pop(_TITLE, ""))), ""))
    sections = draft.sections | {name: _nest_markdown(body) for name, body in updates.items()}
    ordered = {name: sections[name] for name in _SECTION_ALIASES if name in sections} | sections
    return Draft(title or draft.summary, draft.preamble, ordered)


def save_draft(root: Path, saved: SavedReport, text: str | None) -> Draft:
    """Write the draft for the report `saved`, replacing the sections that are in `text` and keeping the others."""
    draft = load_draft(root, saved)
    if text is not None:
        draft = _truncate_draft(_merge_sections(draft, text), saved)
    write_ignored_file(root, get_draft_path(saved), draft.text, overwrite=text is not None)
    return draft
