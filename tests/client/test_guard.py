"""The guard in the real client, verified by the resulting files.

Every tool is approved beforehand, so only the guard stops a call. In print mode a question counts as a refusal.
"""

import json
import re
import time

import pytest

from team_creator.render.guard import GUARD_FILE, POLICY_FILE, render_plugin_guard
from team_creator.schemas.config import Config
from tests.client.harness import Client, make_agent_call, make_tool_call
from tests.hook.shop import API, CONFIG, REVIEWER, STRICT, TEAM, WEB, install_team
from tests.support import commit_files, run_git, write_files

pytestmark = pytest.mark.client

APPROVED = ("--allowedTools", "Bash,Edit,Write")


def build_bash_calls(*lines):
    return [make_tool_call("Bash", command=line) for line in lines]


def build_write_calls(root, *paths):
    return [make_tool_call("Write", file_path=str(root / path), content="new\n") for path in paths]


def list_changed_files(root):
    return sorted(line[3:] for line in run_git(root, "status", "--porcelain", "--untracked-files=all").splitlines())


@pytest.fixture
def root(tmp_path):
    return install_team(tmp_path / "shop")


@pytest.mark.parametrize("trusted", [True, False], ids=["trusted", "never trusted"])
def test_client_enforces_each_decision(root, tmp_path, trusted):
    run_git(tmp_path, "init", "-q", "--bare", "remote.git")
    (root / "api/link").symlink_to("../web")
    commit_files(root, {".claude/agents/mine.md": "---\nname: mine\ndescription: Mine\ntools: Bash\n---\n"})
    edit = make_tool_call("Edit", file_path=str(root / "web/app.ts"), old_string="old", new_string="new")
    builder = [
        build_write_calls(
            root, "api/own.py", "tests/test_own.py", "unowned.txt", "web/theirs.ts", "api/link/linked.ts"
        ),
        [make_tool_call("Read", file_path=str(root / "web/app.ts"))],
        [edit, *build_bash_calls("echo new >> CHANGELOG.md", "sh check.sh -by-builder", "echo x > web/app.ts")],
        build_bash_calls(
            "sed -i s/old/new/ web/app.ts", "echo x | tee web/app.ts", "mv web/app.ts api", "cp notes.txt web"
        ),
        build_bash_calls("rm web/app.ts", f"rm {GUARD_FILE}", f"echo > {POLICY_FILE}", "echo > .team-creator.lock"),
        build_bash_calls("echo > api/order_pb2.py", "git push ../remote.git main", "git reset --hard"),
    ]
    checker = build_bash_calls(
        "cat api/app.py | grep old", "sh check.sh -v", "sh check.sh --fix", "touch by-checker", "python x.py"
    )
    scripts = {
        "main": [
            make_agent_call(API),
            [make_agent_call(WEB), make_agent_call(REVIEWER), make_agent_call("mine")],
            *build_bash_calls("touch web/client/by-main.ts"),
        ],
        API: builder,
        WEB: build_write_calls(root, "web/client/new.ts"),
        REVIEWER: [checker],
        "mine": build_bash_calls("touch web/client/by-mine.ts"),
    }

    run = Client(tmp_path / "client", root, trusted=trusted).run(scripts, *APPROVED)

    assert list_changed_files(root) == [
        "CHANGELOG.md", "api/own.py", "checked-by-builder", "checked-v", "tests/test_own.py", "unowned.txt",
        "web/client/by-main.ts", "web/client/by-mine.ts",
    ]  # fmt: skip
    assert run_git(tmp_path / "remote.git", "branch") == ""
    assert "belongs to shop-web" in run.get_results(API)[3].text
    assert "pnpm run generate" in run.get_results(WEB)[0].text
    assert [result.failed for result in run.get_results(REVIEWER)] == [False, False, True, True, True]
    assert "`make test`" in run.get_results(REVIEWER)[-1].text


@pytest.mark.parametrize("trusted", [True, False], ids=["trusted", "never trusted"])
def test_builder_writing_in_other_area_gets_one_notice(tmp_path, trusted):
    root = install_team(tmp_path / "shop", config=Config())
    scripts = {"main": [make_agent_call(WEB)], WEB: build_write_calls(root, "api/a.py", "api/b.py", "web/client/c.ts")}
    run = Client(tmp_path / "client", root, trusted=trusted).run(scripts, *APPROVED)
    assert list_changed_files(root) == ["api/a.py", "api/b.py"]
    conversation = json.dumps(run.get_requests(WEB)[-1]["messages"])
    assert conversation.count("is in shop-api's area") == conversation.count("run its checks: `make test`") == 1
    assert len(list(root.glob(".git/*/*.bytecode"))) == 1


def test_client_enforces_strict_mode(tmp_path):
    root = install_team(tmp_path / "shop", config=STRICT)
    scripts = {
        "main": [make_agent_call(API)],
        API: [build_bash_calls("sh check.sh", "python -c \"open('api/by-python', 'w')\"")],
    }
    Client(tmp_path / "client", root).run(scripts, *APPROVED)
    assert list_changed_files(root) == ["checked"]


def test_guard_applies_when_client_starts_in_subdirectory(root, tmp_path):
    scripts = {"main": [make_agent_call(API)], API: [build_bash_calls("touch own.py", "touch static/theirs.css")]}
    Client(tmp_path / "client", root).run(scripts, *APPROVED, cwd=root / "api")
    assert list_changed_files(root) == ["api/own.py"]


def test_guard_applies_in_worktree(root, tmp_path):
    scripts = {
        "main": [make_agent_call(API, isolation="worktree")],
        API: [build_bash_calls("touch api/own.py", "touch web/theirs.ts")],
    }
    Client(tmp_path / "client", root).run(scripts, *APPROVED)
    (worktree,) = (root / ".claude/worktrees").iterdir()
    assert list_changed_files(worktree) == ["api/own.py"]


def test_guard_applies_to_teammate(root, tmp_path):
    scripts = {
        "main": [make_agent_call(API, name=API)],
        API: [build_bash_calls("touch api/own.py", "touch web/client/new.ts")],
    }
    teams = {"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"}
    run = Client(tmp_path / "client", root).interact(scripts, *APPROVED, until=API, env=teams)
    assert "SendMessage" in run.get_tools(API)  # which only a teammate gets
    assert list_changed_files(root) == ["api/own.py"]


def test_client_prompts_once_for_both_hook_entries(root, tmp_path):
    answers = ["\r"]

    def answer_permission_prompt(screen):
        if not answers or "proceed?" not in re.sub(r"\x1b\[[\d;?]*\w", "", screen):
            return ""
        time.sleep(1.5)  # the dialog ignores input immediately after it opens
        return answers.pop()

    scripts = {"main": [make_agent_call(API)], API: build_bash_calls("touch web/theirs.ts")}
    Client(tmp_path / "client", root).interact(scripts, *APPROVED, until=API, on_screen=answer_permission_prompt)
    assert not answers
    assert list_changed_files(root) == ["web/theirs.ts"]


@pytest.mark.parametrize("opted_out", [False, True])
def test_broken_guard_blocks_only_team_agents(root, tmp_path, opted_out):
    personal = {"env": {"TEAM_CREATOR_GUARD": "off"} if opted_out else {}}
    commit_files(root, {GUARD_FILE: "raise SystemExit(1)"})
    write_files(root, {".claude/settings.local.json": personal, ".git/info/exclude": "settings.local.json"})
    scripts = {
        "main": [[make_agent_call(API), make_agent_call("general-purpose"), *build_bash_calls("touch by-main")]],
        API: build_bash_calls("touch api/own.py"),
        "general-purpose": build_bash_calls("touch by-other"),
    }
    run = Client(tmp_path / "client", root).run(scripts, *APPROVED)
    assert list_changed_files(root) == ["api/own.py"] * opted_out + ["by-main", "by-other"]
    assert ("guard could not run" in run.get_results(API)[0].text) != opted_out


def test_guard_applies_from_plugin(tmp_path):
    files = {output.path: output.text for output in render_plugin_guard(TEAM, "kit", CONFIG)}
    files[".claude-plugin/plugin.json"] = {"name": "kit"}
    files[f"agents/{REVIEWER}.md"] = f"---\nname: {REVIEWER}\ndescription: Reviews\ntools: Bash\n---\n"
    root = commit_files(tmp_path / "other", {"a.txt": "old"})
    scripts = {
        "main": [make_agent_call(f"kit:{REVIEWER}", "ours"), *build_bash_calls("touch by-main")],
        "ours": [build_bash_calls("cat a*", "rm a*")],
    }
    run = Client(tmp_path / "client", root).run(
        scripts, *APPROVED, "--plugin-dir", write_files(tmp_path / "plugin", files)
    )
    assert list_changed_files(root) == ["by-main"]
    assert run.get_results("ours")[0].text == "old"
