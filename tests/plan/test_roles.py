import pytest

from team_creator.pipeline import Options, analyze, apply
from tests.plan.support import (
    analyze_team,
    find_owner,
    get_agent,
    get_builder_roles,
    make_files,
    make_layered_app,
    make_pyproject,
)
from tests.support import write_files


def get_roles(team):
    return {member.role for member in team.agents}


def test_role_class_determines_tools(tmp_path):
    files = {**make_layered_app(), "docs/threat-model.md": "Clients are untrusted. " * 50}
    team = analyze_team(tmp_path, files)
    assert get_agent(team, "backend").tools == ("Read", "Edit", "Write", "Bash")
    assert get_agent(team, "reviewer").tools == ("Read", "Bash")
    assert get_agent(team, "security").tools == ("Read", "Grep", "Glob")
    assert {member.tools for member in analyze_team(tmp_path, read_only=True).agents} == {("Read", "Grep", "Glob")}


def test_description_names_paths_and_neighbour(tmp_path):
    description = get_agent(analyze_team(tmp_path, make_layered_app()), "backend").description
    assert " in shop: " in description
    assert "pricing" in description
    assert "Not for " in description


def test_description_length_is_limited_for_long_names(tmp_path):
    directory = "/".join(["a-very-long-directory-name-abc" * 3] * 4)
    team = analyze_team(tmp_path, {"pyproject.toml": make_pyproject("n" * 200), **make_files(directory + "/m{}.py", 8)})
    assert max(len(member.description) for member in team.agents) <= 250


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"package.json": {"name": "@acme/root"}}, "acme"),
        ({"package.json": {"name": "@acme/Shop.UI"}}, "shop-ui"),
        ({"go.mod": "module example.com/acme/tool/v2\n"}, "tool"),
        ({"package.json": {"name": "../../x\n---"}}, "x"),
        ({}, "my-cafe"),
    ],
)
def test_project_name_comes_from_manifest_or_directory(tmp_path, files, expected):
    assert analyze_team(tmp_path / "My Café", {"a.js": "", **files}).project == expected


def test_agent_names_avoid_those_of_user_agents(tmp_path):
    write_files(tmp_path, make_layered_app())
    apply(analyze(tmp_path, Options(max_agents=1)))
    template = "---\nname: {}\ndescription: Mine\n---\n"
    write_files(
        tmp_path,
        {".claude/agents/a.md": template.format("shop-backend"), ".claude/agents/b.md": template.format("code-review")},
    )
    team = analyze_team(tmp_path, max_agents=12)
    assert get_agent(team, "backend").name == "shop-backend-team"
    assert {entry.name: entry.overlaps for entry in team.foreign} == {
        "shop-backend": ("shop-backend-team",),
        "code-review": ("shop-reviewer",),
    }


def test_ownership_is_unchanged_by_new_files_in_areas(tmp_path):
    before = apply(analyze(write_files(tmp_path, make_layered_app()))).team
    grown = analyze_team(
        tmp_path,
        make_files("shop/shipping/m{}.py", 90) | make_files("shop/tax/m{}.py", 80) | make_files("shop/mail/m{}.py", 70),
    )
    assert grown.ownership == before.ownership


def test_ownership_extends_to_new_directories(tmp_path):
    before = apply(analyze(write_files(tmp_path, make_layered_app()))).team
    team = analyze_team(
        tmp_path, {"agent/go.mod": "module agent\n", **make_files("agent/m{}.go", 30, ""), "extra/one.py": ""}
    )
    assert find_owner(team, "agent/m1.go") == "agent"
    assert find_owner(team, "extra/one.py") == "backend"
    assert team.ownership[-len(before.ownership) :] == before.ownership


def test_files_of_dropped_role_are_reassigned_to_nearest_builder(tmp_path):
    team = analyze_team(tmp_path, {**make_layered_app(), "team-creator.toml": "[roles.frontend]\ndrop = true\n"})
    assert "frontend" not in get_roles(team)
    assert find_owner(team, "web/src/Card1.tsx") == "backend"


def test_generic_team_merges_areas_by_domain(tmp_path):
    files = make_layered_app() | {"quotes/go.mod": "module quotes\n"} | make_files("quotes/m{}.go", 30, "")
    assert "quotes" in get_builder_roles(analyze_team(tmp_path, files))
    team = analyze_team(tmp_path, generic=True)
    assert get_roles(team) == {"backend", "frontend", "core", "reviewer"}
    assert "**/routers/**" in get_agent(team, "backend").brief.finders


def test_misspelled_role_is_reported_even_if_dropped(tmp_path):
    analysis = analyze(
        write_files(tmp_path, {**make_layered_app(), "team-creator.toml": "[roles.reviwer]\ndrop = true\n"})
    )
    assert "did you mean `reviewer`?" in analysis.report["diagnostics"][0]["message"]
