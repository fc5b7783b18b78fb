"""Apply the `[[commands]]` of the configuration file."""

from collections.abc import Sequence

from msgspec.structs import replace

from team_creator.model.base import Location
from team_creator.model.commands import Command
from team_creator.model.output import CONFIG_FILE
from team_creator.profile.commands.tables import NAMES
from team_creator.scan.repository import Repository
from team_creator.schemas.config import CommandConfig
from team_creator.util.redact import redact_command


def apply_configured_commands(
    repo: Repository, detected: list[Command], configured: Sequence[CommandConfig]
) -> list[Command]:
    """Return the `configured` commands, then the `detected` commands that were not replaced or removed.

    A configured command inherits the attributes of the detected command that it replaces.
    """
    results, evidence = [], (Location(CONFIG_FILE),)
    for entry in configured:
        old_run = redact_command(entry.replaces or entry.run)[0]  # the user sees only the redacted form
        old = [
            command for command in detected if command.kind == entry.kind and redact_command(command.run)[0] == old_run
        ]
        old = [command for command in old if command.cwd == entry.cwd] or (old if entry.replaces else [])
        detected = [command for command in detected if command not in old]
        if entry.replaces and not old:
            repo.add_diagnostic(CONFIG_FILE, f"no {entry.kind} command to replace: {entry.replaces}")
        if not entry.run:
            continue
        if entry.cwd not in repo.directories:
            repo.add_diagnostic(CONFIG_FILE, f"command omitted, since its directory does not exist: {entry.cwd}")
            continue
        added = Command(
            entry.kind,
            "",
            entry.cwd,
            entry.kind in ("format", "codegen"),
            (),
            domains=NAMES.domains.get(entry.kind, ()),
        )
        for base in old or [added]:
            cwd = base.cwd if entry.cwd == "." else entry.cwd
            results.append(
                replace(
                    base,
                    run=entry.run,
                    cwd=cwd,
                    writes=entry.writes or base.writes,
                    evidence=evidence,
                    remark="",
                    per_file=base.per_file * (entry.run == base.run),
                    parts=(),
                )
            )
    return results + detected
