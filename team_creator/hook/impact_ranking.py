"""Rank the tests of changed files by a weighted sum of their signals."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from team_creator.hook.impact_policy import FileReason
from team_creator.hook.impact_project import Project
from team_creator.hook.impact_signals import SignalIndex

MAX_RANKED_FILES = 100  # a larger change gets whole suites
MAX_LISTED_TESTS = 10
MAX_TESTS_PER_FILE = 15
MIN_RELATIVE_ODDS = 0.01  # of the odds of a file's best test; a weaker test runs only if it imports the file
MIN_INDIRECT_ODDS = 0.1  # likewise, for a test that may reach the file through other modules
MIN_STRONG_CO_CHANGE = 0.6

# A log-linear model of the tests that a commit modifies; docs/impact.md describes how it was fitted.
_SIGNAL_WEIGHTS = {
    "name": 0.6, "import": 0.6, "symbol": 0.3, "shared-commit": 0.9, "directory": 0.6, "co-change": 0.7,
    "directory-co-change": 1.0, "path": 1.4, "subject-in-path": 1.5, "subject-in-text": 0.6, "vocabulary": 1.6,
    "activity": 0.2, "word-similarity": 2.6,
}  # fmt: skip
# At 1, each changed file has an equal share of the result. At 0, the file with the strongest signals dominates it.
_FILE_NORMALIZATION = 0.3
_DIRECT_SIGNALS = frozenset({"name", "import", "symbol", "directory"})
# The reason of a test is that of its first signal here. The other signals only order tests.
_SIGNAL_REASONS = {
    "name": "is named after {}",
    "import": "imports {}",
    "symbol": "uses a name that {} defines",
    "shared-commit": "has changed together with {}",
    "directory": "is next to {}",
    "directory-co-change": "has changed together with the directory of {}",
    "vocabulary": "shares identifiers with {}",
    "path": "has a path similar to {}",
}

Signals = dict[str, float]  # strengths by signal name


class Ranking:
    """The tests related to `sources`, which are changed files other than tests."""

    def __init__(self, project: Project, sources: Sequence[str]) -> None:
        self._signals: dict[str, dict[str, Signals]] = {}
        self._odds: dict[str, dict[str, float]] = {}  # by source and test, in descending order
        if not 0 < len(sources) <= MAX_RANKED_FILES:
            return
        index = SignalIndex(project.references, project.history, {path: project.read_file(path) for path in sources})
        for source in sources:
            signals = self._signals[source] = index.measure_signals(source)
            odds = {
                test: _compute_odds(signals[test])
                for test in signals
                if not signals[test].keys().isdisjoint(_SIGNAL_REASONS)
            }
            self._odds[source] = dict(sorted(odds.items(), key=lambda item: (-item[1], item[0])))

    def list_related_tests(self, source: str) -> list[str]:
        return list(self._odds.get(source, ()))

    def list_direct_tests(self, source: str) -> list[str]:
        """Return the tests that are named after, refer to or are located next to `source`, most relevant first."""
        odds = self._odds.get(source, {})
        minimum = MIN_RELATIVE_ODDS * max(odds.values(), default=0)
        signals = self._signals.get(source, {})
        return [
            test for test in odds if signals[test].keys() & (_DIRECT_SIGNALS if odds[test] >= minimum else {"import"})
        ]

    def list_likely_tests(self, source: str) -> list[str]:
        """Return the tests whose odds are at least MIN_INDIRECT_ODDS of those of the best test of `source`."""
        odds = self._odds.get(source, {})
        minimum = MIN_INDIRECT_ODDS * max(odds.values(), default=0)
        return [test for test in odds if odds[test] >= minimum]

    def list_co_changed_tests(self, source: str) -> list[str]:
        tests = self.list_related_tests(source)
        return [test for test in tests if self._signals[source][test].get("co-change", 0) >= MIN_STRONG_CO_CHANGE]

    def explain_tests(self, selected: set[str]) -> list[FileReason]:
        """Return a path and a reason for the top MAX_LISTED_TESTS tests and those in `selected`, by relevance."""
        shares: dict[str, dict[str, float]] = defaultdict(dict)
        for source, odds in self._odds.items():
            divisor = sum(odds.values()) ** _FILE_NORMALIZATION
            for test, value in odds.items():
                shares[test][source] = value / divisor
        ranked = sorted(shares, key=lambda test: (-sum(shares[test].values()), test))
        tests = [test for rank, test in enumerate(ranked) if rank < MAX_LISTED_TESTS or test in selected]
        return [{"path": test, "reason": self._explain_test(test, shares[test])} for test in tests]

    def _explain_test(self, test: str, shares: Mapping[str, float]) -> str:
        sources = sorted(shares, key=shares.__getitem__, reverse=True)
        pairs = ((signal, source) for signal in _SIGNAL_REASONS for source in sources)
        signal, source = next((signal, source) for signal, source in pairs if signal in self._signals[source][test])
        return _SIGNAL_REASONS[signal].format(source)


def _compute_odds(signals: Signals) -> float:
    return math.exp(sum(_SIGNAL_WEIGHTS[name] * strength for name, strength in signals.items()))
