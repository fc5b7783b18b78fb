"""The planned team: the input of the renderers, the guard's policy and the lock file."""

from typing import Any, Literal

from team_creator.model.base import Location, Value
from team_creator.model.code import AreaConventions
from team_creator.model.commands import Command, CommandEffect, Generated
from team_creator.model.conventions import Convention, HistoryRule, Instruction

RoleClass = Literal["advisor", "checker", "builder"]


class Ownership(Value, frozen=True):
    """A CODEOWNERS-like rule that assigns a gitignore `pattern` to `agent`. The last matching rule wins."""

    pattern: str
    agent: str


class StackItem(Value, frozen=True):
    """A technology or language in an agent's stack."""

    id: str
    name: str
    version: str = ""  # the major version, or the minor version for `0.x`


class Link(Value, frozen=True):
    """A `subject` with related names or paths, such as a security topic and its patterns."""

    subject: str
    items: tuple[str, ...] = ()


class PromptContext(Value, frozen=True):
    """The data in an agent's prompt. Users' templates read these fields, so their names are public."""

    subject: str = ""  # "the HTTP API"
    stack: tuple[StackItem, ...] = ()
    knowledge: AreaConventions = AreaConventions()
    rules: tuple[HistoryRule, ...] = ()
    generated: tuple[Generated, ...] = ()
    traps: tuple[str, ...] = ()  # the catalog's version notes
    notes: tuple[str, ...] = ()  # the user's notes
    guides: tuple[str, ...] = ()  # documents to read whole
    directory_guides: tuple[str, ...] = ()  # documents to read before changing their directories
    handovers: tuple[Link, ...] = ()  # an agent's name, and its patterns that lie inside this agent's area
    instructions: tuple[Instruction, ...] = ()
    concerns: tuple[Link, ...] = ()  # a security topic, and the patterns of its code
    questions: tuple[str, ...] = ()  # the audit question for each of the `concerns`
    follow_ups: tuple[Command, ...] = ()  # generator commands that a change may require
    finders: tuple[str, ...] = ()  # layout-independent patterns for its files, for a generic team
    # Always empty. Users' templates may still read them.
    layers: tuple[Link, ...] = ()
    entities: tuple[Link, ...] = ()
    entry_points: tuple[str, ...] = ()


class Referral(Value, frozen=True):
    """The last sentence of a description, which refers other work to a neighbouring agent."""

    agent: str
    base_description: str  # the description without that sentence


class Agent(Value, frozen=True):
    role: str  # the stable key that configuration uses: `api`, `reviewer`
    name: str
    role_class: RoleClass
    tools: tuple[str, ...]  # Claude Code's names, the user's extra tools last
    description: str
    reason: str
    template: str = "builder"  # `builder`, `reviewer`, `guide` or `security`
    color: str = "blue"
    domains: tuple[str, ...] = ()
    evidence: tuple[Location, ...] = ()
    owns: tuple[str, ...] = ()  # patterns
    shares: tuple[str, ...] = ()  # patterns of the tests, changelog and manifests that it may also write
    watches: tuple[str, ...] = ()  # patterns of the files whose changes need this advisor
    depends_on: tuple[str, ...] = ()  # agents whose work comes first: schema before API before interface
    commands: tuple[Command, ...] = ()
    extra_tools: tuple[str, ...] = ()  # those of `tools` that the configuration added
    allowed_commands: tuple[str, ...] = ()  # further commands that the configuration lets it run
    frontmatter: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it). From the configuration, in Claude Code's keys.
    brief: PromptContext = PromptContext()
    referral: Referral | None = None
    user_file: str = ""  # the path of the user-defined agent that takes this role, for which no file is generated

    @property
    def main_checks(self) -> list[Command]:
        """The first command without side effects of each kind: test, lint and type check."""
        checks = {command.kind: command for command in reversed(self.commands) if not command.writes}
        return [checks[kind] for kind in ("test", "lint", "typecheck") if kind in checks]


class UserAgent(Value, frozen=True):
    """A user-defined agent."""

    name: str
    description: str
    path: str
    overlaps: tuple[str, ...] = ()  # the generated agents with a similar purpose
    offered_role: str = ""  # the role whose paths its description names


class Rejection(Value, frozen=True):
    role: str
    reason: str


class Team(Value, frozen=True):
    project: str
    agents: tuple[Agent, ...]
    ownership: tuple[Ownership, ...]
    generic: bool = False  # no text may name a directory or file of the repository
    asks_cross_area: bool = False  # a builder needs approval to write in another area
    generated: tuple[Generated, ...] = ()
    conventions: tuple[Convention, ...] = ()
    foreign: tuple[UserAgent, ...] = ()
    successors: dict[str, str] = {}  # noqa: RUF012 (msgspec copies it). The role that took over from each former role.
    rejected: tuple[Rejection, ...] = ()
    advice: str = ""  # why the user should replan
    command_effects: tuple[CommandEffect, ...] = ()

    @property
    def generated_agents(self) -> list[Agent]:
        """The agents for which a file is generated in `.claude/agents`."""
        return [agent for agent in self.agents if not agent.user_file]
