"""Apply the outcomes that `verify --save` recorded, for as long as each command's definition is unchanged."""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import get_args

from msgspec.structs import replace

from team_creator.hook.placeholders import get_placeholder
from team_creator.model.base import Location
from team_creator.model.commands import Command, CommandKind
from team_creator.model.output import LOCK_FILE
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.resolved import Context, Effect
from team_creator.profile.commands.secrets import remove_secrets
from team_creator.profile.commands.side_effects import classify_command
from team_creator.scan.repository import Repository
from team_creator.schemas.lock import VerificationRecord

PLACEHOLDER = re.compile(r"<([A-Za-z][\w ./:|-]*)>")

_DIGEST_LENGTH = 12
_DURATION_REMARKS = frozendict(minutes="takes minutes", long="takes over ten minutes")

type CommandKey = tuple[CommandKind, str, str]


def get_command_key(command: Command) -> CommandKey:
    return command.kind, command.run, command.cwd


class CommandInspector:
    """Expands command lines against the repository's current files."""

    def __init__(self, repo: Repository, packages: Sequence[Package]) -> None:
        self.repo, self._index = repo, PackageIndex(repo, packages)
        self._resolver = Resolver(self._index)
        self._classifier = Resolver(self._index, finds_side_effects=True)

    def resolve_effect(self, run: str, cwd: str) -> Effect:
        return self._resolver.resolve_shell(PLACEHOLDER.sub("placeholder", run), Context(cwd))

    def classify_command(self, command: Command) -> Command:
        return classify_command(self._classifier, command)

    def compute_digest(self, run: str, cwd: str) -> str:
        """Return a whitespace-insensitive SHA-256 prefix of `run` and of the tasks and scripts that `run` invokes."""
        texts = [run]
        for target in self.resolve_effect(run, cwd).targets:
            if not target.runner:
                texts.append(self.repo.read_text(target.name))
            elif task := self._index.get_tasks(target.runner, target.directory).get(target.name):
                texts += [task.name, task.body, task.cwd, *task.prerequisites]
        definition = " ".join("\0".join(texts).split())
        return sha256(definition.encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]


def apply_verifications(
    inspector: CommandInspector, commands: Sequence[Command], records: Sequence[VerificationRecord]
) -> tuple[tuple[Command, ...], tuple[VerificationRecord, ...]]:
    """Return `commands` with the verification `records` applied, and the records that are still valid.

    A record marks a command as verified, replaces it, or removes it as broken.
    """
    valid = {record.key: record for stored in records if (record := _validate_record(inspector, stored))}
    applied: dict[CommandKey, VerificationRecord] = {}

    def apply_per_file_record(command: Command) -> Command:
        # A suite shares its per-file form with its one-test command, and the form is verified once.
        form = command.per_file, command.cwd
        record = valid.get((command.kind, *form)) or valid.get(("test-one", *form))
        if not record:
            return command
        applied[record.key] = record
        run = record.current_key[1]
        is_usable = record.result != "broken" and get_placeholder(run) and record.current_key[2] == command.cwd
        is_safe = command.writes or not inspector.classify_command(replace(command, run=run)).writes
        return replace(command, per_file=run if is_usable and is_safe else "")

    def apply_records(command: Command) -> Iterator[Command]:
        parts = tuple(map(apply_per_file_record, command.parts))
        command = replace(apply_per_file_record(command), parts=parts)
        record = valid.get(get_command_key(command))
        if record and not (command.is_configured and (record.replacement or record.result == "broken")):
            applied[record.key] = record
            if record.result == "broken":
                return
            command = _apply_record(inspector, command, record)
        checks = (check for alternative in command.alternatives for check in apply_records(alternative))
        yield replace(command, alternatives=tuple(checks))

    keys = set(map(get_command_key, commands))
    added = [
        inspector.classify_command(Command(*key, False, (Location(LOCK_FILE),)))
        for key, record in valid.items()
        if record.is_added and key not in keys
    ]
    # A replacement can equal another detected command.
    distinct = {get_command_key(result): result for command in (*commands, *added) for result in apply_records(command)}
    results = sorted(distinct.values(), key=lambda command: get_args(CommandKind).index(command.kind))
    kept_records = tuple(applied[key] for key in sorted(applied))
    return tuple(_describe_duration(command, results) for command in results), kept_records


def _validate_record(inspector: CommandInspector, record: VerificationRecord) -> VerificationRecord | None:
    """Return `record` if it is still valid, or None if its command has changed or no longer exists.

    If only an added or replacement command has changed, return `record` with the result `unproved`.
    """
    _, run, cwd = record.current_key
    steps = [(run, cwd), *([(record.prerequisite.run, record.prerequisite.cwd)] if record.prerequisite else [])]
    if not all(text.isprintable() and directory in inspector.repo.directories for text, directory in steps):
        return None
    is_supplied = record.is_added or record.replacement is not None
    if not record.is_added and record.digest != inspector.compute_digest(record.run, record.cwd):
        return None
    if any(inspector.resolve_effect(*step).is_missing for step in steps[not is_supplied :]):
        return None
    if is_supplied and (record.replacement or record).digest != inspector.compute_digest(run, cwd):
        return replace(record, result="unproved", duration="")
    return record


def _apply_record(inspector: CommandInspector, command: Command, record: VerificationRecord) -> Command:
    if new := record.replacement:
        # The lock file is untrusted, so the replacement's side effect is derived again.
        per_file = command.per_file if new.cwd == command.cwd else ""
        scope = command.scope or ((command.cwd,) if new.cwd != command.cwd else ())
        parts = tuple(replace(part, run=new.run) if part.run == command.run else part for part in command.parts)
        command = replace(command, run=new.run, cwd=new.cwd, scope=scope, per_file=per_file, parts=parts)
        command = inspector.classify_command(replace(command, evidence=(Location(LOCK_FILE), *command.evidence)))
    step = record.prerequisite
    if step and not inspector.classify_command(Command(step.kind, step.run, step.cwd, False, ())).writes:
        directory = "the root" if step.cwd == ROOT else f"`{step.cwd}/`"
        command = _add_remark(command, f"after `{step.run}` from {directory}")
    command = replace(command, is_verified=record.result == "passed", duration=record.duration)
    return remove_secrets(command) if new or step or record.is_added else command


def _describe_duration(command: Command, commands: Sequence[Command]) -> Command:
    """Return `command` with a remark on its duration and a faster alternative, or unchanged if it is not slow."""
    if command.duration not in _DURATION_REMARKS or command.kind in ("install", "setup", "test-one"):
        return command
    single_tests = (
        other.run
        for other in commands
        if (command.kind, other.kind) == ("test", "test-one")
        and (other.cwd, other.languages, bool(other.label)) == (command.cwd, command.languages, bool(command.label))
    )
    narrower = command.per_file or next(single_tests, "")
    return _add_remark(command, _DURATION_REMARKS[command.duration] + (f", so prefer `{narrower}`" if narrower else ""))


def _add_remark(command: Command, remark: str) -> Command:
    return replace(command, remark="; ".join(filter(None, (command.remark, remark))))
