"""`team-creator verify`."""

import posixpath
import shlex
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import click

from team_creator.cli import options as shared
from team_creator.cli.changes import print_findings
from team_creator.cli.printing import EXIT_FINDINGS, print_json, print_line, print_warning
from team_creator.cli.progress import show_elapsed_time
from team_creator.errors import InputError
from team_creator.model.commands import Command, CommandKind
from team_creator.model.output import CONFIG_FILE, LOCK_FILE
from team_creator.model.paths import ROOT
from team_creator.verify.backup import restore_backup
lazy from team_creator.verify.run import Outcome
lazy from team_creator.verify.select import Selection
lazy from team_creator.verify.team import Verification, select_team_commands, try_proposal, verify_team

_DEFAULT_SECONDS = 600
_MAX_LISTED_FILES = 5
_PROPOSAL_KINDS = ("install", "test-one", "test", "lint", "typecheck", "check", "build", "docs")
_CAUSES = frozendict(
    {
        "wrong-command": "the command is wrong: no such task, path or project",
        "no-tests": "it ran no test",
        "missing-program": "a program is missing that the project should install",
        "missing-module": "a module, plugin or build output is missing",
        "failing-tests": "the command works, but tests fail",
        "failing-check": "the command ran, and reports errors",
        "missing-service": "a service that it needs is not running",
        "missing-toolchain": "this machine lacks a toolchain that it needs",
        "no-network": "it needs the network",
        "timeout": "it was stopped at the timeout",
        "side-effect": "it modifies files",
        "unknown": "the cause is unknown",
    }
)


@click.command()
@shared.path_argument
@click.option("--yes", "-y", is_flag=True, help="Run the commands without asking.")
@click.option("--save", is_flag=True, help="Repair failing commands, record the outcomes and update the team.")
@click.option("--install", is_flag=True, help="Run the install commands and the preparatory builds first.")
@click.option(
    "--try",
    "proposal",
    type=(click.Choice(_PROPOSAL_KINDS), str),
    metavar="KIND COMMAND",
    help=f"Run only COMMAND, and save it if it passes. KIND is one of: {', '.join(_PROPOSAL_KINDS)}.",
)
@click.option("--cwd", metavar="DIR", help="The directory of the --try command, relative to PATH.")
@click.option("--replaces", metavar="COMMAND", help="The command that --try replaces, if several have its kind.")
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 86400),
    default=_DEFAULT_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="The time limit for each command.",
)
@click.option("--dry-run", is_flag=True, help="List the commands, and run none.")
@click.option("--restore", is_flag=True, help="Run nothing; restore the files that an earlier run modified or deleted.")
@click.option("--backup", "backup_id", metavar="ID", help="The backup that --restore uses.  [default: the latest]")
@shared.json_flag
def command(
    path: Path,
    yes: bool,
    save: bool,
    install: bool,
    proposal: tuple[CommandKind, str] | None,
    cwd: str | None,
    replaces: str | None,
    timeout: float,
    dry_run: bool,
    restore: bool,
    backup_id: str | None,
    as_json: bool,
) -> None:
    """Run the team's test, lint, type-check and build commands, and report which work.

    This runs the repository's code. It lists the commands and asks first, skips those with a known side effect, and
    backs up uncommitted work.
    """
    if backup_id and not restore:
        raise InputError("--backup requires --restore")
    if (cwd or replaces) and not proposal:
        raise InputError("--cwd and --replaces require --try")
    if restore and (save or install or proposal or dry_run):
        raise InputError("--restore cannot go with --save, --install, --try or --dry-run")
    if proposal and (install or dry_run):
        raise InputError("--try runs one command, so it cannot go with --install or --dry-run")
    if restore:
        _restore_files(path, backup_id, as_json)
        return
    console = _Console(path, yes, as_json)
    if dry_run:
        selection = select_team_commands(path, console, saves=save)[2]
        _print_commands((*(selection.installs if install else ()), *selection.checks), as_json)
        return
    if proposal:
        proposed = Command(proposal[0], proposal[1].strip(), posixpath.normpath(cwd or ROOT), False, ())
        result = try_proposal(path, console, timeout, proposed, replaces)
    else:
        result = verify_team(path, console, timeout, installs=install, saves=save)
    _print_result(result, as_json)
    failures = [outcome for outcome in result.outcomes if outcome.cause]
    if failures and not proposal:
        _print_advice(result, failures, save)
    if failures or (result.analysis and result.analysis.update.needs_attention):
        sys.exit(EXIT_FINDINGS)


class _Console:
    """Prints the progress of a run, and asks for consent."""

    def __init__(self, path: Path, has_consent: bool, as_json: bool) -> None:
        self._path, self._has_consent, self._as_json = path, has_consent, as_json
        self._run_count = 0

    def report_selection(self, selection: Selection) -> None:
        for skipped in selection.skipped:
            if skipped.kind != "format":
                print_warning(
                    f"Skipped, because it {skipped.side_effect.replace('-', ' ')}: {_format_command(skipped)}"
                )
        if not selection.checks:
            print_warning(f"The team has no command to verify. `--try`, or `[[commands]]` in {CONFIG_FILE}, adds one.")

    def confirm_commands(self, commands: Sequence[Command]) -> bool:
        if self._has_consent:
            return True
        print_warning("These commands run this repository's code with your permissions:")
        for listed in commands:
            print_warning(f"  {listed.kind:<9}  {_format_command(listed)}")
        print("Run them? [y/N] ", end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline()
        if not sys.stdin.isatty():
            print_warning("")
        return answer.strip().lower() in ("y", "yes")

    def show_progress(self, command: Command, line: str) -> AbstractContextManager[None]:
        self._run_count += 1
        print_warning(f"[{self._run_count}] {command.kind}: {line}{_format_directory(command.cwd)}")
        return show_elapsed_time("Running")

    def report_outcome(self, outcome: Outcome) -> None:
        if not self._as_json:
            print_line(f"{outcome.status:<9}  {outcome.seconds:>6.1f} s  {_format_command(outcome)}")
            for line in outcome.output.splitlines():
                print_line(f"    {line}")
            sys.stdout.flush()
        if paths := outcome.changed_files:
            more = f" and {len(paths) - _MAX_LISTED_FILES} more" * (len(paths) > _MAX_LISTED_FILES)
            print_warning(f"`{outcome.run}` changed the working tree: {', '.join(paths[:_MAX_LISTED_FILES])}{more}")

    def report_backup(self, backup_id: str) -> None:
        print_warning(f"To restore the modified and deleted files: {_format_restore_command(self._path, backup_id)}")


def _print_commands(commands: Sequence[Command], as_json: bool) -> None:
    if as_json:
        print_json({"commands": [{"kind": item.kind, "run": item.run, "cwd": item.cwd} for item in commands]})
    for item in () if as_json else commands:
        print_line(f"{item.kind:<9}  {_format_command(item)}")


def _print_result(result: Verification, as_json: bool) -> None:
    if as_json:
        print_json({"commands": result.outcomes, "is_saved": result.analysis is not None})
    elif result.outcomes:
        _print_summary(result)
    if result.analysis:
        print_findings(result.analysis.update)


def _print_summary(result: Verification) -> None:
    print_line(f"{sum(not outcome.cause for outcome in result.outcomes)} of {len(result.outcomes)} passed.")
    for outcome in result.outcomes:
        if outcome.replaces:
            print_line(f"Replaced  {outcome.replaces}  with  {_format_command(outcome)}")
        if outcome.prerequisite:
            print_line(f"Needs     {outcome.prerequisite}  before  {_format_command(outcome)}")
        if outcome.cause:
            label = "Left out" if outcome.is_left_out else "Failed"
            print_line(f"{label:<8}  {outcome.kind}  {_format_command(outcome)}: {_CAUSES[outcome.cause]}")
    if result.analysis:
        print_line(f"Saved in {LOCK_FILE}, and applied to the team.")


def _print_advice(result: Verification, failures: Sequence[Outcome], is_saving: bool) -> None:
    causes = {outcome.cause for outcome in failures if not outcome.is_left_out}
    if causes - {"failing-tests", "failing-check", "timeout"}:
        for prerequisite in result.prerequisites:
            print_warning(f"They may need this first: {_format_command(prerequisite)}")
    if causes & {"missing-program", "missing-module"} and any(step.kind == "install" for step in result.prerequisites):
        print_warning("`--install` rules out missing dependencies, so that `--save` can repair these.")
    if causes & {"wrong-command", "no-tests"} and not is_saving:
        print_warning("`--save` tries other candidates for a wrong command.")
    print_warning(f"`--try KIND COMMAND`, or `[[commands]]` in {CONFIG_FILE}, corrects a wrong command.")


def _restore_files(path: Path, backup_id: str | None, as_json: bool) -> None:
    paths, undo_id = restore_backup(path.resolve(), backup_id)
    if as_json:
        print_json({"restored": paths, "undo_backup": undo_id})
        return
    for line in [f"Restored {restored}" for restored in paths] or ["The files already match the backup."]:
        print_line(line)
    if undo_id:
        print_line(f"To get back the versions that this replaced: {_format_restore_command(path, undo_id)}")


def _format_restore_command(path: Path, backup_id: str) -> str:
    return f"team-creator verify {shlex.quote(str(path))} --restore --backup {backup_id}"


def _format_command(command: Command | Outcome) -> str:
    return command.run + _format_directory(command.cwd)


def _format_directory(cwd: str) -> str:
    return "" if cwd == ROOT else f"  (in {cwd})"
