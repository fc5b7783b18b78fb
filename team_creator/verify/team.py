"""Verify a repository's team, or one proposed command, and save the outcomes."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from team_creator.errors import DeclinedError, InputError
from team_creator.model.base import Value
from team_creator.model.commands import Command
from team_creator.pipeline import Analysis, analyze, apply
from team_creator.profile.commands.find import find_commands
from team_creator.profile.commands.secrets import remove_secrets
from team_creator.profile.commands.verified import CommandInspector, CommandKey, get_command_key
from team_creator.verify.backup import Backup
from team_creator.verify.diagnosis import TEST_KINDS
from team_creator.verify.proposal import find_replaced_command, validate_proposal
from team_creator.verify.records import RecordSet, save_records
from team_creator.verify.run import Outcome
from team_creator.verify.select import Selection, list_command_variants, select_commands
from team_creator.verify.session import Observer, Session
from team_creator.write.lock import require_lock

_DECLINED = "Nothing was run. To run the commands, answer y or give --yes."
_MAX_ROUNDS = 3


class TeamObserver(Observer, Protocol):
    def report_selection(self, selection: Selection) -> None: ...
    def report_backup(self, backup_id: str) -> None: ...


class Verification(Value, frozen=True):
    outcomes: tuple[Outcome, ...]
    prerequisites: tuple[Command, ...]  # those that were not run
    analysis: Analysis | None  # the regenerated team, if anything was saved


def select_team_commands(root: Path, observer: TeamObserver, *, saves: bool) -> tuple[Analysis, RecordSet, Selection]:
    """Return the analysis of `root`, its verification records, and the commands to verify, reported to `observer`.

    The commands come from the lock file. If `saves` is true (`--save`), they come from a new analysis, plus the
    commands recorded as broken.
    """
    lock = require_lock(root)
    analysis = _analyze_before_saving_records(root) if saves else analyze(root)
    profile = analysis.profile
    records = RecordSet(CommandInspector(profile.repo, profile.packages), profile.verifications)
    left_out = _list_broken_commands(analysis) if saves else []
    agents = (analysis.update.lock or lock).agents if saves else lock.agents
    added = [record.current_key for record in profile.verifications if record.is_added and record.result != "broken"]
    extra_keys = (*map(get_command_key, left_out), *added)  # an added command can be in no agent's list
    selection = select_commands(records.inspector, agents, (*left_out, *profile.commands), extra_keys)
    observer.report_selection(selection)
    return analysis, records, selection


def verify_team(root: Path, observer: TeamObserver, timeout: float, *, installs: bool, saves: bool) -> Verification:
    """Run the commands of the team in `root`, each for at most `timeout` seconds, reporting progress to `observer`.

    If `installs` is true, run the install commands first. If `saves` is true, also replace failing commands, store the
    results in the lock file and regenerate the team.
    """
    analysis, records, selection = select_team_commands(root, observer, saves=saves)
    steps = selection.installs if installs else ()
    if (*steps, *selection.checks) and not observer.confirm_commands((*steps, *selection.checks)):
        raise DeclinedError(_DECLINED)
    pending = tuple(step for step in selection.prerequisites if step not in steps)
    session = Session(analysis.profile, records, observer, timeout)
    seen: set[CommandKey] = set()
    saved = None
    # Leaving a command out can bring another one into an agent's list, which the next round verifies.
    for _ in range(_MAX_ROUNDS):
        with _back_up_files_and_save_records(session, analysis.target, records if saves else None, observer):
            session.verify_commands(selection, seen, installs=installs, repairs=saves)
        if not (saves and records.changes):
            break
        saved = apply(analyze(root))
        seen |= {record.current_key for record in records.changes.values()}
        seen |= set(
            map(get_command_key, (*selection.installs, *selection.checks, *list_command_variants(selection.skipped)))
        )
        selection = select_commands(records.inspector, require_lock(root).agents, saved.profile.commands, ())
        steps = selection.installs if installs else ()
        unseen = [command for command in (*steps, *selection.checks) if get_command_key(command) not in seen]
        if not unseen or not observer.confirm_commands(unseen):
            break
    return Verification(tuple(session.outcomes.values()), pending, saved)


def try_proposal(
    root: Path, observer: TeamObserver, timeout: float, proposal: Command, replaced_run: str | None
) -> Verification:
    """Run the command `proposal`. If it passes, save it, replacing the team's equivalent command or `replaced_run`."""
    require_lock(root)
    analysis = _analyze_before_saving_records(root)
    profile = analysis.profile
    records = RecordSet(CommandInspector(profile.repo, profile.packages), profile.verifications)
    replaced = find_replaced_command((*profile.commands, *_list_broken_commands(analysis)), proposal, replaced_run)
    proposal = validate_proposal(records.inspector, proposal, replaced)
    if not observer.confirm_commands([proposal]):
        raise DeclinedError(_DECLINED)
    session = Session(profile, records, observer, timeout)
    with _back_up_files_and_save_records(session, analysis.target, records, observer):
        outcome = session.try_command(proposal)
        if not outcome:
            raise InputError(f"--try: no file of the repository fills the placeholders of `{proposal.run}`")
        actions = records.inspector.resolve_effect(proposal.run, proposal.cwd).actions
        has_tests = outcome.has_run_tests or any(action.kind == "test" for action in actions)
        if not outcome.cause and proposal.kind in TEST_KINDS and not has_tests:
            outcome = replace(outcome, status="failed", cause="no-tests")
        if not outcome.cause and proposal.kind != "install" and session.has_side_effect(outcome):
            outcome = replace(outcome, status="failed", cause="side-effect")
        if not outcome.cause:
            outcome = replace(outcome, replaces=replaced.run if replaced and replaced.run != proposal.run else "")
            records.record_outcome(replaced or proposal, outcome, is_added=not replaced)
    return Verification((outcome,), (), apply(analyze(root)) if records.changes else None)


def _analyze_before_saving_records(root: Path) -> Analysis:
    analysis = analyze(root)
    if analysis.choices.generic:
        raise InputError("a generic team gives its commands only as examples, so their outcomes cannot be saved")
    return analysis


def _list_broken_commands(analysis: Analysis) -> list[Command]:
    """Return the detected commands in `analysis` that an earlier `verify` run recorded as broken."""
    profile = analysis.profile
    keys = {record.key for record in profile.verifications if record.result == "broken"}
    detected = find_commands(profile.repo, profile.packages, analysis.config.commands)[0] if keys else ()
    commands = (command for listed in map(remove_secrets, detected) for command in (listed, *listed.alternatives))
    return [form for form in list_command_variants(commands) if get_command_key(form) in keys]


@contextmanager
def _back_up_files_and_save_records(
    session: Session, root: Path, records: RecordSet | None, observer: TeamObserver
) -> Iterator[None]:
    """Back up the working tree while `session` runs commands. Then store `records`, even after an interruption."""
    backup = Backup(root)
    backup.save_files()
    session.attach_backup(backup)
    with _interrupt_on_termination():
        try:
            yield
        finally:
            backup.detect_changes()  # those of an interrupted command
            if backup.keep_changed_files():
                observer.report_backup(backup.id)
            if records and records.changes:
                save_records(root, records.changes)


@contextmanager
def _interrupt_on_termination() -> Iterator[None]:
    """Handle SIGTERM and SIGHUP like Ctrl-C, so that a running command, which has a separate session, is killed too."""
    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    with ExitStack() as stack:
        for number in numbers:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under `nohup`
                stack.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        yield
