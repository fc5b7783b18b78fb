"""Measure how well mined rules fit the commit history of a directory of repositories."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import list_repositories, print_table
from team_creator.history.log import Commit, parse_log, read_log
from team_creator.history.rules import evaluate_rule, mine_rules
from team_creator.profile.conventions.find import create_file_filters, exclude_routine_commits
from team_creator.scan.git import run_git
from team_creator.scan.repository import Repository

RULE_TARGET = 0.7
MIN_REPOSITORIES, MIN_TRIGGERED = 10, 100


class Ratio(NamedTuple):
    passed: int
    total: int

    @property
    def share(self) -> float:
        return self.passed / self.total if self.total else 0.0

    def __str__(self) -> str:
        return f"{self.passed} of {self.total} ({self.share:.0%})" if self.total else "none"


def count_passed(results: Iterable[bool]) -> Ratio:
    outcomes = list(results)
    return Ratio(sum(outcomes), len(outcomes))


def score_held_out_commits(root: Path, held_out: int) -> tuple[int, Ratio]:
    """Mine co-change rules from the history of `root` without its last `held_out` commits.

    Return the number of rules, and the ratio of held-out commits that satisfy the rules they trigger.
    """
    mainline = run_git(root, "rev-list", "--first-parent", "HEAD").split()
    base_commit = mainline[min(held_out, len(mainline) // 3)]
    paths = sorted(run_git(root, "ls-tree", "-rz", "--name-only", base_commit).split("\0")[:-1])
    base_repository = Repository(root, paths, True, ())
    rules = mine_rules(
        base_repository, exclude_routine_commits(parse_log(read_log(root, base_commit))), create_file_filters()
    )
    held_out_commits = exclude_routine_commits(parse_log(read_log(root, f"{base_commit}..HEAD")))
    compliance: dict[Commit, bool] = {}
    for rule in rules:
        for commit, is_satisfied in evaluate_rule(rule, held_out_commits):
            compliance[commit] = compliance.get(commit, True) and is_satisfied
    return len(rules), count_passed(compliance.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="a directory of full clones")
    parser.add_argument("--held-out", type=int, default=300, help="commits of the main line to test the rules on")
    options = parser.parse_args()
    rows = [
        (root.name, *score_held_out_commits(root, options.held_out)) for root in list_repositories(options.directory)
    ]
    print_table(["Repository", "Rules mined", "Later commits that kept them"], rows)
    tested = [compliance for _, _, compliance in rows if compliance.total]
    rules = Ratio(sum(compliance.passed for compliance in tested), sum(compliance.total for compliance in tested))
    print(f"Rules kept: {rules} in {len(tested)} repositories (target {RULE_TARGET:.0%})")
    has_enough_data = len(tested) >= MIN_REPOSITORIES and rules.total >= MIN_TRIGGERED
    if not has_enough_data:
        print(f"Too few to judge the rules: that takes {MIN_TRIGGERED} commits in {MIN_REPOSITORIES} repositories")
    sys.exit(0 if has_enough_data and rules.share >= RULE_TARGET else 1)


if __name__ == "__main__":
    main()
