"""The concatenated guard script, and the hook entries that call it."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from team_creator.hook.hook import parse_json
from team_creator.model.conventions import Convention
from team_creator.model.plan_state import SavedOptions
from team_creator.render.context import RenderContext
from team_creator.render.guard import GUARD_FILE, POLICY_FILE, SETTINGS_FILE, build_guard_script, render_plugin_guard
from team_creator.render.hosts import claude
from team_creator.render.outputs import render_guard_files, render_team
from team_creator.util import frontmatter
from tests.hook.shop import API, CONFIG, REVIEWER, TEAM, build_request, install_team, parse_verdict
from tests.support import commit_files, write_files

PATH = os.pathsep.join([str(Path(sys.executable).parent), "/usr/bin", "/bin"])


def run_hook(root, location, call, **env):
    if location == "frontmatter":
        settings = frontmatter.parse_document((root / f".claude/agents/{API}.md").read_text())[0]
    else:
        settings = json.loads((root / location).read_text())
    command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    env = {"PATH": PATH, "CLAUDE_PROJECT_DIR": str(root), "CLAUDE_PLUGIN_ROOT": str(root)} | env
    return subprocess.run(["/bin/sh", "-c", command], input=call, env=env, capture_output=True, text=True)


def test_script_is_python_3_9_with_fast_imports_and_unique_names():
    tree = ast.parse(build_guard_script(), feature_version=(3, 9))
    modules = {getattr(node, "module", None) or node.names[0].name for node in tree.body if hasattr(node, "names")}
    assert modules == {"__future__", "fnmatch", "functools", "itertools", "os", "re", "sys", "time", "types"}
    names = [node.name for node in tree.body if hasattr(node, "name")]
    targets = [target for node in tree.body if isinstance(node, ast.Assign) for target in node.targets]
    names += [name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]
    assert sorted(names) == sorted(set(names))


@pytest.mark.parametrize("location", ["frontmatter", SETTINGS_FILE])
def test_hook_entry_finds_script_from_subdirectory_and_honors_opt_out(tmp_path, location):
    root = install_team(tmp_path / "my $hop's")
    call = build_request(API, root / "api", "rm ../web/app.ts")
    assert parse_verdict(run_hook(root, location, call, CLAUDE_PROJECT_DIR=str(root / "api")).stdout)[0] == "ask"
    for result in (
        run_hook(root, location, build_request(API, root, "ls")),
        run_hook(root, location, call, TEAM_CREATOR_GUARD="off"),
    ):
        assert (result.returncode, result.stdout.strip(), result.stderr) == (0, "", "")


@pytest.mark.parametrize("damage", ["no python", "no guard", {GUARD_FILE: ""}, {GUARD_FILE: "("}, {POLICY_FILE: "{"}])
def test_broken_guard_blocks_only_team_agents(tmp_path, damage):
    root, env = install_team(tmp_path / "shop"), {}
    if damage == "no python":
        for program in ("cat", "sh"):
            (tmp_path / program).symlink_to(shutil.which(program))
        env = {"PATH": str(tmp_path)}
    elif damage == "no guard":
        (root / GUARD_FILE).unlink()
    else:
        write_files(root, damage)

    closed = run_hook(root, "frontmatter", build_request(API, root, "ls"), **env)
    assert closed.returncode == 2
    assert "team-creator analyze" in closed.stderr
    assert "TEAM_CREATOR_GUARD=off" in closed.stderr
    for agent in (None, "somebody-else"):
        opened = run_hook(root, SETTINGS_FILE, build_request(agent, root, "ls"), **env)
        assert (opened.returncode, opened.stdout) == (0, "")


@pytest.mark.parametrize("location", ["frontmatter", SETTINGS_FILE])
def test_hook_entry_falls_back_to_python_when_python3_is_store_stub(tmp_path, location):
    root = install_team(tmp_path / "shop")
    write_files(tmp_path, {"bin/python3": "#!/bin/sh\necho 'Python was not found' >&2\nexit 49\n"})
    (tmp_path / "bin/python3").chmod(0o755)
    result = run_hook(root, location, build_request(REVIEWER, root, "rm notes.txt"), PATH=f"{tmp_path}/bin:{PATH}")
    assert (result.returncode, parse_verdict(result.stdout)[0]) == (0, "deny")


def test_decision_without_output_does_not_import_json(shop):
    argv = [sys.executable, "-I", "-S", "-X", "importtime", shop / GUARD_FILE]
    result = subprocess.run(argv, input=build_request(API, shop, "ls"), capture_output=True, text=True, check=True)
    assert "| _json" in result.stderr
    assert "json.decoder" not in result.stderr


@pytest.mark.parametrize(
    "data", [b' {"a": [1, 2.5, null, "\\ud83d\\n\xc3\xa9"]}\r\n', b"\xef\xbb\xbf{}", "[1]".encode("utf-16")]
)
def test_parse_json_agrees_with_json_module(data):
    assert parse_json(data) == json.loads(data)


@pytest.mark.parametrize("data", [b"", b"{", b"{} x"])
def test_parse_json_rejects_invalid_input(data):
    with pytest.raises(json.JSONDecodeError):
        parse_json(data)


def test_hook_entry_skips_python_for_main_conversation(tmp_path):
    root = write_files(install_team(tmp_path), {GUARD_FILE: "print('started')"})
    assert run_hook(root, SETTINGS_FILE, build_request(None, root, """echo '{"agent_type":"shop-api"}'""")).stdout == ""
    assert run_hook(root, SETTINGS_FILE, build_request(API, root, "ls")).stdout == "started\n"


def test_plugin_guard_applies_to_its_agents_in_any_repository(tmp_path):
    outputs = {output.path: output.text for output in render_plugin_guard(TEAM, "kit", CONFIG)}
    plugin, elsewhere = write_files(tmp_path / "plugin", outputs), commit_files(tmp_path / "other", {"web/app.ts": ""})
    expected = {
        (f"kit:{REVIEWER}", "git diff"): "none",
        (f"kit:{REVIEWER}", "make test"): "ask",
        (f"kit:{REVIEWER}", "rm web/app.ts"): "deny",
        (f"kit:{API}", "rm web/app.ts"): "none",
        (f"kit:{API}", "git push"): "ask",
        (f"kit:{API}", f"rm -r {plugin}/hooks"): "deny",
        (REVIEWER, "rm web/app.ts"): "none",
    }
    outcomes = {key: run_hook(plugin, "hooks/hooks.json", build_request(key[0], elsewhere, key[1])) for key in expected}
    assert {key: parse_verdict(result.stdout)[0] for key, result in outcomes.items()} == expected
    assert {result.returncode for result in outcomes.values()} == {0}
    assert "/web" not in outputs["hooks/team-creator-guard.json"]


def test_render_omits_hooks_when_guard_is_disabled():
    job = RenderContext(TEAM, SavedOptions(guard=False), CONFIG, {})
    assert render_guard_files(job) == ()
    outputs = [output for output in render_team(job) if output.agent]
    assert [output.agent for output in outputs] == [agent.name for agent in TEAM.agents]
    assert not any("hooks" in frontmatter.parse_document(output.text)[0] for output in outputs)


def test_conventions_skill_precedes_user_skills():
    agent = replace(TEAM.agents[0], frontmatter={"skills": ["mine"]})
    team = replace(TEAM, conventions=(Convention("commits", "Sign off each commit."),))
    assert claude.build_frontmatter(team, agent)["skills"] == ["shop-conventions", "mine"]
    assert "skills" not in claude.build_frontmatter(TEAM, TEAM.agents[0])
