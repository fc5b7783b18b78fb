"""`team-creator checkpoint`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click
from msgspec.structs import asdict

from team_creator.checkpoints import notes
from team_creator.checkpoints.compare import Difference, FieldValue, compare_checkpoints
from team_creator.checkpoints.create import create_checkpoint
from team_creator.checkpoints.notes import SHORT_HASH_LENGTH, Entry
from team_creator.cli.options import json_flag
from team_creator.cli.printing import EXIT_FINDINGS, print_json, print_line, print_warning
from team_creator.errors import InputError
from team_creator.schemas.checkpoint import CHECKPOINT_VERSION, TaskSummary

command = click.Group()

_agent_option = click.option("--agent", metavar="NAME", help="Only this agent's checkpoints.")


def _print_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        print_warning(f"warning: {warning}")


def _read_checkpoints(revision: str | None, agent: str | None, branch: str | None = None) -> notes.Listing:
    listing = notes.read_checkpoints(Path(), None if revision is None else [notes.resolve_commit(Path(), revision)])
    _print_warnings(listing.warnings)
    by_agent = (entry for entry in listing.entries if agent in (None, entry.checkpoint.agent))
    return notes.Listing([entry for entry in by_agent if branch in (None, entry.checkpoint.branch)], listing.warnings)


def _print_listing_json(listing: notes.Listing) -> None:
    rows = [{"commit": entry.commit, "subject": entry.subject} | asdict(entry.checkpoint) for entry in listing.entries]
    print_json({"version": CHECKPOINT_VERSION, "checkpoints": rows, "problems": listing.warnings})


def _format_value(value: FieldValue) -> str:
    if isinstance(value, TaskSummary):
        return f"{value.subject} [{value.status}]{f' ({value.owner})' if value.owner else ''}"
    return "none" if value is None else f"{value:,}" if isinstance(value, int) else value


def _format_entry(entry: Entry) -> Iterator[str]:
    record = entry.checkpoint
    yield f"{entry.commit[:SHORT_HASH_LENGTH]} {entry.subject}"
    fields = {"agent": record.agent, "model": record.model, "team": record.team, "branch": record.branch}
    fields |= {"created": record.created, "message": record.message}
    yield from (f"  {name:<8} {value}" for name, value in fields.items() if value)
    tasks = [f"#{task.id} {_format_value(task)}" for task in record.tasks]
    for name, items, omitted in (("files", record.files, record.files_omitted), ("tasks", tasks, record.tasks_omitted)):
        for number, item in enumerate([*items, *([f"and {omitted:,} more"] if omitted else [])]):
            yield f"  {'' if number else name:<8} {item}"
    if usage := record.usage:
        tools = ", ".join(f"{name} {count:,}" for name, count in usage.tools.items())
        yield f"  calls    {usage.tool_calls:,}{tools and f': {tools}'}"
        yield "  tokens   " + ", ".join(f"{kind.replace('_', ' ')} {count:,}" for kind, count in usage.tokens.items())


def _format_difference(difference: Difference) -> Iterator[str]:
    tasks = {f"task #{key}": change for key, change in difference.tasks.items()}
    totals = {name.replace("_", " "): change for name, change in difference.usage.items()}
    for name, change in (difference.fields | tasks | totals).items():
        yield f"  {name}: {_format_value(change.before)} -> {_format_value(change.after)}"
    yield from (f"  - {path}" for path in difference.files_only_before)
    yield from (f"  + {path}" for path in difference.files_only_after)
    if difference.partial:
        yield "  (Some files or tasks were not recorded, and so are not compared.)"


def _format_not_found(revision: str, agent: str | None) -> str:
    return f"{revision} has no checkpoint{f' by {agent}' if agent else ''}"


@command.command("create")
@click.option("--agent", required=True, metavar="NAME", help="The agent that made the commit.")
@click.option("--team", metavar="NAME", help="The team, whose tasks are recorded.")
@click.option("--model", metavar="NAME", help="The model; by default, the transcript's.")
@click.option("--message", "-m", help="Why the commit was made.")
@click.option("--extended", is_flag=True, help="Add tool-call and token totals.")
@click.option("--transcript", type=Path, metavar="FILE", help="A Claude Code transcript to count.")
@json_flag
def annotate_head(
    agent: str,
    team: str | None,
    model: str | None,
    message: str | None,
    extended: bool,
    transcript: Path | None,
    as_json: bool,
) -> None:
    """Annotate HEAD. No commit changes, and earlier checkpoints stay."""
    if extended != (transcript is not None):
        raise InputError("--extended and --transcript FILE must be used together")
    entry, warnings = create_checkpoint(Path(), agent, team=team, model=model, message=message, transcript=transcript)
    _print_warnings(warnings)
    if as_json:
        _print_listing_json(notes.Listing([entry], warnings))
    else:
        print_line("\n".join(_format_entry(entry)))


@command.command("show")
@click.argument("revision", default="HEAD", metavar="[REV]")
@_agent_option
@json_flag
def show_checkpoints(revision: str, agent: str | None, as_json: bool) -> None:
    """Print a commit's checkpoints, newest first."""
    listing = _read_checkpoints(revision, agent)
    if as_json:
        _print_listing_json(listing)
    elif listing.entries:
        print_line("\n\n".join("\n".join(_format_entry(entry)) for entry in listing.entries))
    else:
        print_warning(_format_not_found(revision, agent))
    sys.exit(0 if listing.entries else EXIT_FINDINGS)


@command.command("list")
@click.option("--branch", metavar="NAME", help="Only those made on this branch.")
@_agent_option
@json_flag
def list_checkpoints(branch: str | None, agent: str | None, as_json: bool) -> None:
    """List checkpoints, newest first."""
    listing = _read_checkpoints(None, agent, branch)
    if as_json:
        _print_listing_json(listing)
        return
    records = ((entry.commit[:SHORT_HASH_LENGTH], entry.checkpoint) for entry in listing.entries)
    rows = [(commit, record.created[:10], record.agent, record.branch or "-") for commit, record in records]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for cells, entry in zip(rows, listing.entries, strict=True):
        print_line("  ".join([*map(str.ljust, cells, widths, strict=False), entry.subject]))
    if not rows:
        print_warning("No checkpoints.")


@command.command("diff")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@_agent_option
@json_flag
def diff_checkpoints(first: str, second: str, agent: str | None, as_json: bool) -> None:
    """Compare the newest checkpoints of two commits."""
    newest = []
    for revision in (first, second):
        if not (entries := _read_checkpoints(revision, agent).entries):
            raise InputError(_format_not_found(revision, agent))
        newest.append(entries[0])
    difference = compare_checkpoints(*newest)
    if as_json:
        print_json({"version": CHECKPOINT_VERSION} | asdict(difference))
    else:
        print_line(f"{difference.before[:SHORT_HASH_LENGTH]} -> {difference.after[:SHORT_HASH_LENGTH]}")
        print_line("\n".join(_format_difference(difference)) or "  No difference.")
