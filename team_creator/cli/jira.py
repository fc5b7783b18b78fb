"""`team-creator jira`. The subcommands work offline; the skill calls Jira through MCP."""

import contextlib
import sys
from datetime import datetime
from pathlib import Path

import click

from team_creator.cli.options import json_flag
from team_creator.cli.printing import EXIT_FINDINGS, print_json, print_line, print_warning
from team_creator.cli.skill_input import find_root, open_input_text, root_option, take_flag
from team_creator.debug_reports.store import load_report
from team_creator.errors import InputError
from team_creator.jira import issue, records
from team_creator.jira.draft import save_draft
from team_creator.jira.fields import compute_fingerprint
from team_creator.schemas.jira import Project

command = click.Group()

_report_argument = click.argument("report", required=False, metavar="[REPORT]", help="Path or name; default: newest.")


def _print_issue(prepared: issue.Issue, as_json: bool, text: str) -> None:
    if as_json:
        print_json(prepared)
        return
    print_line(text)
    for warning in filter(None, (*prepared.warnings, prepared.receipt)):
        print_warning(f"warning: {warning}")


def _identify_report(path: Path | None, report: str | None) -> tuple[Path, str, str]:
    root = find_root(path)
    saved = load_report(root, report)
    return root, saved.path, compute_fingerprint(saved.report)


@command.command("prepare")
@_report_argument
@root_option
@json_flag
def prepare_issue(report: str | None, path: Path | None, as_json: bool) -> None:
    """Compute the issue's fields and the searches for duplicates."""
    root = find_root(path)
    prepared = issue.prepare_issue(root, load_report(root, report), datetime.now())
    rows = {
        "Report": prepared.report,
        "Project": prepared.project and prepared.project.project_key,
        "Type": prepared.issue_type,
        "Priority": prepared.priority,
        "Summary": prepared.summary,
        "Labels": ", ".join(prepared.labels),
        **{f"{kind.capitalize()} JQL": jql for kind, jql in prepared.duplicate_jql.items()},
    }
    _print_issue(prepared, as_json, "\n".join(f"{name}: {value}" for name, value in rows.items() if value))


@command.command("draft")
@_report_argument
@click.option("--stdin", is_flag=True, help="Replace the sections given on standard input.")
@take_flag
@root_option
@json_flag
def write_draft(report: str | None, stdin: bool, take: bool, path: Path | None, as_json: bool) -> None:
    """Write the issue as a Markdown file, and print its path."""
    root = find_root(path)
    saved = load_report(root, report)
    with open_input_text(take) if stdin or take else contextlib.nullcontext() as text:
        save_draft(root, saved, text)
    prepared = issue.prepare_issue(root, saved, datetime.now())
    _print_issue(prepared, as_json, prepared.draft or "")


@command.command("project")
@click.argument("key", required=False, metavar="[KEY]", help="Such as SHOP.")
@click.option("--cloud-id", default="", metavar="ID", help="The Atlassian site's id.")
@root_option
@json_flag
def configure_project(key: str | None, cloud_id: str, path: Path | None, as_json: bool) -> None:
    """Set or print the Jira project."""
    root = find_root(path)
    project = records.save_project(root, Project(key, cloud_id)) if key else records.read_project(root)
    if project is None:
        raise InputError("no Jira project is set: pass KEY")
    print_json(project) if as_json else print_line(f"{project.project_key} {project.cloud_id}".strip())


@command.command("claim")
@_report_argument
@root_option
@json_flag
def claim_report(report: str | None, path: Path | None, as_json: bool) -> None:
    """Write a receipt before sending a create request. Exit 1 if the report already has one."""
    existing = records.claim_report(*_identify_report(path, report))
    if as_json:
        print_json({"claimed": existing is None, "receipt": existing})
    else:
        print_line(
            f"Do not create it: {existing}." if existing else "Claimed. Create the issue once, then record its key."
        )
    if existing:
        sys.exit(EXIT_FINDINGS)


@command.command("record")
@click.option("--key", required=True, metavar="ISSUE", help="Such as SHOP-12.")
@_report_argument
@root_option
@json_flag
def record_issue(key: str, report: str | None, path: Path | None, as_json: bool) -> None:
    """Store the key of the issue that was created from a report."""
    receipt = records.record_issue_key(*_identify_report(path, report), key)
    print_json(receipt) if as_json else print_line(f"{receipt.report} is filed as {receipt.key}.")


@command.command("release")
@_report_argument
@click.option("--force", is_flag=True, help="Also delete a receipt that has an issue key.")
@root_option
@json_flag
def release_claim(report: str | None, force: bool, path: Path | None, as_json: bool) -> None:
    """Delete the receipt of a failed create request, so that it can be retried."""
    released = records.release_claim(*_identify_report(path, report), force=force)
    print_json({"released": released}) if as_json else print_line("Released." if released else "There is no receipt.")
