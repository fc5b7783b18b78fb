"""Assemble the data that the Jira skill needs to search for duplicates and create an issue."""

from datetime import datetime
from pathlib import Path

from team_creator.debug_reports.findings import validate_report
from team_creator.debug_reports.store import SavedReport
from team_creator.errors import InputError
from team_creator.jira import fields
from team_creator.jira.draft import format_description, get_draft_path, load_draft
from team_creator.jira.records import find_receipt, read_project
from team_creator.model.base import Value
from team_creator.schemas.jira import Project, Receipt

STALE_REPORT_DAYS = 7


class Issue(Value, frozen=True):
    report: str
    draft: str | None  # the draft's path, if the file exists
    project: Project | None
    receipt: Receipt | None
    issue_type: str
    priority: str | None
    summary: str
    labels: tuple[str, ...]
    fingerprint: str
    duplicate_jql: dict[str, str]
    description: str
    warnings: tuple[str, ...]


def prepare_issue(root: Path, saved: SavedReport, now: datetime) -> Issue:
    report, draft = saved.report, load_draft(root, saved)
    fingerprint = fields.compute_fingerprint(report)
    warnings = validate_report(root, report)
    if (days := (now - saved.created).days) >= STALE_REPORT_DAYS:
        warnings.insert(0, f"the report is {days} days old: the code may have changed")
    try:
        project = read_project(root)
    except InputError as error:  # drafting works without a project
        project = None
        warnings.append(str(error))
    return Issue(
        report=saved.path,
        draft=path if (root / (path := get_draft_path(saved))).exists() else None,
        project=project,
        receipt=find_receipt(root, saved.path, fingerprint),
        issue_type=fields.derive_issue_type(report),
        priority=fields.derive_priority(report),
        summary=draft.summary,
        labels=fields.derive_labels(report),
        fingerprint=fingerprint,
        duplicate_jql=fields.build_duplicate_queries(report, project.project_key if project else None),
        description=format_description(draft, saved),
        warnings=tuple(warnings),
    )
