"""Run the drift checks. Each reads few inputs, and runs the full analysis only to confirm suspected drift."""

from collections.abc import Iterator

from team_creator.check.drift.commands import check_commands
from team_creator.check.drift.owners import check_ownership
from team_creator.check.drift.ownership_claims import check_ownership_claims
from team_creator.check.drift.paths import check_paths
from team_creator.check.drift.recorded import RecordedTeam
from team_creator.check.drift.settings import check_notes, check_settings
from team_creator.check.drift.versions import check_versions
from team_creator.check.finding import Finding
from team_creator.model.output import LOCK_FILE
from team_creator.profile.packages.find import find_packages
from team_creator.scan.repository import Repository


def find_drift(team: RecordedTeam, repo: Repository | None) -> Iterator[Finding]:
    if repo is None:
        message = "the team is not inside a repository, so the drift checks were skipped"
        yield Finding(LOCK_FILE, 1, "no-repository", message, "run the check in the repository", "notice")
        return
    packages = find_packages(repo)
    yield from check_notes(team, repo)
    yield from check_settings(team)
    yield from check_versions(team, repo, packages)
    if not team.lock.choices.generic:  # a generic team names no paths and gives its commands only as examples
        yield from check_paths(team, repo)
        yield from check_commands(team, repo, packages)
        yield from check_ownership(team, repo, packages)
        yield from check_ownership_claims(team, repo)
