"""The side-effect classifier and the launcher table."""

import re
from pathlib import Path

import pytest

from team_creator.hook.effects import DESTROYS_DATA, NONE, REWRITES_FILES, classify_argv, get_most_severe
from team_creator.hook.launchers import Invocation
from team_creator.hook.shell import parse_line

SECTIONS = re.findall(r"\[([a-z-]+)\]\n((?:.+\n)+)", Path(__file__).with_name("effects.txt").read_text())
ROWS = [(line, expected) for expected, lines in SECTIONS for line in lines.splitlines()]


@pytest.mark.parametrize(("line", "expected"), ROWS)
def test_classify_argv_returns_expected_effect(line, expected):
    (command,) = parse_line(line, {})
    assert classify_argv(command.argv, command.assignments) == expected


def test_classify_argv_uses_cwd_to_distinguish_path_from_branch(tmp_path):
    (tmp_path / "api").mkdir()
    argv = ["git", "checkout", "api"]
    assert (classify_argv(argv), classify_argv(argv, cwd=str(tmp_path))) == (REWRITES_FILES, "discards-work")


def test_get_most_severe_orders_effects():
    assert get_most_severe([]) == NONE
    assert get_most_severe([REWRITES_FILES, DESTROYS_DATA, NONE]) == DESTROYS_DATA


def test_invocation_removes_nested_launchers():
    invocation = Invocation(
        ["timeout", "5", "env", "A=1", "uv", "--directory", "api", "run", "python3", "-m", "mypy", "."]
    )
    assert invocation.launchers == ["timeout", "env", "uv run", "python"]
    assert (invocation.argv, invocation.assignments, invocation.directories) == (["mypy", "."], ["A=1"], ["api"])
