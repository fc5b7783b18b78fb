"""Run each skill in the real client. In print mode, a call that would need user approval fails."""

import json
import sys
from pathlib import Path

import pytest

from tests.client.harness import Client, make_agent_call, make_script_tag, make_tool_call
from tests.debug_reports.support import REPORT, REPORTS, write_shop_repository
from tests.plugin.support import PLUGIN, Skill, make_input_write_call
from tests.support import commit_files, run_cli, run_git, write_files

pytestmark = pytest.mark.client

READ_TOOLS = ["Glob", "Grep", "Read"]
TRACE = 'Traceback (most recent call last):\n  File "/app/shop/cart.py", line 2, in total\nTypeError: {"a": 1}\n'
# Long and containing JSON: the client would require approval for either in a here-document.
LONG_REPORT = REPORT + "\n## Log\n\n```\n" + '{"total": 100}\n' * 1000 + "```\n"


@pytest.fixture
def project(tmp_path):
    return commit_files(write_shop_repository(tmp_path / "shop"), {"pyproject.toml": '[project]\nname = "shop"\n'})


def run_slash_command(project, command, steps, *flags, failing=(), **scripts):
    """Run the slash `command`, and return the run and each tool call's output. Only steps in `failing` may fail."""
    client = Client(project.parent / f"client-{len(list(project.parent.iterdir()))}", project)
    run = client.run(
        {"main": steps, **scripts}, "--plugin-dir", PLUGIN, *flags, prompt=f"/{command} {make_script_tag('main')}"
    )
    results = run.get_results("main")
    assert len(results) == len(steps)
    assert [(n, result.text) for n, result in enumerate(results) if result.failed != (n in failing)] == []
    assert run.events[-1]["permission_denials"] == []
    assert not (project / ".team-creator-input").exists()
    return run, [result.text for result in results]


def test_generate_agent_team_adds_notes_and_removes_team(project):
    skill, agent = Skill.load("generate-agent-team"), project / ".claude/agents/shop-reviewer.md"
    note = {"role": "shop-reviewer", "text": "Totals are plain sums.", "path": "shop/cart.py", "quote": "sum(prices)"}
    steps = [
        skill.make_bash_call("analyze OPTIONS", OPTIONS=""),
        skill.make_bash_call("verify --install --dry-run"),
        make_agent_call("team-creator:team-architect", "architect"),
        make_input_write_call(project, json.dumps([note])),
        skill.make_bash_call("note add --take"),
        skill.make_bash_call("explain NAME", NAME="shop-reviewer"),
        skill.make_bash_call("check"),
    ]
    run, _ = run_slash_command(
        project, "generate-agent-team --deep", steps, architect=[make_tool_call("Read", file_path=str(agent))]
    )
    assert run.get_tools("architect") == READ_TOOLS
    assert "name: shop-reviewer" in run.get_results("architect")[0].text
    assert "- Totals are plain sums.\n" in agent.read_text()

    run_slash_command(project, "generate-agent-team remove", [skill.make_bash_call("remove")])
    assert not agent.exists()


def test_generate_agent_team_verifies_but_does_not_preapprove_proposals(project):
    config = '[[commands]]\nkind = "lint"\nrun = "git --version"\n'
    assert run_cli("analyze", write_files(project, {"team-creator.toml": config})).code == 0
    skill = Skill.load("generate-agent-team")
    values = {"KIND": "check", "COMMAND": "'touch ran'", "DIR": ".", "OLD": "''"}
    steps = [
        skill.make_bash_call("verify --save --yes --timeout 120"),
        skill.make_bash_call("--try KIND COMMAND --cwd DIR --replaces OLD", **values),
    ]
    prompt = f"/generate-agent-team verify {make_script_tag('main')}"
    run = Client(project.parent / "client", project).run({"main": steps}, "--plugin-dir", PLUGIN, prompt=prompt)
    assert "Saved in .team-creator.lock" in run.get_results("main")[0].text
    assert (len(run.events[-1]["permission_denials"]), (project / "ran").exists()) == (1, False)


def test_generate_debugger_runs_immediately_and_via_generated_skill(project):
    def make_debug_steps(skill, agent):
        route, save = skill.make_bash_call("route < .team-creator-input"), skill.make_bash_call("report save --take")
        by_name = skill.make_bash_call("route PATH...", PATH="shop/cart.py")
        return [
            make_input_write_call(project, TRACE),
            route,
            by_name,
            make_agent_call(agent, "debugger"),
            make_input_write_call(project, LONG_REPORT),
            save,
        ]

    skill, written = Skill.load("generate-debugger"), project / ".claude/skills/shop-debug/SKILL.md"
    steps = [
        skill.make_bash_call("debugger"),
        make_tool_call("Read", file_path=str(written)),
        *make_debug_steps(skill, "team-creator:stand-in"),
    ]
    run, outputs = run_slash_command(project, "generate-debugger totals are wrong", steps)
    assert "Skill: .claude/skills/shop-debug/SKILL.md" in outputs[0]
    assert "shop/cart.py" in outputs[3]
    assert run.get_tools("debugger") == READ_TOOLS

    run, _ = run_slash_command(
        project, "shop-debug totals are wrong", make_debug_steps(Skill(written.read_text()), "project-debugger")
    )
    assert run.get_tools("debugger") == READ_TOOLS
    assert [file.read_text() for file in (project / REPORTS).iterdir()] == [LONG_REPORT] * 2


def make_draft_steps(skill, project, report):
    take = skill.make_bash_call("jira draft REPORT --take", REPORT=report)
    return [
        skill.make_bash_call("jira draft REPORT", REPORT=report),
        *(
            make_agent_call("team-creator:implementation-planner", "planner"),
            make_input_write_call(project, "## Steps\n1. Subtract."),
            take,
        ),
        *(
            make_agent_call("team-creator:jira-writer", "writer"),
            make_input_write_call(project, "## Summary\nCoupons are ignored"),
            take,
        ),
    ]


def test_generate_jira_task_without_server_writes_draft(project):
    skill, report = Skill.load("generate-jira-task"), run_cli("report", "save", cwd=project, stdin=REPORT).out.strip()
    steps = [skill.make_bash_call("jira prepare REPORT --json", REPORT=""), *make_draft_steps(skill, project, report)]
    run, outputs = run_slash_command(project, "generate-jira-task", steps)
    assert (run.get_tools("planner"), run.get_tools("writer")) == (READ_TOOLS, ["Read"])
    draft = (project / outputs[-1].strip()).read_text()
    assert draft.startswith("# Coupons are ignored\n")
    assert "## Steps\n\n1. Subtract." in draft


@pytest.mark.parametrize(
    ("generation", "projects", "type_key"),
    [("v1", "getVisibleJiraProjects", "issueTypeName"), ("v2", "listJiraProjects", "issueType")],
)
def test_generate_jira_task_creates_one_issue(generation, projects, type_key, project, tmp_path):
    skill, report = Skill.load("generate-jira-task"), run_cli("report", "save", cwd=project, stdin=REPORT).out.strip()
    server = {
        "command": sys.executable,
        "args": [str(Path(__file__).with_name("jira_server.py")), generation, str(tmp_path / "issues")],
    }
    issue = run_cli("jira", "draft", "--json", cwd=project).json

    def make_mcp_call(name, **arguments):
        assert f"{name}`" in (PLUGIN / "skills/generate-jira-task/SKILL.md").read_text()
        return make_tool_call(f"mcp__atlassian__{name}", **arguments)

    fields = {
        "projectKey": "SHOP",
        type_key: issue["issue_type"],
        **{key: issue[key] for key in ("summary", "description")},
    }
    search = make_mcp_call("searchJiraIssuesUsingJql", cloudId="site-1", jql=issue["duplicate_jql"]["exact"])
    claim = skill.make_bash_call("jira claim REPORT", REPORT=report)
    steps = [
        make_mcp_call("getAccessibleAtlassianResources"),
        make_mcp_call(projects, cloudId="site-1"),
        skill.make_bash_call("jira project KEY --cloud-id CLOUD_ID", KEY="SHOP", CLOUD_ID="site-1"),
        search,
        claim,
        make_mcp_call("createJiraIssue", cloudId="site-1", **fields),
        search,
        skill.make_bash_call("jira record REPORT --key ISSUE", REPORT=report, ISSUE="SHOP-1"),
        claim,
    ]
    # The skill cannot know the server's prefix, so approving its tools is left to the user.
    flags = "--mcp-config", json.dumps({"mcpServers": {"atlassian": server}}), "--allowedTools", "mcp__atlassian"
    _, outputs = run_slash_command(project, "generate-jira-task", steps, *flags, failing=[8])
    assert (outputs[3], outputs[6]) == ("[]", '["SHOP-1"]')
    assert "already filed as SHOP-1" in outputs[8]
    assert json.loads((project / ".claude/jira-project.json").read_text()) == {
        "projectKey": "SHOP",
        "cloudId": "site-1",
    }


def test_teams_dag_shows_tasks(project):
    task = {"id": "1", "subject": "Subtract the discount", "status": "pending", "blocks": [], "blockedBy": []}
    write_files(project, {"tasks/1.json": task})
    step = Skill.load("teams-dag").make_bash_call("tasks ARGUMENTS", ARGUMENTS="show --dir tasks")
    assert "Subtract the discount" in run_slash_command(project, "teams-dag", [step])[1][0]


def test_checkpoint_skill_creates_checkpoint(project):
    # The client reserves the unprefixed `/checkpoint` for a built-in command.
    run_git(project, "config", "user.name", "Test")
    run_git(project, "config", "user.email", "test@example.com")
    step = Skill.load("checkpoint").make_bash_call("checkpoint ARGUMENTS", ARGUMENTS="create --agent shop-api")
    run_slash_command(project, "team-creator:checkpoint", [step])
    assert "shop-api" in run_cli("checkpoint", "show", cwd=project).out
