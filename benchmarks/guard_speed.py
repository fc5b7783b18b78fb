"""Time one guard decision against the start of a Python that imports `json` and `re`."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.common import Cost, make_parser, measure_medians, print_machine, print_table, resolve_executable

_CALLS = {
    "Edit a file": ("Edit", {"file_path": "src/new.py"}),
    "A short command": ("Bash", {"command": "git status"}),
    "A pipeline": ("Bash", {"command": "cd src && uv run pytest -q 2>&1 | tail -20; sed -i s/a/b/ new.py"}),
}


def get_children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_command(argv: list[str], event: str, env: dict[str, str]) -> Cost:
    start, cpu_start = time.perf_counter(), get_children_cpu_seconds()
    process = subprocess.run(argv, input=event.encode(), env=env, capture_output=True, check=False)
    if process.stderr:
        sys.exit(process.stderr.decode())
    return Cost(time.perf_counter() - start, get_children_cpu_seconds() - cpu_start, 0)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--python", type=resolve_executable, default=sys.executable, help="runs the hook")
    arguments = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as directory:
        root, python = Path(directory, "team"), Path(directory, "python3")
        python.symlink_to(os.path.realpath(arguments.python))
        subprocess.run(["git", "init", "-q", root], check=True)
        analyze = [arguments.program, "analyze", arguments.repository, "--out", root, "--json"]
        agent = json.loads(subprocess.check_output(analyze))["agents"][0]["name"]
        (entry,) = json.loads((root / ".claude/settings.json").read_text())["hooks"]["PreToolUse"]
        hooks = root / ".claude/hooks"
        commands = (
            [str(python), "-I", "-S", "-c", "import json, re"],
            [str(python), "-I", "-S", f"{hooks}/team-creator-loader.py", f"{hooks}/team-creator-guard.py"],
            ["sh", "-c", entry["hooks"][0]["command"]],
        )
        env = {"PATH": f"{directory}:/usr/bin:/bin", "CLAUDE_PROJECT_DIR": str(root)}
        rows = []
        for label, (tool_name, tool_input) in _CALLS.items():
            event = json.dumps(
                {"agent_type": agent, "cwd": str(root), "tool_name": tool_name, "tool_input": tool_input}
            )
            baseline, *costs = measure_medians(
                [partial(measure_command, argv, event, env) for argv in commands], arguments.runs
            )
            ratios = (
                f"{cost.seconds / baseline.seconds:.2f} ({cost.cpu_seconds / baseline.cpu_seconds:.2f})"
                for cost in costs
            )
            rows.append((label, f"{baseline.seconds * 1000:.0f} ms ({baseline.cpu_seconds * 1000:.0f} ms)", *ratios))
    print_table(("Call", "Baseline (CPU time)", "Python process", "With the settings entry's shell"), rows)


if __name__ == "__main__":
    main()
