"""`team-creator explain`."""

from pathlib import Path

import click

from team_creator.cli.options import json_flag
from team_creator.cli.printing import print_json, print_line
from team_creator.explain.graph import render_mermaid
from team_creator.explain.reasons import Reason, explain_name, explain_team
from team_creator.pipeline import analyze


@click.command()
@click.argument("name", required=False, help="An agent, role, technology, command or path.")
@click.option("--path", "-C", type=Path, default=".", help="The repository.")
@click.option("--graph", is_flag=True, help="Print the team and its dependencies as Mermaid.")
@json_flag
def command(name: str | None, path: Path, graph: bool, as_json: bool) -> None:
    """Say why an agent, technology or command was chosen, with file and line, and why a role was not."""
    analysis = analyze(path, may_fork=True)
    if graph:
        chart = render_mermaid(analysis.team)
        print_json({"mermaid": chart}) if as_json else print_line(chart)
        return
    reasons = (
        explain_team(analysis.profile, analysis.team)
        if name is None
        else explain_name(name, analysis.profile, analysis.team)
    )
    if as_json:
        print_json({"reasons": reasons})
    else:
        print_line("\n".join(map(_format_reason, reasons)))


def _format_reason(reason: Reason) -> str:
    details = {"evidence": tuple(map(str, reason.evidence)), **reason.details}
    history = details.pop("history", ())  # whole sentences, so each gets a line
    lines = [f"  {key}: {', '.join(values)}" for key, values in details.items() if values]
    lines += [f"  history: {sentence}" for sentence in history]
    return "\n".join([f"{reason.name} ({reason.subject}): {reason.why}", *lines])
