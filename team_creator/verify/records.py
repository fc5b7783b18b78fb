"""Turn outcomes into records, and store them in the lock file."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from team_creator.model.commands import Command
from team_creator.model.output import LOCK_FILE
from team_creator.profile.commands.verified import CommandInspector, CommandKey, get_command_key
from team_creator.schemas.lock import CommandRecord, ReplacementRecord, VerificationRecord
from team_creator.verify.run import Outcome, classify_duration
from team_creator.write.disk import acquire_write_lock, write_files
from team_creator.write.lock import format_lock, require_lock


class RecordSet:
    """The stored records, and the changes that one run makes to them."""

    def __init__(self, inspector: CommandInspector, stored: Iterable[VerificationRecord]) -> None:
        self.inspector = inspector
        self._stored = {record.current_key: record for record in stored}
        self.changes: dict[CommandKey, VerificationRecord] = {}

    def get_detected_key(self, command: Command) -> CommandKey:
        """Return the key of the detected command that `command` replaced earlier, or else the key of `command`."""
        record = self._stored.get(get_command_key(command))
        return record.key if record else get_command_key(command)

    def record_outcome(
        self,
        command: Command,
        outcome: Outcome,
        prerequisite: Command | None = None,
        *,
        is_proof: bool = True,
        is_added: bool = False,
    ) -> None:
        """Record `outcome` for `command`. If `outcome` ran a different command line, store that as the replacement."""
        key, previous = self.get_detected_key(command), self._stored.get(get_command_key(command))
        compute_digest = self.inspector.compute_digest
        is_added = is_added or bool(previous and previous.is_added)
        record = VerificationRecord(*key, compute_digest(*key[1:]), "broken", is_added=is_added)
        if not outcome.is_left_out:
            line = outcome.run, outcome.cwd
            record = replace(
                record,
                result="passed" if is_proof and not outcome.cause else "unproved",
                duration=classify_duration(outcome) if is_proof and command.kind != "install" else "",
                replacement=ReplacementRecord(*line, compute_digest(*line)) if line != key[1:] else None,
                # The build's output is still on disk in later runs, which therefore cannot disprove the need for it.
                prerequisite=previous.prerequisite if previous else None,
            )
        if prerequisite:
            record = replace(record, prerequisite=CommandRecord("build", prerequisite.run, prerequisite.cwd))
        if previous and outcome.cause and not (outcome.is_left_out or outcome.replaces or outcome.has_run_tests):
            return  # such a failure neither proves nor disproves the line
        if previous and previous.result == "passed" and outcome.has_run_tests and not outcome.replaces:
            # Failing tests do not disprove the line, and can end a run early.
            duration = previous.duration if outcome.cause == "failing-tests" else record.duration or previous.duration
            record = replace(record, result="passed", duration=duration)
        self.changes[key] = record


def save_records(root: Path, changes: dict[CommandKey, VerificationRecord]) -> None:
    """Merge `changes` into the lock file in `root` with one atomic write. The next `analyze` applies them."""
    with acquire_write_lock(root):
        lock = require_lock(root)
        records = {record.key: record for record in lock.verifications} | changes
        text = format_lock(replace(lock, verifications=tuple(records[key] for key in sorted(records))))
        newline = "\r\n" if b"\r\n" in (root / LOCK_FILE).read_bytes() else "\n"
        write_files(root, [(LOCK_FILE, text.replace("\n", newline).encode())])
