"""Generates a team through the command line, and reads it back."""

import json
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmarks.executed.checkouts import run_git
from benchmarks.executed.instructions import Instruction, parse_team


@dataclass(frozen=True)
class Team:
    instructions: list[Instruction]
    files: dict[str, bytes]  # what the tool wrote, by path
    owners: dict[str, str]  # the agent of each tracked path, or ""


def generate_team(tool: str, root: Path, environment: Mapping[str, str], earlier_paths: Iterable[str] = ()) -> Team:
    """Run `analyze` in `root` and return the team. `earlier_paths` are the files of a previously generated team."""
    process = subprocess.run([tool, "analyze", "--json"], cwd=root, env=environment, capture_output=True, text=True)
    if process.returncode:
        raise RuntimeError(f"analyze exited with {process.returncode}: {process.stderr.strip()}")
    report = json.loads(process.stdout)
    texts = {agent["name"]: (root / agent["file"]).read_text(encoding="utf-8") for agent in report["agents"]}
    paths = {
        *earlier_paths,
        *(change["path"] for change in report["changes"]),
        ".team-creator.lock",
        "team-creator.toml",
    }
    owners = dict.fromkeys(run_git(root, "ls-files", "-z"), "")
    for rule in report["ownership"]:
        owned_paths = run_git(root, "ls-files", "-z", "--cached", "--ignored", f"--exclude={rule['pattern']}")
        owners |= dict.fromkeys(owned_paths, rule["agent"] or "")
    files = {path: (root / path).read_bytes() for path in paths if (root / path).is_file()}
    return Team(parse_team(texts, report["commands"]), files, owners)
