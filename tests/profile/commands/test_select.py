"""Selection of the commands for one agent."""

import pytest

from team_creator.model.base import Location
from team_creator.model.commands import BEFORE_CHECKS, Command
from team_creator.model.packages import Package
from team_creator.profile.commands.select import MAX_COMMANDS, select_checks, select_commands
from team_creator.scan.classify import File
from team_creator.scan.file_set import FileSet

PYTHON, SCRIPT = ("Python",), ("TypeScript",)


def make_command(kind, run, cwd=".", languages=PYTHON, writes=False, **extra):
    return Command(kind, run, cwd, writes, (), languages, **extra)


def make_file_set(language, *directories):
    return FileSet(File(f"{directory}/a", directory, "a", "", "source", language, True) for directory in directories)


COMMANDS = (
    make_command("test", "pytest"),
    make_command("test", "npm test", "web", SCRIPT),
    *(make_command("test", "just test", f"plugins/{name}") for name in "abc"),
    make_command("test", "playwright test", "e2e", SCRIPT, label="End-to-end tests", domains=("tests", "frontend")),
    make_command("lint", "pre-commit run", languages=(), writes=True),
    make_command("lint", "ruff check"),
    make_command("migrate", "alembic upgrade head", domains=("database",)),
    make_command("docs", "mkdocs build", domains=("docs",)),
)

AREAS = {
    "by language": (make_file_set("Python", "api"), (), ["pytest", "pre-commit run", "ruff check"]),
    "migrations": (
        make_file_set("Python", "db"),
        ("database",),
        ["pytest", "pre-commit run", "ruff check", "alembic upgrade head"],
    ),
    "a front end": (
        make_file_set("TypeScript", "web/src"),
        ("frontend",),
        ["npm test", "playwright test", "pre-commit run"],
    ),
    "docs": (make_file_set("CSS", "docs"), ("docs",), ["pre-commit run", "mkdocs build"]),
    "the nearest command": (make_file_set("Python", "plugins/a"), (), ["just test", "pre-commit run", "ruff check"]),
    "a stray file": (
        make_file_set("TypeScript", *["web"] * 30) + make_file_set("Python", "web"),
        (),
        ["npm test", "pre-commit run"],
    ),
}


@pytest.mark.parametrize(("area", "domains", "expected"), AREAS.values(), ids=AREAS.keys())
def test_select_commands_returns_commands_of_area(area, domains, expected):
    assert [detected.run for detected in select_commands(COMMANDS, (), FileSet(area), domains)] == expected


def test_identical_package_commands_are_merged():
    area = make_file_set("Python", "plugins/a", "plugins/b", "plugins/b", "plugins/c")
    tests = [(c.run, c.cwd, c.remark) for c in select_commands(COMMANDS, (), area, ()) if c.kind == "test"]
    assert tests == [("just test", "plugins/b", "likewise in `plugins/a`, `plugins/c`")]


def test_package_placeholder_gets_name_remark():
    packages = [Package(f"crates/{name}", "cargo", (), name, workspace=".") for name in ("core", "cli")]
    one = [make_command("test-one", "cargo test -p <package> <test>", languages=("Rust",))]
    assert select_commands(one, packages, make_file_set("Rust", "crates/core/src"), ())[0].remark == "here `core`"
    assert select_commands(one, packages, make_file_set("Rust", "crates/core", "crates/cli"), ())[0].remark == ""


def test_test_command_has_priority_over_generators():
    crowd = [*(make_command("codegen", f"gen {n}") for n in range(30)), make_command("test", "pytest")]
    chosen = select_commands(crowd, (), make_file_set("Python", "api"), ())
    assert (len(chosen), chosen[0].run) == (MAX_COMMANDS, "pytest")


def test_select_checks_omits_writers_and_duplicates():
    assert [check.run for check in select_checks(COMMANDS)] == ["pytest", "npm test", "just test", "ruff check"]


def test_migrations_of_another_package_are_omitted():
    migrations = [make_command("migrate", "alembic upgrade head", name, domains=("database",)) for name in ("a", "b")]
    assert select_commands(migrations, (), make_file_set("Python", "c"), ("database",)) == ()
    assert [item.cwd for item in select_commands(migrations, (), make_file_set("Python", "b"), ("database",))] == ["b"]
    assert [item.cwd for item in select_commands(migrations[:1], (), make_file_set("Python", "c"), ("database",))] == [
        "a"
    ]


@pytest.mark.parametrize(("rust_count", "expected"), [(3, ["uv sync", "cargo test"]), (4, ["cargo test"])])
def test_install_of_minor_untested_language_is_omitted(rust_count, expected):
    commands = [make_command("install", "uv sync"), make_command("test", "cargo test", languages=("Rust",))]
    area = FileSet(make_file_set("Python", "scripts") + make_file_set("Rust", *["src"] * rust_count))
    assert [item.run for item in select_commands(commands, (), area, ())] == expected


def test_build_step_of_labelled_suite_becomes_remark():
    step = make_command("setup", "make assets", label=BEFORE_CHECKS)
    commands = [
        step,
        make_command("test", "pytest"),
        make_command("test", "pytest e2e", label="End-to-end tests", build_steps=(step,)),
    ]
    selected = select_commands(commands, (), make_file_set("Python", "api"), ())
    assert [(item.run, item.remark) for item in selected] == [("pytest", ""), ("pytest e2e", "after `make assets`")]


@pytest.mark.parametrize(("evidence", "expected_count"), [(".pre-commit-config.yaml", 1), ("CONTRIBUTING.md", 2)])
def test_package_linter_supersedes_unreferenced_root_hooks(evidence, expected_count):
    commands = [
        Command("lint", "pre-commit run", ".", True, (Location(evidence),)),
        make_command("lint", "ruff check", "api"),
    ]
    assert len(select_commands(commands, (), make_file_set("Python", "api"), ())) == expected_count


@pytest.mark.parametrize(("file_count", "expected"), [(7, ""), (8, "likewise in `tool`")])
def test_root_command_remark_lists_only_packages_above_min_share(file_count, expected):
    area = FileSet(make_file_set("Python", *["api"] * (100 - file_count), *["tool"] * file_count))
    commands = [make_command("build", "uv build"), make_command("build", "uv build", "tool")]
    assert [item.remark for item in select_commands(commands, (), area, ())] == [expected]


def test_select_commands_keeps_root_hooks_that_run_package_linter():
    evidence = (Location(".pre-commit-config.yaml"),)
    commands = [
        Command("lint", "pre-commit run", ".", True, evidence),
        Command("lint", "ruff", "api", False, evidence, PYTHON),
    ]
    assert len(select_commands(commands, (), make_file_set("Python", "api"), ())) == 2


@pytest.mark.parametrize(
    ("directories", "expected"), [(["docs"], ["astro build"]), (["docs", "src"], ["tsc", "astro build"])]
)
def test_root_build_is_omitted_only_within_docs_site(directories, expected):
    commands = [
        make_command("build", "tsc", ".", SCRIPT),
        make_command("docs", "astro build", "docs", SCRIPT, domains=("docs",)),
    ]
    selected = select_commands(commands, (), make_file_set("TypeScript", *directories), ("docs",))
    assert [item.run for item in selected] == expected


def test_directory_remark_names_only_packages_with_the_command():
    commands = [make_command("test", "just test", name) for name in "abcd"]
    commands += [make_command("test-one", "just test <file>", name) for name in "abc"]
    remarks = [item.remark for item in select_commands(commands, (), make_file_set("Python", *"abcd"), ())]
    assert remarks == ["likewise in `b`, `c`", "likewise in `b`, `c`, `d`"]


@pytest.mark.parametrize(
    ("directories", "expected"),
    [("a", ""), ("abcd", "likewise in `b`, `c`, `d`"), ("abcde", "likewise in the other packages that have it")],
)
def test_select_checks_names_other_packages(directories, expected):
    checks = select_checks([make_command("test", "npm test", directory) for directory in directories])
    assert [command.remark for command in checks] == [expected]


def test_select_commands_prefers_root_migration():
    commands = [make_command("migrate", f"migrate {cwd}", cwd, domains=("database",)) for cwd in (".", "db")]
    assert select_commands(commands, (), make_file_set("Python", "api", "db"), ("database",)) == (commands[0],)


@pytest.mark.parametrize(
    ("directories", "workspace", "expected"),
    [("abcde", ".", "a"), ("abcdef", ".", "."), ("abcdef", None, "a"), ("aabcdefg", ".", "a")],
)
def test_select_commands_prefers_root_for_many_small_members(directories, workspace, expected):
    packages = [Package(path, "pypi", (), workspace=workspace) for path in directories]
    commands = [make_command("test", f"test {cwd == '.'}", cwd) for cwd in dict.fromkeys(f".{directories}")]
    assert [item.cwd for item in select_commands(commands, packages, make_file_set("Python", *directories), ())] == [
        expected
    ]
