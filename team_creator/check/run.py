"""Run the lint and drift checks on a directory, without writing to it or executing its code.

Imports dominate the run time, so they are lazy: each of the two processes loads only the modules that it uses.
"""

import os
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from team_creator.check.finding import REGENERATE_FIX, Finding, Findings, LintResult, group_by_severity
from team_creator.check.target import resolve_target
from team_creator.errors import InputError
from team_creator.model.output import LOCK_FILE
from team_creator.model.paths import is_within
from team_creator.scan.listing import Listing, start_listing
from team_creator.util.parallel import run_in_parallel
lazy from team_creator.check.drift.find import find_drift
lazy from team_creator.check.drift.recorded import read_team
lazy from team_creator.check.files import check_files
lazy from team_creator.check.lint.references import check_references
lazy from team_creator.scan.repository import Repository, scan_repository
lazy from team_creator.util.redact import redact_text


def check(path: str | os.PathLike[str] = ".", *, may_fork: bool = False) -> Findings:
    """Check `path`: a repository, plugin, marketplace, directory of agents or single file.

    Paths in the findings are relative to `resolve_target(path)[0]`. Raise InputError if there is nothing to check. With
    `may_fork`, lint in a child process; the result is the same.
    """
    root, subpath = resolve_target(Path(path))
    drafts = start_listing(root) if os.path.lexists(root / LOCK_FILE) else None
    stored, team = read_team(root)
    get_repo = cache(partial(_try_scan_repository, root, team.config.exclude if team else (), drafts))
    findings = [Finding(LOCK_FILE, 1, "lock-file", warning, REGENERATE_FIX) for warning in stored.warnings]
    with run_in_parallel(
        lambda: check_files(root, subpath, team), LintResult, may_fork and bool(team)
    ) as get_lint_result:
        if team and team.is_in_project:
            findings += find_drift(team, get_repo())
        lint_result = get_lint_result()
    if lint_result.is_empty and stored.data is None:
        raise InputError(f"{path} contains no agent, skill or plugin; run `team-creator analyze` to create a team")
    findings += lint_result.findings
    if lint_result.references and (repo := get_repo()):
        findings += check_references(repo, lint_result.references)

    checked_paths = {*lint_result.paths, *(team.files if team else ())}
    selected = (finding for finding in findings if is_within(finding.file, subpath))
    redacted = (
        replace(finding, message=redact_text(finding.message), fix=redact_text(finding.fix)) for finding in selected
    )
    return group_by_severity(sum(is_within(file, subpath) for file in checked_paths), redacted)


def _try_scan_repository(root: Path, exclude: tuple[str, ...], drafts: Iterator[Listing] | None) -> Repository | None:
    try:
        return scan_repository(root, exclude, drafts)
    except InputError:  # `root` contains only agent files
        return None
