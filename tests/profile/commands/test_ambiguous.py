"""Commands that only look right, beside those that are."""

import pytest

from tests.profile.commands.projects import (
    GO,
    RUST,
    build_node_project,
    build_python_project,
    build_workflow,
    prefix_paths,
)

SWAG = {"scripts/api.sh": "swag init\n"}
FLAKE = {"flake.nix": "{ outputs = _: { packages.default = 1; }; }"}


def build_angular_project(*targets):
    workspace = {"projects": {"m": {"architect": {target: {} for target in targets}}}}
    return build_node_project({"test": "ng test"}, ["@angular/cli"]) | {"angular.json": workspace}


CASES = {
    "a program that make looks up": (
        GO | SWAG | {"Makefile": "SH ?= $(shell command -v bash 2> /dev/null)\nswagger:\n\t$(SH) ./scripts/api.sh\n"},
        ["codegen!: make swagger"],
    ),
    "a task that downloads a generator": (
        GO | {"Makefile": "controller-gen: bin/tool\nbin/tool:\n\t$(call download,x)\n"},
        [],
    ),
    "a check of a generator": (GO | {"scripts/swagger_check.sh": "swag init\ngit status\n"}, []),
    "a generator of secrets": (GO | {"generate_secrets.sh": "openssl rand 32\n"}, []),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_generator_commands_get_expected_kind(detect_lines, files, expected):
    assert detect_lines(files, "codegen") == expected


@pytest.mark.parametrize(("targets", "count"), [(["build", "test"], 1), (["build"], 0)])
def test_angular_command_requires_its_target(detect_lines, targets, count):
    assert len(detect_lines(build_angular_project(*targets), "test")) == count


def test_nix_flake_is_ignored_when_another_build_system_exists(detect_lines):
    assert detect_lines(FLAKE, "build") == ["build: nix build"]
    cmake = {"CMakeLists.txt": "project(a)\n", "a.c": ""}
    assert detect_lines(cmake, "build") == ["build: cmake -B build && cmake --build build"]
    assert detect_lines(cmake | FLAKE, "build") == ["build: cmake -B build && cmake --build build"]


def test_npx_starts_tool_shadowed_by_yarn_script(detect_lines):
    files = build_node_project({"eslint": "eslint src --fix"}, ["eslint"]) | {"yarn.lock": ""}
    assert detect_lines(files | build_workflow("run: ./node_modules/eslint/bin/eslint.js ."), "lint") == [
        "lint: npx eslint ."
    ]


def test_tool_runs_in_selected_workspace_member(detect_lines):
    files = {"package.json": {"workspaces": ["web"]}, "yarn.lock": ""} | prefix_paths(
        "web", build_node_project({}, ["mocha"], name="web")
    )
    assert detect_lines(files | build_workflow("run: yarn workspace web mocha"), "test") == ["test: yarn mocha @web"]


def test_single_test_command_keeps_workspace_feature_flags(detect_lines):
    files = {"Cargo.toml": '[workspace]\nmembers = ["a"]\n'} | prefix_paths("a", RUST)
    files |= build_workflow("run: cargo test --all --features a/full")
    assert detect_lines(files, "test-one") == ["test-one: cargo test --all --features a/full <test>"]


def test_swift_tools_are_detected_without_project_file(detect_lines):
    files = {"project.yml": "name: A\ntargets:\n  A: {}\n", ".swiftlint.yml": "", "A/App.swift": ""}
    assert detect_lines(files, "install", "lint") == ["install!: xcodegen generate", "lint: swiftlint"]


def test_documented_cd_to_test_directory_adds_no_command(detect_lines):
    document = "```bash\ncd tests\npytest --target <yours>\n```\n"
    assert detect_lines(build_python_project("pytest") | {"CONTRIBUTING.md": document}, "test") == [
        "test: uv run pytest"
    ]


@pytest.mark.parametrize(
    ("extra", "count"),
    [({}, 0), ({"pytest.ini": ""}, 1), ({"setup.cfg": "[tool:pytest]"}, 1), ({"test_a.py": "import pytest"}, 1)],
)
def test_documented_tool_requires_further_evidence(detect_lines, extra, count):
    files = {"a.py": "", "CONTRIBUTING.md": "Run `pytest -q`."} | extra
    assert detect_lines(files, "test").count("test: pytest") == count
