"""Commands and co-change rules that an area does not need."""

import pytest
from msgspec.structs import replace

from team_creator.model.base import Location
from team_creator.model.commands import Command
from team_creator.model.conventions import HistoryRule, Instruction, RepositoryConventions
from team_creator.model.packages import Package
from team_creator.plan.builders import plan_builders
from tests.plan.support import make_context, make_profile
from tests.support import write_files


def list_runs(paths, command, role, domain, others=(), **fields):
    """Return the command lines of `role`, which owns `a/`, beside a builder that owns the Python code in `product/`."""
    profile = make_profile([*paths, "product/m.py"], commands=(command, *others), **fields)
    context = make_context(profile, {role: (domain,)}, **{role: "/a/**", "product": "/product/**"})
    return [item.run for item in plan_builders(context, False)[0].commands]


@pytest.mark.parametrize(
    ("page_count", "run", "is_listed"), [(3, "pytest", True), (4, "pytest", False), (4, "make test-docs", True)]
)
def test_docs_builder_omits_code_suites(page_count, run, is_listed):
    paths = ["a/conf.py", *(f"a/{number}.md" for number in range(page_count))]
    assert list_runs(paths, Command("test", run, ".", False, ()), "docs", "docs") == [run] * is_listed


@pytest.mark.parametrize(("domain", "expected"), [("frontend", []), ("api", ["yarn db:migrate"])])
def test_frontend_omits_migration_step(domain, expected):
    assert list_runs(["a/m.ts"], Command("setup", "yarn db:migrate", ".", False, ()), "core", domain) == expected


@pytest.mark.parametrize(("cwd", "expected"), [("a", ["migrate"]), ("b", [])])
def test_builder_omits_migrations_of_another_package(cwd, expected):
    packages = tuple(
        Package(path=name, name=name, ecosystem="npm", manifests=(f"{name}/package.json",)) for name in "ab"
    )
    command = Command("migrate", "migrate", cwd, True, (), domains=("database",))
    assert list_runs(["a/m.ts", "b/m.ts"], command, "core", "database", packages=packages) == expected


@pytest.mark.parametrize(
    ("trigger", "partner", "is_listed"),
    [
        ("/src/cli/*.rs", "/src/cli.rs", False),
        ("/src/cli/*.rs", "/src/codes.rs", True),
        ("/app/controllers/*.rb", "/config/routes.rb", False),
        ("/src/*/mod.rs", "/src/lib.rs", False),
        ("/app/Http/Controllers/*.php", "/routes/api.php", False),
        ("/assets/less/*.less", "/assets/css/style.css", False),
        ("/src/config/*.rs", "/config-schema.json", False),
        ("/shop/views/*.py", "/shop/urls.py", False),
    ],
)
def test_rules_omit_framework_conventions(trigger, partner, is_listed):
    rules = (HistoryRule(trigger=trigger, partner=partner, on_add=True),)
    assert bool(make_context(make_profile(conventions=RepositoryConventions(rules))).rules) == is_listed


@pytest.mark.parametrize(
    ("fields", "is_listed"),
    [
        ({"languages": ("Python",)}, False),
        ({"languages": ("HCL",)}, True),
        ({}, True),
        ({"languages": ("Python",), "cwd": "a"}, True),
    ],
)
def test_infrastructure_builder_omits_product_linters(fields, is_listed):
    command = replace(Command("lint", "lint", ".", False, ()), **fields)
    assert list_runs(["a/m.tf", "a/m.py"], command, "infrastructure", "infrastructure") == ["lint"] * is_listed


@pytest.mark.parametrize(("trigger", "expected"), [("/a/*.ts", ["verify"]), ("/*.toml", [])])
def test_ci_check_goes_to_owner_of_its_triggers(trigger, expected):
    command = Command("check", "verify", ".", False, (), triggers=(trigger,))
    assert list_runs(["a/m.ts", "pyproject.toml"], command, "core", "api") == expected


@pytest.mark.parametrize(("file_count", "expected"), [(9, ["e2e"]), (10, [])])
def test_end_to_end_suite_requires_its_language(file_count, expected):
    command = Command("test", "e2e", ".", False, (), ("Go",), label="End-to-end tests", domains=("tests", "frontend"))
    paths = ["a/embed.go", *(f"a/m{number}.ts" for number in range(file_count))]
    assert list_runs(paths, command, "core", "frontend") == expected


def test_docs_builder_prefers_its_own_build():
    reference, manual = (
        Command("docs", run, cwd, False, (), domains=("docs",)) for run, cwd in (("typedoc", "."), ("sphinx", "a"))
    )
    assert list_runs(["a/index.md"], reference, "docs", "docs", (manual,)) == ["sphinx"]


@pytest.mark.parametrize(("kinds", "expected"), [(("build", "test"), [True, False]), (("build",), [True, True])])
def test_repository_build_is_not_repeated(kinds, expected):
    commands = tuple(Command(kind, kind, ".", False, ()) for kind in kinds)
    context = make_context(make_profile(["a/m.go", "b/m.go"], commands=commands), one="/a/**", two="/b/**")
    assert [commands[0] in agent.commands for agent in plan_builders(context, False)] == expected


@pytest.mark.parametrize(("run", "is_listed"), [("npm test", False), ("npm test:2", False), ("npm testing", True)])
def test_builder_omits_prohibited_command(run, is_listed):
    prohibition = Instruction("prohibition", '"Do not run `npm test` here."', "CONTRIBUTING.md", (".",))
    conventions = RepositoryConventions(instructions=(prohibition,))
    command = Command("test", run, ".", False, ())
    assert list_runs(["a/m.ts"], command, "core", "api", conventions=conventions) == [run] * is_listed
    configured = replace(command, evidence=(Location("team-creator.toml"),))
    assert list_runs(["a/m.ts"], configured, "core", "api", conventions=conventions) == [run]


@pytest.mark.parametrize(
    ("kind", "run", "fields", "is_listed"),
    [
        ("codegen", "make generate", {}, True),
        ("codegen", "make generate-diagram", {}, False),
        ("codegen", "make generate-diagram", {"is_verified": True}, True),
        ("codegen", "make baseline", {"triggers": ("/b/*.go",)}, False),
        ("lint", "make lint", {"side_effect": "ships"}, False),
        ("build", "make build", {}, True),
        ("build", "go build", {"languages": ("Go",)}, False),
        ("build", "go build", {"languages": ("Go",), "evidence": (Location("README.md"),)}, True),
    ],
)
def test_builder_gets_generator_or_build_only_with_known_use(kind, run, fields, is_listed):
    command, test = replace(Command(kind, run, ".", True, ()), **fields), Command("test", "test", ".", False, ())
    assert (run in list_runs(["a/m.go"], command, "core", "api", (test,))) == is_listed


@pytest.mark.parametrize(("trigger", "partner", "is_listed"), [("a.html", "b.py", False), ("b.py", "a.html", True)])
def test_rules_lead_from_programs_to_templates(trigger, partner, is_listed):
    conventions = RepositoryConventions((HistoryRule(f"/{trigger}", f"/{partner}", False),))
    assert bool(make_context(make_profile([trigger, partner], conventions=conventions)).rules) == is_listed


@pytest.mark.parametrize(
    ("text", "is_listed"), [("# Options\n", True), ("<!-- START: AUTOMATICALLY GENERATED -->", False)]
)
def test_rules_omit_partly_generated_partner(tmp_path, text, is_listed):
    root = write_files(tmp_path, {"a.go": "", "a.md": text})
    conventions = RepositoryConventions((HistoryRule("/a.go", "/a.md", False),))
    assert bool(make_context(make_profile(["a.go", "a.md"], root, conventions=conventions)).rules) == is_listed
