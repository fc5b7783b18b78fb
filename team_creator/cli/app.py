"""The Click command group. Only the module of the requested command is imported."""

from collections.abc import Callable, Sequence

import click

from team_creator.cli.printing import EXIT_BAD_INPUT
from team_creator.version import VERSION
lazy from team_creator.cli import (
    analyze,
    batch,
    check,
    checkpoint,
    debugger,
    explain,
    impact,
    jira,
    note,
    remove,
    report,
    route,
    tasks,
    verify,
)

# Maps each name to (loader, summary). Calling a loader triggers the lazy import of that command's module.
COMMANDS: dict[str, tuple[Callable[[], click.Command], str]] = {
    "analyze": (lambda: analyze.command, "Create or update the team."),
    "explain": (lambda: explain.command, "Show why an agent, technology or command was selected."),
    "route": (lambda: route.command, "List the owners of files, a diff or a stack trace."),
    "impact": (lambda: impact.command, "List the tests, commands and further files that a change needs."),
    "check": (lambda: check.command, "Validate agent files and detect drift, for CI."),
    "verify": (lambda: verify.command, "Run the team's test, lint and build commands, and report results."),
    "remove": (lambda: remove.command, "Remove the generated files."),
    "batch": (lambda: batch.command, "Create or update the teams of many repositories."),
    "note": (lambda: note.command, "Keep notes for agents, each backed by a quotation."),
    "debugger": (lambda: debugger.command, "Add a debugger that knows the team."),
    "report": (lambda: report.command, "Save a debugging report."),
    "jira": (lambda: jira.command, "Turn a debugging report into a Jira issue or a draft."),
    "tasks": (lambda: tasks.command, "Validate and draw a team's task graph."),
    "checkpoint": (lambda: checkpoint.command, "Record why a commit was made, in git notes."),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        load_command, summary = COMMANDS[cmd_name]
        command = load_command()
        command.help = command.help or summary
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


# The placeholder commands let Click suggest the closest name for a misspelled one.
@click.group(
    cls=_LazyGroup,
    commands={name: click.Command(name) for name in COMMANDS},
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, message="team-creator %(version)s", help="Print the version.")
def _root_command() -> None:
    """Read a repository and write a team of coding subagents that know it."""


def run_app(arguments: Sequence[str]) -> int:
    try:
        return int(_root_command.main(arguments, prog_name="team-creator", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return EXIT_BAD_INPUT
    except click.Abort:
        raise KeyboardInterrupt from None
