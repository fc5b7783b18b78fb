"""The schema of a catalog entry, documented in `docs/catalog.md`."""

from team_creator.ecosystem_specs import SPECS
from team_creator.model.base import Table
from team_creator.model.stack import Capability

ECOSYSTEMS = frozenset(SPECS)
# Signal kinds whose values are file patterns to search for. Other kinds are matched against extracted facts.
FILE_KINDS = frozenset({"file", "config", "text"})
SIGNAL_KINDS = ECOSYSTEMS | FILE_KINDS | {"import", "tool", "image", "action", "hook", "run", "kube"}


class VersionNote(Table, frozen=True):
    """A pitfall of the versions from `since` (inclusive) to `until` (exclusive)."""

    text: str
    since: str = "0"
    until: str = ""
    when: tuple[str, ...] = ()  # gitignore patterns relative to the package; at least one must match


class CatalogEntry(Table, frozen=True, gc=False):
    name: str
    does: tuple[Capability, ...]
    packages: tuple[str, ...] = ()  # dependencies that are the technology itself and determine its version
    signals: tuple[str, ...] = ()
    implies: tuple[str, ...] = ()
    notes: tuple[VersionNote, ...] = ()

    @property
    def ecosystems(self) -> frozenset[str]:
        """The ecosystems in which this technology can be declared as a dependency."""
        return ECOSYSTEMS.intersection(map(get_signal_kind, self.packages + self.signals))


def get_signal_kind(signal: str) -> str:
    return signal.partition(":")[0]
