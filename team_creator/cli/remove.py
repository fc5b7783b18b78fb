"""`team-creator remove`."""

import sys
from pathlib import Path

import click

from team_creator.cli import options as shared
from team_creator.cli.changes import format_changes, print_findings
from team_creator.cli.printing import EXIT_FINDINGS, print_json, print_line, print_warning
from team_creator.write.diff import serialize_change
from team_creator.write.remove import plan_removal
from team_creator.write.update import apply_update


@click.command()
@shared.path_argument
@shared.dry_run_flag
@click.option("--force", is_flag=True, help="Remove edited files too, after saving a copy.")
@shared.json_flag
def command(path: Path, dry_run: bool, force: bool, as_json: bool) -> None:
    """Remove the generated files. Files that you edited or wrote yourself stay."""
    update, warnings = plan_removal(path, force)
    if not dry_run:
        apply_update(path.resolve(), update)
    if as_json:
        changes = [*update.changes, update.lock_change] if update.changes or update.steps else []
        print_json({"changes": [serialize_change(change) for change in changes], "warnings": warnings})
    else:
        for line in list(format_changes(update, written=not dry_run)) or [f"Nothing to remove: {path} has no team."]:
            print_line(line)
    for warning in warnings:
        print_warning(f"warning: {warning}")
    print_findings(update)
    if update.needs_attention:
        sys.exit(EXIT_FINDINGS)
