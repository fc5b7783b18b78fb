import pytest

from team_creator.model.base import Location
from team_creator.model.code import Definition
from team_creator.model.commands import Command, Generated
from team_creator.model.conventions import HistoryRule, RepositoryConventions
from team_creator.model.paths import ROOT
from team_creator.plan.builders import _list_generators, plan_builders
from tests.plan.support import make_context, make_files, make_profile
from tests.support import write_files


def plan_builder(paths, **fields):
    return plan_builders(make_context(make_profile(paths, **fields)), False)[0]


@pytest.mark.parametrize(("file_count", "expected"), [(4, ()), (5, ("tests", "docs"))])
def test_plan_builders_adds_domains_for_enough_tests_and_documents(file_count, expected):
    assert (
        plan_builder(make_files("tests/test_{}.py", file_count) | make_files("docs/p{}.md", file_count)).domains
        == expected
    )


@pytest.mark.parametrize(
    ("file_counts", "expected"),
    [
        ({"py": 76, "go": 24}, ["Python"]),
        ({"py": 75, "go": 25}, ["Go", "Python"]),
        ({"py": 4, "go": 4, "rs": 3}, ["Go", "Python"]),
    ],
)
def test_plan_builders_lists_two_main_languages(file_counts, expected):
    paths = [f"app/m{number}.{suffix}" for suffix, count in file_counts.items() for number in range(count)]
    assert [item.name for item in plan_builder(paths).brief.stack] == expected


@pytest.mark.parametrize(("domains", "expected"), [(("database", "api"), ("core",)), (("database", "jobs", "api"), ())])
def test_plan_builders_links_client_to_area_whose_main_domains_include_api(domains, expected):
    profile = make_profile(["app/a.py", "web/a.ts"])
    context = make_context(profile, {"core": domains, "frontend": ("frontend",)}, core="/app/**", frontend="/web/**")
    assert plan_builders(context, False)[1].depends_on == expected


def test_plan_builders_limits_rules_and_generated_files():
    rules = tuple(HistoryRule("/app/*.py", f"/list{number}.txt", True) for number in range(5))
    outputs = make_files("out/g{}.py", 31)
    generated = tuple(Generated(f"/{path}", Location(path)) for path in outputs)
    brief = plan_builder(["app/a.py", *outputs], conventions=RepositoryConventions(rules), generated=generated).brief
    assert (brief.rules, brief.generated) == (rules[:4], generated[:30])


@pytest.mark.parametrize(("repeat_count", "expected"), [(99, "/schema.py"), (100, "/d1/api.py")])
def test_plan_builders_prefers_distinct_names_among_first_generated_files(repeat_count, expected):
    paths = [*make_files("d{}/api.py", repeat_count), "schema.py"]
    generated = tuple(Generated(f"/{path}", Location(path)) for path in paths)
    assert plan_builder(paths, generated=generated).brief.generated[1].pattern == expected


def test_list_generators_keeps_first_four():
    commands = [Command("codegen", f"make g{number}", ROOT, True, (), triggers=("/a.py",)) for number in range(5)]
    assert _list_generators("core", make_context(make_profile(["a.py"], commands=commands))) == commands[:4]


def test_plan_builders_limits_evidence():
    paths = make_files("app/m{}.py", 5)
    profile = make_profile(paths, definitions=[Definition("job", "", Location(path)) for path in paths])
    assert len(plan_builders(make_context(profile, {"core": ("jobs",)}), False)[0].evidence) == 4


def test_plan_builders_limits_tagged_suites(tmp_path):
    files = make_files("suite{}/a_test.go", 3, "//go:build integration\n") | {"main.go": ""}
    commands = (Command("test", "go test ./...", ROOT, False, ()),)
    builder = plan_builder(files, root=write_files(tmp_path, files), commands=commands)
    assert [command.run.split()[-1] for command in builder.commands] == ["./...", "./suite0", "./suite1"]
