"""The interface that each `ecosystems/<id>/` package implements; docs/ecosystems.md is the guide."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

from team_creator.ecosystems.resolver import Project, Resolver
from team_creator.model.base import Location, Value
from team_creator.model.packages import Dependency, Package
from team_creator.model.paths import join_path, list_ancestors
from team_creator.scan.repository import Repository
lazy from team_creator.extract.tasks.values import Task

_MAX_REQUIREMENT_LENGTH = 100

Argv = tuple[str, ...]
Scope = Literal["runtime", "optional", "dev"]


class Manager(Value, frozen=True):
    id: str
    location: Location


class Manifest(Value, frozen=True):
    directory: str = ""  # the package's directory, if it is not the manifest's
    name: str = ""
    description: str = ""
    dependencies: Sequence[Dependency] = ()
    links: Sequence[str] = ()  # directories of first-party packages that it needs at run time
    # Workspace members, as paths or globs relative to the package; `!` excludes. None if it is no workspace root.
    members: Sequence[str] | None = None
    managers: Sequence[Manager] = ()  # explicitly declared, so they take precedence over a lockfile
    fallback_manager: Manager | None = None  # used if there is no declaration and no lockfile
    entry_points: Sequence[str] = ()  # candidates: only those that exist are kept
    # A `part` only extends another manifest in its directory. A `list` of dependencies may extend the parent package.
    role: Literal["package", "part", "list"] = "package"


class PackageContext(Value, frozen=True):
    """The package for which a placeholder is expanded."""

    repo: Repository
    package: Package
    packages: Sequence[Package]  # all packages of its ecosystem

    @property
    def members(self) -> list[Package]:
        return [other for other in self.packages if other.workspace == self.package.path != other.path]

    def owns_directory(self, directory: str) -> bool:
        owners = (other for ancestor in list_ancestors(directory) for other in self.packages if other.path == ancestor)
        return next(owners, None) == self.package

    def read_manifests(self, package: Package | None = None) -> str:
        return "\n".join(map(self.repo.read_text, (package or self.package).manifests))


class Plugin(Value, frozen=True):
    """The code of one ecosystem. Each key of a mapping is declared in the ecosystem's TOML files."""

    # A reader returns None if the file only has a manifest's name, and a list if it defines several packages.
    manifest_readers: Mapping[str, Callable[[Repository, str], Manifest | list[Manifest] | None]] = frozendict()
    create_resolver: Callable[[Project], Resolver] | None = None
    task_readers: Mapping[str, Callable[[Repository, str], Iterable[Task]]] = frozendict()
    # Each returns the tokens that replace `{key}` in a default command, or None if that default does not apply.
    placeholders: Mapping[str, Callable[[PackageContext], Argv | None]] = frozendict()
    # Given an install command's argv and the tools that other commands run, returns the arguments that it lacks.
    list_missing_install_arguments: Callable[[PackageContext, Argv, Argv], Argv] | None = None


def make_dependency(name: str, location: Location, requirement: str = "", scope: Scope = "runtime") -> Dependency:
    """Return a Dependency on `name`. Omit `requirement` if it is a URL or path, as a URL can contain a password."""
    requirement = "" if "/" in requirement else requirement.strip()[:_MAX_REQUIREMENT_LENGTH]
    return Dependency(name.lower(), location, requirement, scope)


def find_ancestor_files(repo: Repository, directory: str, *names: str) -> Iterable[str]:
    """Yield the paths of the files with a name in `names` in `directory` and its ancestors, nearest first."""
    return (
        path
        for ancestor in list_ancestors(directory)
        for name in names
        if (path := join_path(ancestor, name)) in repo.files
    )


def parse_repository_name(url: str) -> str:
    return url.rstrip("/").removesuffix(".git").rpartition("/")[2]
