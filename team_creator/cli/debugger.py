"""`team-creator debugger`."""

import sys
from pathlib import Path

import click

from team_creator.cli import options as shared
from team_creator.cli.changes import format_changes, print_findings
from team_creator.cli.printing import EXIT_FINDINGS, print_json, print_line, print_warning
from team_creator.cli.progress import show_elapsed_time
from team_creator.pipeline import Options, analyze, apply
from team_creator.render.debugger import (
    find_specialists,
    get_agent_path,
    get_debugger_name,
    get_skill_name,
    get_skill_path,
)
from team_creator.write.diff import serialize_change


@click.command()
@shared.path_argument
@shared.dry_run_flag
@shared.json_flag
def command(path: Path, dry_run: bool, as_json: bool) -> None:
    """Add a read-only debugger and a debugging skill that know the team, creating the team if there is none.

    `analyze` keeps both current from then on, and `analyze --no-debugger` removes them.
    """
    with show_elapsed_time(f"Reading {path}"):
        analysis = analyze(path, Options(debugger=True), may_fork=True)
        analysis = analysis if dry_run else apply(analysis)
    team, update = analysis.team, analysis.update
    name, specialist_paths = get_debugger_name(team), find_specialists(team)
    if as_json:
        files = {"agent": get_agent_path(name), "skill": get_skill_path(team), "specialists": specialist_paths}
        print_json(
            files | {"changes": [serialize_change(change) for change in update.changes], "warnings": analysis.warnings}
        )
    else:
        for line in format_changes(update, written=not dry_run):
            print_line(line)
        print_line(
            f"Agent: {get_agent_path(name)}\nSkill: {get_skill_path(team)}\nSpecialists: {', '.join(specialist_paths)}"
        )
        print_line(
            "Nothing was written." if dry_run else f"Next: in Claude Code, run /{get_skill_name(team)} with a symptom."
        )
    for warning in analysis.warnings:
        print_warning(f"warning: {warning}")
    print_findings(update)
    if update.needs_attention:
        sys.exit(EXIT_FINDINGS)
