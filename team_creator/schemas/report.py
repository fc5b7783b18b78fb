"""The format of `analyze --json`, as in `docs/report.md`. Within one version, keys are added but never changed."""

from typing import NotRequired, TypedDict

from team_creator.schemas.common import LocationRecord, OwnershipRecord

REPORT_VERSION = 1


class LanguageReport(TypedDict):
    name: str
    share: float


class TechnologyReport(TypedDict):
    id: str
    name: str
    capabilities: tuple[str, ...]
    packages: tuple[str, ...]
    versions: tuple[str, ...]
    evidence: list[LocationRecord]


class PackageReport(TypedDict):
    path: str
    name: str
    ecosystem: str
    manager: str


class CommandReport(TypedDict):
    kind: str
    run: str
    cwd: str
    writes: bool
    side_effect: str
    is_verified: bool
    duration: str
    evidence: list[LocationRecord]


class GeneratedReport(TypedDict):
    pattern: str
    evidence: LocationRecord
    declared: bool
    run: str
    cwd: str
    translated: bool
    source: str


AgentReport = TypedDict(
    "AgentReport",
    {
        "name": str,
        "role": str,
        "description": str,
        "domains": tuple[str, ...],
        "tools": tuple[str, ...],
        "owns": tuple[str, ...],
        "reason": str,
        "class": str,
        "file": str | None,
    },
)


class DiagnosticReport(TypedDict):
    path: str
    message: str


class ConflictReport(TypedDict):
    yours: list[str]
    ours: list[str]


class ChangeReport(TypedDict):
    path: str
    action: str
    writes: bool
    conflicts: NotRequired[list[ConflictReport]]
    reason: NotRequired[str]
    saved: NotRequired[str]


class Report(TypedDict):
    version: int
    project: str
    languages: list[LanguageReport]
    technologies: list[TechnologyReport]
    packages: list[PackageReport]
    commands: list[CommandReport]
    generated: list[GeneratedReport]
    ownership: list[OwnershipRecord]
    agents: list[AgentReport]
    forbids_ai: LocationRecord | None
    diagnostics: list[DiagnosticReport]
    changes: list[ChangeReport]
    warnings: list[str]
