"""CI, documents and hooks: the references read from each, and their ranking."""

import pytest

from team_creator.model.base import Location
from team_creator.model.output import BLOCK_END, BLOCK_START
from team_creator.schemas.config import CommandConfig
from tests.profile.commands.projects import (
    GO,
    RUST,
    build_node_project,
    build_python_project,
    build_workflow,
    prefix_paths,
)

TAGGED = "go test -v -race -tags db -coverprofile=c.out ./..."
SYSTEMS = {
    "GitHub": build_workflow(f"run: {TAGGED}"),
    "a local action": build_workflow("uses: ./.github/actions/t")
    | {".github/actions/t/action.yml": f"runs:\n  steps:\n    - run: {TAGGED}\n"},
    "a checkout in a directory": build_workflow(
        "{uses: actions/checkout@v4, with: {path: m}}", f"{{run: {TAGGED}, working-directory: m}}"
    ),
    "GitLab": {".gitlab-ci.yml": f"unit:\n  script:\n    - {TAGGED}\n"},
    "CircleCI": {".circleci/config.yml": f"jobs:\n  unit:\n    steps:\n      - run:\n          command: {TAGGED}\n"},
    "Travis": {".travis.yml": f"script: {TAGGED}\n"},
    "Azure": {"azure-pipelines.yml": f"jobs:\n  - job: unit\n    steps:\n      - script: {TAGGED}\n"},
    "Bitbucket": {"bitbucket-pipelines.yml": f"pipelines:\n  default:\n    - step:\n        script: [{TAGGED}]\n"},
    "Woodpecker": {".woodpecker.yml": f"steps:\n  unit:\n    commands: [{TAGGED}]\n"},
    "Jenkins": {"Jenkinsfile": f"pipeline {{ steps {{ sh '{TAGGED}' }} }}\n"},
}


@pytest.mark.parametrize("files", SYSTEMS.values(), ids=SYSTEMS.keys())
def test_ci_reference_keeps_only_required_flags(detect_lines, files):
    assert detect_lines(GO | files, "test") == ["test: go test -tags db ./..."]


FENCE = "```"
TESTS = {
    "a flag that only some runs pass": (GO | build_workflow(f"run: {TAGGED}", "run: go test ./..."), ["go test ./..."]),
    "an unresolved expression": (GO | build_workflow("run: go test -tags ${{ matrix.tags }} ./..."), ["go test ./..."]),
    "a release workflow": (GO | build_workflow(f"run: {TAGGED}", name="release"), ["go test ./..."]),
    "a step's directory": (
        prefix_paths("api", GO) | build_workflow(f"{{run: {TAGGED}, working-directory: api}}"),
        ["go test -tags db ./... @api"],
    ),
    "a document outranks CI": (
        RUST | build_workflow("run: cargo test") | {"AGENTS.md": "Run `cargo nextest run`."},
        ["cargo nextest run"],
    ),
    "a stale document": (
        build_node_project({"test": "jest"}) | {"AGENTS.md": "Run `npm run test:all` or `make test`."},
        ["npm test"],
    ),
    "a forbidden default": (build_python_project("pytest") | {"AGENTS.md": "Do **not** run `tox` or `pytest`."}, []),
    "only a flag is forbidden": (RUST | {"AGENTS.md": "Never use `cargo test --release`."}, ["cargo test"]),
    "a reminder forbids nothing": (RUST | {"AGENTS.md": "Don't forget to run `cargo test`."}, ["cargo test"]),
    "a tool that only prose knows": (build_python_project() | {"CONTRIBUTING.md": "Some like `pytest -x`."}, []),
    "usage is not development": (RUST | {"README.md": "# m\n## Usage\n`cargo nextest run`\n"}, ["cargo test"]),
    "the managed block": (RUST | {"AGENTS.md": f"{BLOCK_START}\n`cargo nextest run`\n{BLOCK_END}\n"}, ["cargo test"]),
    "prompts, output and a clone": (
        GO | {"CONTRIBUTING.md": f"{FENCE}console\n$ git clone x\n$ cd m\n$ {TAGGED}\nok, it's done\n{FENCE}\n"},
        ["go test -tags db ./..."],
    ),
    "no-break spaces": (RUST | {"AGENTS.md": "`cargo\N{NO-BREAK SPACE}nextest run`"}, ["cargo nextest run"]),
    "a runner that the manager does not install": (build_python_project() | {"requirements.txt": "pytest\n"}, []),
    "reStructuredText": (GO | {"CONTRIBUTING.rst": f"Run::\n\n  $ {TAGGED}\n"}, ["go test -tags db ./..."]),
    "a program that is a file runs from its directory": (
        build_python_project("django") | {"site/manage.py": "", "AGENTS.md": "`python manage.py test app.tests`"},
        ["uv run python manage.py test @site"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), TESTS.values(), ids=TESTS.keys())
def test_highest_ranked_test_command_is_selected(detect_lines, files, expected):
    assert detect_lines(files, "test") == [f"test: {run}" for run in expected]


def test_install_of_another_manager_is_excluded(detect_lines):
    files = build_node_project() | {
        "pnpm-lock.yaml": "",
        "CONTRIBUTING.md": "`npm install` or `pnpm i`, then `pnpm install left-pad`",
    }
    assert detect_lines(files, "install") == ["install: pnpm install"]


def test_recommended_and_forbidden_command_gets_remark(detect_commands):
    document = "Build: `npm run build`\n\nDo not run `npm run build` unless asked."
    [build] = [
        c
        for c in detect_commands(build_node_project({"build": "vite build"}) | {"AGENTS.md": document})
        if c.kind == "build"
    ]
    assert build.remark == "`AGENTS.md` limits when to run it"


def test_default_build_inherits_features_of_ci_test_command(detect_lines):
    assert detect_lines(RUST | build_workflow("run: cargo test --features sqlite"), "build") == [
        "build: cargo build --features sqlite"
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_evidence_lines_are_independent_of_encoding(detect_commands, encoding):
    files = {
        "Makefile": "A = 1\n\ntest:\n\tgo test ./...\n",
        "AGENTS.md": f"# M\n\n{FENCE}\ncd .\nmake test\n{FENCE}\n",
    }
    files |= build_workflow("run: |\n          echo\n          make test")
    saved = {path: text.replace("\n", "\r\n").encode(encoding) for path, text in files.items()}
    [test] = [command for command in detect_commands(GO | saved) if command.kind == "test"]
    assert test.evidence == (Location("Makefile", 3), Location("AGENTS.md", 5), Location(".github/workflows/ci.yml", 7))


def test_setup_names_services_and_variables_but_no_values(detect_commands):
    job = "    services: {db: {image: 'postgres:16'}}\n    env: {DATABASE_URL: 'postgres://u:hunter2@db/m'}\n"
    steps = ("run: docker compose up -d cache", "run: uv run alembic upgrade head", "run: uv run pytest")
    commands = detect_commands(build_python_project("pytest", "alembic") | build_workflow(*steps, job=job))
    assert [c.run for c in commands if c.kind == "setup"] == [
        "docker compose up -d cache",
        "uv run alembic upgrade head",
    ]
    assert [c.remark for c in commands if c.kind == "test"] == ["CI runs it with postgres, `DATABASE_URL`"]
    assert "hunter2" not in repr(commands)


HOOKS = r"""repos:
  - repo: https://example.com/hooks
    hooks: [{id: ruff-format, args: [--line-length=99]}]
  - repo: local
    hooks:
      - id: client
        entry: bash scripts/generate-client.sh
        language: system
        pass_filenames: false
        files: ^(m|gone)/.*\.py$|^uv\.lock$|^[a-z]+\.txt$
"""


def test_pre_commit_hooks_yield_commands_and_triggers(detect_commands):
    files = {
        ".pre-commit-config.yaml": HOOKS,
        "scripts/generate-client.sh": "export-api > api.json\n",
        "api.json": "{}",
    }
    detected = {command.kind: command for command in detect_commands(build_python_project("pre-commit") | files)}
    assert detected["lint"].run == "uv run pre-commit run --all-files"
    assert detected["format"].run == "uv run pre-commit run ruff-format --all-files"
    assert (detected["codegen"].triggers, detected["codegen"].outputs) == (("/m/**/*.py", "/uv.lock"), ("/api.json",))


def test_main_language_command_is_first(detect_lines):
    files = GO | {f"p{n}/a.go": "" for n in range(5)} | prefix_paths("web", build_node_project({"test": "jest"}))
    assert detect_lines(files, "test") == ["test: go test ./...", "test: npm test @web"]


CONFIGURED = {
    "add": (CommandConfig("test", "./check"), ["./check", "go test ./..."]),
    "correct": (CommandConfig("test", "go test -short ./...", replaces="go test ./..."), ["go test -short ./..."]),
    "drop": (CommandConfig("test", replaces="go test ./..."), []),
    "a directory that does not exist": (CommandConfig("test", "./check", cwd="../x"), ["go test ./..."]),
}


@pytest.mark.parametrize(("entry", "expected"), CONFIGURED.values(), ids=CONFIGURED.keys())
def test_configured_entry_determines_test_commands(detect_commands, entry, expected):
    assert [command.run for command in detect_commands(GO, (entry,)) if command.kind == "test"] == expected


COMMAND_LINES = {
    "a formatter's toolchain": (
        RUST | build_workflow("run: cargo +nightly fmt"),
        "format",
        ["format!: cargo +nightly fmt"],
    ),
    "an alias that is a rarer form": (
        RUST
        | {".cargo/config.toml": '[alias]\nbuild-traced = "build -F trace"', "AGENTS.md": "`cargo build`"}
        | {"CONTRIBUTING.md": "`cargo build`, or `cargo build-traced`"},
        "build",
        ["build: cargo build"],
    ),
    "a task that updates generated code": (
        GO | {"Makefile": "update-swagger:\n\tswagger generate spec\nupdate-deps:\n\tgo mod download\n"},
        "codegen",
        ["codegen!: make update-swagger"],
    ),
    "a Compose file named by its long flag": (
        GO | {"ci/db.yml": ""} | build_workflow("run: docker compose --file ci/db.yml up -d", "run: go test ./..."),
        "setup",
        ["setup: docker compose --file ci/db.yml up -d"],
    ),
    "a program's own flag": (
        build_python_project("alembic") | {"db/a.ini": ""} | build_workflow("run: alembic -c db/a.ini upgrade head"),
        "migrate",
        ["migrate: uv run alembic -c db/a.ini upgrade head"],
    ),
    "Galaxy": (
        {"needs.yml": ""} | build_workflow("run: ansible-galaxy collection install -r needs.yml"),
        "install",
        ["install: ansible-galaxy collection install -r needs.yml"],
    ),
}


@pytest.mark.parametrize(("files", "kind", "expected"), COMMAND_LINES.values(), ids=COMMAND_LINES.keys())
def test_command_line_is_formatted_as_expected(detect_lines, files, kind, expected):
    assert detect_lines(files, kind) == expected
