"""Run a check and print its findings."""

import os
from pathlib import Path

from team_creator.check.output import format_annotation, format_summary, format_text
from team_creator.check.run import check
from team_creator.check.target import resolve_target
from team_creator.cli.printing import EXIT_FINDINGS, print_json, print_line


def print_check(path: Path, github: bool = False, as_json: bool = False) -> int:
    """Check `path`, print the findings in the selected format, and return the exit code."""
    findings = check(path, may_fork=True)
    if as_json:
        print_json(findings)
    else:
        # GitHub resolves annotation paths against the checkout root, not the step's working directory.
        base_directory = Path((github and os.environ.get("GITHUB_WORKSPACE")) or ".").resolve()
        root, format_finding = resolve_target(path)[0], format_annotation if github else format_text
        directory = root.relative_to(base_directory) if root.is_relative_to(base_directory) else root
        for finding in (*findings.notices, *findings.failures):
            print_line(format_finding(finding, (directory / finding.file).as_posix()))
        print_line(format_summary(findings))
    return EXIT_FINDINGS if findings.failures else 0
