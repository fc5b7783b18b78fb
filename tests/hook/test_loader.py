"""The launcher and the bytecode cache."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from team_creator.hook import loader
from team_creator.model.output import GUARD_FILE, LAUNCHER_FILE, SETTINGS_FILE
from team_creator.render.hook_launch import format_agent_command, format_plugin_command, format_settings_command
from team_creator.schemas.config import Config
from tests.hook.shop import API, REVIEWER, build_request, install_team, parse_verdict
from tests.hook.test_script import run_hook
from tests.support import run_git, write_files


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return write_files(tmp_path / "repo", {".git/HEAD": "", "hooks/a.py": "value = 1"}) / "hooks/a.py"


def load_value(script):
    """Return the value that `script` assigns, and whether it was compiled."""
    calls, namespace = [], {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loader, "compile", lambda *args, **keys: calls.append(1) or compile(*args, **keys), raising=False)
        exec(loader.load_code(str(script)), namespace)
    return namespace["value"], bool(calls)


def test_cache_is_keyed_by_content_and_interpreter(script, monkeypatch):
    assert [load_value(script), load_value(script)] == [(1, True), (1, False)]
    status = script.stat()
    script.write_text("value = 2")
    os.utime(script, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert [load_value(script), load_value(script)] == [(2, True), (2, False)]
    monkeypatch.setattr("sys.version", "another")
    assert load_value(script) == (2, True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-5]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"value", b"other")),
        lambda path: path.chmod(0o666),
    ],
    ids=["empty", "truncated", "altered", "writable by others"],
)
def test_unusable_cache_file_is_replaced(script, tmp_path, damage):
    load_value(script)
    (cache_file,) = tmp_path.glob("repo/.git/*/*")
    damage(cache_file)
    assert [load_value(script), load_value(script)] == [(1, True), (1, False)]


def test_directory_that_others_can_write_is_not_used(script, tmp_path):
    shared = tmp_path / "repo/.git/team-creator-hooks"
    shared.mkdir()
    shared.chmod(0o777)
    assert [load_value(script), load_value(script)] == [(1, True), (1, False)]
    assert (len(list(shared.iterdir())), len(list(tmp_path.glob("cache/*/*")))) == (0, 1)


def test_directory_of_another_user_is_not_used(script, tmp_path, monkeypatch):
    monkeypatch.setattr("os.geteuid", lambda: os.getuid() + 1)
    assert [load_value(script), load_value(script)] == [(1, True), (1, True)]
    assert not list(tmp_path.rglob("*.bytecode"))


def test_concurrent_hooks_in_worktree_give_one_notice_and_leave_it_clean(tmp_path):
    main, root = install_team(tmp_path / "shop", config=Config()), tmp_path / "worktree"
    run_git(main, "worktree", "add", "-q", root)
    call = build_request(API, root, "touch web/app.ts")
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: run_hook(root, "frontmatter", call), range(8)))
    assert {(result.returncode, result.stderr) for result in results} == {(0, "")}
    assert sum("additionalContext" in result.stdout for result in results) == 1
    assert len(list(main.glob(".git/worktrees/*/*/*.bytecode*"))) == 1
    assert run_git(root, "status", "--porcelain", "--ignored") == ""


def test_launcher_runs_with_crlf_line_endings(tmp_path):
    root = install_team(tmp_path)
    (root / LAUNCHER_FILE).write_bytes((root / LAUNCHER_FILE).read_bytes().replace(b"\n", b"\r\n"))
    result = run_hook(root, "frontmatter", build_request(REVIEWER, root, "rm notes.txt"))
    assert (result.returncode, parse_verdict(result.stdout)[0], result.stderr) == (0, "deny", "")


@pytest.mark.parametrize("text", ["", "<<<<<<< HEAD\n"])
def test_broken_launcher_blocks_only_through_frontmatter(tmp_path, text):
    root = write_files(install_team(tmp_path), {LAUNCHER_FILE: text})
    call = build_request(API, root, "ls")
    assert [run_hook(root, location, call).returncode for location in ("frontmatter", SETTINGS_FILE)] == [2, 0]


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
@pytest.mark.parametrize(
    "command",
    [format_settings_command(GUARD_FILE), format_plugin_command(GUARD_FILE, "kit"), format_agent_command(API)],
)
def test_hook_command_exits_silently_in_powershell(tmp_path, command):
    env = {"HOME": str(tmp_path), "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    argv = [shutil.which("pwsh"), "-NoProfile", "-NonInteractive", "-Command", command]
    result = subprocess.run(argv, input=json.dumps({"agent_type": API}), env=env, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
