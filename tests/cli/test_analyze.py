import errno
import pickle
import re
import subprocess
import sys
import threading
from unittest import mock

import pytest

import team_creator
from team_creator.cli import progress
from team_creator.model.output import LOCK_FILE
from team_creator.render.outputs import HOSTS
from tests.cli.shop import (
    AGENT,
    FILES,
    create_shop,
    create_team,
    get_actions,
    load_lock,
    replace_in_file,
    run_analyze,
    write_config,
)
from tests.support import PROJECT_ROOT, commit_files, run_cli, run_git, write_files
from tests.write.support import read_tree


def test_analyze_writes_reported_files_and_is_idempotent(tmp_path):
    root = create_shop(tmp_path)
    before = read_tree(root)
    first = run_analyze(root)
    assert get_actions(first) == dict.fromkeys(read_tree(root).keys() - before.keys(), "created")
    assert {agent["file"] for agent in first.json["agents"]} < set(load_lock(root)["files"])
    assert not any(str(tmp_path).encode() in data for data in read_tree(root).values())
    stamps = {path: (root / path).stat().st_mtime_ns for path in read_tree(root)}
    assert set(get_actions(run_analyze(root)).values()) == {"unchanged"}
    assert {path: (root / path).stat().st_mtime_ns for path in read_tree(root)} == stamps


def test_out_flag_leaves_repository_unchanged(tmp_path):
    root = create_shop(tmp_path)
    before = read_tree(root)
    run_analyze(root, "--out", tmp_path / "new/out")
    assert read_tree(root) == before
    run_analyze(root)
    assert read_tree(root) == before | read_tree(tmp_path / "new/out")


def test_nested_output_directory_is_excluded(tmp_path):
    root = create_shop(tmp_path)
    first, second = (run_analyze(root, "--out", root / "team") for _ in range(2))
    assert second.json["languages"] == first.json["languages"]
    assert set(get_actions(second).values()) == {"unchanged"}


def test_dry_run_and_diff_match_real_run(tmp_path):
    root = commit_files(create_team(tmp_path))
    replace_in_file(root / AGENT, "First fact.", "My fact.")
    commit_files(write_config(root, second="Newer fact.", more="[guard]\nenabled = false"))
    before = read_tree(root)
    planned, patch = run_analyze(root, "--dry-run"), run_cli("analyze", root, "--diff").out
    assert read_tree(root) == before
    assert run_analyze(root).json == planned.json
    after = read_tree(root)
    run_git(root, "checkout", ".")
    run_git(root, "apply", write_files(tmp_path, {"patch": patch}) / "patch")
    assert read_tree(root) == after != before


@pytest.mark.parametrize(
    ("on", "off", "key", "value"),
    [
        (["--generic"], ["--no-generic"], "generic", True),
        (["--read-only"], ["--no-read-only"], "read_only", True),
        (["--max-agents", 2], ["--max-agents", 12], "max_agents", 2),
        (["--no-guard"], ["--guard"], "guard", False),
        (["--debugger"], ["--no-debugger"], "debugger", True),
        *(
            (["--host", host] * 2, ["--no-host", host], "hosts", sorted(["claude", host]))
            for host in HOSTS
            if host != "claude"
        ),
    ],
)
def test_flag_persists_in_lock_file_until_negated(tmp_path, on, off, key, value):
    root = create_team(tmp_path)
    plain = read_tree(root)
    run_analyze(root, *on)
    assert load_lock(root)["choices"][key] == value
    assert set(get_actions(run_analyze(root)).values()) == {"unchanged"}
    run_analyze(root, *off)
    assert read_tree(root) == plain


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "missing does not exist"),
        (["shop/pyproject.toml"], "is a file, not a directory"),
        (["empty"], "holds no files"),
        (["shop", "--out", "shop/pyproject.toml"], "is a file, not a directory"),
        (["shop", "--out", "shop/pyproject.toml/below"], "cannot write in"),
        (["shop", "--max-agents", "0"], "from 1 to 12"),
        (["shop", "--host", "cluade"], "did you mean `claude`?"),
        (["shop", "--no-host", "cluade"], "did you mean `claude`?"),
        (["shop", "--no-host", "claude"], "leaves no host"),
        (["shop", "--host", "codex", "--no-host", "codex"], "both name 'codex'"),
        (["shop", "--config", "missing.toml"], "cannot read missing.toml"),
        (["shop", "--force", "--accept"], "give one of them"),
        (["shop", "--only", "x"], "--only goes with"),
        (["shop", "--force", "--only", "shop-biling"], "did you mean `shop-billing`?"),
        (["shop", "--interactive", "--dry-run"], "cannot go with"),
    ],
)
def test_bad_input_prints_one_error_and_writes_nothing(tmp_path, arguments, message):
    create_shop(tmp_path)
    (tmp_path / "empty").mkdir()
    before = read_tree(tmp_path)
    result = run_cli("analyze", *arguments, cwd=tmp_path)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err
    assert read_tree(tmp_path) == before


def test_unwritable_target_is_unchanged(tmp_path):
    root = write_files(create_shop(tmp_path), {".claude/agents": "a file, where a folder is needed"})
    before = read_tree(root)
    assert "cannot write" in run_analyze(root, code=2).err
    assert (read_tree(root), [path.name for path in (root / ".claude").iterdir()]) == (before, ["agents"])


def test_full_disk_keeps_files_intact_and_next_run_completes(tmp_path):
    root = write_config(create_team(tmp_path), "Newer fact.")
    before = read_tree(root)
    with mock.patch("os.fsync", side_effect=[None, OSError(errno.ENOSPC, "No space left on device")]):
        assert "No space left" in run_analyze(root, code=2).err
    assert read_tree(root) == before
    assert get_actions(run_analyze(root))[AGENT] == "updated"


def test_concurrent_runs_produce_one_team(tmp_path):
    root = create_shop(tmp_path / "raced")
    command = [sys.executable, "-m", "team_creator", "analyze", root, "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert read_tree(root) == read_tree(create_team(tmp_path / "alone"))


@pytest.mark.parametrize(
    ("link", "target", "code"),
    [
        (".claude", "../outside", 2),
        (".claude/agents", "../../outside", 2),
        (".claude/agents", "../.git/hooks", 2),
        (LOCK_FILE, "../outside/file", 2),
        (LOCK_FILE, "shop/cart.py", 2),
        (AGENT, "../../../outside/file", 1),
        (AGENT, "../../../outside/dangling", 1),
        (".claude/settings.json", "../../outside/file", 1),
    ],
)
def test_escaping_symlink_is_not_written_through(tmp_path, link, target, code):
    root = commit_files(create_shop(write_files(tmp_path, {"outside/file": "{}"})))
    (root / link).parent.mkdir(parents=True, exist_ok=True)
    (root / link).symlink_to(target)
    assert link in run_analyze(root, "--force", code=code).err
    assert read_tree(tmp_path / "outside") == {"file": b"{}"}
    assert (root / link).is_symlink()
    assert (root / "shop/cart.py").read_text() == FILES["shop/cart.py"]


def test_internal_symlink_is_followed(tmp_path):
    root = commit_files(create_shop(tmp_path))
    (root / ".claude").mkdir()
    (root / ".agents").mkdir()
    (root / ".claude/agents").symlink_to("../.agents")
    run_analyze(root)
    assert (root / ".agents/shop-billing.md").is_file()
    assert set(get_actions(run_analyze(root)).values()) == {"unchanged"}
    run_cli("remove", root)
    assert list((root / ".claude/agents").iterdir()) == []


def test_summary_lists_key_facts_within_line_limit(tmp_path):
    mine = "---\nname: billing-expert\ndescription: Knows billing: all of it\n---\n"
    policy = "We do not accept AI-generated contributions.\n"
    files = {".claude/agents/mine.md": mine, "web/package.json": "{", "CONTRIBUTING.md": policy}
    root = write_files(write_config(create_shop(tmp_path), more='tools = ["WebFetch"]'), files)
    result = run_cli("analyze", root)
    assert len(result.out.splitlines()) <= 24
    assert "\x1b" not in result.out
    for expected in (
        r"^shop: Python",
        r"^shop-billing +edit, run +billing/$",
        r"Extra tools for shop-billing.*WebFetch",
        r"billing-expert with shop-billing",
        r"does not accept AI contributions: read CONTRIBUTING.md",
        r"web/package.json: line 1: invalid JSON",
        r"^Guard: on",
        r"^Commit: \.claude \.team-creator\.lock",
        r"^Next, ",
    ):
        assert re.search(expected, result.out, re.MULTILINE), result.out
    assert "The team is up to date." in run_cli("analyze", root).out
    assert "Guard: off" in run_cli("analyze", root, "--no-guard").out


def test_progress_is_shown_and_cleared_on_terminal(monkeypatch):
    ticked = threading.Event()
    terminal = mock.Mock(isatty=lambda: True, flush=ticked.set)
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "_TICK_SECONDS", 0.001)
    with progress.show_elapsed_time("Reading"):
        assert ticked.wait(10)
    shown = "".join(call.args[0] for call in terminal.write.call_args_list)
    assert re.fullmatch(r"(\rReading \(\d+ s\))+\r +\r", shown)


def test_apply_reanalyzes_after_concurrent_edit(tmp_path):
    root = write_config(create_team(tmp_path), "Newer fact.")
    options = pickle.loads(pickle.dumps(team_creator.Options(max_agents=6)))
    analysis = team_creator.analyze(root, options)
    replace_in_file(root / AGENT, "Second fact.", "My fact.")
    done = team_creator.apply(analysis)
    assert {change.path: change.action for change in done.update.changes}[AGENT] == "merged"
    assert "Newer fact." in (root / AGENT).read_text()


def test_api_example_in_docs_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(create_shop(tmp_path))
    exec(re.findall(r"```python\n(.*?)```", (PROJECT_ROOT / "docs/api.md").read_text(), re.DOTALL)[0])
    assert f"created {AGENT}" in capsys.readouterr().out
