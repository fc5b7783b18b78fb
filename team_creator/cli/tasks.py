"""`team-creator tasks`."""

import sys
from pathlib import Path
from typing import get_args

import click

from team_creator.cli.options import json_flag
from team_creator.cli.printing import EXIT_FINDINGS, format_count, print_json, print_line, print_warning
from team_creator.errors import InputError
from team_creator.tasks.files import read_tasks, resolve_task_directory
from team_creator.tasks.formats import Format, format_label, make_row, render_graph
from team_creator.tasks.graph import TaskGraph
from team_creator.tasks.owners import find_known_owners, read_ownership
from team_creator.tasks.validate import Finding, find_graph_errors, validate_tasks

JSON_VERSION = 1

command = click.Group()

_team_option = click.option(
    "--team", metavar="NAME", help="Read ~/.claude/tasks/NAME. In Claude Code, the default is its own list."
)
_directory_option = click.option("--dir", "directory", type=Path, metavar="DIR", help="Read the task files in DIR.")


def _load_graph(team: str | None, directory: Path | None) -> tuple[TaskGraph, list[Finding]]:
    task_list = read_tasks(resolve_task_directory(team, directory))
    graph = TaskGraph(task_list.tasks)
    findings = list(find_graph_errors(task_list, graph))
    for finding in findings:
        print_warning(f"warning: {finding.message}")
    return graph, findings


def _print_rows(graph: TaskGraph, keys: list[str], findings: list[Finding]) -> None:
    print_json({"version": JSON_VERSION, "tasks": [make_row(graph, key) for key in keys], "findings": findings})


@command.command("validate")
@_team_option
@_directory_option
@click.option("--project", type=Path, default=".", metavar="DIR", help="The repository whose agents may own tasks.")
@json_flag
def validate_list(team: str | None, directory: Path | None, project: Path, as_json: bool) -> None:
    """Name cycles, missing dependencies, unknown owners, shared files and files of other areas."""
    if not project.is_dir():
        raise InputError(f"--project {project} is not a directory")
    source = resolve_task_directory(team, directory)
    task_list = read_tasks(source)
    findings = validate_tasks(task_list, find_known_owners(source, project), read_ownership(project))
    errors = sum(finding.severity == "error" for finding in findings)
    if as_json:
        print_json({"version": JSON_VERSION, "valid": not errors, "count": len(task_list.tasks), "findings": findings})
    else:
        for finding in findings:
            print_line(f"{finding.severity}: {finding.message}")
        warnings = format_count(len(findings) - errors, "warning")
        print_line(f"{format_count(len(task_list.tasks), 'task')}: {format_count(errors, 'error')}, {warnings}")
    sys.exit(EXIT_FINDINGS if errors else 0)


@command.command("show")
@_team_option
@_directory_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(get_args(Format)),
    default="terminal",
    show_default=True,
    help="How to draw the graph.",
)
@json_flag
def show_graph(team: str | None, directory: Path | None, output_format: Format, as_json: bool) -> None:
    """Draw the graph."""
    graph, findings = _load_graph(team, directory)
    if as_json:
        _print_rows(graph, list(graph.tasks), findings)
    elif graph.tasks or output_format in ("mermaid", "dot"):
        print_line(render_graph(graph, output_format))
    else:
        print_warning("The list has no tasks.")


@command.command("next")
@_team_option
@_directory_option
@json_flag
def list_ready_tasks(team: str | None, directory: Path | None, as_json: bool) -> None:
    """List the pending tasks that nothing blocks."""
    graph, findings = _load_graph(team, directory)
    ready = list(filter(graph.is_task_ready, graph.tasks))
    if as_json:
        _print_rows(graph, ready, findings)
    elif ready:
        print_line("\n".join(format_label(graph.tasks[key]) for key in ready))
    else:
        print_warning(
            "No task is ready: all are in progress or blocked." if graph.open_dependencies else "No task is left."
        )


@command.command("critical-path")
@_team_option
@_directory_option
@json_flag
def print_critical_path(team: str | None, directory: Path | None, as_json: bool) -> None:
    """List the longest chain of unfinished tasks."""
    graph, findings = _load_graph(team, directory)
    has_cycle = sum(map(len, graph.open_levels)) < len(graph.open_dependencies)
    path = [] if has_cycle else graph.find_critical_path()
    if as_json:
        _print_rows(graph, path, findings)
    elif path:
        print_line("\n".join(f"{number}. {format_label(graph.tasks[key])}" for number, key in enumerate(path, start=1)))
    else:
        print_warning(
            "There is no longest chain while unfinished tasks form a cycle." if has_cycle else "No task is left."
        )
    sys.exit(EXIT_FINDINGS if has_cycle else 0)
