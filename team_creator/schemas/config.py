"""The format of `team-creator.toml`. The published JSON Schema is generated from it, descriptions included."""

from __future__ import annotations  # most runs have no settings, and need none of these evaluated

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from team_creator.model.base import Table
from team_creator.model.commands import CommandKind
from team_creator.model.team import RoleClass


def _describe_key(description: str) -> Meta:
    return Meta(description=description)


def _require_pattern(pattern: str, explanation: str) -> Meta:
    """Return metadata that requires a full match of `pattern`. Error messages quote `explanation`."""
    return Meta(pattern=f"^(?:{pattern})$", extra={"form": explanation})


_NAME = _require_pattern(
    "[a-z0-9][a-z0-9-]{0,49}", "at most 50 lower-case letters, digits and hyphens, such as `my-shop`"
)
_ROLE_KEY = _require_pattern(r"\*|[a-z0-9][a-z0-9-]{0,49}", "at most 50 lower-case letters, digits and hyphens, or `*`")
_TOKEN = _require_pattern(r"[\w@][\w.:/@\[\]-]*", "one word, without spaces")
_LINE = _require_pattern(r"[^\x00-\x1f]+", "one line of text")
_PATTERN = _require_pattern(r"(?!!)[^\x00-\x1f]+", "one pattern without `!`; give the exceptions to another role")
_PATH = _require_pattern(r"(?![/\\~]|\w:|(?:.*/)?\.\.(?:/|$))[^\x00-\x1f]+", "a relative path inside the repository")
_TOOL = _require_pattern(
    r"[A-Za-z][\w-]*(?:__\*)?", "one tool's name with no pattern, such as `WebFetch` or `mcp__github__*`"
)

_Lines = tuple[Annotated[str, _LINE], ...]

ALL_ROLES = "*"
# The fields of `RoleConfig` that define one role, and that no other role inherits.
IDENTITY_FIELDS = ("drop", "name", "agent", "role_class", "description", "paths", "merge")


class CommandConfig(Table, frozen=True):
    """Add a command, correct one (`replaces`), or drop one (`replaces` without `run`)."""

    kind: Annotated[CommandKind, _describe_key("What the command does.")]
    run: Annotated[str, _LINE, _describe_key("The command, as typed in a shell.")] = ""
    cwd: Annotated[str, _PATH, _describe_key("The directory to run it in.")] = "."
    writes: Annotated[
        bool, _describe_key("Whether it rewrites tracked files. Checkers and `verify` never run one.")
    ] = False
    replaces: Annotated[str, _describe_key("The detected command that this one takes the place of.")] = ""


class RoleConfig(Table, frozen=True):
    """Change a planned role, or add one under a new key."""

    drop: Annotated[bool, _describe_key("Leave this role out of the team.")] = False
    name: Annotated[str, _NAME, _describe_key("The agent's name.")] = ""
    agent: Annotated[str, _LINE, _describe_key("An agent of your own that takes this role. It is never rewritten.")] = (
        ""
    )
    role_class: Annotated[RoleClass | None, _describe_key("The class, which fixes the tools.")] = field(
        default=None, name="class"
    )
    description: Annotated[str, _describe_key("What the agent does, and when to use it.")] = ""
    paths: Annotated[
        tuple[Annotated[str, _PATTERN], ...], _describe_key("The files that it owns, as gitignore patterns.")
    ] = ()
    merge: Annotated[tuple[Annotated[str, _NAME], ...], _describe_key("The roles whose areas it takes over.")] = ()
    notes: Annotated[tuple[str, ...], _describe_key("Lines to add to its instructions.")] = ()
    tools: Annotated[tuple[Annotated[str, _TOOL], ...], _describe_key("Extra tools, MCP tools included.")] = ()
    allow_paths: Annotated[_Lines, _describe_key("Further patterns that the guard lets it write.")] = ()
    allow_commands: Annotated[_Lines, _describe_key("Further commands that the guard lets it run.")] = ()
    model: Annotated[Annotated[str, _TOKEN] | None, _describe_key("A model's alias or id, or `inherit`.")] = None
    effort: Annotated[
        Literal["low", "medium", "high", "xhigh", "max"] | None, _describe_key("The reasoning effort.")
    ] = None
    max_turns: Annotated[Annotated[int, Meta(ge=1)] | None, _describe_key("The turn at which it is stopped.")] = field(
        default=None, name="maxTurns"
    )
    skills: Annotated[tuple[Annotated[str, _TOKEN], ...], _describe_key("Skills to load when it starts.")] = ()
    memory: Annotated[
        Literal["user", "project", "local"] | None,
        _describe_key("Where it keeps notes between runs. The host adds Read, Write and Edit for this."),
    ] = None
    isolation: Annotated[Literal["worktree"] | None, _describe_key("Run it in a git worktree of its own.")] = None


class NoteConfig(Table, frozen=True):
    """A note for one role, with the quotation that backs it."""

    role: Annotated[str, _describe_key("The role that receives the note.")]
    text: Annotated[str, _describe_key("The note.")]
    path: Annotated[str, _PATH, _describe_key("The file that backs it.")]
    quote: Annotated[str, _describe_key("A short quotation from that file.")]


class GuardConfig(Table, frozen=True):
    """The hook that holds agents to their paths and commands."""

    enabled: Annotated[bool | None, _describe_key("Whether to install the guard. It is on by default.")] = None
    strict: Annotated[
        bool,
        _describe_key(
            "Ask before a builder runs a command that is not its own and may write, or writes in another area."
        ),
    ] = False
    cross_area: Annotated[
        Literal["allow", "ask"] | None,
        _describe_key(
            "Whether a builder may write in another area, with a notice. By default `allow`, or `ask` with `strict`."
        ),
    ] = None

    @property
    def asks_cross_area(self) -> bool:
        return self.cross_area == "ask" if self.cross_area else self.strict


class ChecksConfig(Table, frozen=True):
    """The hook that sends a builder back once if it has not run the checks for its change."""

    enabled: Annotated[
        bool | None,
        _describe_key("Whether to install the completion check. By default, it is on unless the guard is off."),
    ] = None
    main_conversation: Annotated[bool, _describe_key("Also check the main conversation's changes in each turn.")] = (
        False
    )


class Config(Table, frozen=True):
    """The user's choices and notes."""

    prefix: Annotated[str, _NAME, _describe_key("The start of each agent's name. By default, the project's name.")] = ""
    exclude: Annotated[_Lines, _describe_key("Files to leave out of the analysis, as gitignore patterns.")] = ()
    templates: Annotated[str, _PATH, _describe_key("A directory of overrides for the agents' templates.")] = ""
    commands: Annotated[tuple[CommandConfig, ...], _describe_key("Commands to add, correct or drop.")] = ()
    roles: Annotated[
        dict[Annotated[str, _ROLE_KEY], RoleConfig],
        _describe_key("Roles to change or add, by key. `*` applies to all."),
    ] = field(default_factory=dict)
    notes: Annotated[tuple[NoteConfig, ...], _describe_key("Notes with evidence, kept by `team-creator note`.")] = ()
    guard: GuardConfig = GuardConfig()
    checks: ChecksConfig = ChecksConfig()
    technologies: Annotated[dict[str, dict[str, Any]], _describe_key("Further catalog entries, by id.")] = field(
        default_factory=dict
    )
