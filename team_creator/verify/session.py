"""Run commands under a backup, repair those that fail, and collect the records to save."""

from collections.abc import Sequence, Set
from contextlib import AbstractContextManager
from itertools import islice
from typing import Protocol

from msgspec.structs import replace

from team_creator.model.commands import Command
from team_creator.profile.build import Profile
from team_creator.profile.commands.verified import CommandKey, get_command_key
from team_creator.verify.backup import Backup
from team_creator.verify.candidates import find_unavailable_tool, get_own_launcher, iter_candidates, list_launchers
from team_creator.verify.diagnosis import MACHINE_CAUSES
from team_creator.verify.records import RecordSet
from team_creator.verify.run import Outcome, run_command
from team_creator.verify.samples import find_metacharacter_line, list_sample_lines
from team_creator.verify.select import Selection, is_related_command, list_command_variants
from team_creator.verify.shell import find_posix_shell

MAX_CANDIDATES = 4
_DEPENDENCY_CAUSES = ("missing-program", "missing-module")


class Observer(Protocol):
    """Shows a session's progress, and obtains consent for commands that were not listed at its start."""

    def show_progress(self, command: Command, line: str) -> AbstractContextManager[None]: ...
    def report_outcome(self, outcome: Outcome) -> None: ...
    def confirm_commands(self, commands: Sequence[Command]) -> bool: ...


class Session:
    def __init__(self, profile: Profile, records: RecordSet, observer: Observer, timeout: float) -> None:
        self._profile, self._records, self._observer, self._inspector = profile, records, observer, records.inspector
        self._timeout, self._shell = timeout, find_posix_shell()
        self._passed: set[tuple[str, str]] = set()
        self._attempts: dict[tuple[str, str], Outcome] = {}
        self.outcomes: dict[Command, Outcome] = {}

    def attach_backup(self, backup: Backup) -> None:
        """Use `backup` to detect the file changes of each command. Call this method before running any command."""
        root = self._profile.repo.root.resolve()
        code_paths = {root / path for path, file in self._profile.repo.files.items() if file.is_code}
        self._backup = backup
        self._has_edits = any(backup.root / path in code_paths for path in backup.uncommitted_paths)

    def verify_commands(self, selection: Selection, seen: Set[CommandKey], *, installs: bool, repairs: bool) -> None:
        """Run the commands in `selection` whose keys are not in `seen`, and store the results in `self.outcomes`.

        A command is skipped if no file fits its placeholders.
        """
        steps = selection.installs if installs else ()
        commands = [command for command in (*steps, *selection.checks) if get_command_key(command) not in seen]
        for command in commands:
            if outcome := self.try_command(command):
                self._set_outcome(command, outcome)
                if command.kind == "build" and not outcome.cause:
                    self._retry_after_build(command)
        for command in commands if repairs else ():
            # A line without evidence was derived for one agent, so no record could apply to it.
            is_detected = bool(command.evidence) and not command.is_configured
            if is_detected and command in self.outcomes and self.outcomes[command].cause:
                self._repair_command(command, selection, installs)
        for command in list_command_variants(selection.skipped) if repairs else ():
            if get_command_key(command) not in seen and not command.is_configured:
                self._probe_skipped_command(command, installs and self._is_installed(command, selection))

    def try_command(self, command: Command) -> Outcome | None:
        """Run `command` and return its best outcome, or None if no file fits its placeholders.

        If a failure may be specific to the sample file, retry with the next sample.
        """
        outcomes = []
        for line in list_sample_lines(self._profile, command):
            outcomes.append(self._run_line(command, line))
            if outcomes[-1].cause in ("", "timeout", "missing-program", *MACHINE_CAUSES):
                break
        outcome = min(outcomes, key=lambda outcome: (bool(outcome.cause), not outcome.has_run_tests), default=None)
        if outcome and not outcome.cause and (line := find_metacharacter_line(self._profile, command)):
            special = self._run_line(command, line)
            return replace(special, has_run_tests=True) if special.cause == "no-tests" else outcome
        return outcome

    def has_side_effect(self, outcome: Outcome) -> bool:
        """Return whether the command of `outcome` modified or deleted a file that existed before the session."""
        return any(path in self._backup.states for path in outcome.changed_files)

    def _run_line(self, command: Command, line: str) -> Outcome:
        with self._observer.show_progress(command, line):
            outcome = run_command(self._profile.repo.root.resolve(), command, line, self._shell, self._timeout)
        outcome = replace(outcome, changed_files=self._backup.detect_changes())
        self._observer.report_outcome(outcome)
        return outcome

    def _set_outcome(self, command: Command, outcome: Outcome, prerequisite: Command | None = None) -> None:
        self.outcomes[command] = outcome
        self._attempts[outcome.run, outcome.cwd] = outcome
        if not outcome.cause:
            self._passed |= {(command.run, command.cwd), (outcome.run, outcome.cwd)}
        if not outcome.cause or outcome.cause in ("timeout", "failing-tests", "failing-check") or outcome.replaces:
            self._records.record_outcome(command, outcome, prerequisite)

    def _retry_after_build(self, build: Command) -> None:
        for command, failure in list(self.outcomes.items()):
            may_need_build = failure.cause in (*_DEPENDENCY_CAUSES, "unknown") and command.kind != "install"
            outcome = self.try_command(command) if may_need_build and is_related_command(command, build) else None
            if outcome and self._is_working_outcome(outcome):
                self._set_outcome(command, replace(outcome, prerequisite=build.run), build)

    def _is_working_outcome(self, outcome: Outcome) -> bool:
        """Return whether the command of `outcome` succeeded, or ran tests before a test failure or a timeout."""
        return not outcome.cause or (outcome.has_run_tests and outcome.cause in ("failing-tests", "timeout"))

    def _is_installed(self, command: Command, selection: Selection) -> bool:
        steps = [
            step for step in selection.prerequisites if step.kind == "install" and is_related_command(step, command)
        ]
        return all((step.run, step.cwd) in self._passed for step in steps)

    def _is_command_incorrect(self, command: Command, selection: Selection, installs: bool) -> bool:
        """Return whether `command` failed because it is wrong, not because of the environment or uncommitted edits."""
        cause = self.outcomes[command].cause
        if cause == "wrong-command" or (cause == "no-tests" and not self._has_edits):
            return True
        if not (installs and self._is_installed(command, selection)):
            return False
        if cause == "missing-program":
            return True
        steps = [
            step
            for step in (*selection.prerequisites, *selection.checks, *selection.skipped)
            if step.kind in ("setup", "build") and step != command and is_related_command(step, command)
        ]
        is_prepared = not self._has_edits and all((step.run, step.cwd) in self._passed for step in steps)
        return is_prepared and (
            cause == "missing-module" or (cause == "failing-check" and self._is_inferred_command(command))
        )

    def _is_inferred_command(self, command: Command) -> bool:
        """Return whether `command` is an ecosystem default that appears in no task, document or CI job."""
        return bool(command.evidence) and not (
            command.is_cited or self._inspector.resolve_effect(command.run, command.cwd).targets
        )

    def _repair_command(self, command: Command, selection: Selection, installs: bool) -> None:
        failure, is_at_fault = self.outcomes[command], self._is_command_incorrect(command, selection, installs)
        if not is_at_fault and failure.cause not in _DEPENDENCY_CAUSES:
            return
        candidates = list(islice(iter_candidates(self._profile, self._records, command, is_at_fault), MAX_CANDIDATES))
        if candidates and not self._observer.confirm_commands(candidates):
            return
        if outcome := self._find_replacement(command, candidates):
            self._set_outcome(command, replace(outcome, kind=command.kind, replaces=command.run))
        # A failure under cmd.exe says nothing about the POSIX shell that agents use.
        elif is_at_fault and self._shell and not failure.has_run_tests and command.kind not in ("install", "setup"):
            self.outcomes[command] = replace(failure, is_left_out=True)
            self._records.record_outcome(command, self.outcomes[command])

    def _find_replacement(self, command: Command, candidates: Sequence[Command]) -> Outcome | None:
        """Return the outcome of the first of `candidates` that succeeds as a replacement for `command`, or None.

        If none succeeds, fall back to a candidate that adds a launcher to `command` and at least starts the tool.
        """
        fallback, lacks_dependency = None, self.outcomes[command].cause in _DEPENDENCY_CAUSES
        for candidate in candidates:
            outcome = self._attempts.get((candidate.run, candidate.cwd)) or self.try_command(candidate)
            if not outcome or self.has_side_effect(outcome):
                continue
            if self._is_working_outcome(outcome):
                return outcome
            has_started = outcome.cause in ("timeout", "failing-check", "missing-service")
            if lacks_dependency and has_started and candidate.run.endswith(f" {command.run}"):
                fallback = fallback or outcome
        return fallback

    def _probe_skipped_command(self, command: Command, is_installed: bool) -> None:
        """Find a launcher for the skipped `command` if its tool is not on PATH, running only `TOOL --version`."""
        tool, own_launcher = find_unavailable_tool(self._inspector, command), get_own_launcher(command)
        if not tool:
            return
        launchers = [own_launcher] if own_launcher else list_launchers(self._profile, command)
        probes = [Command("check", f"{launcher} {tool} --version", command.cwd, False, ()) for launcher in launchers]
        untried = [probe for probe in probes if (probe.run, probe.cwd) not in self._attempts]
        if untried and not self._observer.confirm_commands(untried):
            return
        self._attempts |= {(probe.run, probe.cwd): self._run_line(probe, probe.run) for probe in untried}
        outcomes = [self._attempts[probe.run, probe.cwd] for probe in probes]
        for launcher, outcome in zip(launchers, outcomes, strict=True):
            if not outcome.cause and not own_launcher:
                run = f"{launcher} {command.run}"
                self.outcomes[command] = replace(outcome, kind=command.kind, run=run, replaces=command.run)
                self._records.record_outcome(command, self.outcomes[command], is_proof=False)
                return
        # A makefile or script can extend PATH, so a line that runs one is not proved broken.
        is_direct = bool(own_launcher) or command.run.partition(" ")[0] == tool
        if is_installed and is_direct and self._shell and all(item.cause == "missing-program" for item in outcomes):
            self.outcomes[command] = Outcome(
                *get_command_key(command), "not-found", cause="missing-program", is_left_out=True
            )
            self._records.record_outcome(command, self.outcomes[command])
