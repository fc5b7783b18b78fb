"""Types for the packages of a repository and their declared dependencies."""

from typing import Literal

from team_creator.model.base import Location, Value


class Dependency(Value, frozen=True):
    """A directly declared dependency, plugin, SDK, build backend or provider. Never a transitive one."""

    name: str  # lower case: `pypi:django`, `npm:@nestjs/core`, `go:github.com/spf13/cobra`, `maven:group:artifact`
    location: Location
    requirement: str = ""
    scope: Literal["runtime", "optional", "dev"] = "runtime"


class Package(Value, frozen=True):
    """A first-party package of one ecosystem. A directory can contain one package per ecosystem."""

    path: str
    ecosystem: str  # the name of a directory in `ecosystems/`; also the prefix of its dependency names
    manifests: tuple[str, ...]  # the primary manifest first
    name: str = ""
    manager: str = ""  # a catalog id: `uv`, `poetry`, `pip`, `pnpm`, `cargo`, `gradle`, `maven`, `bundler`, `cmake`
    manager_evidence: Location | None = None
    workspace: str | None = None  # the root directory of its workspace or multi-module build
    dependencies: tuple[Dependency, ...] = ()
    uses: tuple[str, ...] = ()  # paths of its first-party dependencies, excluding dev dependencies
    entry_points: tuple[Location, ...] = ()  # first-party files that the manifest declares as executables
    description: str = ""
