"""Types for the languages and technologies detected in a repository."""

from typing import Literal

from team_creator.model.base import Location, Value

# The function of a technology. Roles and rules refer to capabilities, never to product names.
Capability = Literal[
    "runtime", "web-server", "api", "http-client", "ui-framework", "ui-library", "styling", "templating",
    "mobile", "desktop", "game", "embedded", "cli", "terminal-ui",
    "database", "cache", "search", "orm", "migrations", "messaging", "jobs",
    "auth", "payments", "uploads", "crypto", "validation", "serialization", "i18n", "email",
    "ml", "llm", "data", "pipelines", "library",
    "test", "e2e", "mocking", "coverage", "benchmark", "lint", "format", "typecheck",
    "build", "codegen", "release", "package-manager", "task-runner", "hooks", "docs",
    "ci", "containers", "orchestration", "iac", "cloud", "hosting", "observability",
]  # fmt: skip


class Language(Value, frozen=True):
    name: str
    share: float


class TechnologyUse(Value, frozen=True):
    """The use of a technology by one package."""

    package: str  # the package's path, or `.` for the repository as a whole
    location: Location
    version: str = ""  # locked or pinned, else the declared lower bound; empty if unknown
    runtime: bool = True  # False where it is only a development or optional dependency
    notes: tuple[str, ...] = ()  # the catalog's version notes that apply to `version`


class Technology(Value, frozen=True):
    id: str
    name: str
    capabilities: tuple[Capability, ...]  # the primary capability first
    uses: tuple[TechnologyUse, ...]
    importers: frozenset[str] = frozenset()  # parsed source and test files that import it
    languages: tuple[str, ...] = ()  # the languages that can use it; empty if unrestricted

    @property
    def packages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(use.package for use in self.uses))

    @property
    def versions(self) -> tuple[str, ...]:
        return tuple(sorted({use.version for use in self.uses if use.version}))

    @property
    def evidence(self) -> tuple[Location, ...]:
        return tuple(dict.fromkeys(use.location for use in self.uses))
