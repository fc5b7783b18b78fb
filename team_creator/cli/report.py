"""`team-creator report`."""

import sys
from datetime import datetime
from pathlib import Path

import click

from team_creator.cli.options import json_flag
from team_creator.cli.printing import EXIT_FINDINGS, print_json, print_line, print_warning
from team_creator.cli.skill_input import find_root, open_input_text, root_option, take_flag
from team_creator.debug_reports.findings import validate_report
from team_creator.debug_reports.parse import parse_report
from team_creator.debug_reports.store import save_report

command = click.Group()


@command.command("save")
@take_flag
@root_option
@json_flag
def save_from_input(take: bool, path: Path | None, as_json: bool) -> None:
    """Save the report on standard input, without its secrets.

    Prints the file's path. A missing section or a broken citation is reported, and the exit code is then 1.
    """
    root = find_root(path)
    with open_input_text(take) as text:
        report = parse_report(text)
        report_path = save_report(root, report, datetime.now())
    findings = validate_report(root, report)
    if as_json:
        print_json({"path": report_path, "findings": findings})
    else:
        print_line(report_path)
        for finding in findings:
            print_warning(f"warning: {finding}")
    if findings:
        sys.exit(EXIT_FINDINGS)
