"""The interface and input of the import resolvers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from team_creator.model.base import Value
from team_creator.model.code import Import, Module
from team_creator.model.packages import Package
from team_creator.model.paths import find_common_prefix
from team_creator.scan.repository import Repository


def find_closest_path(path: str, candidates: Iterable[str]) -> str | None:
    """Return the path in `candidates` with the longest common prefix with `path`, or None if there are none."""
    # Compare characters, not segments: `Shop.Domain` is nearer to `Shop.Api` than `Client` is.
    return max(candidates, key=lambda candidate: len(find_common_prefix([path, candidate])), default=None)


class Project(Value, frozen=True):
    repo: Repository
    packages: Sequence[Package]
    modules: Mapping[str, Module]

    def index_packages(self, ecosystem: str) -> dict[str, str]:
        """Map the name of each named package of `ecosystem` to its directory."""
        return {
            package.name: package.path for package in self.packages if package.ecosystem == ecosystem and package.name
        }

    def list_package_directories(self, ecosystem: str) -> set[str]:
        return {package.path for package in self.packages if package.ecosystem == ecosystem}

    def find_first_file(self, candidates: Iterable[str]) -> str | None:
        return next(filter(self.repo.files.__contains__, candidates), None)


class Resolver(Protocol):
    def resolve_import(self, source: str, statement: Import) -> Iterable[str]:
        """Yield the first-party files or directories that `statement`, an import in the file `source`, refers to."""
