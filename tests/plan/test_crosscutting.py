import pytest

from team_creator.model.base import Location
from team_creator.model.commands import Command, Generated
from team_creator.model.conventions import Guide, HistoryRule, Instruction, RepositoryConventions
from team_creator.model.paths import ROOT
from team_creator.model.team import Agent, Rejection
from team_creator.plan.crosscutting import plan_architect, plan_auditor, plan_reviewer
from tests.plan.support import make_context, make_files, make_profile


@pytest.mark.parametrize(
    ("plan_role", "file_count", "expected"),
    [
        (plan_auditor, 29, Rejection),
        (plan_auditor, 30, Agent),
        (plan_architect, 149, Rejection),
        (plan_architect, 150, Agent),
    ],
)
def test_advisor_requires_min_file_count(plan_role, file_count, expected):
    guides = Guide("THREATS.md", ROOT, "security"), Guide("DESIGN.md", ROOT, "architecture")
    conventions = RepositoryConventions(
        guides=guides, instructions=(Instruction("boundary", "forbids a", ".importlinter", (ROOT,)),)
    )
    profile = make_profile(make_files("app/m{}.py", file_count), conventions=conventions)
    assert type(plan_role(make_context(profile))) is expected


def test_plan_reviewer_limits_rules_guides_and_generated_files():
    rules = tuple(HistoryRule("/app/*.py", f"/list{number}.txt", True) for number in range(4))
    guides = tuple(Guide(path, ROOT, "review") for path in ("a.md", "b.md", "c.md"))
    generated = tuple(Generated(f"/{path}", Location(path), run="make") for path in make_files("g{}.py", 6))
    profile = make_profile(["app/a.py"], conventions=RepositoryConventions(rules, guides=guides), generated=generated)
    brief = plan_reviewer(make_context(profile), ()).brief
    assert (brief.rules, brief.guides, brief.generated) == (rules[:3], ("a.md", "b.md"), generated[:5])


@pytest.mark.parametrize(("file_count", "expected"), [(7, []), (8, ["npm test"])])
def test_plan_reviewer_omits_checks_of_minor_package(file_count, expected):
    paths = make_files("app/m{}.py", 100 - file_count) | make_files("web/m{}.ts", file_count)
    profile = make_profile(paths, commands=(Command("test", "npm test", "web", False, ()),))
    assert [command.run for command in plan_reviewer(make_context(profile), ()).commands] == expected
