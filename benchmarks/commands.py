"""Time each command, the plugin's launcher and the Python API in a copy of each repository that has a team."""

import json
import os
import shlex
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.common import Arguments, Cost, make_parser, measure_medians, measure_process, print_machine, print_table
from benchmarks.speed import copy_repository

_REPORT = "# Totals are wrong\n\n## Issue Summary\n\nSee `README.md:1`.\n\n## Root Cause Analysis\n\nRounding.\n"
_PLUGIN = Path(__file__).parents[1] / "plugin"
_API_CALLS = ("analyze('.')", "analyze('.', may_fork=True)", "apply(analyze('.'))")
# None of these changes the repository in a way that affects the others.
_COMMANDS = (
    "analyze",
    "analyze --dry-run --host codex --host opencode",
    "check",
    "check --github",
    "explain",
    "route README.md",
    "route --diff HEAD",
    "remove --dry-run",
    "debugger --dry-run",
    "note list",
    "jira prepare .claude/report.md",
    "checkpoint create --agent bench",
    "checkpoint list",
)


def list_launcher_commands(executable: str, temp_directory: Path) -> dict[str, Arguments]:
    """Return `check` as a skill runs it: with the CLI that the plugin installed, and with `executable` on PATH."""
    version = json.loads((_PLUGIN / ".claude-plugin/plugin.json").read_text())["version"]
    data_directory = temp_directory / "installed/plugins/data/team-creator-team-creator"
    data_directory.mkdir(parents=True)
    (data_directory / f"cli-{version}").symlink_to(Path(executable).parents[1])
    environment = ("env", f"PATH={Path(executable).parent}:{os.environ['PATH']}")
    return {
        f"Plugin, CLI {label}: `check`": [
            *environment,
            f"CLAUDE_CONFIG_DIR={temp_directory / config_directory}",
            _PLUGIN / "bin/team-creator",
            "check",
        ]
        for label, config_directory in (("installed by it", "installed"), ("on PATH", "empty"))
    }


def time_commands(executable: str, root: Path, runs: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as temp_directory:
        working_copy = copy_repository(root, Path(temp_directory, root.name))
        for arguments in ("config user.name Bench", "config user.email bench@example.com", "status"):
            measure_process(["git", *arguments.split()], working_copy)  # `status` refreshes the index after the copy
        measure_process([executable, "analyze"], working_copy)
        (working_copy / ".claude/report.md").write_text(_REPORT)
        python = (Path(executable).with_name("python"), "-P", "-c")
        commands: dict[str, Arguments] = {f"`{line}`": [executable, *shlex.split(line)] for line in _COMMANDS}
        commands |= list_launcher_commands(executable, Path(temp_directory))
        commands |= {f"API: `{call}`": [*python, f"from team_creator import *; {call}"] for call in _API_CALLS}
        jobs = [partial(measure_process, arguments, working_copy) for arguments in commands.values()]
        return dict(zip(commands, measure_medians(jobs, runs), strict=True))


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    options = parser.parse_args()
    columns = []
    for root in options.repositories:
        print(root.name, file=sys.stderr)
        columns.append(time_commands(options.program, root, options.runs))
    print_machine()
    rows = ([name, *(f"{column[name].seconds:.2f}" for column in columns)] for name in columns[0])
    print_table(["Seconds", *(root.name for root in options.repositories)], rows)


if __name__ == "__main__":
    main()
