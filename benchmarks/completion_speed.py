"""Time the completion check against one `impact` answer plus one `git status`, in a copy of each repository."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.common import make_parser, measure_medians, measure_process, print_machine, print_table
from benchmarks.executed.checkouts import create_copy, create_source, run_git
from benchmarks.impact_speed import list_recent_sources

_POLICY_FILE = ".claude/hooks/team-creator-impact.json"
_CALL_COUNTS = (100, 1000)
_OUTPUT_CHARACTERS = 4000


def iter_records(root: Path, paths: Sequence[str], call_count: int) -> Iterator[object]:
    """Yield a transcript of `call_count` tool calls that read and edit `paths` and run distinct shell commands."""
    timestamp = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime())
    for index in range(call_count):
        path = str(root / paths[index % len(paths)])
        name, arguments = [
            ("Read", {"file_path": path}),
            ("Bash", {"command": f"grep -n name{index} {path} | head -20"}),
            ("Edit", {"file_path": path, "old_string": "a", "new_string": "b"}),
            ("Bash", {"command": f"cd {root} && python3 -c 'print({index})' 2>&1 | tail -5"}),
        ][index % 4]
        use = {"type": "tool_use", "id": f"id{index}", "name": name, "input": arguments}
        result = {
            "type": "tool_result",
            "tool_use_id": f"id{index}",
            "content": "output line\n" * (_OUTPUT_CHARACTERS // 12),
        }
        for role, block in ("assistant", use), ("user", result):
            yield {"type": role, "cwd": str(root), "timestamp": timestamp, "message": {"content": [block]}}


def prepare_hook(root: Path, paths: Sequence[str], call_count: int) -> list[str]:
    """Write a transcript of `call_count` calls, and return the command line of the installed hook for it."""
    transcript, event_file = root.with_name(f"{call_count}.jsonl"), root.with_name(f"{call_count}.json")
    transcript.write_text("".join(json.dumps(record) + "\n" for record in iter_records(root, paths, call_count)))
    builder = json.loads((root / _POLICY_FILE).read_text())["builders"][0]
    event = {"hook_event_name": "SubagentStop", "agent_type": builder, "cwd": str(root)}
    event_file.write_text(json.dumps(event | {"agent_transcript_path": str(transcript)}))
    [entry] = json.loads((root / ".claude/settings.json").read_text())["hooks"]["SubagentStop"]
    command = [
        "sh",
        "-c",
        f'export CLAUDE_PROJECT_DIR="$PWD"; exec <"$0"; {entry["hooks"][0]["command"]}',
        str(event_file),
    ]
    if b'"block"' not in subprocess.check_output(command, cwd=root):
        raise RuntimeError(f"the completion check did not block a builder that edited {paths} in {root}")
    return command


def iter_rows(clone: Path, program: str, runs: int) -> Iterator[list[str]]:
    """Yield a table row of wall times and one of CPU times for `clone`, in milliseconds."""
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve() / clone.name
        create_copy(create_source(clone), root)
        paths = list_recent_sources(root)
        measure_process([program, "analyze"], root)
        run_git(root, "add", "--all")
        run_git(root, "commit", "--no-gpg-sign", "--message=Add the team")
        for path in paths:
            (root / path).write_bytes((root / path).read_bytes() + b"\n")
        hooks = [prepare_hook(root, paths, call_count) for call_count in _CALL_COUNTS]
        commands = [[program, "impact"], ["git", "status"], *hooks]
        costs = measure_medians([partial(measure_process, command, root) for command in commands], runs)
    for clock, field in ("wall", "seconds"), ("CPU", "cpu_seconds"):
        impact, status, *checks = times = [1000 * getattr(cost, field) for cost in costs]
        ratios = (f"{check / (impact + status):.2f}" for check in checks)
        yield [clone.name, clock, *(f"{value:.0f}" for value in times), *ratios]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE", help="git repositories; they are not modified")
    options = parser.parse_args()
    print_machine()
    columns = [f"{title}, {count} calls" for title in ("Check", "Ratio") for count in _CALL_COUNTS]
    print_table(
        ["Repository", "Clock", "impact", "git status", *columns],
        (row for clone in options.clones for row in iter_rows(clone.resolve(), options.program, options.runs)),
    )


if __name__ == "__main__":
    main()
