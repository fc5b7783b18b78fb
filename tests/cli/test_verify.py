import os
import shlex
import subprocess
import sys

import pytest

from team_creator.model.output import LOCK_FILE
from tests.cli.shop import create_shop, run_analyze, write_config
from tests.support import run_cli, write_files


@pytest.fixture(autouse=True)
def state_home(tmp_path_factory, monkeypatch):
    directory = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("XDG_STATE_HOME", str(directory))
    return directory


def write_lock(root, *commands):
    commands = [{"cwd": "."} | command for command in commands]
    agents = [{"name": name, "role": name, "class": "builder", "commands": commands} for name in ("a", "b")]
    return write_files(root, {LOCK_FILE: {"version": 1, "agents": agents}, "web/file": ""})


def run_verify(root, *flags):
    result = run_cli("verify", root, "--yes", "--json", *flags)
    return result.code, result.json["commands"]


@pytest.mark.parametrize(("answer", "code"), [("y\n", 0), ("n\n", 2), ("\n", 2), ("", 2)])
def test_verify_lists_commands_and_requires_consent(tmp_path, answer, code):
    result = run_cli("verify", write_lock(tmp_path, {"kind": "test", "run": "touch ran", "cwd": "web"}), stdin=answer)
    assert "touch ran  (in web)" in result.err
    assert (result.code, (tmp_path / "web/ran").exists()) == (code, code == 0)


def test_verify_reports_each_command_once(tmp_path):
    write_lock(
        tmp_path,
        {"kind": "test", "run": "echo broken; echo DB_PASSWORD=$((6*7))hunter2x; exit 3"},
        {"kind": "lint", "run": "true"},
        {"kind": "typecheck", "run": "./no-such-program"},
        {"kind": "build", "run": "true", "cwd": "gone"},
    )
    code, outcomes = run_verify(tmp_path)
    assert (code, [outcome["status"] for outcome in outcomes]) == (1, ["passed", "not-found", "failed", "not-found"])
    assert (outcomes[2]["exit_code"], outcomes[2]["output"]) == (3, "broken\nDB_PASSWORD=[REDACTED]")
    assert "1 of 4 passed." in run_cli("verify", tmp_path, "--yes").out


def test_verify_skips_commands_with_writes_placeholders_or_external_cwd(tmp_path):
    root = write_lock(
        tmp_path / "repo",
        {"kind": "lint", "run": "touch ran", "writes": True},
        {"kind": "test", "run": "touch ran"},
        {"kind": "format", "run": "touch ran-format"},
        {"kind": "install", "run": "touch ran-install"},
        {"kind": "test", "run": "touch ran-one <file>"},
        {"kind": "build", "run": "touch ran-named; echo <Name> <path/to.file>"},
        {"kind": "test", "run": "touch ran-hidden\r true"},
        {"kind": "build", "run": "touch ran-outside", "cwd": ".."},
    )
    assert [outcome["status"] for outcome in run_verify(root)[1]] == ["not-found"]
    assert list(tmp_path.rglob("ran*")) == []


def test_timeout_kills_the_process_group(tmp_path):
    os.mkfifo(tmp_path / "alive")
    watched = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    write_lock(tmp_path, {"kind": "test", "run": "sleep 60 3> alive & wait"})
    code, (outcome,) = run_verify(tmp_path, "--timeout", "0.3")
    assert (code, outcome["status"]) == (1, "timed-out")
    assert os.read(watched, 1) == b""  # with a writer still there, this would raise
    os.close(watched)


def test_verify_runs_the_commands_of_a_generated_team(tmp_path):
    root = write_config(create_shop(tmp_path), more='[[commands]]\nkind = "lint"\nrun = "touch ran"')
    (root / "pyproject.toml").write_text('[project]\nname = "shop"\n')
    (root / "tests/test_cart.py").unlink()
    assert "run `team-creator analyze` first" in run_cli("verify", root, "--yes").err
    run_analyze(root)
    assert not (root / "ran").exists()
    assert [(outcome["run"], outcome["status"]) for outcome in run_verify(root)[1]] == [("touch ran", "passed")]


def test_a_task_that_became_destructive_is_replaced_by_its_check(tmp_path):
    write_lock(tmp_path, {"kind": "test", "run": "make test"})
    write_files(tmp_path, {"Makefile": "test:\n\tbats web\n\tgit clean -fd\n"})
    result = run_cli("verify", tmp_path, stdin="n\n")
    assert "Skipped, because it discards work: make test" in result.err
    assert "  test       bats web" in result.err


# The classifier does not read Python, so `verify` runs this script.
UNKNOWN_SCRIPT = """
import os, shutil
shutil.rmtree("src")
os.remove(".env")
os.remove("link")
open("edited.txt", "w").write("overwritten")
open("created.txt", "w").write("new")
"""
COMMITTED_FILES = {"src/clean.bin": "a\r\n", "edited.txt": "old", ".gitignore": ".env\n", "run.py": UNKNOWN_SCRIPT}
UNCOMMITTED_FILES = {"edited.txt": "edit", "src/untracked.sh": "untracked", ".env": "A=1"}


def run_git(root, *arguments):
    subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments], cwd=root, check=True)


def create_project(root, in_git=True):
    write_lock(root, {"kind": "test", "run": f"{shlex.quote(sys.executable)} run.py"})
    write_files(root, COMMITTED_FILES)
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "initial"]) if in_git else ():
        run_git(root, *arguments)
    write_files(root, UNCOMMITTED_FILES)
    (root / "src/untracked.sh").chmod(0o755)
    (root / "link").symlink_to("edited.txt")
    return root


@pytest.mark.parametrize("in_git", [True, False])
def test_restore_recovers_files_destroyed_by_unknown_script(tmp_path, in_git):
    root = create_project(tmp_path, in_git)
    result = run_cli("verify", root, "--yes", "--json")
    changed = [".env", "created.txt", "edited.txt", "link", "src/clean.bin", "src/untracked.sh"]
    assert result.json["commands"][0]["changed_files"] == changed
    assert "changed the working tree" in result.err
    run_verify(root)  # a run that changes nothing must not replace the backup
    write_files(root, {"web/file": "a later edit"})

    assert run_cli("verify", root, "--restore").code == 0
    expected = COMMITTED_FILES | UNCOMMITTED_FILES | {"web/file": "a later edit", "created.txt": "new"}
    assert {path: (root / path).read_bytes().decode() for path in expected} == expected
    assert os.access(root / "src/untracked.sh", os.X_OK)
    assert os.readlink(root / "link") == "edited.txt"


def test_restore_can_be_undone(tmp_path):
    root = create_project(tmp_path)
    printed_command = run_cli("verify", root, "--yes").err.partition("team-creator ")[2]
    write_files(root, {"edited.txt": "a later edit"})
    undo_id = run_cli(*shlex.split(printed_command), "--json").json["undo_backup"]
    assert (root / "edited.txt").read_text() == "edit"
    run_cli("verify", root, "--restore", "--backup", undo_id)
    assert (root / "edited.txt").read_text() == "a later edit"


def test_backup_runs_no_filter_and_does_not_write_the_index(tmp_path):
    root = create_project(tmp_path)
    run_git(root, "config", "filter.probe.clean", "touch filter-ran; cat")
    write_files(root, {".gitattributes": "* filter=probe\n"})
    index = (root / ".git/index").read_bytes()
    assert run_verify(root)[0] == run_cli("verify", root, "--restore").code == 0
    assert (root / ".git/index").read_bytes() == index
    assert not (root / "filter-ran").exists()


def test_backup_failure_aborts_before_any_command_runs(tmp_path, state_home):
    (state_home / "team-creator").write_text("")
    result = run_cli("verify", create_project(tmp_path), "--yes")
    assert (result.code, (tmp_path / "src").exists()) == (2, True)
    assert "cannot back up uncommitted work" in result.err


def test_backup_is_discarded_when_no_file_changed(tmp_path, state_home):
    run_verify(write_lock(tmp_path, {"kind": "test", "run": "true"}))
    assert [path for path in state_home.rglob("*") if path.is_file()] == []
    assert "has changed no file there" in run_cli("verify", tmp_path, "--restore").err
