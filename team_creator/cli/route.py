"""`team-creator route`."""

from pathlib import Path

import click

from team_creator.cli.options import json_flag
from team_creator.cli.printing import print_json, print_line, print_warning
from team_creator.cli.stdin import read_stdin
from team_creator.errors import InputError
from team_creator.route.owners import Route, Router, find_team_root, list_agents
from team_creator.scan.reading import MAX_FILE_BYTES

_UNOWNED = "(no owner)"


@click.command()
@click.argument("paths", type=Path, nargs=-1, metavar="[PATH]...", help="Files or directories.")
@click.option("--diff", metavar="REF", help="The files changed since REF, or in a range A..B.")
@json_flag
def command(paths: tuple[Path, ...], diff: str | None, as_json: bool) -> None:
    """Name the agents that own these files, a change, or the frames of a stack trace on standard input."""
    if paths and diff is not None:
        raise InputError("pass paths or --diff, not both")
    router = Router(find_team_root(Path.cwd(), *(paths or ())))
    if paths:
        routes = router.route_paths(paths)
    elif diff is None:
        trace = read_stdin(MAX_FILE_BYTES, "pass paths, --diff REF, or a stack trace on standard input")
        routes = router.route_trace(trace)
    else:
        routes = router.route_diff(diff)
    if as_json:
        print_json({"version": 1, "agents": list_agents(routes), "files": routes})
    elif not routes:
        print_warning("No frame is in this repository." if diff is None else f"Nothing has changed since {diff}.")
    else:
        width = max(len(route.agent or _UNOWNED) for route in routes)
        print_line("\n".join(f"{route.agent or _UNOWNED:{width}}  {_format_location(route)}" for route in routes))


def _format_location(route: Route) -> str:
    suffixes = [" (generated)"] * route.generated + [" (ambiguous)"] * route.ambiguous
    return "".join([route.path, f":{route.line}" if route.line else "", *suffixes])
