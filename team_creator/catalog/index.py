"""An index from facts to the technologies that they indicate."""

import re
from collections.abc import Iterable, Iterator, Mapping

from team_creator.catalog.entry import FILE_KINDS, CatalogEntry

_SEPARATOR = re.compile(r"[-_./:\\]")
_FILE_PREFIXES = tuple(f"{kind}:" for kind in FILE_KINDS)
# A Go module or import signal also matches its submodules.
_NESTED_KINDS = ("go:", "import:")
_NESTING_SEPARATORS = "./\\"
_MAX_PREFIX_LENGTH = 200


class Catalog:
    def __init__(self, entries: Mapping[str, CatalogEntry]) -> None:
        self.entries = entries
        self._ids_by_signal: dict[str, tuple[str, ...]] = {}
        self._match_cache: dict[str, tuple[str, ...]] = {}
        for key, entry in entries.items():
            for signal in entry.packages + entry.signals:
                self._ids_by_signal[signal] = (*self._ids_by_signal.get(signal, ()), key)

    def list_signals(self, kinds: Iterable[str]) -> list[str]:
        prefixes = tuple(f"{kind}:" for kind in kinds)
        return [signal for signal in self._ids_by_signal if signal.startswith(prefixes)]

    def find_technology_ids(self, fact: str) -> tuple[str, ...]:
        """Return the ids of the entries that have a signal matching `fact`."""
        if fact not in self._match_cache:
            ids = (key for signal in _expand_fact(fact) for key in self._ids_by_signal.get(signal, ()))
            self._match_cache[fact] = tuple(dict.fromkeys(ids))
        return self._match_cache[fact]

    def is_primary_package(self, technology_id: str, dependency: str) -> bool:
        """Return whether `dependency` is the main package of `technology_id`, rather than a driver or a plugin."""
        return any(signal in self.entries[technology_id].packages for signal in _expand_fact(dependency))


def _expand_fact(fact: str) -> Iterator[str]:
    """Yield `fact` and each wildcard or parent signal that matches `fact`, for use as index lookup keys."""
    yield fact
    if fact.startswith(_FILE_PREFIXES):
        return
    is_nested = fact.startswith(_NESTED_KINDS)
    for separator in _SEPARATOR.finditer(fact, endpos=_MAX_PREFIX_LENGTH):
        yield fact[: separator.end()] + "*"
        if is_nested and separator[0] in _NESTING_SEPARATORS:
            yield fact[: separator.start()]
