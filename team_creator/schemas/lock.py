"""The format of `.team-creator.lock`. Unknown keys are ignored, so a renamed field would silently take its default."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from team_creator.model.base import Value
from team_creator.model.code import DefinitionKind
from team_creator.model.commands import CommandKind, Duration
from team_creator.model.output import Mode
from team_creator.model.plan_state import MAX_AGENTS
from team_creator.model.team import RoleClass
from team_creator.schemas.common import LocationRecord, OwnershipRecord

LOCK_VERSION = 1


class SparseRecord(Struct, frozen=True, omit_defaults=True):
    """A record that omits its default values. msgspec compares them by identity, so each must be empty."""


class Scaffold(SparseRecord, frozen=True):
    """What was added to a user's file to hold the managed region, so that `remove` can restore the original bytes."""

    file: bool = False
    levels: Annotated[int, Meta(ge=0, le=3)] = 0  # the number of JSON containers
    space: Annotated[str, Meta(pattern=r"\A[ \t\n]*\Z")] = ""  # put before a block, or taken from an empty container
    # The hook events whose arrays existed, each with the space taken from it. `levels` covers the first entry's.
    arrays: dict[str, Annotated[str, Meta(pattern=r"\A[ \t\n]*\Z")]] = field(default_factory=dict)


class FileEntry(SparseRecord, frozen=True):
    """The state of one managed path. With neither `base` nor `digest`, the file there is user-defined."""

    mode: Mode
    agent: str = ""
    deleted: bool = False  # by the user
    accepted: bool = False  # a user-defined file replaces the generated one, and is no longer reported
    scaffold: Scaffold | None = None
    digest: str = ""  # of a file that is never merged
    base: tuple[str, ...] | None = None  # the last generated lines: the base of the three-way merge


class PendingEntry(SparseRecord, frozen=True):
    """An entry of an unfinished update. It applies only if the file has `digest`."""

    digest: str
    entry: FileEntry
    source: str = ""  # for a rename: the previous path, which is deleted after the write
    source_digest: str = ""


class CommandRecord(SparseRecord, frozen=True):
    kind: CommandKind
    run: str
    cwd: str
    writes: bool = False


class ReplacementRecord(Value, frozen=True):
    run: str
    cwd: str
    digest: str


class VerificationRecord(SparseRecord, frozen=True):
    """What `verify --save` found for one detected command, or for its per-file form."""

    kind: CommandKind
    run: str
    cwd: str
    digest: str  # of the command's definition; the record lapses when that changes
    result: Literal["passed", "unproved", "broken"]  # of `replacement`, if there is one
    duration: Duration = ""
    replacement: ReplacementRecord | None = None
    prerequisite: CommandRecord | None = None
    is_added: bool = False  # by `verify --try`, and not detected

    @property
    def key(self) -> tuple[CommandKind, str, str]:
        return self.kind, self.run, self.cwd

    @property
    def current_key(self) -> tuple[CommandKind, str, str]:
        """The (kind, run, cwd) of the replacement command if there is one, otherwise of the original command."""
        return (self.kind, self.replacement.run, self.replacement.cwd) if self.replacement else self.key


class StackRecord(Value, frozen=True):
    id: str
    name: str
    version: str = ""


class AgentRecord(SparseRecord, frozen=True):
    name: str
    role: str
    role_class: RoleClass = field(name="class")
    description: str = ""
    domains: tuple[str, ...] = ()
    shares: tuple[str, ...] = ()
    watches: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    commands: tuple[CommandRecord, ...] = ()
    stack: tuple[StackRecord, ...] = ()


class PackageRecord(SparseRecord, frozen=True):
    path: str
    ecosystem: str
    manager: str = ""


class GeneratedRecord(SparseRecord, frozen=True):
    pattern: str
    run: str = ""
    cwd: str = ""  # empty if `run` is


class OptionsRecord(Value, frozen=True):
    generic: bool = False
    read_only: bool = False
    max_agents: int = MAX_AGENTS
    hosts: tuple[str, ...] = ("claude",)
    guard: bool = True
    debugger: bool = False


class AreaRecord(Value, frozen=True):
    role: str
    domains: tuple[str, ...]
    subject: str = ""
    nouns: tuple[str, ...] = ()
    reason: str = ""
    is_for_domain: bool = False


class ClaimRecord(Value, frozen=True):
    pattern: str
    role: str


class RuleRecord(Value, frozen=True):
    trigger: str
    partner: str
    on_add: bool


class ConventionRecord(Value, frozen=True):
    topic: str
    text: str
    evidence: LocationRecord | None = None


class HelperRecord(Value, frozen=True):
    path: str
    names: tuple[str, ...]


class RegistryRecord(Value, frozen=True):
    folder: str
    where: LocationRecord
    trait: DefinitionKind | None = None
    of_folders: bool = False


class KnowledgeRecord(Value, frozen=True):
    fixtures: tuple[HelperRecord, ...] = ()
    registries: tuple[RegistryRecord, ...] = ()


class LinkRecord(Value, frozen=True):
    subject: str
    items: tuple[str, ...] = ()


class PlanRecord(Value, frozen=True):
    project: str = ""
    seats: int = 0
    areas: tuple[AreaRecord, ...] = ()
    claims: tuple[ClaimRecord, ...] = ()
    rules: tuple[RuleRecord, ...] = ()
    conventions: tuple[ConventionRecord, ...] = ()
    knowledge: dict[str, KnowledgeRecord] = field(default_factory=dict)
    concerns: tuple[LinkRecord, ...] = ()


class Lock(SparseRecord, frozen=True):
    version: int
    generator: str = ""  # the version of team-creator that wrote the file
    choices: OptionsRecord = OptionsRecord()
    guard_setting: bool | None = None  # `guard.enabled` at the last run, to detect a change
    defaults: dict[str, Any] = field(default_factory=dict)  # the organisation's settings, from `--config`
    memory: PlanRecord = PlanRecord()
    ownership: tuple[OwnershipRecord, ...] = ()
    agents: tuple[AgentRecord, ...] = ()
    retained: dict[str, AgentRecord] = field(default_factory=dict)  # former agents with local edits, by path
    successors: dict[str, str] = field(default_factory=dict)  # the role that inherits each former role's settings
    inputs: tuple[str, ...] | None = None  # the manifests and task files that parsed; None if not recorded
    packages: tuple[PackageRecord, ...] = ()
    generated: tuple[GeneratedRecord, ...] = ()
    paths: tuple[str, ...] = ()  # further paths and patterns that the team's files name
    verifications: tuple[VerificationRecord, ...] = ()
    files: dict[str, FileEntry] = field(default_factory=dict)
    pending: dict[str, PendingEntry] = field(default_factory=dict)  # empty unless the last run was killed

    @property
    def deleted_agents(self) -> frozenset[str]:
        """The names of the agents for which the user has deleted every file."""
        present = {entry.agent for entry in self.files.values() if not entry.deleted}
        return frozenset(entry.agent for entry in self.files.values() if entry.agent) - present
