import re

import pytest
from msgspec.structs import replace

from team_creator.model.commands import Command
from team_creator.model.team import Agent, Link, PromptContext, Team
from team_creator.render.workflows import render_workflow_skills
from tests.cli.shop import run_analyze
from tests.client.harness import Client, make_script_tag
from tests.render.hosts.support import SAMPLE_NAMES, list_agent_names
from tests.support import commit_files, copy_sample, write_files

KINDS = ("review", "implement")


def make_builder(role, **fields):
    return Agent(
        role, f"shop-{role}", "builder", ("Read", "Edit", "Bash"), "", "", **{"owns": (f"/{role}/**",)} | fields
    )


def make_command(kind, run, cwd=".", writes=False, **fields):
    return Command(kind, run, cwd, writes, (), **fields)


REVIEWER = Agent("reviewer", "shop-reviewer", "checker", ("Read", "Bash"), "", "", "reviewer")
AUDITOR = Agent("security", "shop-security", "advisor", ("Read",), "", "", "security", watches=("/api/login.py",))
AUDITOR = replace(AUDITOR, brief=PromptContext(concerns=(Link("authentication"),)))
CLIENT = make_command("codegen", "make client", writes=True, triggers=("/api/**",))
CHECKS = (
    make_command("lint", "fix", writes=True),
    make_command("lint", "ruff check"),
    make_command("test", "pytest", "api"),
    CLIENT,
)
OWNERS = (
    make_builder("web", depends_on=("shop-api",)),
    make_builder("api", depends_on=("shop-db",), commands=CHECKS),
    make_builder("db"),
)


def render_skills(*agents, **options):
    return [output.text for output in render_workflow_skills(Team("shop", agents, ()), "skills", **options)]


def find_agent_names(text):
    return set(re.findall(r"`(shop-\w+)`", text))


def test_workflow_lists_areas_in_dependency_order():
    review, implement = render_skills(*OWNERS, REVIEWER, AUDITOR)
    assert (
        "- `shop-db`: `db/**`.\n"
        "- `shop-api`: `api/**`. Main checks: `pytest` in `api/`, `ruff check`.\n"
        "- `shop-web`: `web/**`.\n\n"
        "## Generators\n- After a change to `api/**`: `make client`\n"
    ) in implement
    assert "Start one `shop-reviewer` for each group" in review
    assert "start `shop-security`, if the change touches `api/login.py`, or other code for authentication." in review


@pytest.mark.parametrize("agents", [OWNERS, (*OWNERS, REVIEWER), (*OWNERS, AUDITOR), (REVIEWER,), (AUDITOR,)])
def test_workflows_reference_exactly_team_agents(agents):
    assert [find_agent_names(text) for text in render_skills(*agents)] == [{agent.name for agent in agents}] * len(
        KINDS
    )


def test_workflows_render_without_reviewer_and_are_omitted_for_empty_team():
    assert "Review only, and edit nothing." in render_skills(*OWNERS)[0]
    assert render_skills() == []


def test_read_only_workflow_delegates_edits_to_main_agent():
    advisors = [replace(agent, role_class="advisor", tools=("Read",)) for agent in (*OWNERS, REVIEWER)]
    review, implement = render_skills(*advisors)
    assert "give it the changed line ranges" in review
    assert "make the changes yourself" in implement
    assert "owner run its checks" not in implement


def test_largest_team_fits_80_lines():
    owns = tuple(f"/part{number}/**" for number in range(50))
    owners = [make_builder(f"a{n}", owns=owns, commands=(replace(CLIENT, run=f"make {n}"), *CHECKS)) for n in range(12)]
    for text in render_skills(*owners):
        assert text.count("\n") < 80
        assert ".team-creator.lock" in text


def test_plugin_workflow_uses_qualified_names_without_teammates():
    review, _ = render_skills(*OWNERS, REVIEWER, plugin="kit", teammates=False)
    assert (find_agent_names(review), "`kit:shop-reviewer`" in review, "start teammates" in review) == (
        set(),
        True,
        False,
    )


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_sample_workflows_reference_existing_agents(tmp_path, name):
    root = copy_sample(name, tmp_path)
    report = run_analyze(root).json
    project = report["project"]
    text = "".join((root / f".claude/skills/{project}-{kind}/SKILL.md").read_text() for kind in KINDS)
    assert sorted(set(re.findall(rf"`({project}-[\w-]+)`", text))) == list_agent_names(report)


@pytest.mark.client
@pytest.mark.parametrize("kind", KINDS)
def test_client_loads_workflow_without_expanding_paths(tmp_path, kind):
    special = make_builder("odd", owns=("/routes/$0/**", "/routes/$ARGUMENTS/**", "/a !", "/b"))
    files = render_workflow_skills(Team("shop", (special, REVIEWER), ()), ".claude/skills")
    root = commit_files(write_files(tmp_path / "shop", {output.path: output.text for output in files}))
    run = Client(tmp_path / "client", root).run({"main": []}, prompt=f"/shop-{kind} {make_script_tag('main')}")
    assert f"shop-{kind}" in run.init["skills"]
    assert f": {make_script_tag('main')}\n" in run.get_prompt("main")
    assert "`routes/$0/**`, `routes/$ARGUMENTS/**`, ` a ! ` and `b`" in run.get_prompt("main")
