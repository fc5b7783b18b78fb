import json
import re
import shutil

import pytest
from msgspec.structs import replace

from team_creator.model.conventions import Convention
from team_creator.model.output import CODEX_HOOKS_FILE, CONFIG_FILE, POLICY_FILE
from team_creator.model.plan_state import SavedOptions
from team_creator.render.context import RenderContext
from team_creator.render.hosts.opencode import convert_to_wildcards
from team_creator.render.outputs import render_team
from team_creator.schemas.config import Config
from team_creator.util import frontmatter
from tests.cli.shop import create_shop, get_actions, replace_in_file, run_analyze, write_config
from tests.hook.shop import TEAM
from tests.render.hosts.support import BACKEND, FILES, REVIEWER, create_pantry_team, parse_definition
from tests.support import commit_files, run_cli, write_files
from tests.write.support import read_tree

ALL = [f"--host={host}" for host in FILES]
SETTINGS = '[roles.backend]\nmodel = "opus"\nmaxTurns = 9\ntools = ["WebFetch", "mcp__jira__*"]\n'
GEMINI_READS = ["read_file", "list_directory", "grep_search", "glob"]
KEYS = {
    ("codex", BACKEND): {},
    ("codex", REVIEWER): {},
    ("gemini", BACKEND): {
        "tools": [*GEMINI_READS, "replace", "write_file", "run_shell_command", "web_fetch"],
        "max_turns": 9,
        "timeout_mins": 60,
    },
    ("gemini", REVIEWER): {"tools": [*GEMINI_READS, "run_shell_command"], "max_turns": 200, "timeout_mins": 60},
    ("copilot", BACKEND): {"tools": ["read", "search", "edit", "execute", "web"]},
    ("copilot", REVIEWER): {"tools": ["read", "search", "execute"]},
    ("cursor", BACKEND): {"model": "inherit", "readonly": False},
    ("cursor", REVIEWER): {"model": "inherit", "readonly": True},
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {CONFIG_FILE: SETTINGS, "CLAUDE.md": "Be brief.\n"}
    return create_pantry_team(tmp_path_factory.mktemp("hosts"), *ALL, files=files)[0]


@pytest.mark.parametrize(("host", "agent"), KEYS)
def test_host_frontmatter_has_exact_keys(root, host, agent):
    keys, _ = parse_definition(root, host, agent)
    assert keys.pop("description")
    assert (f"TEAM_CREATOR_AGENT={agent} " in str(keys.pop("hooks", ""))) == (host == "copilot")
    assert keys == {"name": agent} | KEYS[host, agent]


def test_opencode_permissions_match_guard_policy(root):
    builder, checker = (parse_definition(root, "opencode", agent)[0] for agent in (BACKEND, REVIEWER))
    assert builder.keys() == {"description", "mode", "steps", "permission"}
    assert "deny" in builder["permission"]["edit"].values()
    assert "webfetch" not in builder["permission"]
    assert checker["permission"]["edit"] == checker["permission"]["webfetch"] == "deny"
    assert next(iter(checker["permission"]["bash"].items())) == ("*", "deny")
    assert checker["permission"]["bash"]["uv run pytest *"] == "allow"


@pytest.mark.parametrize(("setting", "asks"), [("", False), ('cross_area = "ask"', True)])
def test_opencode_permissions_and_prompt_reflect_cross_area_setting(tmp_path, setting, asks):
    root = write_config(create_shop(tmp_path), more=f"[guard]\n{setting}")
    run_analyze(root, "--host", "opencode")
    keys, body = parse_definition(root, "opencode", "shop-billing")
    assert ("ask" in keys["permission"]["edit"].values()) == asks
    assert ("leave them to its owner" in body) == asks
    assert ("rules and checks in `.opencode/agents/`" in body) != asks


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("/**", ["*"]),
        ("/api/**", ["api/*"]),
        ("/api/models.py", ["api/models.py"]),
        ("/api", ["api", "api/*"]),
        ("docs/", ["docs/*", "*/docs/*"]),
        ("**/Dockerfile*", ["Dockerfile*", "*/Dockerfile*"]),
        ("/app/**/models.py", ["app/models.py", "app/*/models.py"]),
        (r"/app/\[id\]/**", ["app/[id]/*"]),
        ("/src/*.[ch]", ["src/*.?"]),
    ],
)
def test_opencode_wildcards_translate_gitignore_patterns(pattern, expected):
    assert convert_to_wildcards(pattern) == expected


@pytest.mark.parametrize(
    ("git_root", "expected"),
    [
        ("apps/shop", {".team-creator.lock"}),
        (".", {"apps/shop/.team-creator.lock"}),
        (None, {".team-creator.lock", "*/.team-creator.lock"}),
    ],
)
def test_opencode_edit_rules_are_relative_to_git_root(tmp_path, git_root, expected):
    write_files(tmp_path / "apps/shop", {"main.py": "x = 1\n"})
    if git_root:
        commit_files(tmp_path / git_root)
    assert run_cli("analyze", tmp_path / "apps/shop", "--host=opencode").code == 0
    text = "".join(path.read_text() for path in tmp_path.glob("apps/shop/.opencode/agents/*"))
    assert set(re.findall(r"[\w*/]*\.team-creator\.lock(?=.?: deny)", text)) == expected


def test_other_hosts_get_only_guard_files_of_claude_code(root):
    assert [path.name for path in (root / ".claude").iterdir()] == ["hooks"]
    for host in FILES:
        keys, body = parse_definition(root, host, BACKEND)
        text = f"{keys | {'hooks': ''}}{body}".replace("'hooks'", "")
        assert not [word for word in (".claude/", "hook", "guard", "opus", "mcp__", "Bash") if word in text]
    assert json.loads((root / POLICY_FILE).read_text())["agents"][BACKEND]["file"] == FILES["codex"].format(BACKEND)


@pytest.mark.parametrize(
    ("flags", "status", "limits"),
    [
        ("--host=gemini", [], "not its paths or commands: a reviewer's shell can write."),
        ("--host=gemini --host=codex", ["on in Codex"], "until you approve the guard with /hooks"),
        ("--host=claude --host=copilot", ["on in Claude Code and Copilot"], "on Windows, a reviewer's shell can write"),
        ("--host=codex --no-guard", ["off"], "even a reviewer can write"),
        ("--host=copilot --no-guard", ["off"], "without the guard a reviewer's shell can write"),
    ],
)
def test_summary_claims_only_what_hosts_enforce(tmp_path, flags, status, limits):
    out = " ".join(run_cli("analyze", root := create_shop(tmp_path), *flags.split()).out.split())
    assert (re.findall(r"Guard: ([\w ]+)", out), limits in out) == (status, True)
    assert any("team-creator.sh" in path for path in read_tree(root)) == (status not in ([], ["off"]))


def test_codex_hook_is_merged_checked_and_removed(tmp_path):
    hooks = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]}}
    root = write_files(create_shop(tmp_path), {CODEX_HOOKS_FILE: hooks})
    before = read_tree(root)
    run_analyze(root, "--host=codex")
    entries = json.loads((root / CODEX_HOOKS_FILE).read_text())["hooks"]["PreToolUse"]
    assert [entry["matcher"] for entry in entries] == ["Bash", "Bash|apply_patch"]
    write_files(root, {CODEX_HOOKS_FILE: hooks})
    (failure,) = run_cli("check", root, "--json").json["failures"]
    assert (failure["file"], failure["code"]) == (CODEX_HOOKS_FILE, "guard-differs")
    run_analyze(root, "--force")
    assert run_cli("check", root).code == run_cli("remove", root).code == 0
    assert read_tree(root) == before


def test_body_references_unloaded_instruction_file(root):
    told = {host for host in FILES if "`CLAUDE.md`" in parse_definition(root, host, BACKEND)[1]}
    assert told == FILES.keys() - {"copilot"}


@pytest.mark.parametrize("host", FILES)
def test_body_includes_conventions(host):
    team = replace(TEAM, conventions=(Convention("commits", "Sign each commit."),))
    outputs = render_team(RenderContext(team, SavedOptions(hosts=(host,)), Config(), {}))
    assert ["- Sign each commit." in output.text for output in outputs] == [True] * len(team.agents)


def test_note_is_escaped_for_every_host(tmp_path):
    note = "Run `x ${PORT}` with \\d and \"\"\" or '''"
    root = create_shop(tmp_path)
    run_analyze(write_config(root, note.replace("\\", "\\\\").replace('"', '\\"')), *ALL)
    for host in FILES:
        expected = note.replace("${PORT}", "${PORT-}") if host == "gemini" else note
        assert expected in parse_definition(root, host, "shop-billing")[1]


def test_copilot_and_cursor_have_no_duplicate_agents(tmp_path):
    root = create_shop(tmp_path)
    run_analyze(root, "--host=copilot")
    run_analyze(root, "--host=copilot", "--host=cursor", "--host=claude")
    assert not (root / ".github/agents").exists()
    claude, cursor = (
        {file.name: frontmatter.parse_document(file.read_text())[0]["name"] for file in (root / directory).iterdir()}
        for directory in (".claude/agents", ".cursor/agents")
    )
    assert cursor == claude


@pytest.mark.parametrize("host", [*FILES, "agents-md"])
def test_check_detects_drift_for_every_host(tmp_path, host):
    root, _ = create_pantry_team(tmp_path, "--host", host)
    assert run_cli("check", root).code == 0
    for models in root.glob("**/app/models*"):
        shutil.move(models, tmp_path)
    result = run_cli("check", root)
    assert (result.code, FILES.get(host, "AGENTS.md").partition("{")[0] in result.out) == (1, True)


@pytest.mark.parametrize("host", FILES)
def test_update_merges_edits_and_remove_deletes_files_for_every_host(tmp_path, host):
    root, path = create_shop(tmp_path), FILES[host].format("shop-billing")
    run_analyze(root, "--host", host)
    replace_in_file(root / path, "First fact.", "My fact.")
    assert get_actions(run_analyze(write_config(root, second="Newer fact.")))[path] == "merged"
    assert "- My fact.\n- Newer fact." in parse_definition(root, host, "shop-billing")[1]
    replace_in_file(root / path, "My fact.", "First fact.")
    assert run_cli("remove", root).code == 0
    assert read_tree(root) == read_tree(write_config(create_shop(tmp_path / "fresh"), second="Newer fact."))


def test_opencode_wildcard_count_is_bounded():
    assert len(convert_to_wildcards("/" + "**/a/" * 40 + "x.py")) == 64
