"""Build and generate steps before a check, and checks that must not be invented or misclassified."""

import pytest

from team_creator.profile.commands.prerequisites import MAX_DOCUMENTED_STEPS
from team_creator.profile.commands.select import select_checks, select_commands
from team_creator.scan.file_set import FileSet
from tests.profile.commands.projects import GO, RUST, build_node_project, build_python_project, build_workflow
from tests.support import profile_files

SCRIPTS = {"build": "tsup", "test": "jest", "generate": "graphql-codegen"}
LIBRARY = build_node_project(SCRIPTS, main="dist/index.js")
BUILD_THEN_TEST = build_workflow("run: npm run build", "run: npm test")


def build_readme(step_count):
    steps = ["npm install", *["npm audit"] * (step_count - 2), "npm run build", "npm test"]
    return {"README.md": "## Development\n```sh\n" + "\n".join(steps) + "\n```\n"}


STEPS = {
    "package entry point is built": (LIBRARY | BUILD_THEN_TEST, ["npm run build"]),
    "application": (build_node_project(SCRIPTS) | BUILD_THEN_TEST, []),
    "another job tests without it": (LIBRARY | BUILD_THEN_TEST | build_workflow("run: npm test", name="unit"), []),
    "test command compiles": (RUST | build_workflow("run: cargo build", "run: cargo test"), []),
    "generator": (LIBRARY | build_workflow("run: npm run generate", "run: npm test"), ["npm run generate"]),
    "generator with tracked output": (
        LIBRARY | build_workflow("run: npm run generate", "run: npm test", "run: git diff --exit-code"),
        [],
    ),
    "documented sequence": (LIBRARY | build_readme(MAX_DOCUMENTED_STEPS), ["npm run build"]),
    "documented list": (LIBRARY | build_readme(MAX_DOCUMENTED_STEPS + 1), []),
}


@pytest.mark.parametrize(("files", "expected"), STEPS.values(), ids=STEPS)
def test_required_build_steps_are_detected_as_setup(detect_commands, files, expected):
    assert [command.run for command in detect_commands(files) if command.kind == "setup"] == expected


def test_reviewer_check_names_its_build_step(detect_commands):
    [check] = select_checks(detect_commands(LIBRARY | BUILD_THEN_TEST))
    assert (check.run, check.remark) == ("npm test", "after `npm run build`")


def build_typescript_project(scripts):
    return build_node_project(scripts, ["typescript"]) | {"tsconfig.json": {}}


CLASSIFICATIONS = {
    "tsc that no script runs": (build_typescript_project({"build": "vite build"}), "typecheck", []),
    "tsc with the flags of a script": (
        build_typescript_project({"lint": "tsc --noEmit --skipLibCheck && eslint ."}),
        "typecheck",
        ["npx tsc --skipLibCheck --noEmit"],
    ),
    "formatter that only prints": (build_node_project({"prettier": "prettier '**/*.ts'"}), "lint", []),
    "formatter that checks": (build_node_project({"lint": "prettier -l ."}), "lint", ["npm run lint"]),
    "tests bundled with a formatter": (
        GO | {"Makefile": "test:\n\tgofmt -w .\n\tgo test ./...\n"},
        "test",
        ["go test ./..."],
    ),
    "bundled tests that need a variable": (
        GO | {"Makefile": "test:\n\tgofmt -w .\n\tASSETS=bin go test ./...\n"},
        "test",
        ["make test"],
    ),
    "Maven profile for tests": (
        {"pom.xml": "<project/>", "src/test/java/ATest.java": ""} | build_workflow("run: mvn -Ptests -Pnative verify"),
        "test",
        ["mvn test -Ptests"],
    ),
    "pytest wrapper that ignores arguments": (
        build_python_project() | {"Makefile": "test:\n\tpython runtests.py\n", "runtests.py": "pytest.main([])\n"},
        "test-one",
        [],
    ),
}


@pytest.mark.parametrize(("files", "kind", "expected"), CLASSIFICATIONS.values(), ids=CLASSIFICATIONS)
def test_commands_get_expected_kind(detect_commands, files, kind, expected):
    assert [command.run for command in detect_commands(files) if command.kind == kind] == expected


def test_schema_formatter_does_not_replace_the_code_formatter(detect_commands):
    commands = detect_commands(build_node_project({"format": "prisma format", "fmt:code": "biome format --write"}))
    assert {command.run: command.languages[0] for command in commands if command.kind == "format"} == {
        "npm run format": "Prisma",
        "npm run fmt:code": "TypeScript",
    }


def test_builder_prompt_mentions_build_step_once(tmp_path):
    profile = profile_files(tmp_path, LIBRARY | BUILD_THEN_TEST)
    selected = select_commands(profile.commands, profile.packages, FileSet(profile.repo.files.values()), ())
    assert [command.kind for command in selected if "npm run build" in command.run + command.remark] == ["setup"]
