"""`team-creator analyze`."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from team_creator.cli import options as shared
from team_creator.cli.printing import EXIT_FINDINGS, print_json, print_warning
from team_creator.cli.progress import show_elapsed_time
from team_creator.config.options import Options
from team_creator.errors import InputError
from team_creator.model.output import LOCK_FILE
lazy from team_creator.cli.changes import format_readable_patch, print_findings, print_patch
lazy from team_creator.cli.pick import pick_roles
lazy from team_creator.cli.summary import format_summary
lazy from team_creator.cli.summary_cache import Summary, SummaryCache
lazy from team_creator.pipeline import analyze, apply


@click.command()
@shared.path_argument
@shared.dry_run_flag
@click.option("--diff", is_flag=True, help="Print the changes as a patch, and write nothing.")
@shared.json_flag
@click.option("--out", type=Path, metavar="DIR", help="Write under DIR, and nothing in PATH.")
@click.option("--plugin", type=Path, metavar="DIR", help="Write the team to DIR as a Claude Code plugin, to share it.")
@click.option("--name", metavar="NAME", help="The plugin's name.")
@shared.add_team_options
@click.option("--interactive", "-i", is_flag=True, help="Select the roles, and save the choice in team-creator.toml.")
@click.option(
    "--only", multiple=True, metavar="NAME", help="Limit --force or --accept to this agent or file. Repeatable."
)
def command(
    path: Path,
    dry_run: bool,
    diff: bool,
    as_json: bool,
    out: Path | None,
    plugin: Path | None,
    name: str | None,
    interactive: bool,
    only: tuple[str, ...],
    **team_options: Any,
) -> None:
    """Create the team, or update it and keep your edits.

    Later runs remember --name, --config, --generic, --read-only, --max-agents, --host, --guard and --debugger.
    """
    options = Options(out=out, plugin=plugin, name=name, only=only, **team_options)
    writes = not (dry_run or diff)
    if interactive:
        if out or plugin or not writes:
            raise InputError("--interactive writes in PATH, so it cannot go with --out, --plugin, --dry-run or --diff")
        pick_roles(analyze(path, options))
    is_plain = writes and not as_json and options == Options()
    cache = SummaryCache(path) if is_plain and os.path.lexists(path / LOCK_FILE) else None
    if cache and (summary := cache.load_summary()):
        print(summary.text, flush=True)
        _print_warnings(summary.warnings)
        return
    with show_elapsed_time(f"Reading {path}"):
        analysis = analyze(path, options, may_fork=True)
        analysis = apply(analysis) if writes else analysis

    if as_json:
        print_json(analysis.report | ({"diff": format_readable_patch(analysis.update)} if diff else {}))
    elif diff:
        print_patch(analysis.update)
    else:
        print(text := format_summary(analysis, written=writes), flush=True)
        if cache:
            cache.save_summary(analysis, Summary(text, analysis.warnings))
    _print_warnings(analysis.warnings)
    print_findings(analysis.update)
    sys.exit(EXIT_FINDINGS if analysis.update.needs_attention else 0)


def _print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print_warning(f"warning: {warning}")
