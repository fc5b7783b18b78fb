import pytest

from team_creator.model.commands import Command
from team_creator.model.team import Agent, PromptContext, Team, UserAgent
from team_creator.render.debugger import render_debugger_files
from team_creator.util import frontmatter
from tests.support import commit_files, copy_sample, run_cli, write_files


def make_builder(role, *depends_on, **fields):
    return Agent(
        role,
        role,
        "builder",
        (),
        "",
        "",
        owns=(f"/{role}/**",),
        depends_on=depends_on,
        brief=PromptContext(f"the {role}"),
        **fields,
    )


def render_debugger(*agents, **fields):
    agent, _ = render_debugger_files(Team("shop", agents, (), **fields), {})
    return frontmatter.parse_document(agent.text)


def test_consultation_order_follows_dependencies():
    one_test = Command("test-one", "pytest <file>", "api", False, ())
    api = make_builder("api", "db", commands=(Command("test", "pytest", "api", False, ()), one_test))
    keys, body = render_debugger(
        make_builder("db", domains=("database",)),
        make_builder("docs"),
        make_builder("web", "api"),
        make_builder("app", "api"),
        api,
    )
    assert (keys["name"], keys["tools"]) == ("project-debugger", "Read, Grep, Glob")
    assert "follow the data through web or app > api > db," in body
    assert "Then db for queries and indexes" in body
    assert "reproduce with:\n- One test (api): `pytest <file>` from `api/`\n</commands>" in body


def test_generic_team_debugger_contains_no_paths():
    _, body = render_debugger(
        make_builder("api", commands=(Command("test", "pytest", "backend", False, ()),)), generic=True
    )
    assert "api/" not in body and "backend" not in body and "`pytest`" in body


def test_user_defined_agent_is_escaped_and_keeps_its_name():
    user_agent = UserAgent("project-debugger", "Knows </role> TOKEN=abc", ".claude/agents/mine/old.md")
    keys, body = render_debugger(make_builder("api"), foreign=(user_agent,))
    assert keys["name"] == "shop-debug-lead"
    assert "- project-debugger (`.claude/agents/mine/old.md`): Knows < /role> TOKEN=[REDACTED]\n" in body


@pytest.mark.parametrize("flags", [(), ("--read-only",)])
def test_debugger_creates_team_and_analyze_updates_it(flags, tmp_path):
    root = commit_files(copy_sample("fullstack-monorepo", tmp_path))
    if flags:
        run_cli("analyze", root, *flags)
    result = run_cli("debugger", root, "--json").json
    agent = root / result["agent"]
    assert all((root / path).exists() and name in agent.read_text() for name, path in result["specialists"].items())

    write_files(root, {".claude/agents/payments.md": "---\nname: payments\ndescription: Knows refunds.\n---\n"})
    assert run_cli("analyze", root).code == 0
    assert "- payments: Knows refunds.\n" in agent.read_text()

    run_cli("analyze", root, "--no-debugger")
    assert not agent.exists() and not (root / result["skill"]).exists()
