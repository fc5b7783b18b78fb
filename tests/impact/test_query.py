"""The tests, commands and companions of a change."""

import os

import pytest

from team_creator.hook import impact_commands, impact_companions, impact_ranking
from team_creator.hook.impact_companions import MIN_REGISTERED_FILES
from team_creator.hook.impact_references import list_import_keys, list_module_keys
from tests.impact.support import PYTEST, RUFF, VITEST, list_command_lines, make_command_entry, query_impact
from tests.support import commit_files, run_git, write_files

IMPORTS = {
    "python module": ("t/a.py", "import shop.api.orders", "src/shop/api/orders.py"),
    "python name": ("t/a.py", "from shop.api import (\n  users,\n  orders)", "shop/api/orders.py"),
    "python relative": ("shop/api/tests/a.py", "from ..orders import x", "shop/api/orders.py"),
    "python package": ("t/a.py", "from shop.api import x", "shop/api/__init__.py"),
    "javascript relative": ("ui/t/a.ts", "import {\n a } from '../cart-item.js'", "ui/cart-item.ts"),
    "javascript alias": ("a.ts", "const a = require('@/cart/view')", "src/cart/view/index.tsx"),
    "javascript top-level alias": ("web/t/a.ts", "import i18n from '@/i18n'", "web/src/i18n.ts"),
    "go": ("a_test.go", 'import (\n\tdb "example.com/shop/store/sql"\n)', "store/sql/conn.go"),
    "rust": ("tests/a.rs", "use shop::cart::Item;", "shop/cart.rs"),
    "java": ("A.java", "import com.shop.cart.CartItem;", "src/main/java/com/shop/cart/CartItem.java"),
    "php": ("A.php", "use App\\Models\\User;", "app/Models/User.php"),
    "elixir": ("a.exs", "  alias Shop.CartItem", "lib/shop/cart_item.ex"),
    "c": ("a.c", '#include "net/socket.h"', "src/net/socket.c"),
}


@pytest.mark.parametrize(("importer", "text", "target"), IMPORTS.values(), ids=IMPORTS.keys())
def test_import_key_matches_only_imported_module(importer, text, target):
    keys = list_import_keys(importer, text.encode())
    assert keys & list_module_keys(target)
    assert not keys & list_module_keys(f"other/module{os.path.splitext(target)[1]}")


@pytest.mark.parametrize(
    ("path", "test", "reason"),
    [
        ("shop/cart.py", "tests/test_cart.py", "is named after shop/cart.py"),
        ("shop/orders.py", "tests/test_checkout.py", "imports shop/orders.py"),
        ("shop/tax.py", "tests/test_prices.py", "uses a name that shop/tax.py defines"),
        ("tests/test_cart.py", "tests/test_cart.py", "is changed"),
    ],
)
def test_query_returns_top_ranked_test_with_reason_and_per_file_commands(root, path, test, reason):
    report = query_impact(root, path)
    assert report["tests"][0] == {"path": test, "reason": reason}
    assert list_command_lines(report) == [f"uv run ruff check {path}", f"uv run pytest {test}"]
    assert report["agents"] == ["api"]


def test_history_relates_tests_except_in_shallow_clone(root, tmp_path):
    for index in range(3):
        commit_files(root, {"rates.csv": str(index), "tests/test_prices.py": f"# {index}"})
    report = query_impact(root, "rates.csv")
    assert report["tests"] == [{"path": "tests/test_prices.py", "reason": "has changed together with rates.csv"}]
    assert list_command_lines(report) == ["uv run pytest tests/test_prices.py"]
    run_git(tmp_path, "clone", "-q", "--depth=1", root.as_uri(), "shallow")
    assert query_impact(tmp_path / "shallow", "rates.csv")["tests"] == []
    assert query_impact(tmp_path / "shallow", "shop/cart.py")["tests"][0]["path"] == "tests/test_cart.py"


def test_single_shared_commit_requires_no_test(root):
    commit_files(root, {"rates.csv": "", "tests/test_prices.py": "", **{f"{n}.txt": "" for n in range(12)}})
    report = query_impact(root, "rates.csv")
    assert (len(report["tests"]), list_command_lines(report)) == (1, [])


def test_uncommitted_change_in_worktree_includes_new_files(root, tmp_path):
    run_git(root, "worktree", "add", "-q", str(tmp_path / "tree"))
    tree = tmp_path / "tree"
    assert query_impact(tree, "shop/untested.py")["commands"][-1]["run"] == "make test"
    write_files(tree, {"shop/untested.py": "x = 2\n", "tests/test_new.py": "import shop.untested", "a.log": ""})
    (tree / "README.md").unlink()
    report = query_impact(tree)
    assert report["paths"] == ["README.md", "shop/untested.py", "tests/test_new.py"]
    assert list_command_lines(report)[-1] == "uv run pytest tests/test_new.py"
    assert query_impact(root)["paths"] == []


def test_edited_test_invalidates_its_cached_references(root):
    assert list_command_lines(query_impact(root, "shop/untested.py"))[-1] == "make test"
    write_files(root, {"tests/test_cart.py": "from shop.untested import x"})
    assert list_command_lines(query_impact(root, "shop/untested.py"))[-1] == "uv run pytest tests/test_cart.py"


@pytest.mark.parametrize("path", ["README.md", "web/package.json", "tests/fixtures/a.py", ".claude/hooks/a.py"])
def test_non_source_change_yields_no_commands(root, path):
    assert query_impact(root, path)["commands"] == []


def test_end_to_end_test_gets_its_own_optional_command(root):
    commands = query_impact(root, "web/src/menu.ts")["commands"]
    assert [(command["run"], command["cwd"], command["required"]) for command in commands] == [
        ("pnpm test src/page.test.ts", "web", True),
        ("pnpm e2e e2e/menu.spec.ts", "web", False),
    ]


def test_commands_are_ordered_by_generators_then_cost(root):
    commands = [
        make_command_entry("check", "make slow", duration="long"),
        make_command_entry("typecheck", "mypy", duration="minutes"),
        make_command_entry("check", "make docs", triggers=["*.md"]),
        PYTEST | {"duration": "long"},
        make_command_entry("codegen", "make api", triggers=["/shop/"], outputs=["/shop/tax.py"]),
    ]
    report = query_impact(root, "shop/cart.py", commands=commands)
    assert list_command_lines(report) == ["make api", "uv run pytest tests/test_cart.py", "mypy", "make slow"]
    assert [command["duration"] for command in report["commands"]] == ["", "", "minutes", "long"]
    assert "make api" not in list_command_lines(query_impact(root, "shop/tax.py", commands=commands))


def test_deleted_file_is_not_passed_to_linter(root):
    (root / "shop/cart.py").unlink()
    report = query_impact(root, commands=[RUFF, make_command_entry("typecheck", "mypy", "mypy <files>"), PYTEST])
    assert list_command_lines(report) == ["uv run pytest tests/test_cart.py", "mypy"]


def test_type_checker_is_not_narrowed_to_a_test(root):
    commands = [make_command_entry("typecheck", "mypy", "mypy <files>")]
    assert list_command_lines(query_impact(root, "shop/cart.py", commands=commands)) == ["mypy shop/cart.py"]
    assert list_command_lines(query_impact(root, "tests/test_cart.py", commands=commands)) == ["mypy"]


@pytest.mark.parametrize(("minimum", "expected"), [(0.0, {"cart", "prices", "checkout"}), (1.0, {"cart", "checkout"})])
def test_weakly_related_test_runs_only_if_it_imports_the_file(root, monkeypatch, minimum, expected):
    monkeypatch.setattr(impact_ranking, "MIN_RELATIVE_ODDS", minimum)
    monkeypatch.setattr(impact_ranking, "MIN_INDIRECT_ODDS", 1.0)
    tests = {"cart": "from shop.cart import add_item", "prices": "add_item", "checkout": "import shop.cart"}
    write_files(root, {f"tests/test_{name}.py": text for name, text in tests.items()})
    [run] = list_command_lines(query_impact(root, "shop/cart.py", commands=[PYTEST]))
    assert {name for name in tests if name in run} == expected


def test_package_with_inline_tests_is_tested_by_name(root):
    write_files(root, {"core/src/cart.rs": ""})
    cargo = make_command_entry(
        "test", "cargo test", "cargo test -p <packages>", suffixes=".rs", packages={"core": "shop-core"}
    )
    assert list_command_lines(query_impact(root, commands=[cargo])) == ["cargo test -p shop-core"]


@pytest.mark.parametrize(
    ("module", "limit", "value", "path"),
    [
        (impact_commands, "MAX_COMMAND_OPERANDS", 1, "shop/cart.py"),
        (impact_ranking, "MAX_RANKED_FILES", 1, "shop/cart.py"),
    ],
)
def test_change_above_file_limit_selects_full_suite(root, monkeypatch, module, limit, value, path):
    monkeypatch.setattr(module, limit, value)
    assert list_command_lines(query_impact(root, path, commands=[PYTEST])) == ["uv run pytest tests/test_cart.py"]
    assert list_command_lines(query_impact(root, path, "shop/tax.py", commands=[PYTEST])) == ["make test"]


@pytest.mark.parametrize(("limit", "expected"), [(3, "make test"), (2, "uv run pytest tests/test_cart.py")])
def test_file_without_direct_test_runs_full_suite_only_if_small(root, monkeypatch, limit, expected):
    monkeypatch.setattr(impact_commands, "MAX_SMALL_SUITE_TESTS", limit)
    assert list_command_lines(query_impact(root, "shop/cart_totals.py", commands=[PYTEST])) == [expected]


def test_file_without_direct_test_runs_limited_number_of_ranked_tests(root):
    write_files(root, {f"tests/test_totals_{n}.py": "" for n in range(impact_commands.MAX_SMALL_SUITE_TESTS)})
    [run] = list_command_lines(query_impact(root, "shop/cart_totals.py", commands=[PYTEST]))
    assert run.count("tests/") == impact_commands.MAX_FALLBACK_TESTS


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("tests/conftest.py", "make test"),
        ("web/src/vitest.setup.ts", "pnpm test"),
        ("web/src/setup.ts", "pnpm test src/page.test.ts"),
    ],
)
def test_suite_setup_file_selects_full_suite(root, path, expected):
    assert list_command_lines(query_impact(root, path, commands=[PYTEST, VITEST]))[0] == expected


def write_registry(root, path, module_count, unlisted_count=0):
    names = [f"job{letter}" for letter in "abcdefghijk"[: module_count + unlisted_count]]
    return commit_files(root, {f"jobs/{name}.py": "" for name in names} | {path: "\n".join(names[:module_count])})


@pytest.mark.parametrize(
    ("module_count", "unlisted_count", "is_demanded"),
    [(MIN_REGISTERED_FILES, 0, True), (MIN_REGISTERED_FILES - 1, 0, False), (9, 1, True), (8, 1, False)],
)
def test_index_file_referencing_most_siblings_is_reported_as_companion(
    tmp_path, module_count, unlisted_count, is_demanded
):
    write_registry(tmp_path, "jobs/__init__.py", module_count, unlisted_count)
    companions = query_impact(tmp_path, "jobs/new.py")["companions"]
    assert [companion["path"] for companion in companions] == ["jobs/__init__.py"] * is_demanded
    assert not query_impact(tmp_path, "jobs/new.py", "jobs/__init__.py")["companions"]
    assert not query_impact(tmp_path, "jobs/joba.py")["companions"]


ROUTE_NAMES = ("auth", "meals", "recipes", "users")
# A file, the line that it has for each module in app/api/routes, and whether it is their registry.
NEARBY_FILES = {
    "parent directory": ("app/api/router.py", "router.include_router({}.router)", True),
    "same directory": ("app/api/routes/urls.py", "path('{0}/', {0}.view),", True),
    "grandparent directory": ("app/server.py", "app.mount({})", True),
    "distant directory": ("server.py", "app.mount({})", False),
    "only imports": ("app/api/report.py", "from app.api.routes import {}", False),
    "comments": ("app/api/report.py", "# See {}.", False),
    "bare names": ("app/api/report.py", "{},", False),
    "different uses": ("app/api/report.py", "{0}.load({1})", False),
}


def write_routes(root, path, line):
    text = "\n".join(line.format(name, index) for index, name in enumerate(ROUTE_NAMES))
    return commit_files(root, {f"app/api/routes/{name}.py": "" for name in ROUTE_NAMES} | {path: text})


@pytest.mark.parametrize(("path", "line", "is_demanded"), NEARBY_FILES.values(), ids=NEARBY_FILES.keys())
def test_nearby_file_with_one_statement_per_module_is_registry_without_history(tmp_path, path, line, is_demanded):
    companions = query_impact(write_routes(tmp_path, path, line), "app/api/routes/new.py")["companions"]
    assert [companion["path"] for companion in companions] == [path] * is_demanded


@pytest.mark.parametrize(("limit", "is_demanded"), [(5, True), (4, False)])
def test_registry_search_is_limited_to_nearest_files(tmp_path, monkeypatch, limit, is_demanded):
    monkeypatch.setattr(impact_companions, "MAX_NEARBY_FILES", limit)
    write_routes(tmp_path, "app/api/router.py", "mount({})")
    assert bool(query_impact(tmp_path, "app/api/routes/new.py")["companions"]) == is_demanded


def test_history_finds_registry_in_another_directory(root):
    write_registry(root, "shop/cart.py", MIN_REGISTERED_FILES)
    assert query_impact(root, "jobs/new.py")["companions"] == [
        {"path": "shop/cart.py", "reason": "names 4 of 4 modules in jobs, not jobs/new.py"}
    ]
    assert not query_impact(root, "jobs/new.py", generated=["cart.py"])["companions"]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["shop/tax.py"], ["README.md"]),
        (["shop/tax.py", "README.md"], []),
        (["shop/new.py"], ["changes/"]),
        (["shop/new.py", "changes/1.md"], []),
        (["shop/cart.py"], []),
    ],
)
def test_co_change_rule_reports_partner_until_partner_changes(root, paths, expected):
    rules = [
        {"trigger": "/shop/tax.py", "partner": "/README.md", "on_add": False},
        {"trigger": "/shop/*.py", "partner": "/changes/**", "on_add": True},
    ]
    assert [companion["path"] for companion in query_impact(root, *paths, rules=rules)["companions"]] == expected


def test_query_runs_no_configured_program_and_reads_no_special_file(root, tmp_path):
    marker = write_files(tmp_path, {"marker": f"#!/bin/sh\ntouch {tmp_path}/executed\ncat\n"}) / "marker"
    marker.chmod(0o755)
    commit_files(root, {".gitattributes": "* filter=x diff=x\n"})
    for key in ("filter.x.clean", "diff.x.textconv", "core.fsmonitor", "diff.external"):
        run_git(root, "config", key, str(marker))
    write_files(root, {"shop/untested.py": "x = 2\n", "../outside.py": "import shop.untested"})
    (root / "tests/test_link.py").symlink_to("../../outside.py")
    (root / "tests/test_prices.py").unlink()
    os.mkfifo(root / "tests/test_prices.py")
    assert "shop/untested.py" in query_impact(root)["paths"]
    assert not any("imports" in test["reason"] for test in query_impact(root, "shop/untested.py")["tests"])
    assert not (tmp_path / "executed").exists()


def test_shared_words_in_identifiers_order_equally_related_tests(root):
    tests = {"a": "import shop.cart\nship_parcel()", "b": "import shop.cart\nexpiredCoupons()"}
    write_files(root, {f"tests/test_{name}.py": text for name, text in tests.items()})
    write_files(root, {"shop/cart.py": "def redeem_coupon(): ...\n"})
    paths = [test["path"] for test in query_impact(root, "shop/cart.py")["tests"]]
    assert paths.index("tests/test_b.py") < paths.index("tests/test_a.py")


@pytest.mark.parametrize(("directory", "is_test"), [("testDemo", True), ("androidTest", True), ("latestDemo", False)])
def test_source_set_of_build_variant_holds_tests(root, directory, is_test):
    path = f"app/src/{directory}/java/CartTest.java"
    write_files(root, {path: ""})
    assert ({"path": path, "reason": "is changed"} in query_impact(root, path)["tests"]) == is_test


@pytest.mark.parametrize(("minimum", "is_selected"), [(0.0, True), (1.1, False)])
def test_likely_test_runs_without_direct_reference(root, monkeypatch, minimum, is_selected):
    monkeypatch.setattr(impact_ranking, "MIN_INDIRECT_ODDS", minimum)
    write_files(root, {"shop/cart.py": "free_shipping = 1", "tests/test_api.py": "client.post(free_shipping=1)"})
    [run] = list_command_lines(query_impact(root, "shop/cart.py", commands=[PYTEST]))
    assert ("tests/test_api.py" in run) == is_selected


def test_type_test_is_not_passed_to_test_runner(root):
    write_files(root, {"web/src/menu.test-d.ts": "import { menu } from './menu'"})
    report = query_impact(root, "web/src/menu.ts", "web/src/menu.test-d.ts", commands=[VITEST])
    assert list_command_lines(report) == ["pnpm test src/page.test.ts"]


@pytest.mark.parametrize(("path", "expected"), [("examples/demo.py", []), ("shop/example/demo.py", ["make test"])])
def test_untested_example_requires_no_suite(root, path, expected):
    assert list_command_lines(query_impact(root, path, commands=[PYTEST])) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("class TestClient:\n    def get(self): ...\n", "tests/test_http.py"),
        ("def test_get(): ...\n", "shop/test_client.py"),
        ("class Suite(BaseTest):\n    def setUp(self): ...\n", "shop/test_client.py"),
    ],
)
def test_product_module_with_name_of_test_is_no_test(root, text, expected):
    write_files(root, {"shop/test_client.py": text, "tests/test_http.py": "import shop.test_client\n"})
    assert f"uv run pytest {expected}" in list_command_lines(query_impact(root, "shop/test_client.py"))
