"""Detect files, directories and patterns that the team names but that no longer exist."""

from collections.abc import Iterator

from team_creator.check.drift.recorded import RecordedTeam, format_pattern
from team_creator.check.finding import REGENERATE_FIX, Finding
from team_creator.check.references import path_exists
from team_creator.model.output import LOCK_FILE
from team_creator.scan.repository import Repository


def check_paths(team: RecordedTeam, repo: Repository) -> Iterator[Finding]:
    spans = {span for file in team.files.values() for span in file.span_lines} & team.paths
    for span in spans:
        if not path_exists(repo, span) and span not in team.analysis_spans:
            message = f"`{span}` no longer matches any file" if "*" in span else f"`{span}` no longer exists"
            yield from team.report_span(span, "gone-path", message)
    for rule in team.lock.ownership:
        if format_pattern(rule.pattern) not in spans and not repo.find_files_by_pattern(rule.pattern):
            message = f"`{rule.pattern}` of {rule.agent} no longer matches any file; no prompt names it"
            yield Finding(LOCK_FILE, 1, "gone-path", message, REGENERATE_FIX, "notice")
