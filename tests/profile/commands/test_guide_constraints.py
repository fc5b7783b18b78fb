"""Commands whose form depends on a guide, a configured runner or the body of a script."""

import pytest

from tests.profile.commands.projects import GO, RUST, build_node_project


def build_angular_project(builder):
    workspace = {"projects": {"m": {"architect": {"test": {"builder": builder}}}}}
    return build_node_project({"test": "ng test"}, ["@angular/cli"]) | {"angular.json": workspace}


def build_workspace(guide):
    member = {f"packages/a/{path}": text for path, text in build_node_project({"test": "vitest run"}).items()}
    root = {"package.json": {"name": "root", "workspaces": ["packages/*"]}, "yarn.lock": "", "AGENTS.md": guide}
    return member | root


def build_generator(source):
    return build_node_project({"generate-list": "tsx scripts/list.ts"}) | {"scripts/list.ts": source}


def build_makefile(task):
    return GO | {"Makefile": f"build: {task}\n{task}:\n\tgo build -o out .\n"}


SCRIPT = "#!/bin/sh\n{}cargo test\ndropdb app\n"
SUITES = "```sh\n# One file\nnpm test -- a.ts\n\n# Every test{}\nnpm test\n```\n"
JEST = build_node_project({"test": "jest"}, ["jest"])
CASES = {
    "Karma builder": (build_angular_project("@angular/build:karma"), "--include", True),
    "third-party builder": (build_angular_project("@angular-builders/jest:run"), "--include", False),
    "root required": (build_workspace("Always run yarn commands from the root."), "yarn workspace m test <file>", True),
    "root not required": (build_workspace("Run yarn commands anywhere."), "yarn workspace", False),
    "nightly in one mention": (RUST | {"AGENTS.md": "`cargo fmt` means `cargo +nightly fmt`."}, "+nightly fmt", True),
    "stable formatter": (RUST | {"AGENTS.md": "Run `cargo fmt`."}, "+nightly", False),
    "native build": (build_makefile("build-server"), "make build", True),
    "cross build": (build_makefile("build-linux-arm64"), "make build", False),
    "generator writes": (build_generator("writeFileSync(path, text); console.log(path)"), "generate-list", True),
    "generator prints": (build_generator("console.log(text)"), "generate-list", False),
    "script sets variables": (RUST | {"scripts/test.sh": SCRIPT.format("export APP_FILE=a\n")}, "see `scripts/", True),
    "script sets none": (RUST | {"scripts/test.sh": SCRIPT.format("")}, "see `scripts/", False),
    "avoided suite": (JEST | {"AGENTS.md": SUITES.format(" (avoid)")}, "limits when", True),
    "recommended suite": (JEST | {"AGENTS.md": SUITES.format("")}, "limits when", False),
}


@pytest.mark.parametrize(("files", "text", "is_present"), CASES.values(), ids=CASES)
def test_command_follows_repository_constraint(detect_commands, files, text, is_present):
    assert any(text in f"{command.run} {command.remark}" for command in detect_commands(files)) == is_present
