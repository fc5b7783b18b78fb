"""`team-creator check`."""

import sys
from pathlib import Path

import click

from team_creator.cli.findings import print_check
from team_creator.cli.options import json_flag
from team_creator.errors import InputError


@click.command()
@click.argument(
    "path",
    type=Path,
    default=".",
    metavar="[PATH]",
    help="A repository, plugin, marketplace, directory of agents or file. Default: the current directory.",
)
@click.option("--github", is_flag=True, help="Print annotations for GitHub Actions.")
@json_flag
def command(path: Path, github: bool, as_json: bool) -> None:
    """Report agents, skills and plugins that Claude Code would misread, or that are outdated.

    Exits with 1 on a failure, and with 0 if there are only notices. Works offline and writes nothing.
    """
    if github and as_json:
        raise InputError("--github and --json are mutually exclusive")
    sys.exit(print_check(path, github, as_json))
