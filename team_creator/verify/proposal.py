"""Validate a command that `verify --try` proposes, and find the command that it replaces."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from team_creator.errors import InputError
from team_creator.hook.placeholders import get_placeholder
from team_creator.model.commands import Command
from team_creator.model.output import CONFIG_FILE
from team_creator.profile.commands.verified import PLACEHOLDER, CommandInspector
from team_creator.util.redact import redact_command
from team_creator.verify.select import list_command_variants

_NO_OPERATION = re.compile(r"((true|:|echo|printf|exit)( [^;&|]*)?)?")
_MASKED_FAILURE = re.compile(r"(\|\||;)\s*(true|:|exit 0|echo)(?![\w-])")


def _is_per_file(command: Command) -> bool:
    return bool(get_placeholder(command.run)) and (command.kind != "test-one" or command.run == command.per_file)


def find_replaced_command(commands: Sequence[Command], proposal: Command, replaced_run: str | None) -> Command | None:
    """Return the element of `commands` that `proposal` replaces, or None if `proposal` is an additional command."""
    is_per_file = _is_per_file(proposal)
    forms = [
        form
        for form in list_command_variants(command for listed in commands for command in (listed, *listed.alternatives))
        if form.kind == proposal.kind and _is_per_file(form) == is_per_file
    ]
    matches = [form for form in forms if form.run == (replaced_run or proposal.run)]
    matches = [form for form in matches if form.cwd == proposal.cwd] or (matches if replaced_run else [])
    if not matches and not replaced_run:
        matches = [form for form in forms if form.cwd == proposal.cwd and not form.label]
    if not matches and (replaced_run or is_per_file):
        raise InputError(f"the team has no {proposal.kind} command to replace: {replaced_run or 'no per-file form'}")
    if len(choices := dict.fromkeys(f"`{match.run}` in {match.cwd}" for match in matches)) > 1:
        raise InputError(f"give --replaces and --cwd to choose between {', '.join(choices)}")
    if matches and matches[0].is_configured and matches[0].run != proposal.run:
        raise InputError(f"`{matches[0].run}` is set in {CONFIG_FILE}: change it there")
    if matches and is_per_file and matches[0].cwd != proposal.cwd:
        raise InputError(f"a per-file form runs in the directory of its command: give --cwd {matches[0].cwd}")
    return matches[0] if matches else None


def validate_proposal(inspector: CommandInspector, proposal: Command, replaced: Command | None) -> Command:
    """Return `proposal` with the languages and scope of `replaced`. Raise InputError if `proposal` is rejected."""
    run, cwd = proposal.run, proposal.cwd
    if cwd not in inspector.repo.directories:
        raise InputError(f"--cwd: {cwd!r} is not a directory of the repository")
    side_effect = inspector.classify_command(proposal).side_effect
    machine_paths = [path.as_posix() for path in (inspector.repo.root.resolve(), Path.home()) if path.name]
    problems = {
        "is not one line of printable text": not run.isprintable(),
        "runs no program": _NO_OPERATION.fullmatch(run),
        "hides its failure": _MASKED_FAILURE.search(run),
        "contains a secret": redact_command(run)[0] != run,
        "contains a path of this machine": any(
            re.search(rf"(?<![\w.]){re.escape(path)}\b", run) for path in machine_paths
        ),
        "needs a placeholder, such as <file>": proposal.kind == "test-one" and not PLACEHOLDER.search(run),
        side_effect.replace("-", " "): side_effect not in ("none", "rewrites-files" * (proposal.kind == "install")),
    }
    if problem := next((text for text, is_present in problems.items() if is_present), None):
        raise InputError(f"--try: COMMAND {problem}, so it was not run")
    return replace(proposal, languages=replaced.languages, scope=replaced.scope) if replaced else proposal
