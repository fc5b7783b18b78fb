"""Ordinary commands cause no prompt under the policies generated for the sample repositories."""

import re
import tomllib
from pathlib import Path

import pytest

from team_creator.hook.ownership import build_ownership_map, find_owner
from team_creator.write.lock import require_lock
from tests.hook.shop import get_verdict
from tests.support import commit_files, copy_sample, run_cli

LINES = tomllib.loads(Path(__file__).with_name("sample_commands.toml").read_text())


def test_guard_classifies_task_by_its_body(tmp_path):
    recipes = {
        "lint-docs": "unlisted-linter docs",
        "generate-types": "unlisted-generator",
        "release": "cargo build --release",
        "test-all": "dropdb shop; cargo test",
    }
    makefile = "".join(f"{name}:\n\t{recipe}\n" for name, recipe in recipes.items())
    root = commit_files(copy_sample("rust-workspace", tmp_path), {"Makefile": makefile}).resolve()
    assert run_cli("analyze", root).code == 0
    agents = {agent.role_class: agent.name for agent in require_lock(root).agents}
    decisions = {
        name: [get_verdict(root, agents[role_class], f"make {name}")[0] for role_class in ("checker", "builder")]
        for name in recipes
    }
    assert decisions == {
        "lint-docs": ["none", "none"],
        "generate-types": ["deny", "none"],
        "release": ["deny", "none"],
        "test-all": ["deny", "ask"],
    }


@pytest.mark.parametrize("name", LINES)
def test_guard_permits_ordinary_commands(name, tmp_path):
    root = commit_files(copy_sample(name, tmp_path)).resolve()
    assert run_cli("analyze", root).code == 0
    lock = require_lock(root)
    builder = find_owner(
        build_ownership_map((line.pattern, line.agent) for line in lock.ownership), LINES[name]["file"]
    )
    checker = next(agent for agent in lock.agents if agent.role_class == "checker")
    listed_commands = [
        f"cd {command.cwd} && {re.sub(r'<[^<>]+>', 'x', command.run)}"
        for command in checker.commands
        if not command.writes
    ]
    calls = [(builder, line) for line in LINES[name]["builder"]]
    calls += [(checker.name, line) for line in LINES[name]["checker"] + listed_commands]

    assert listed_commands
    assert get_verdict(root, builder, "git push")[0] == "ask"
    assert [verdict for agent, line in calls if (verdict := get_verdict(root, agent, line))[0] != "none"] == []
