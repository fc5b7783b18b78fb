"""The other hosts' real clients load a team offline, and enforce its limits. Run with `scripts/test-hosts`."""

import json
import os
import re
import shutil
import subprocess
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import rtoml

from team_creator.model.output import CONFIG_FILE, LOCK_FILE
from tests.cli.shop import run_analyze
from tests.client.harness import Run
from tests.client.mock_api import MockApi, make_script_tag, make_tool_call
from tests.render.hosts.codex_api import CodexApi, make_patch_call, make_shell_call
from tests.render.hosts.support import BACKEND, REVIEWER, create_pantry_team, list_agent_names
from tests.support import commit_files, copy_sample, run_git, write_files

pytestmark = pytest.mark.hosts

SETTINGS = {
    CONFIG_FILE: '[roles.backend]\nmodel = "opus"\nmaxTurns = 9\ntools = ["WebFetch", "WebSearch", "mcp__x__y"]\n'
}
ALLOWED_SETTING = '[roles.backend]\nallow_paths = ["/frontend/**/patched.ts"]\n'
OPENCODE = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1", "npm_config_offline": "true"}


@pytest.fixture
def client(tmp_path):
    """A function that runs a client with an empty environment and a temporary HOME, and returns its output."""
    programs = Path(os.environ["TEAM_CREATOR_HOSTS"], "node_modules", ".bin")
    path = os.pathsep.join([str(Path(shutil.which("node")).parent), "/usr/bin", "/bin"])
    (tmp_path / "home").mkdir()

    def run_client(root, program, *arguments, **env):
        env |= {"HOME": str(tmp_path / "home"), "PATH": path}
        with open(tmp_path / "output", "w+") as output:  # OpenCode truncates long output in a pipe
            argv = [programs / program, *arguments]
            subprocess.run(argv, cwd=root, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=120)
            output.seek(0)
            return output.read()

    return run_client


@pytest.fixture
def api():
    """A mock model API on loopback that records each request and responds with an error."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_error(400)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_codex_loads_team(tmp_path, client):
    root, report = create_pantry_team(tmp_path, "--host=codex", files=SETTINGS)
    write_files(tmp_path, {"home/.codex/config.toml": f'[projects."{root}"]\ntrust_level = "trusted"\n'})
    prompt = client(root, "codex", "debug", "prompt-input")
    assert [agent["name"] for agent in report["agents"] if agent["description"] not in prompt] == []


def get_generated_path(report):
    return next(entry["pattern"] for entry in report["generated"] if entry["pattern"].endswith("/**"))[1:-2] + "new.ts"


def format_patch(path):
    return f"*** Begin Patch\n*** Add File: {path}\n+new\n*** End Patch\n"


@pytest.fixture
def run_codex(tmp_path, client):
    """A function that makes Codex spawn an agent that performs the tool `calls`, and returns the calls' results."""

    def run_client(root, agent, calls, main_calls=(), *, approves_hooks=True):
        with CodexApi(agent, calls, main_calls) as api:
            config = {
                "model": "gpt-5.5",
                "model_provider": "mock",
                "model_providers": {"mock": {"name": "mock", "base_url": f"http://127.0.0.1:{api.server_port}/v1"}},
                "sandbox_mode": "danger-full-access",  # so that only the guard can deny a write
                "analytics": {"enabled": False},
                "features": {"plugins": False},
                "projects": {str(root): {"trust_level": "trusted"}},
            }
            write_files(tmp_path, {"home/.codex/config.toml": rtoml.dumps(config)})
            output = client(root, "codex", "exec", *["--dangerously-bypass-hook-trust"] * approves_hooks, "Hello")
        assert len(api.results) == len(calls), (output, api.results)
        return api.results

    return run_client


def test_codex_guard_denies_reviewer_writes(tmp_path, run_codex):
    root = commit_files(create_pantry_team(tmp_path, "--host=codex")[0])
    calls = [
        make_shell_call("git log --oneline"),
        make_shell_call("touch shell.txt"),
        make_patch_call(format_patch("patch.txt")),
        make_shell_call(f"touch {root}/outside.txt", workdir=str(tmp_path)),
        make_shell_call("touch workdir.txt", workdir=str(root / "backend")),
    ]
    log, *denials = run_codex(root, REVIEWER, calls, [make_shell_call("touch main.txt")])
    assert "Change" in log
    assert run_git(root, "status", "--short") == "?? main.txt\n"
    assert all("changes no files" in denial for denial in denials)


def test_codex_runs_no_unapproved_hook(tmp_path, run_codex):
    root, _ = create_pantry_team(tmp_path, "--host=codex")
    run_codex(root, REVIEWER, [make_shell_call("touch new.txt")], approves_hooks=False)
    assert (root / "new.txt").exists()


def test_codex_guard_limits_builder(tmp_path, run_codex):
    root, report = create_pantry_team(tmp_path, "--host=codex")
    calls = [make_patch_call(format_patch(path)) for path in ("backend/own.py", get_generated_path(report))]
    _, generated, reset = run_codex(commit_files(root), BACKEND, [*calls, make_shell_call("git clean -fd")])
    assert ("is generated" in generated, "cannot ask the user" in reset) == (True, True)
    assert run_git(root, "status", "--short") == "?? backend/own.py\n"


def test_gemini_loads_team(tmp_path, client, api):
    root, report = create_pantry_team(tmp_path, "--host=gemini", files=SETTINGS)
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    # The state that Gemini saves when the user approves new agents.
    approved = {file.stem: sha256(file.read_bytes()).hexdigest() for file in root.glob(".gemini/agents/*")}
    write_files(
        tmp_path / "home/.gemini", {"settings.json": settings, "acknowledgments/agents.json": {str(root): approved}}
    )
    env = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_API_KEY": "made-up", "GOOGLE_GEMINI_BASE_URL": api.url}
    output = client(root, "gemini", "-m", "gemini-2.5-pro", "-p", "Hello", **env)
    assert api.requests, output
    assert [agent["name"] for agent in report["agents"] if agent["description"] not in api.requests[0]] == []


@pytest.mark.parametrize("flags", [[], ["--generic"], ["--read-only"]], ids=str)
def test_opencode_loads_team(tmp_path, client, flags):
    root, report = create_pantry_team(tmp_path, "--host=opencode", *flags, files=SETTINGS)
    listed = client(root, "opencode", "agent", "list", **OPENCODE)
    assert sorted(re.findall(r"^(pantry-\S+) \(subagent\)", listed, re.MULTILINE)) == list_agent_names(report)


@pytest.mark.parametrize("git_root", ["apps/fullstack-monorepo", ".", None], ids=["root", "subdirectory", "no git"])
def test_opencode_enforces_permissions(tmp_path, client, git_root):
    root = write_files(copy_sample("fullstack-monorepo", tmp_path / "work/apps"), {CONFIG_FILE: ALLOWED_SETTING})
    if git_root:
        commit_files(tmp_path / "work" / git_root)
    generated = get_generated_path(run_analyze(root, "--host=opencode").json)
    allowed = generated.replace("new.ts", "patched.ts")

    def call_tool(agent, tool, **given):
        return client(
            root, "opencode", "debug", "agent", agent, "--tool", tool, "--params", json.dumps(given), **OPENCODE
        )

    assert "rule which prevents" in call_tool(BACKEND, "write", filePath=generated, content="")
    assert "rule which prevents" in call_tool(BACKEND, "write", filePath=LOCK_FILE, content="")
    assert "rule which prevents" in call_tool(REVIEWER, "bash", command="touch new.txt", description="")
    assert "team-creator.toml" in call_tool(REVIEWER, "bash", command="ls", description="")
    for path in ("own.py", allowed):
        call_tool(BACKEND, "write", filePath=path, content="")
    assert {path for path in (generated, "new.txt", "own.py", allowed) if (root / path).exists()} == {"own.py", allowed}


@pytest.mark.parametrize("hosts", [["copilot"], ["copilot", "claude"]], ids=str)
def test_copilot_loads_team(tmp_path, client, api, hosts):
    root, _ = create_pantry_team(tmp_path, "--dry-run", files=SETTINGS)
    for number in range(40):
        commit_files(root, {"notes.txt": str(number)}, f"fix: change {number}")
    report = run_analyze(root, *(f"--host={host}" for host in hosts)).json
    env = {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": api.url, "COPILOT_MODEL": "gpt-4.1"}
    listed = client(root, "copilot", "--agent", "nobody", "-p", "Hello", **env)
    assert sorted(re.findall(r"pantry-[\w-]+", listed)) == list_agent_names(report)

    client(root, "copilot", "--agent", REVIEWER, "-p", "Hello", **env)
    tools = {tool["function"]["name"] for tool in json.loads(api.requests[0])["tools"]}
    assert {"view", "bash"} <= tools
    assert tools.isdisjoint({"edit", "create", "apply_patch", "task"})
    assert "Conventional Commits" in api.requests[0]


@pytest.mark.parametrize("is_subagent", [True, False], ids=["subagent", "--agent"])
@pytest.mark.parametrize("hosts", [["copilot"], ["copilot", "claude"]], ids=str)
def test_copilot_runs_guard(tmp_path, client, hosts, is_subagent):
    root, report = create_pantry_team(tmp_path, *(f"--host={host}" for host in hosts))
    write_files(tmp_path, {"home/.copilot/config.json": {"trustedFolders": [str(commit_files(root))]}})
    paths = ("backend/own.py", get_generated_path(report))
    scripts = {
        REVIEWER: [make_tool_call("bash", command=line, description="Run") for line in ("git log", "touch new.txt")],
        BACKEND: [make_tool_call("create", path=str(root / path), file_text="") for path in paths],
    }
    scripts["main"] = [
        make_tool_call(
            "task", agent_type=agent, name=agent, description="Run", prompt=make_script_tag(agent), mode="sync"
        )
        for agent in scripts
    ] + [make_tool_call("bash", command="touch main.txt", description="Run")]
    with MockApi(scripts) as api:
        env = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_API_KEY": "made-up",
            "COPILOT_PROVIDER_BASE_URL": f"http://127.0.0.1:{api.server_port}",
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }
        for script in ["main"] if is_subagent else [REVIEWER, BACKEND]:
            flags = [] if is_subagent else ["--agent", script]
            output = client(root, "copilot", *flags, "--allow-all-tools", "-p", make_script_tag(script), **env)
    (log, touch), (_, generated) = (Run(api.requests, output).get_results(agent) for agent in (REVIEWER, BACKEND))
    assert "Change" in log.text
    assert "changes no files" in touch.text
    assert "is generated" in generated.text
    assert run_git(root, "status", "--short") == "?? backend/own.py\n" + "?? main.txt\n" * is_subagent
