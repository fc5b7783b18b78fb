import pytest

from team_creator.pipeline import Options, analyze, apply
from tests.plan.support import (
    COMPONENT,
    ROUTE,
    analyze_team,
    find_owner,
    get_agent,
    get_builder_roles,
    make_commits,
    make_files,
    make_layered_app,
    make_pyproject,
)
from tests.support import run_cli, write_files

DJANGO_MODEL = "from django.db import models\n\nclass Thing(models.Model):\n    pass\n"


def make_crate(name, file_count):
    manifest = {f"crates/{name}/Cargo.toml": f'[package]\nname = "{name}"\n'}
    return manifest | make_files(f"crates/{name}/src/m{{}}.rs", file_count, "")


def make_subsystems(**file_counts):
    files = {"pyproject.toml": make_pyproject("shop")}
    for name, count in file_counts.items():
        files |= make_files(f"shop/{name}/m{{}}.py", count)
    return files


def make_local_commits(count, *names):
    return [commit for name in names for commit in make_commits(count, f"shop/{name}/m0.py", f"shop/{name}/m1.py")]


@pytest.fixture
def set_history(monkeypatch):
    def set_commits(*groups):
        commits = tuple(commit for group in groups for commit in group)
        monkeypatch.setattr("team_creator.profile.build.parse_log", lambda log: commits)

    return set_commits


# Repositories without history, with the owner of some files and of some that do not exist yet.
SHAPES = {
    "layers stay together": (
        make_layered_app(),
        {"shop/api/new.py": "backend", "shop/models/new.py": "backend", "web/src/new/Page.tsx": "frontend"},
    ),
    "a directory name alone is no domain": (
        {
            "go.mod": "module example.com/tool\n",
            **make_files("api/c{}.go", 10, "package api\n"),
            **make_files("web/m{}.go", 10, ""),
        },
        {"api/c1.go": "core", "web/m1.go": "core"},
    ),
    "a package family shares a builder, and small packages stay with the rest": (
        {
            "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\n',
            **make_crate("kit-parser", 34),
            **make_crate("kit-parser-types", 12),
            **make_crate("kit-engine", 60),
            **{path: text for name in "abcd" for path, text in make_crate(f"kit-{name}lib", 4).items()},
        },
        {
            "crates/kit-engine/tests/new.rs": "engine",
            "crates/kit-parser-types/src/m1.rs": "core",
            "crates/kit-parser/src/m1.rs": "core",
            "crates/kit-alib/src/m1.rs": "core",
            "crates/kit-new/src/lib.rs": "core",
        },
    ),
    "a language without a grammar": (
        {"Makefile": "test:\n\tgprbuild\n", **make_files("src/m{}.adb", 12, "null;\n")},
        {"src/m1.adb": "core"},
    ),
    "an infrastructure repository": (
        {"main.tf": "", **make_files("modules/net/f{}.tf", 5, ""), **make_files("modules/db/f{}.tf", 5, "")},
        {"main.tf": "infrastructure", "modules/db/f1.tf": "infrastructure"},
    ),
    "a documentation repository": (make_files("docs/page{}.md", 40, "# Page\n"), {"docs/new.md": "docs"}),
    "a repository without code": ({"README.md": "# Notes\n"}, {"README.md": "core"}),
    "tests and migrations belong to the code that they serve": (
        make_layered_app() | make_files("tests/test_{}.py", 22) | make_files("migrations/{}_step.sql", 200, ""),
        {"tests/test_new.py": "backend", "migrations/201_step.sql": "backend", "README.md": None},
    ),
    "translations get no builder": (
        {
            "composer.json": {"name": "a/site"},
            **make_files("app/C{}.php", 20, ""),
            **{f"lang/{code}/m{n}.php": "" for code in ("de", "es", "fr", "it", "nl", "pl") for n in range(20)},
        },
        {"lang/de/m1.php": "core"},
    ),
    "a parser's sample inputs get no builder": (
        make_crate("parser", 20) | make_files("crates/parser/resources/valid/case{}.py", 80),
        {"crates/parser/resources/valid/case1.py": "core"},
    ),
    "a flat directory is never split by the alphabet": (
        {f"src/{letter}{number}.c": "" for letter in "abcdefghijklmnopqrst" for number in range(20)},
        {"src/a1.c": "core", "src/t1.c": "core"},
    ),
}


@pytest.mark.parametrize(("files", "expected"), SHAPES.values(), ids=SHAPES.keys())
def test_structure_determines_owners_without_history(tmp_path, files, expected):
    team = analyze_team(tmp_path, files)
    assert {path: find_owner(team, path) for path in expected} == expected
    assert all(find_owner(team, path) for path in files if path.endswith((".py", ".tsx", ".go", ".rs", ".tf", ".php")))
    assert not any("[" in rule.pattern for rule in team.ownership)


def test_small_library_gets_one_builder_and_a_reviewer(tmp_path):
    files = {
        "pyproject.toml": make_pyproject("tiny"),
        **make_files("src/tiny/m{}.py", 8),
        **make_files("tests/test_{}.py", 30),
    }
    assert [member.name for member in analyze_team(tmp_path, files).agents] == ["tiny-core", "tiny-reviewer"]


def test_co_changed_directories_are_assigned_to_same_area(tmp_path, set_history):
    set_history(
        make_commits(60, "shop/billing/m0.py", "shop/invoices/m0.py"),
        make_commits(60, "shop/catalog/m0.py", "shop/search/m0.py"),
    )
    team = analyze_team(tmp_path, make_subsystems(billing=35, invoices=30, catalog=60, search=40))
    owners = [find_owner(team, f"shop/{name}/new.py") for name in ("billing", "invoices", "catalog", "search")]
    assert owners == ["billing-invoices", "billing-invoices", "core", "core"]
    assert len(team.ownership) == 3


def test_small_independent_directory_is_assigned_to_core_area(tmp_path, set_history):
    set_history(make_local_commits(120, "catalog"), make_local_commits(40, "billing"), make_local_commits(5, "mail"))
    team = analyze_team(tmp_path, make_subsystems(catalog=150, billing=40, mail=10))
    assert find_owner(team, "shop/mail/m0.py") == "core"
    assert find_owner(team, "shop/billing/m0.py") != find_owner(team, "shop/catalog/m0.py")


@pytest.mark.parametrize(("offset", "expected"), [(-1, {"core"}), (0, {"core", "billing"})])
def test_area_requires_min_file_count(tmp_path, set_history, offset, expected):
    set_history(make_local_commits(80, "catalog", "billing"))
    assert get_builder_roles(analyze_team(tmp_path, make_subsystems(catalog=90, billing=30 + offset))) == expected


@pytest.mark.parametrize(("file_count", "expected"), [(5, {"core"}), (6, {"backend", "frontend"})])
def test_language_area_requires_min_file_count(tmp_path, file_count, expected):
    files = {
        "pyproject.toml": make_pyproject("shop", "fastapi"),
        **make_files("shop/r{}.py", 12, ROUTE),
        "web/package.json": {},
    }
    assert (
        get_builder_roles(analyze_team(tmp_path, files | make_files("web/C{}.tsx", file_count, COMPONENT))) == expected
    )


@pytest.mark.parametrize(("spanning_count", "expected"), [(60, {"core", "billing"}), (400, {"core"})])
def test_directory_with_high_co_change_rate_gets_no_separate_area(tmp_path, set_history, spanning_count, expected):
    spanning = make_commits(spanning_count, "shop/billing/m0.py", "shop/catalog/m0.py")
    set_history(make_local_commits(400, "catalog"), make_local_commits(100, "billing"), spanning)
    assert get_builder_roles(analyze_team(tmp_path, make_subsystems(catalog=90, billing=40))) == expected


def test_sixty_independent_packages_get_few_builders_and_patterns(tmp_path):
    files = {"package.json": {"name": "mono", "workspaces": ["packages/*"]}}
    for number in range(60):
        files |= {f"packages/p{number}/package.json": {"name": f"p{number}"}, f"packages/p{number}/m.ts": ""}
    team = analyze_team(tmp_path, files)
    assert get_builder_roles(team) == {"core"}
    assert len(team.ownership) == 1


def test_area_count_is_limited(tmp_path, set_history):
    names = ["audit", "billing", "catalog", "delivery", "export", "fraud", "gifts"]
    set_history(make_local_commits(60, *names))
    assert len(get_builder_roles(analyze_team(tmp_path, make_subsystems(**dict.fromkeys(names, 32))))) == 5


@pytest.mark.parametrize("max_agents", [1, 2, 3])
def test_max_agents_leaves_no_code_unowned(tmp_path, max_agents):
    files = make_layered_app()
    team = analyze_team(tmp_path, files, max_agents=max_agents)
    assert len(team.agents) == max_agents
    assert all(find_owner(team, path) for path in files if path.endswith((".py", ".tsx")))


@pytest.mark.parametrize(("test_count", "expected"), [(9, "core"), (10, "billing")])
def test_test_subdirectory_is_assigned_to_co_changed_area(tmp_path, set_history, test_count, expected):
    set_history(
        make_commits(90, "shop/catalog/m0.py", "shop/catalog/m1.py", "tests/catalog/test_0.py"),
        make_commits(60, "shop/billing/m0.py", "shop/billing/m1.py", "tests/billing/test_0.py"),
    )
    tests = make_files("tests/catalog/test_{}.py", 12) | make_files("tests/billing/test_{}.py", test_count)
    team = analyze_team(tmp_path, make_subsystems(catalog=90, billing=40) | tests)
    assert [find_owner(team, f"tests/{name}/test_new.py") for name in ("catalog", "billing")] == ["core", expected]


@pytest.mark.parametrize(("extra_count", "expected"), [(5, None), (6, "backend")])
def test_area_with_many_top_level_directories_owns_the_root(tmp_path, extra_count, expected):
    files = make_layered_app() | {f"extra{number}/module.py": "" for number in range(extra_count)}
    assert find_owner(analyze_team(tmp_path, files), "README.md") == expected


@pytest.mark.parametrize(
    ("source_count", "page_count", "manifest_count", "docs_commit_count", "expected"),
    [
        (100, 30, 12, None, {"core", "docs", "infrastructure"}),
        (99, 30, 12, None, {"core"}),
        (100, 29, 11, None, {"core"}),
        (100, 30, 0, 4, {"core", "docs"}),
        (100, 30, 0, 3, {"core"}),
    ],
)
def test_support_builder_is_created_only_above_thresholds(
    tmp_path, set_history, source_count, page_count, manifest_count, docs_commit_count, expected
):
    if docs_commit_count:
        set_history(make_commits(docs_commit_count, "docs/p0.md"), make_local_commits(100 - docs_commit_count, "app"))
    files = make_subsystems(app=source_count) | make_files("docs/p{}.md", page_count, "# Page\n")
    files |= make_files("deploy/k{}.yaml", manifest_count, "apiVersion: v1\nkind: Service\n")
    assert get_builder_roles(analyze_team(tmp_path, files)) == expected


def test_description_uses_the_topics_of_commit_subjects(tmp_path, set_history):
    files = make_subsystems(catalog=90, billing=40) | {"shop/billing/refund.py": "", "shop/billing/tax.py": ""}
    files["shop/billing/__init__.py"] = '"""Payments and invoices."""\n'
    set_history(
        make_local_commits(80, "catalog", "billing"),
        make_commits(3, "shop/billing/refund.py", subject="fix: quickly round refunds"),
        make_commits(2, "shop/billing/tax.py", subject="Round tax"),
    )
    description = get_agent(analyze_team(tmp_path, files), "billing").description
    assert description.startswith(
        "Changes the billing Python code (Payments and invoices) in shop/billing: refunds, m0"
    )
    assert "quickly" not in description
    assert description.endswith("Not for the rest of the code (shop-core).")


def test_front_end_depends_on_back_end(tmp_path):
    team = analyze_team(tmp_path, make_layered_app())
    assert get_agent(team, "backend").description.startswith("Changes the FastAPI back end in shop: endpoints, models")
    assert (get_agent(team, "frontend").depends_on, get_agent(team, "backend").depends_on) == (("shop-backend",), ())


def test_saved_areas_are_unchanged_without_replan(tmp_path, set_history):
    root = write_files(tmp_path, make_subsystems(catalog=90, billing=40, search=40))
    set_history(make_local_commits(80, "catalog", "billing"))
    assert get_builder_roles(apply(analyze(root)).team) == {"core", "billing"}

    set_history(make_commits(90, "shop/billing/m0.py", "shop/catalog/m0.py"), make_local_commits(90, "search"))
    analysis = analyze(root)
    assert (get_builder_roles(analysis.team), analysis.update.steps) == ({"core", "billing"}, ())
    assert analysis.warnings == (
        "one builder could finish 50% of recent multi-file commits; after `analyze --replan` that would be 100%",
    )
    assert get_builder_roles(analyze(root, Options(replan=True)).team) == {"core", "search"}


@pytest.mark.parametrize(
    ("spanning_count", "local_count", "is_advised"), [(14, 86, False), (16, 84, True), (20, 9, False), (20, 10, True)]
)
def test_replan_is_advised_only_above_thresholds(tmp_path, set_history, spanning_count, local_count, is_advised):
    root = write_files(tmp_path, make_subsystems(catalog=90, billing=40))
    set_history(make_local_commits(80, "catalog", "billing"))
    apply(analyze(root))
    set_history(
        make_commits(spanning_count, "shop/billing/m0.py", "shop/catalog/m0.py"),
        make_local_commits(local_count, "catalog"),
    )
    assert bool(analyze(root).warnings) == is_advised


def test_shallow_clone_keeps_the_saved_team(tmp_path, set_history):
    root = write_files(tmp_path, make_subsystems(catalog=90, billing=40) | {"setup.py": "", ".ci/run.py": ""})
    set_history(make_local_commits(80, "catalog", "billing"))
    apply(analyze(root))
    set_history()
    assert analyze(root).update.steps == ()


def test_new_directory_gets_an_owner_without_changing_the_others(tmp_path):
    before = apply(analyze(write_files(tmp_path, make_layered_app()))).team
    after = analyze_team(tmp_path, make_files("workers/job{}.py", 3))
    assert after.ownership[1:] == before.ownership
    assert find_owner(after, "workers/new.py") == "backend"


def test_explain_prints_commit_statistics(tmp_path, set_history):
    root = write_files(tmp_path, make_subsystems(catalog=90, billing=40))
    set_history(
        make_local_commits(90, "catalog", "billing"), make_commits(20, "shop/billing/m0.py", "shop/catalog/m0.py")
    )
    assert "one builder could finish 90% of the last 200 commits" in run_cli("explain", cwd=root).out
    assert run_cli("explain", "shop/billing/", cwd=root).out.splitlines() == [
        "shop/billing (path): shop-billing owns it through the pattern /shop/billing/**",
        "  history: shop/billing changed with shop/catalog in 20 of its 110 commits",
    ]
