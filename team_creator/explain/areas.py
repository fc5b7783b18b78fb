"""Explain the areas with figures from history: what one builder could finish, and what changes together."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from team_creator.model.paths import ROOT, find_nearest_ancestor, get_parent, get_pattern_directory, is_within
from team_creator.model.plan_state import OwnershipRule
from team_creator.model.team import Team
from team_creator.plan.areas.cohesion import compute_cohesion, list_commit_owners
from team_creator.plan.areas.units import list_handwritten_code
from team_creator.plan.ownership_index import build_ownership_index
from team_creator.profile.build import Profile

_MAX_PARTNERS = 3


class AreaHistory:
    def __init__(self, profile: Profile, team: Team) -> None:
        self.profile, self.team, self.code = profile, team, list_handwritten_code(profile)
        rules = (OwnershipRule(rule.pattern, rule.agent) for rule in team.ownership)
        self.commit_owners = list_commit_owners(
            profile, self.code, build_ownership_index(profile.repo, rules).get_owner
        )

    def describe_team(self) -> str:
        if not self.commit_owners:
            return "there is no history of multi-file commits, so imports and package structure shape new areas"
        cohesion, count = compute_cohesion(self.commit_owners), len(self.commit_owners)
        return f"one builder could finish {cohesion:.0%} of the last {count} commits to two or more source files"

    def describe_agent(self, name: str) -> Iterator[str]:
        """Yield sentences on how often commits stay within the area of agent `name`, and on its coupled directories."""
        if commits := [owners for owners in self.commit_owners if name in owners]:
            yield f"{compute_cohesion(commits):.0%} of the {len(commits)} multi-file commits that touch it stay in it"
        directories = [get_pattern_directory(rule.pattern) for rule in self.team.ownership if rule.agent == name]
        for directory in (path for path in dict.fromkeys(directories) if path != ROOT):
            get_partner = partial(find_nearest_ancestor, directories=set(directories) - {directory, ROOT})
            yield from self._describe_partners(directory, get_partner, 1)

    def describe_path(self, path: str) -> tuple[str, ...]:
        """Return the directories that most often change in the same commit as `path`."""
        return tuple(
            self._describe_partners(
                path, lambda other: get_parent(other) if other in self.code.paths else None, _MAX_PARTNERS
            )
        )

    def _describe_partners(self, path: str, get_partner: Callable[[str], str | None], limit: int) -> Iterator[str]:
        commits = [
            commit.paths for commit in self.profile.commits if any(is_within(item, path) for item in commit.paths)
        ]
        partners = ({get_partner(item) for item in paths if not is_within(item, path)} for paths in commits)
        counts = Counter(partner for group in partners for partner in sorted(filter(None, group)))
        for partner, count in counts.most_common(limit):
            yield f"{path} changed with {partner} in {count} of its {len(commits)} commits"
