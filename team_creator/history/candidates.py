"""Propose candidate co-change rules by counting how often paths change in the same commit."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from posixpath import splitext

from team_creator.history.log import Commit
from team_creator.model.base import Value
from team_creator.model.conventions import HistoryRule
from team_creator.model.paths import (
    ROOT,
    get_parent,
    get_pattern_directory,
    get_stem,
    list_ancestors,
    make_directory_pattern,
    make_file_pattern,
)
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

# The number of distinct weeks in which a rule must have held, so that one burst of commits yields no rule.
MIN_WEEKS_ON_ADD = 4
MIN_WEEKS_ON_CHANGE = 5
MIN_WEEKS_SAME_SUFFIX = 10  # bulk edits change files of one type together without any dependency between them
MIN_CONFIDENCE = 0.85  # the fraction of triggering commits that also change the partner
MAX_BASE_RATE = 0.3  # a partner that changes in a larger fraction of the other commits correlates with everything
HEAD_BYTES = 400

_Trigger = tuple[str, bool]  # a pattern, and whether the matching file is added rather than modified


class FileFilters(Value, frozen=True):
    """The caller's criteria for which files may appear in a rule."""

    is_informative: Callable[[File], bool]  # only these files can be triggers or partners
    generated_header: str  # a regex; modifying a file whose first HEAD_BYTES match it triggers no rule
    migration_keywords: tuple[str, ...]  # substrings of the paths of migration directories


def _iter_sibling_patterns(file: File) -> Iterator[str]:
    """Yield up to two patterns for files similar to `file`: `directory/*.suffix` and `parent/*/name`."""
    directory = file.directory
    if directory != ROOT and file.suffix.isascii() and file.suffix[1:].isalnum():
        yield f"{make_file_pattern(directory)}/*{file.name[-len(file.suffix) :]}"
        if get_parent(directory) != ROOT:
            yield f"{make_file_pattern(get_parent(directory))}/*{make_file_pattern(file.name)}"


def _index_commits(
    repo: Repository, commits: Sequence[Commit], filters: FileFilters
) -> tuple[dict[_Trigger, list[set[str]]], Counter[str]]:
    """Return the co-changed patterns of each trigger in each of `commits`, and the commit count of each pattern."""
    changed_paths = {path for commit in commits for path in commit.paths if path in repo.files}
    exact_patterns = {
        path: make_file_pattern(path) for path in changed_paths if filters.is_informative(repo.files[path])
    }
    partners_by_trigger: dict[_Trigger, list[set[str]]] = defaultdict(list)
    commit_counts: Counter[str] = Counter()
    for commit in commits:
        triggers: set[_Trigger] = set()
        partners: set[str] = set()
        for path in filter(exact_patterns.__contains__, commit.paths):
            file = repo.files[path]
            if path in commit.added:
                patterns = list(_iter_sibling_patterns(file))
                partners.update(make_directory_pattern(get_pattern_directory(pattern)) for pattern in patterns)
            else:
                patterns = [exact_patterns[path]]
                partners.update(patterns)
            # An edit to a document or a generated file is the effect of a change, so it is never a trigger.
            if file.kind == "source" or (file.kind == "docs" and path in commit.added):
                triggers.update((pattern, path in commit.added) for pattern in patterns)
        commit_counts.update(partners)
        for trigger in triggers:
            partners_by_trigger[trigger].append(partners)
    return partners_by_trigger, commit_counts


def _is_trivial_rule(rule: HistoryRule) -> bool:
    """Return whether `rule` pairs a file with an ancestor directory, a same-stem sibling or a sibling JSON file."""
    is_json_pair = rule.trigger.endswith(".json") and rule.partner.endswith(".json")  # usually exported together
    if is_json_pair and not rule.on_add and get_parent(rule.trigger) == get_parent(rule.partner) not in ("", ROOT):
        return True
    if rule.partner.endswith("/**"):
        return get_pattern_directory(rule.partner) in list_ancestors(get_pattern_directory(rule.trigger))
    return get_parent(rule.trigger) == get_parent(rule.partner) and get_stem(rule.trigger) == get_stem(rule.partner)


def is_reversed_rule(repo: Repository, rule: HistoryRule, filters: FileFilters) -> bool:
    """Return whether changes to `rule.partner` cause changes to `rule.trigger`, rather than the reverse.

    This holds if the trigger is generated, is a migration or data file with a code partner, or has the same suffix as
    files in the partner directory.
    """
    trigger, partner = repo.files.get(rule.trigger[1:]), repo.files.get(rule.partner[1:])
    is_partner_code = bool(partner and partner.is_code)
    if rule.on_add:
        paths = rule.trigger.lower(), rule.partner.lower()
        in_migrations = [
            path.endswith(".sql") or any(word in path for word in filters.migration_keywords) for path in paths
        ]
        return is_partner_code and in_migrations == [True, False]
    if trigger and not trigger.is_code and is_partner_code:
        return True
    if re.search(filters.generated_header, repo.read_head(rule.trigger[1:], HEAD_BYTES)):
        return True
    if not rule.partner.endswith("/**") or any(word in rule.partner.lower() for word in filters.migration_keywords):
        return False
    return any(
        file.suffix == splitext(rule.trigger)[1] for file in repo.list_files_under(get_pattern_directory(rule.partner))
    )


def find_candidate_rules(repo: Repository, commits: Sequence[Commit], filters: FileFilters) -> Iterator[HistoryRule]:
    """Yield the unscored co-change rules that at least MIN_CONFIDENCE of their triggering `commits` satisfy.

    Omit rules that are trivial, reversed or satisfied fewer than `get_required_weeks(rule)` times, and those whose
    partner changes in more than MAX_BASE_RATE of the other commits. `filters` selects the files to consider.
    """
    partners_by_trigger, commit_counts = _index_commits(repo, commits, filters)
    for (trigger, on_add), partner_sets in partners_by_trigger.items():
        if len(partner_sets) >= MIN_WEEKS_ON_ADD:
            for partner, count in Counter(chain.from_iterable(partner_sets)).most_common():
                if count < max(MIN_WEEKS_ON_ADD, MIN_CONFIDENCE * len(partner_sets)):
                    break
                rule = HistoryRule(trigger, partner, on_add)
                is_specific = commit_counts[partner] - count <= MAX_BASE_RATE * (len(commits) - count)
                is_supported = is_specific and count >= get_required_weeks(rule)
                if is_supported and not (_is_trivial_rule(rule) or is_reversed_rule(repo, rule, filters)):
                    yield rule


def get_required_weeks(rule: HistoryRule) -> int:
    if rule.on_add:
        return MIN_WEEKS_ON_ADD
    return MIN_WEEKS_SAME_SUFFIX if splitext(rule.trigger)[1] == splitext(rule.partner)[1] else MIN_WEEKS_ON_CHANGE
