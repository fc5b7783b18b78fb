"""A real SIGKILL at a seeded file operation loses nothing, and the next run succeeds."""

import itertools
import os
import random
import shutil
import signal
import sys

import pytest

from team_creator.hook.impact_storage import load_cache, save_cache
from team_creator.hook.loader import load_code
from tests.cli.test_verify_save import PASSING, PYTHON_FILES, Project
from tests.support import run_cli, write_files

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="requires fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning"),
]


def run_until_killed(function, event_index, events=("os.rename", "os.remove", "os.mkdir")):
    """Call `function` in a child that is killed at audit event number `event_index`. Return whether it was killed."""
    if not (pid := os.fork()):
        counter = itertools.count()
        sys.addaudithook(
            lambda event, _: event in events and next(counter) == event_index and os.kill(os.getpid(), signal.SIGKILL)
        )
        try:
            function()
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL


def read_working_tree(root):
    files = (path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(root)): path.read_bytes() for path in files}


@pytest.mark.parametrize("arguments", [("analyze",), ("verify", "--yes", "--save")], ids=["analyze", "verify"])
def test_run_after_kill_equals_uninterrupted_run(tmp_path, monkeypatch, arguments):
    project = Project(tmp_path).create_team(PYTHON_FILES, uv=PASSING)
    monkeypatch.setenv("PATH", f"{project.stubs}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for agent in project.root.glob(".claude/agents/*.md"):
        agent.write_text(agent.read_text() + "\nA local edit.\n")
    write_files(project.root, {"team-creator.toml": '[[commands]]\nkind = "test"\nrun = "uv run pytest -x"\n'})
    killed_root = shutil.copytree(project.root, tmp_path / "killed/shop")
    assert run_cli(*arguments, project.root).code == 0
    event_index = random.Random(arguments[0]).randrange(1, 4)
    assert run_until_killed(lambda: run_cli(*arguments, killed_root), event_index, ["os.rename"])
    assert run_cli(*arguments, killed_root).code == 0
    assert read_working_tree(killed_root) == read_working_tree(project.root)


def test_killed_cache_writer_keeps_old_value_and_leaves_no_file_after_next_write(tmp_path):
    save_cache(path := str(tmp_path / "cache"), "old")
    assert run_until_killed(lambda: save_cache(path, "killed"), 0)
    assert (load_cache(path), len(os.listdir(tmp_path))) == ("old", 2)
    save_cache(path, "new")
    assert (load_cache(path), os.listdir(tmp_path)) == ("new", ["cache"])


def test_killed_bytecode_writer_leaves_no_file_after_next_run(tmp_path):
    script = str(write_files(tmp_path, {".git/HEAD": "", "a.py": "value = 1"}) / "a.py")
    assert run_until_killed(lambda: load_code(script), 0, ["os.rename"])
    exec(load_code(script), namespace := {})
    assert (namespace["value"], [path.suffix for path in tmp_path.glob(".git/*/*")]) == (1, [".bytecode"])
