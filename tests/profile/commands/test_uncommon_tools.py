"""Tools that few projects use, item in the smallest project that shows it."""

import pytest

from tests.profile.commands.projects import build_node_project, build_workflow

PHP = {"composer.json": {"require-dev": {"carthage-software/mago": "1"}}, "src/A.php": ""}
MESON = {"meson.build": "project('a', 'c')\ntest('a', a)\n", "a.c": "", "tests/test_a.c": ""}
VITE_PLUS = build_node_project(dependencies=["vite-plus", "vitest"])


@pytest.mark.parametrize(
    ("files", "kind", "expected"),
    [
        (VITE_PLUS | build_workflow("run: npx vp test"), "test", ["npx vp test --run"]),
        (VITE_PLUS | build_workflow("run: npx vp lint"), "lint", ["npx vp lint"]),
        (VITE_PLUS | build_workflow("run: npx vp fmt --check"), "lint", ["npx vp fmt --check"]),
        (PHP | build_workflow("run: vendor/bin/mago lint"), "lint", ["vendor/bin/mago lint"]),
        (PHP | build_workflow("run: vendor/bin/mago analyze"), "typecheck", ["vendor/bin/mago analyze"]),
        (
            {"build.gradle": "plugins { id 'checkstyle' }\n", "src/main/java/A.java": ""},
            "lint",
            ["gradle checkstyleMain"],
        ),
        ({"project.yml": "name: A\ntargets:\n  A: {}\n", "A.swift": ""}, "install", ["xcodegen generate"]),
        ({"project.yml": "name: A\n", "A.swift": ""}, "install", []),
        (MESON, "test-one", ["meson test -C build <test>"]),
        (
            build_node_project({"generate:keypair": "node keys.js", "generate:secret": "node keys.js"})
            | {"keys.js": ""},
            "codegen",
            [],
        ),
        (build_node_project({"lint": "eslint . && git restore ."}), "lint", []),
        (build_node_project({"lint": "eslint . && git checkout -- ."}), "lint", []),
    ],
)
def test_command_is_detected_for_uncommon_tool(detect_commands, files, kind, expected):
    assert [command.run for command in detect_commands(files) if command.kind == kind] == expected
