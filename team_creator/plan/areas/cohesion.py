"""Measure how many past commits one builder could have finished."""

from collections.abc import Callable

from team_creator.profile.build import Profile
from team_creator.scan.file_set import FileSet


def list_commit_owners(profile: Profile, code: FileSet, get_owner: Callable[[str], str]) -> list[frozenset[str]]:
    """Return the set of owner roles for each commit in `profile` that changed at least two owned files of `code`."""
    changes = ([get_owner(path) for path in commit.paths if path in code.paths] for commit in profile.commits)
    return [frozenset(filter(None, owners)) for owners in changes if sum(map(bool, owners)) > 1]


def compute_cohesion(commit_owners: list[frozenset[str]]) -> float:
    """Return the fraction of the sets in `commit_owners` that have exactly one owner. The list must not be empty."""
    return sum(len(owners) == 1 for owners in commit_owners) / len(commit_owners)
