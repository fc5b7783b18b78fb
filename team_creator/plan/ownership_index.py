"""Apply ownership rules to the repository's files."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby

from team_creator.model.base import Value
from team_creator.model.paths import ROOT
from team_creator.model.plan_state import OwnershipRule
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

_UNOWNED = -1


class OwnershipIndex(Value, frozen=True):
    repo: Repository
    file_rules: list[OwnershipRule | None]  # the last matching rule of each file, in the repository's order
    rules: tuple[OwnershipRule, ...]  # those that occur in `file_rules`
    overrides: dict[str, Counter[OwnershipRule]]  # per role, how many of its files each later rule reassigns
    runs: list[tuple[OwnershipRule, list[File]]]  # each sequence of consecutive files with one rule, in order

    def get_owner(self, path: str) -> str:
        """Return the role that owns the file `path`, or "" if it is unowned or does not exist."""
        rule = self.file_rules[self.repo.get_index(path)] if path in self.repo.files else None
        return rule.role if rule else ""


def build_ownership_index(repo: Repository, rules: Iterable[OwnershipRule]) -> OwnershipIndex:
    """Return an index that maps each file of `repo` to the last rule in `rules` that matches the file."""
    unique = list(dict.fromkeys([*rules][::-1]))[::-1]  # of a repeated rule, the last occurrence counts
    rule_indexes = [_UNOWNED] * len(repo.files)
    overrides: dict[str, Counter[OwnershipRule]] = defaultdict(Counter)
    for index, rule in enumerate(unique):
        for span in repo.find_index_ranges(rule.pattern):  # a directory's files are contiguous, so usually one slice
            for old_index, count in Counter(rule_indexes[span]).items():
                if old_index != _UNOWNED and unique[old_index].role != rule.role:
                    overrides[unique[old_index].role][rule] += count
            rule_indexes[span] = [index] * (span.stop - span.start)
    file_rules: list[OwnershipRule | None] = []
    runs, files = [], repo.list_files_under(ROOT)
    for index, run in groupby(rule_indexes):
        start, run_rule = len(file_rules), None if index == _UNOWNED else unique[index]
        file_rules += [run_rule] * len(list(run))
        if run_rule:
            runs.append((run_rule, files[start : len(file_rules)]))
    effective = {rule for rule, _ in runs}
    return OwnershipIndex(repo, file_rules, tuple(rule for rule in unique if rule in effective), overrides, runs)
