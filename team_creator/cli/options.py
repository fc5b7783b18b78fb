"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path

import click

from team_creator.model.plan_state import MAX_AGENTS

path_argument = click.argument(
    "path", type=Path, default=".", metavar="[PATH]", help="The repository. By default, the current directory."
)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
dry_run_flag = click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
_config = click.option("--config", type=Path, metavar="FILE", help="An organisation's defaults, kept until replaced.")
_generic = click.option(
    "--generic/--no-generic", default=None, help="Name no directory or file of the repository in any agent."
)
_read_only = click.option("--read-only/--no-read-only", default=None, help="Make every agent an advisor.")
_max_agents = click.option("--max-agents", type=int, metavar="N", help=f"The maximum team size, up to {MAX_AGENTS}.")
_hosts = click.option(
    "--host",
    "hosts",
    multiple=True,
    callback=lambda _context, _option, names: names or None,
    metavar="NAME",
    help="Add a host: claude (the default), codex, gemini, opencode, copilot, cursor or agents-md. Repeatable.",
)
_no_hosts = click.option(
    "--no-host", "no_hosts", multiple=True, metavar="NAME", help="Remove a host and its unedited files. Repeatable."
)
_guard = click.option(
    "--guard/--no-guard", default=None, help="Limit agents' writes and commands with a hook (the default)."
)
_debugger = click.option("--debugger/--no-debugger", default=None, help="Keep a debugger that knows the team.")
_replan = click.option("--replan", is_flag=True, help="Plan names and areas from scratch, ignoring the lock file.")
_force = click.option(
    "--force", is_flag=True, help="Replace edited files with the generated text, after saving a copy."
)
_accept = click.option("--accept", is_flag=True, help="Resolve conflicts by keeping your lines.")


def add_team_options[Callback: Callable[..., None]](function: Callback) -> Callback:
    """Add the Click options shared by `analyze` and `batch` to `function`. Their names match `Options` fields."""
    options = _config, _generic, _read_only, _max_agents, _hosts, _no_hosts, _guard, _debugger, _replan, _force, _accept
    for option in reversed(options):
        function = option(function)
    return function
