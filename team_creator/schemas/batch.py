"""The result of `batch` for one repository, as stored in `--json` output, reports and the cache."""

from typing import Literal

from team_creator.model.base import Value

Status = Literal["ok", "unchanged", "skipped", "drifted", "failed"]


class LanguageShare(Value, frozen=True):
    name: str
    share: float


class StackEntry(Value, frozen=True):
    id: str
    name: str
    capability: str  # the technology's primary capability
    versions: tuple[str, ...]


class CommandSummary(Value, frozen=True):
    kind: str
    run: str
    cwd: str
    is_verified: bool
    duration: str


class AgentSummary(Value, frozen=True):
    name: str
    role_class: str
    tools: tuple[str, ...]
    description: str


class OwnershipEntry(Value, frozen=True):
    pattern: str
    agent: str


class Row(Value, frozen=True):
    source: str
    name: str
    status: Status
    reason: str = ""
    seconds: float = 0
    languages: tuple[LanguageShare, ...] = ()
    stack: tuple[StackEntry, ...] = ()
    test_command: str | None = None  # empty if none was detected, None if the repository was not analysed
    agents: tuple[AgentSummary, ...] = ()
    ownership: tuple[OwnershipEntry, ...] = ()
    changed: tuple[str, ...] = ()  # paths that were written, or would be in a dry run
    findings: tuple[str, ...] = ()
    withheld: tuple[str, ...] = ()  # untrusted repository settings that were not applied
    warnings: tuple[str, ...] = ()
    commands: tuple[CommandSummary, ...] = ()
