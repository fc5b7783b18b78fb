"""The command, the committed script and the settings entries, on a generated team."""

import ast
import json
import subprocess
import sys

import pytest

from team_creator.hook.hook import handle_request
from team_creator.model.output import GUARD_FILE, IMPACT_FILE, IMPACT_POLICY_FILE, LOCK_FILE, SETTINGS_FILE
from team_creator.render.impact import build_impact_script
from tests.hook.shop import build_request, parse_verdict
from tests.impact.support import make_command_entry, make_policy
from tests.support import commit_files, run_cli, write_files

PROJECT = {"pyproject.toml": '[project]\nname = "shop"\n[dependency-groups]\ndev = ["pytest"]\n'}


def list_events(root):
    return list(json.loads((root / SETTINGS_FILE).read_text())["hooks"])


@pytest.fixture
def team_root(root):
    assert run_cli("analyze", commit_files(root, PROJECT)).code == 0
    return commit_files(root)


def test_script_is_python_3_9_with_unique_names():
    tree = ast.parse(build_impact_script(), feature_version=(3, 9))
    names = [node.name for node in tree.body if hasattr(node, "name")]
    names += [target.id for node in tree.body for target in getattr(node, "targets", ()) if hasattr(target, "id")]
    assert sorted(names) == sorted(set(names))


def test_script_and_cli_output_match_with_or_without_team(root):
    arguments = ["--json", "--", "cart.py"]
    expected = run_cli("impact", *arguments, cwd=commit_files(root, PROJECT) / "shop").json
    assert expected["tests"][0]["path"] == "tests/test_cart.py" and expected["commands"]
    assert not (root / ".claude").exists()
    run_cli("analyze", root)
    for argv in (["-I", "-S", root / IMPACT_FILE], ["-X", "importtime", "-m", "team_creator", "impact"]):
        result = subprocess.run([sys.executable, *argv, *arguments], cwd=root / "shop", capture_output=True, text=True)
        assert json.loads(result.stdout) == expected
        assert not any(module in result.stderr for module in ("click", "msgspec", "pipeline"))


@pytest.mark.parametrize(("status", "code"), [(0, 0), (3, 1)])
def test_run_executes_only_required_commands_without_side_effects(root, status, code):
    commands = [
        make_command_entry("lint", f"touch linted; exit {status}"),
        make_command_entry("test", "touch tested"),
        make_command_entry("check", "touch written", writes=True),
        make_command_entry("check", "touch slow", duration="long"),
    ]
    write_files(root, {IMPACT_POLICY_FILE: make_policy(commands), "shop/cart.py": ""})
    assert "touch linted" in run_cli("impact", cwd=root).out
    assert not (root / "linted").exists()
    assert run_cli("impact", "--run", cwd=root).code == code
    assert [name for name in ("linted", "tested", "written", "slow") if (root / name).exists()] == ["linted", "tested"]


@pytest.mark.parametrize(
    ("arguments", "policy", "message"),
    [
        (["--diff", "nope"], make_policy(), "no commit 'nope'"),
        (["--diff", "HEAD", "a.py"], make_policy(), "not both"),
        (["../outside.py"], make_policy(), "'../outside.py' is not in"),
        (["--dif"], make_policy(), "--dif"),
        ([], "[]", "is missing or invalid"),
    ],
)
def test_error_message_names_invalid_input(root, arguments, policy, message):
    result = run_cli("impact", *arguments, cwd=write_files(root, {IMPACT_POLICY_FILE: policy}))
    assert (result.code, result.out) == (2, "") and message in result.err


def test_file_name_cannot_control_terminal(root):
    write_files(root, {IMPACT_POLICY_FILE: make_policy(), "shop/a\x1b[2J\n.py": ""})
    assert "'shop/a\\x1b[2J\\n.py'" in run_cli("impact", cwd=root).out


@pytest.mark.parametrize(
    ("settings", "flags", "events"),
    [
        ("enabled = false", [], ["PreToolUse"]),
        ("main_conversation = true", [], ["PreToolUse", "SubagentStop", "Stop"]),
        ("enabled = true", ["--no-guard"], ["SubagentStop"]),
    ],
)
def test_checks_setting_selects_events(team_root, settings, flags, events):
    assert list_events(team_root) == ["PreToolUse", "SubagentStop"]
    write_files(team_root, {"team-creator.toml": f"[checks]\n{settings}\n"})
    assert ("setting-not-applied" in run_cli("check", team_root).out) == (not flags)
    assert run_cli("analyze", team_root, *flags).code == 0
    assert list_events(team_root) == events
    assert run_cli("check", team_root).code == 0
    assert run_cli("remove", team_root).code == 0 and not (team_root / ".claude").exists()


@pytest.mark.parametrize(
    "text",
    ["{ }", '{"hooks": {\n}}', '{"hooks": {"SubagentStop": [ ]}}', '{"hooks": {"PreToolUse": [], "Stop": [{"a": 1}]}}'],
)
def test_remove_restores_user_settings(root, text):
    write_files(root, {SETTINGS_FILE: text, "team-creator.toml": "[checks]\nmain_conversation = true\n"})
    run_cli("analyze", root)
    assert len(list_events(root)) == 3
    run_cli("remove", root)
    assert (root / SETTINGS_FILE).read_text() == text


def test_missing_entry_is_reported_and_restored_next_to_edited_guard_entry(team_root):
    settings = json.loads((team_root / SETTINGS_FILE).read_text())
    del settings["hooks"]["SubagentStop"]
    assert "completion check is missing" in run_cli("check", write_files(team_root, {SETTINGS_FILE: settings})).out
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 5
    # Version 0.1.0 recorded the guard's entry alone, without its event.
    lock = json.loads((team_root / LOCK_FILE).read_text())
    entry = json.loads("\n".join(lock["files"][SETTINGS_FILE]["base"]))["PreToolUse"]
    lock["files"][SETTINGS_FILE]["base"] = json.dumps(entry, indent=2).splitlines()
    assert run_cli("analyze", write_files(team_root, {SETTINGS_FILE: settings, LOCK_FILE: lock})).code == 0
    assert list_events(team_root) == ["PreToolUse", "SubagentStop"]
    assert '"timeout": 5' in (team_root / SETTINGS_FILE).read_text()


def test_guard_allows_reviewer_to_run_only_installed_script(team_root):
    def get_decision(command):
        request = build_request("shop-reviewer", team_root, command).encode()
        return parse_verdict(handle_request(str(team_root / GUARD_FILE), request))[0]

    for command in (f"python3 {IMPACT_FILE} --diff main --run", "team-creator impact --json"):
        assert get_decision(command) == "none"
    for command in (f"python3 web/{IMPACT_FILE}", f"PATH=. python3 {IMPACT_FILE}", f"echo > {IMPACT_FILE}"):
        assert get_decision(command) == "deny"
