"""Runnable commands, their side effects, and generated files."""

from typing import Literal

from team_creator.model.base import Location, Value
from team_creator.model.output import CONFIG_FILE

# `setup` is what must be up before tests. `test-one` holds placeholders such as `<file>` and `<test>`.
# `check` is any other check that CI requires of a pull request: generated code is current, migrations exist.
CommandKind = Literal[
    "install", "setup", "test-one", "test", "lint", "typecheck", "format", "check", "build", "migrate", "codegen",
    "docs",
]  # fmt: skip
# Under a minute, under ten minutes, or longer. Empty if it was not measured.
Duration = Literal["", "seconds", "minutes", "long"]

_MAINTAINER_SOURCES = (".md", ".mdx", ".rst", ".adoc", ".txt", ".yml", ".yaml", "jenkinsfile")

BEFORE_CHECKS = "Before checks"  # the label of a `setup` build or generate step; the others concern only tests
MEMBER_PATH_REMARK = "path relative to the package"  # for a `test-one` that selects a workspace member by name

# `Command.per_file` holds one of these, once, as a whole token. Each expands from the given paths, made relative to
# `Command.cwd`, without duplicates and with each token shell-quoted. For a test command the paths are test files.
PER_FILE_PLACEHOLDERS = (
    "<files>",  # the paths: `tests/test_a.py tests/test_b.py`
    "<directories>",  # `./` and the parent of each path: `./store ./api/v1`, or `.` for `cwd` itself
    "<modules>",  # each path without its suffix and with `.` for `/`: `shop.tests.test_a shop.tests.test_b`
    "<classes>",  # the file stems as one comma-separated token, which may follow a prefix: `-Dtest=ATest,BTest`
    # For these two, the preceding token is repeated before each value if it is a flag: `-p core -p cli`.
    "<packages>",  # `Package.name` of the nearest package that contains each path
    "<names>",  # the file stems: `--tests ATest --tests BTest`
)


class Command(Value, frozen=True):
    kind: CommandKind
    run: str
    cwd: str
    writes: bool  # it has a side effect, so checkers and `verify` never run it
    evidence: tuple[Location, ...]
    languages: tuple[str, ...] = ()  # the languages that it works on; empty if unknown or all
    scope: tuple[str, ...] = ()  # the directories that it works on; empty means all of `cwd`
    label: str = ""  # distinguishes it from others of its kind: "End-to-end tests", "New migration"
    remark: str = ""  # a short note: "needs `DATABASE_URL`"
    triggers: tuple[str, ...] = ()  # patterns: run it after changing these; a `check` without any follows `scope`
    outputs: tuple[str, ...] = ()  # patterns: the files that it is declared to write
    domains: tuple[str, ...] = ()  # it is for the builders of these domains, whatever their files
    side_effect: str = "none"  # a constant of `hook/effects.py`
    side_effect_details: tuple[str, ...] = ()  # "applies unsafe fixes"
    alternatives: tuple[Command, ...] = ()  # the checks within it, without the side effect
    is_verified: bool = False  # `verify --save` ran it successfully, and its definition is unchanged
    duration: Duration = ""
    per_file: str = ""  # `run` limited to given files, with one of `PER_FILE_PLACEHOLDERS`; empty if impossible
    # For a task that runs tools of several languages or directories, in place of `per_file`: the main tool of each,
    # as a command with a `per_file` of its own.
    parts: tuple[Command, ...] = ()
    build_steps: tuple[Command, ...] = ()  # the `setup` commands labelled `BEFORE_CHECKS` that it needs
    scripts: tuple[str, ...] = ()  # those of `triggers` that are the generator itself, not its inputs

    @property
    def is_configured(self) -> bool:
        """Whether team-creator.toml defines it."""
        return Location(CONFIG_FILE) in self.evidence

    @property
    def is_cited(self) -> bool:
        """Whether a document or a CI configuration is among its evidence."""
        return any(location.path.lower().endswith(_MAINTAINER_SOURCES) for location in self.evidence)


class CommandEffect(Value, frozen=True):
    """The side effect of a repository's task, script or configured tool, for the guard's policy."""

    runner: str  # a task runner ("make", "just", "npm" for every package.json script), "script" or "tool"
    directory: str
    name: str  # the task's name, the script's repository path, or the tool's program name
    side_effect: str  # a constant of `hook/effects.py`
    is_check: bool  # it runs only test, lint and type-check tools
    override: str = ""  # for a tool: the flag that cancels the configured `side_effect`


class Generated(Value, frozen=True):
    pattern: str
    evidence: Location
    declared: bool = True  # a marker, attribute or generator says so; False where only a name suggests it
    run: str = ""  # the command that regenerates it, where known
    cwd: str = "."
    translated: bool = False  # a translation service writes it
    source: str = ""  # the pattern of its inputs, or else of its generator's script or configuration, where known
