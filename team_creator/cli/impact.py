"""`team-creator impact`."""

import click

from team_creator.cli.impact_answer import print_impact
from team_creator.cli.options import json_flag
from team_creator.hook.impact_cli import ImpactRequest


@click.command()
@click.argument(
    "paths", nargs=-1, metavar="[PATH]...", help="Files or directories. By default, the uncommitted change."
)
@click.option("--diff", metavar="REV", help="The files changed since REV, or in a range A..B.")
@click.option("--run", "should_run", is_flag=True, help="Run the commands that have no side effect.")
@json_flag
def command(paths: tuple[str, ...], diff: str | None, should_run: bool, as_json: bool) -> int:
    """List the tests and commands that a change needs, and the files that must change with it."""
    return print_impact(ImpactRequest(paths, diff, as_json, should_run))
