"""Mine co-change rules of the form "a commit that adds or modifies X also changes Y"."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from team_creator.history.candidates import (
    MIN_CONFIDENCE,
    FileFilters,
    find_candidate_rules,
    get_required_weeks,
    is_reversed_rule,
)
from team_creator.history.log import Commit
from team_creator.hook.patterns import compile_pattern
from team_creator.model.base import Value
from team_creator.model.conventions import HistoryRule
from team_creator.model.paths import get_parent, get_pattern_directory, list_ancestors, make_file_pattern
from team_creator.scan.repository import Repository

MAX_RULES = 30
MAX_PARTNERS_PER_TRIGGER = 3
MISS_PENALTY_WEEKS = 2  # subtracted from a rule's score for each triggering commit that does not change the partner
MAX_HOTSPOT_SHARE = 0.45  # a file in a larger fraction of its directory's other commits correlates with all of them
MAX_IDLE_WEEKS = 104  # a rule that has not been triggered for longer is not mined
REVALIDATION_WINDOW = 10  # the number of newest triggering commits against which a saved rule is checked
MIN_SAMPLE_SIZE = 5
MIN_SAVED_CONFIDENCE = 0.5
MAX_CONSECUTIVE_MISSES = 3  # this many also drop a saved rule, because they indicate a change of practice
UPDATE_WEEKS_FACTOR = 2  # an update requires a higher score of a new rule, so that no single commit changes the team

_SECONDS_PER_WEEK = 7 * 24 * 3600


class _ScoredRule(Value, frozen=True):
    rule: HistoryRule
    hit_times: frozenset[int]  # the timestamps of the commits that satisfied the rule
    score: int  # the number of distinct weeks with a hit, minus the penalty for misses


def evaluate_rule(rule: HistoryRule, commits: Iterable[Commit]) -> Iterator[tuple[Commit, bool]]:
    """Yield `(commit, changes_partner)` for each of `commits` that matches `rule.trigger`."""
    trigger, partner = compile_pattern(rule.trigger), compile_pattern(rule.partner)
    if not trigger or not partner:
        return
    path = rule.trigger[1:]
    is_literal = rule.trigger == make_file_pattern(path)  # a literal path needs no regex matching
    for commit in commits:
        paths = commit.added if rule.on_add else commit.paths
        if paths and (path in paths if is_literal else any(map(trigger.match, paths))):
            yield commit, any(map(partner.match, commit.paths))


def _is_partner_hotspot(rule: HistoryRule, commits: Sequence[Commit]) -> bool:
    """Return whether the partner file of the on-add `rule` also changes when no file is added.

    The partner must be in the trigger's directory, and in more than MAX_HOTSPOT_SHARE of the `commits` that change that
    directory without adding a file.
    """
    directory, path = get_pattern_directory(rule.trigger), rule.partner[1:]
    if not rule.on_add or get_parent(path) != directory:
        return False
    prefix = directory + "/"
    samples = [
        path in commit.paths
        for commit in commits
        if not commit.added and any(other != path and other.startswith(prefix) for other in commit.paths)
    ]
    return len(samples) >= MIN_SAMPLE_SIZE and sum(samples) > MAX_HOTSPOT_SHARE * len(samples)


def _score_rule(rule: HistoryRule, commits: Sequence[Commit], is_update: bool) -> _ScoredRule | None:
    """Return `rule` scored by the number of weeks in which `commits` satisfy it, minus a penalty per violation.

    Return None if the score is below `get_required_weeks(rule)` (times UPDATE_WEEKS_FACTOR if `is_update`), confidence
    is below MIN_CONFIDENCE, the latest triggering commit is a violation or older than MAX_IDLE_WEEKS, or the partner is
    a hotspot.
    """
    results = list(evaluate_rule(rule, commits))
    hit_times = frozenset(commit.time for commit, is_hit in results if is_hit)
    miss_count = sum(not is_hit for _, is_hit in results)
    score = len({time // _SECONDS_PER_WEEK for time in hit_times}) - MISS_PENALTY_WEEKS * miss_count
    min_score = get_required_weeks(rule) * (UPDATE_WEEKS_FACTOR if is_update else 1)
    is_strong = score >= min_score and miss_count <= (1 - MIN_CONFIDENCE) * len(results)
    is_current = is_strong and results[0][1] and commits[0].time - max(hit_times) <= MAX_IDLE_WEEKS * _SECONDS_PER_WEEK
    return _ScoredRule(rule, hit_times, score) if is_current and not _is_partner_hotspot(rule, commits) else None


def _is_rule_still_valid(repo: Repository, rule: HistoryRule, commits: Sequence[Commit]) -> bool:
    hits = [is_hit for _, is_hit in islice(evaluate_rule(rule, commits), REVALIDATION_WINDOW)]
    is_refuted = len(hits) >= MIN_SAMPLE_SIZE and sum(hits) < MIN_SAVED_CONFIDENCE * len(hits)
    is_abandoned = hits[:MAX_CONSECUTIVE_MISSES] == [False] * MAX_CONSECUTIVE_MISSES
    return not (is_refuted or is_abandoned) and bool(
        repo.find_files_by_pattern(rule.trigger) and repo.find_files_by_pattern(rule.partner)
    )


def _is_redundant_rule(candidate: _ScoredRule, accepted: _ScoredRule) -> bool:
    """Return whether the rule `accepted` covers the partner path and more than half of the commits of `candidate`."""
    has_same_partner = get_pattern_directory(candidate.rule.partner) in list_ancestors(
        get_pattern_directory(accepted.rule.partner)
    )
    if not candidate.rule.partner.endswith("/**"):
        has_same_partner = candidate.rule.partner == accepted.rule.partner
    return has_same_partner and 2 * len(candidate.hit_times & accepted.hit_times) > len(candidate.hit_times)


def _get_sort_key(scored: _ScoredRule) -> tuple[bool, int, int, str, str]:
    return not scored.rule.on_add, -scored.score, -len(scored.rule.partner), scored.rule.trigger, scored.rule.partner


def mine_rules(
    repo: Repository,
    commits: Sequence[Commit],
    filters: FileFilters,
    saved_rules: Iterable[HistoryRule] = (),
    is_update: bool = False,
) -> tuple[HistoryRule, ...]:
    """Return the `saved_rules` that are still valid, then new co-change rules mined from `commits`, best first.

    New rules need a higher score if `is_update` is true.
    """
    commits = [commit for commit in commits if commit.paths]
    rules = [
        rule
        for rule in saved_rules
        if _is_rule_still_valid(repo, rule, commits) and not is_reversed_rule(repo, rule, filters)
    ]
    scored_rules = (_score_rule(rule, commits, is_update) for rule in find_candidate_rules(repo, commits, filters))
    accepted: list[_ScoredRule] = []
    for candidate in sorted(filter(None, scored_rules), key=_get_sort_key):
        if len(rules) >= MAX_RULES:
            break
        if any(_is_redundant_rule(candidate, other) for other in accepted):
            continue
        accepted.append(candidate)
        # A saved rule with the same partner already expresses this dependency, even if the ranking has changed.
        is_covered = is_update and any(rule.partner == candidate.rule.partner for rule in rules)
        if not is_covered and sum(rule.trigger == candidate.rule.trigger for rule in rules) < MAX_PARTNERS_PER_TRIGGER:
            rules.append(candidate.rule)
    return tuple(dict.fromkeys(rules))
