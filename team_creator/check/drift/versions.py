"""Detect technologies named by the team whose version has changed or that are no longer used."""

from collections.abc import Iterator, Sequence

from team_creator.catalog.load import load_catalog_subset
from team_creator.check.drift.recorded import RecordedTeam
from team_creator.check.finding import REGENERATE_FIX, Finding, get_severity
from team_creator.model.packages import Package
from team_creator.model.paths import find_nearest_ancestor, get_pattern_directory
from team_creator.profile.packages.versions import find_dependency_version
from team_creator.profile.stack.evidence import find_declared_evidence
from team_creator.profile.stack.rank import VERSIONED_CAPABILITIES
from team_creator.scan.repository import Repository
from team_creator.schemas.lock import AgentRecord, StackRecord

# Agents omit major version 1, so an item without a version is outdated when the repository reaches version 2.
_SECOND_MAJOR = "2"


def check_versions(team: RecordedTeam, repo: Repository, packages: Sequence[Package]) -> Iterator[Finding]:
    stack_items = [(agent, item) for agent in team.lock.agents for item in agent.stack if item.id]
    if not stack_items:
        return
    catalog = load_catalog_subset({item.id for _, item in stack_items}, team.config.technologies)
    entries = catalog.entries
    versions: dict[str, dict[str, str]] = {
        item.id: {}
        for _, item in stack_items
        if item.id in entries
        and (item.version or entries[item.id].notes or entries[item.id].does[0] in VERSIONED_CAPABILITIES)
    }
    for evidence in find_declared_evidence(repo, catalog, packages):
        by_package, declared = versions.get(evidence.id), evidence.declared
        if by_package is None or not declared or evidence.package in by_package:
            continue
        if catalog.is_primary_package(evidence.id, declared[1].name) and (
            version := find_dependency_version(repo, *declared)
        ):
            by_package[evidence.package] = version
    for agent, item in stack_items:
        if item.id in versions and _may_have_changed_version(
            item, _select_area_versions(team, agent, versions[item.id])
        ):
            yield from _confirm_version_change(team, agent, item)


def _select_area_versions(team: RecordedTeam, agent: AgentRecord, versions: dict[str, str]) -> list[str]:
    """Return the `versions` of the packages that overlap the directories of `agent`, or all if no package does."""
    directories = [get_pattern_directory(rule.pattern) for rule in team.lock.ownership if rule.agent == agent.name]
    enclosing = {find_nearest_ancestor(directory, versions) for directory in directories}
    area_versions = [
        versions[path] for path in versions if path in enclosing or find_nearest_ancestor(path, directories)
    ]
    return area_versions or list(versions.values())


def _may_have_changed_version(item: StackRecord, versions: list[str]) -> bool:
    if item.version:
        return not any(_is_in_release_series(item.version, version) for version in versions)
    return bool(versions) and all(_is_in_release_series(_SECOND_MAJOR, version) for version in versions)


def _is_in_release_series(series: str, version: str) -> bool:
    return f"{version}.".startswith(f"{series}.")


def _confirm_version_change(team: RecordedTeam, agent: AgentRecord, old: StackRecord) -> Iterator[Finding]:
    stacks = (candidate.brief.stack for candidate in team.analysis.team.agents if candidate.role == agent.role)
    new = next((item for stack in stacks for item in stack if item.id == old.id), None)
    label = f"{old.name} {old.version}".strip()
    uses = [use for technology in team.analysis.profile.stack if technology.id == old.id for use in technology.uses]
    if not uses:
        message, is_certain = f"the repository no longer uses {old.name}", True
    elif new and new.version and new.version != old.version:
        message = f"the agent specifies {label}, but the repository has {new.name} {new.version}"
        is_minor = old.version.startswith("0.") and new.version.startswith("0.")
        is_certain = not is_minor and (bool(old.version) or team.is_from_this_version)
    elif old.version and not any(_is_in_release_series(old.version, use.version) for use in uses):
        versions = sorted({use.version for use in uses if use.version})
        message = f"the agent specifies {label}, but the repository has {', '.join(versions) or 'no version of it'}"
        is_certain = any(version.partition(".")[0] != old.version.partition(".")[0] for version in versions)
    else:
        return
    for file in team.get_agent_files(agent.name):
        lines = [line_number for line_number, line in enumerate(file.text.split("\n"), start=1) if label in line]
        if lines:  # otherwise the user has corrected it
            yield Finding(file.path, lines[0], "version-changed", message, REGENERATE_FIX, get_severity(is_certain))
