"""Detect commit message conventions, and define the threshold at which history establishes a convention."""

import re
from collections.abc import Iterator, Sequence

from team_creator.history.log import Commit
from team_creator.model.base import Location
from team_creator.model.conventions import Convention
from team_creator.model.plan_state import PlanState
from team_creator.profile.conventions.heuristics import CommitStyle, load_heuristics
from team_creator.scan.repository import Repository

RECENT_COMMITS = 150
MIN_COMMITS = 20
MIN_SHARE = 0.7
UPDATE_MARGIN = 0.15  # the extra share that an update requires of a new convention, so no one commit changes the team


def is_convention_established(matches: Sequence[bool], min_share: float, is_saved: bool, is_update: bool) -> bool:
    """Return whether the fraction of commits that follow a convention (true in `matches`) reaches `min_share`.

    The threshold is halved if the lock file has the convention (`is_saved`), and otherwise raised by UPDATE_MARGIN if a
    team exists (`is_update`). With fewer than MIN_COMMITS `matches` (twice that if `is_update`), return `is_saved`.
    """
    if len(matches) < MIN_COMMITS * (2 if is_update else 1):
        return is_saved
    threshold = min_share / 2 if is_saved else min_share + UPDATE_MARGIN if is_update else min_share
    return sum(matches) >= threshold * len(matches)


def _find_style_config(repo: Repository, style: CommitStyle) -> Location | None:
    for path, substring in style.configs.items():
        if path in repo.files and (offset := repo.read_text(path).find(substring)) >= 0:
            return Location(path, repo.read_text(path).count("\n", 0, offset) + 1)
    return None


def _match_commits(style: CommitStyle, commits: Sequence[Commit]) -> list[bool]:
    if style.signed_off:
        return [commit.signed_off for commit in commits]
    return [bool(re.match(style.subject_regex, commit.subject)) for commit in commits]


def find_commit_conventions(repo: Repository, commits: Sequence[Commit], state: PlanState) -> Iterator[Convention]:
    """Yield at most one commit convention per topic, from `repo` configuration, else `state`, else `commits`."""
    by_topic: dict[str, Convention] = {}
    for style in load_heuristics().commit_styles:
        if evidence := _find_style_config(repo, style):
            by_topic.setdefault(style.topic, Convention(style.topic, style.text, evidence))
    saved_texts = {convention.text for convention in state.conventions if not convention.evidence}
    for style in sorted(load_heuristics().commit_styles, key=lambda style: style.text not in saved_texts):
        if style.topic not in by_topic:
            matches = _match_commits(style, commits[:RECENT_COMMITS])
            if is_convention_established(
                matches, MIN_SHARE, is_saved=style.text in saved_texts, is_update=bool(state.project)
            ):
                by_topic[style.topic] = Convention(style.topic, style.text)
    return (by_topic[topic] for topic in sorted(by_topic))
