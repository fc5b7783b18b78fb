"""Measure how strongly names, references and history relate each test to one changed file."""

from __future__ import annotations

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from team_creator.hook.impact_changes import ChangeSet
from team_creator.hook.impact_references import (
    join_words,
    list_defined_names,
    list_module_keys,
    list_references,
    normalize_name,
    split_module_path,
)

HISTORY_HALF_LIFE_COMMITS = 300
CO_CHANGE_SMOOTHING = 0.5  # added to a file's total commit weight, so that one shared commit is no certainty
WORD_SATURATION_COUNT = 5  # a word that occurs this often in a file has half of the full strength

_TEST_AFFIX = r"^test_|(?:[._-](?:tests?|spec|cy|e2e|unit|unittest|integration|browser|test-d))+$|(?:Tests?|Spec|IT)$"
_LAYOUT_WORDS = frozenset({"src", "lib", "app", "main", "test", "spec", "unit", "java", "kotlin", "index", "init"})

Strengths = dict[str, float]  # by test path, from 0 to 1


def get_test_subject(path: str) -> str:
    """Return the normalized name of the module that the test file `path` is named after."""
    directory, name = posixpath.split(posixpath.splitext(path)[0])
    subject = re.sub(_TEST_AFFIX, "", name)
    return normalize_name(
        posixpath.basename(directory) if subject in ("", "tests", "test", "index", "mod") else subject
    )


def _split_path_words(path: str) -> set[str]:
    return set(join_words(path).split()) - _LAYOUT_WORDS


def _invert_index(terms_by_test: Iterable[tuple[str, Iterable[str]]]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for test, terms in terms_by_test:
        for term in terms:
            index[term].append(test)
    return index


class WordVectors:
    """TF-IDF vectors of the tests in `words_by_test`. The term frequency is the square root of a word's count."""

    def __init__(self, words_by_test: Mapping[str, list[str]]) -> None:
        self._counts = {test: Counter(words) for test, words in words_by_test.items()}
        frequencies = Counter(chain.from_iterable(self._counts.values()))
        self._squared_idf = {
            word: math.log((len(self._counts) + 1) / count) ** 2 for word, count in frequencies.items()
        }
        self._norms = {test: self._compute_norm(words) for test, words in words_by_test.items()}

    def _compute_norm(self, words: list[str]) -> float:
        return math.sqrt(math.fsum(map(self._squared_idf.__getitem__, words))) or 1

    def measure_similarities(self, words: list[str], tests: Iterable[str]) -> Strengths:
        """Return the cosine similarity of `words` to each of `tests`."""
        known_words = [word for word in words if word in self._squared_idf]
        norm = self._compute_norm(known_words)
        weights = {word: count**0.5 * self._squared_idf[word] / norm for word, count in Counter(known_words).items()}
        similarities = {}
        for test in tests:
            counts = self._counts[test]
            products = [weights[word] * math.sqrt(counts[word]) for word in weights.keys() & counts.keys()]
            similarities[test] = math.fsum(products) / self._norms[test]
        return similarities


class SignalIndex:
    """The tests in `references`, indexed for the changed files in `contents` (path to content)."""

    def __init__(
        self, references: Mapping[str, tuple[str, str]], history: Sequence[ChangeSet], contents: Mapping[str, bytes]
    ) -> None:
        self._tests, self._contents = references, contents
        self._terms = {path: list_references(path, data) for path, data in contents.items()}
        terms = set().union(*self._terms.values(), *map(list_module_keys, contents))
        self._by_term = _invert_index(
            (test, terms.intersection(text.split())) for test, (text, _) in references.items()
        )
        self._word_vectors = WordVectors({test: words.split() for test, (_, words) in references.items()})
        self._by_subject = _invert_index((test, [get_test_subject(test)]) for test in references)
        self._by_directory = _invert_index((test, [test.rpartition("/")[0]]) for test in references)
        self._by_word = _invert_index((test, _split_path_words(test.rpartition(".")[0])) for test in references)
        self._name_words = {test: _split_path_words(test.rpartition("/")[2].rpartition(".")[0]) for test in references}
        # Each commit that changed a test: its weight, its tests, and its other paths with their directories.
        self._commits = []
        for age, changes in enumerate(history):
            if tests := [path for path in changes if path in references]:
                others = {path for path in changes if path not in references}
                others |= {path.rpartition("/")[0] + "/" for path in others}
                self._commits.append((0.5 ** (age / HISTORY_HALF_LIFE_COMMITS) / len(changes) ** 0.5, tests, others))
        self._activity = self._measure_co_change(None)

    def measure_signals(self, path: str) -> dict[str, dict[str, float]]:
        """Return {test path: {signal name: strength}} for the tests that may be related to `path`."""
        path_words = _split_path_words(path.rpartition(".")[0])
        text_counts = Counter(join_words(self._contents[path].decode("latin-1")).split())
        signals: dict[str, dict[str, float]] = defaultdict(dict)
        for name, strengths in self._iter_strengths(path):
            for test, strength in strengths.items():
                signals[test][name] = strength
        similarities = self._word_vectors.measure_similarities(join_words(" ".join(self._terms[path])).split(), signals)
        for test, values in signals.items():
            values["word-similarity"] = similarities[test]
            words = self._name_words[test]
            saturations = (text_counts[word] / (text_counts[word] + WORD_SATURATION_COUNT) for word in sorted(words))
            values["subject-in-path"] = len(words & path_words) / (len(words) or 1)
            values["subject-in-text"] = sum(saturations) / (len(words) or 1)
            values["activity"] = self._activity.get(test, 0)
        return signals

    def _iter_strengths(self, path: str) -> Iterator[tuple[str, Strengths]]:
        directory = path.rpartition("/")[0]
        yield "name", self._measure_name_matches(path)
        yield "path", self._measure_overlap(_split_path_words("/".join(split_module_path(path))), self._by_word)
        yield "directory", dict.fromkeys(self._by_directory[directory], 1)
        yield "import", {test: 1 for key in list_module_keys(path) for test in self._by_term[key]}
        yield "symbol", {test: 1 for name in list_defined_names(self._contents[path]) for test in self._by_term[name]}
        overlaps = self._measure_overlap(self._terms[path], self._by_term)
        highest = max(overlaps.values(), default=1)
        yield "vocabulary", {test: overlap / highest for test, overlap in overlaps.items()}
        co_changes = self._measure_co_change(path)
        yield "co-change", co_changes
        yield "shared-commit", dict.fromkeys(co_changes, 1)
        yield "directory-co-change", self._measure_co_change(f"{directory}/")

    def _measure_name_matches(self, path: str) -> Strengths:
        """Score each test named after `path`. The score is higher the more similar the two directory paths are."""
        directory, stem = posixpath.split(posixpath.splitext(path)[0])
        words, names = _split_path_words(directory), {stem, split_module_path(path)[-1]}
        return {
            test: 1 / (1 + len(words ^ _split_path_words(posixpath.dirname(test))))
            for name in names
            for test in self._by_subject.get(normalize_name(name), ())
        }

    def _measure_overlap(self, terms: set[str], index: Mapping[str, list[str]]) -> Strengths:
        """Score each test by the weighted fraction of `terms` that `index` maps to it. Rare terms weigh more."""
        weights = {
            term: math.log((len(self._tests) + 1) / len(index[term])) for term in sorted(terms) if index.get(term)
        }
        total = sum(weights.values()) + 1
        overlaps: dict[str, float] = defaultdict(float)
        for term, weight in weights.items():
            for test in index[term]:
                overlaps[test] += weight / total
        return overlaps

    def _measure_co_change(self, path: str | None) -> Strengths:
        """Score each test by how often it changed in the same commit as `path`, or in any commit if `path` is None."""
        commits = [(weight, tests) for weight, tests, others in self._commits if path is None or path in others]
        total = sum(weight for weight, _ in commits) + CO_CHANGE_SMOOTHING
        shares: dict[str, float] = defaultdict(float)
        for weight, tests in commits:
            for test in tests:
                shares[test] += weight / total
        return {test: math.sqrt(share) for test, share in shares.items()}
