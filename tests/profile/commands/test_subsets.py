"""The forms of a command that run one test, or that work on given files."""

import pytest

from team_creator.profile.commands.select import select_commands
from team_creator.scan.classify import File
from team_creator.scan.file_set import FileSet
from tests.profile.commands.projects import (
    GO,
    RUST,
    build_node_project,
    build_python_project,
    build_workflow,
    prefix_paths,
)

WORKSPACE = {"Cargo.toml": '[workspace]\nmembers = ["a"]\n'} | prefix_paths("a", RUST)
JVM = {"src/main/java/A.java": "", "src/test/java/ATest.java": ""}
RUNTESTS = "import sys\nimport django\nexecute_from_command_line([sys.argv[0], 'test', *sys.argv[1:]])\n"
DJANGO = build_python_project("django") | {"Makefile": "test:\n\tpython runtests.py\n", "runtests.py": RUNTESTS}
PHPSTAN = {"composer.json": {"scripts": {"analyse": "phpstan"}}, "src/A.php": ""}

PER_FILE = {
    "pytest": (build_python_project("pytest"), "test", "uv run pytest <files>"),
    "project's runner script": (DJANGO, "test", "uv run python runtests.py <modules>"),
    "task that sets the test database": (
        build_python_project("pytest") | {"Makefile": "test:\n\tDATABASE_URL=sqlite:// pytest\n"},
        "test",
        "",
    ),
    "forwarding script": (build_node_project({"test": "vitest"}), "test", "npm test -- --run <files>"),
    "Go": (GO, "test", "go test <directories>"),
    "Cargo workspace": (WORKSPACE, "test", "cargo test -p <packages>"),
    "single crate": (RUST, "test", ""),
    "selector precedes the separator": (
        WORKSPACE | build_workflow("run: cargo clippy --workspace -- -D warnings"),
        "lint",
        "cargo clippy -p <packages> -- -D warnings",
    ),
    "Maven": (
        JVM | {"pom.xml": "<project/>"},
        "test",
        "mvn test -Dtest=<classes> -Dsurefire.failIfNoSpecifiedTests=false",
    ),
    "Gradle": (JVM | {"build.gradle": ""}, "test", "gradle test --tests <names>"),
    "exclusions stay in force": (build_python_project("ruff"), "lint", "uv run ruff check --force-exclude <files>"),
    "paths are replaced and flags kept": (
        build_node_project({"lint": "eslint --ignore-path .gitignore --concurrency auto src"}) | {".gitignore": ""},
        "lint",
        "npx eslint --ignore-path .gitignore --concurrency auto <files>",
    ),
    "formatter": (
        build_node_project({"format": "prettier --write ."}),
        "format",
        "npx prettier --write --ignore-unknown <files>",
    ),
    "formatter of other languages": (build_node_project({"format": "prettier --write '**/*.md'"}), "format", ""),
    "subcommand is added": (PHPSTAN, "typecheck", "vendor/bin/phpstan analyse <files>"),
    "tsc ignores its configuration for files": (build_node_project({"typecheck": "tsc"}), "typecheck", ""),
}


@pytest.mark.parametrize(("files", "kind", "expected"), PER_FILE.values(), ids=PER_FILE)
def test_command_has_expected_per_file_form(detect_commands, files, kind, expected):
    assert next(command.per_file for command in detect_commands(files) if command.kind == kind) == expected


def test_multi_language_task_is_split_into_per_tool_commands(detect_commands):
    files = (
        build_python_project("ruff") | build_node_project() | {"Makefile": "lint:\n\truff check m\n\tnpx eslint .\n"}
    )
    lint = next(command for command in detect_commands(files) if command.kind == "lint")
    assert (lint.run, lint.per_file) == ("uv run make lint", "")
    assert [(part.run, part.per_file) for part in lint.parts] == [
        ("uv run ruff check m", "uv run ruff check --force-exclude <files>"),
        ("npx eslint .", "npx eslint <files>"),
    ]


def test_suite_with_its_own_configuration_is_scoped(detect_commands):
    scripts = {"test": "npm run test:app && npm run test:web", "test:app": "jest", "test:web": "jest -c web.config.js"}
    files = build_node_project(scripts) | {"web.config.js": "roots: ['<rootDir>/web']", "web/a.test.js": ""}
    assert [(command.run, command.scope) for command in detect_commands(files) if "test" in command.kind] == [
        ("npm run test:app -- <file>", ()),
        ("npm run test:web -- <file>", ("web",)),
        ("npm test", ()),
        ("npm run test:web", ("web",)),
    ]


@pytest.mark.parametrize(
    ("features", "expected"),
    [("[features]\nfull = []\n", "--features full -p <package>"), ("", "--workspace --features full")],
)
def test_single_test_command_inherits_features_of_test_script(detect_lines, features, expected):
    files = WORKSPACE | {"scripts/test.sh": "NAME=$1\ncargo test --features full $NAME\n"}
    files["a/Cargo.toml"] += features
    assert detect_lines(files, "test-one") == [f"test-one: cargo test {expected} <test>"]


def test_builder_gets_the_single_test_command_of_each_suite(detect_commands):
    files = build_node_project({"test": "jest && jest -c web.config.js"})
    commands = detect_commands(files | {"web.config.js": "roots: ['web']", "web/a.test.js": ""})
    area = FileSet([File("src/a.ts", "src", "a.ts", ".ts", "source", "TypeScript", True)])
    assert [
        (command.run, command.remark) for command in select_commands(commands, (), area, ()) if "test" in command.kind
    ] == [
        ("npx jest <file>", ""),
        ("npx jest -c web.config.js <file>", "for `web/`"),
        ("npm test", ""),
    ]
