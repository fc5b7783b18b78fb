"""Tasks and scripts: each runner's format, and the kind inferred for a task."""

import pytest

from tests.profile.commands.projects import GO, RUST, build_node_project, build_python_project, prefix_paths

RUBY = {"Gemfile": 'source "https://example.com"\n', "lib/a.rb": "", "test/a_test.rb": ""}
PHP = {"src/A.php": "", "composer.json": {"scripts": {"qa": "@analyse", "analyse": "@php vendor/bin/phpstan"}}}
NOXFILE = 'import nox\n\n@nox.session(name="lint")\ndef style(session):\n    session.run("flake8", *session.posargs)\n'
MIX = 'defmodule M.MixProject do\n  defp aliases do\n    [lint: ["format --check-formatted", "credo"]]\n  end\nend\n'

RUNNERS = {
    "make": (GO | {"Makefile": "GO ?= go\nlint: vet\nvet:\n\t@$(GO) vet ./...\n"}, "lint: make vet"),
    "make include": (GO | {"Makefile": "include a.mk\n", "a.mk": "lint:\n\tgolangci-lint run\n"}, "lint: make lint"),
    "just": (RUST | {"justfile": "test *args:\n    cargo test {{args}}\n"}, "test: just test"),
    "task": (GO | {"Taskfile.yml": "tasks:\n  lint:\n    cmds: [go vet ./...]\n"}, "lint: task lint"),
    "mise": (GO | {"mise.toml": '[tasks.lint]\nrun = "go vet ./..."\n'}, "lint: mise run lint"),
    "tox": (
        build_python_project("tox") | {"tox.ini": "[testenv:lint]\ncommands = flake8\n"},
        "lint: uv run tox -e lint",
    ),
    "tox in TOML": (
        build_python_project(extra='[tool.tox.env.types]\ncommands = [["mypy"]]'),
        "typecheck: uvx tox -e types",
    ),
    "nox": (build_python_project() | {"noxfile.py": NOXFILE}, "lint: uvx nox -s lint"),
    "poe": (build_python_project("poethepoet", extra='[tool.poe.tasks]\ntest = "pytest"'), "test: uv run poe test"),
    "pdm": (
        build_python_project(extra='[tool.pdm.scripts]\ntest = {cmd = "pytest"}', lock="pdm.lock"),
        "test: pdm run test",
    ),
    "hatch": (
        build_python_project(extra='[tool.hatch.envs.types.scripts]\ncheck = "mypy m"'),
        "typecheck: hatch run types:check",
    ),
    "rake": (RUBY | {"Rakefile": "Rake::TestTask.new do |t|\nend\n"}, "test: bundle exec rake test"),
    "composer": (PHP, "typecheck: composer analyse"),
    "cargo alias": (RUST | {".cargo/config.toml": '[alias]\nlint = "clippy --all"\n'}, "lint: cargo lint"),
    "mix alias": ({"mix.exs": MIX, "lib/a.ex": ""}, "lint: mix lint"),
    "deno": ({"deno.json": {"tasks": {"test": "deno test -A"}}, "a.ts": ""}, "test: deno task test"),
    "pnpm": (build_node_project({"lint": "eslint ."}, packageManager="pnpm@9.0.0"), "lint: pnpm run lint"),
    "bun's own test is not the script": (
        build_node_project({"test": "jest"}) | {"bun.lock": "{}"},
        "test: bun run test",
    ),
    "yarn's own check is not the script": (
        build_node_project({"check": "tsc"}) | {"yarn.lock": ""},
        "typecheck: yarn run check",
    ),
    "script in the project's environment": (
        build_python_project() | {"scripts/test.sh": "pytest\n"},
        "test: uv run bash scripts/test.sh",
    ),
}


@pytest.mark.parametrize(("files", "expected"), RUNNERS.values(), ids=RUNNERS.keys())
def test_command_is_detected_for_each_task_runner(detect_lines, files, expected):
    assert detect_lines(files, expected.partition(":")[0]) == [expected]


SCRIPTS = {
    "a placeholder is no test": ({"test": 'echo "no tests" && exit 1'}, []),
    "the body outranks the name": ({"test": "eslint ."}, ["lint: npm test"]),
    "a linter that rewrites": ({"lint": "biome check --write"}, ["lint!: npm run lint"]),
    "the one that only reports is better": ({"lint": "eslint .", "lint:fix": "eslint --fix ."}, ["lint: npm run lint"]),
    "a format check is a linter": ({"format:check": "prettier --check ."}, ["lint: npm run format:check"]),
    "scripts are followed": ({"check": "run-s a:*", "a:1": "npm run b", "b": "tsc"}, ["typecheck: npm run check"]),
    "the compiler builds too": ({"build": "tsc"}, ["build: npm run build"]),
    "an unread body goes by a plain name": ({"build": "node make.js"}, ["build: npm run build"]),
    "watch mode is disabled": ({"test": "vitest"}, ["test: npm test -- --run"]),
    "a watcher is no check": ({"test": "jest --watch"}, []),
    "the plain name wins": ({"test:api": "jest api", "test": "jest"}, ["test: npm test"]),
    "a missing script": ({"test": "npm run gone"}, []),
    "a circle": ({"test": "npm run lint", "lint": "npm test"}, []),
    "emitting declarations is no check": ({"gen:types": "tsc"}, []),
    "a static site is not generated code": ({"generate": "nuxt generate"}, []),
    "a generator of migrations that we cannot complete": ({"migration:generate": "node make.js"}, []),
    "a linter that formats is the formatter too": (
        {"lint": "eslint .", "lint:fix": "prettier --write . && eslint --fix ."},
        ["lint: npm run lint", "format!: npm run lint:fix"],
    ),
    "scaffolding regenerates nothing": ({"generate": "hygen page new"}, []),
    "a new migration needs a name": (
        {"migration:new": "sequelize migration:create"},
        ["migrate!: npm run migration:new -- --name <name>"],
    ),
}


@pytest.mark.parametrize(("scripts", "expected"), SCRIPTS.values(), ids=SCRIPTS.keys())
def test_package_scripts_are_classified_by_purpose(detect_lines, scripts, expected):
    assert (
        detect_lines(build_node_project(scripts), "test", "lint", "typecheck", "format", "build", "codegen", "migrate")
        == expected
    )


def test_go_install_target_is_not_classified_as_dependency_install(detect_lines):
    assert detect_lines(GO | {"Makefile": "install:\n\tgo install .\n"}, "install") == []


def test_workspace_yields_root_lint_and_member_test_commands(detect_lines):
    member = build_node_project({"lint": "eslint .", "test": "jest"})
    files = build_node_project({"lint": "turbo run lint"}, workspaces=["apps/*"]) | prefix_paths("apps/a", member)
    assert detect_lines(files, "install", "test", "lint") == [
        "install: npm install",
        "test: npm test @apps/a",
        "lint: npm run lint",
    ]


def test_wrapper_script_resolves_into_member(detect_commands):
    scripts = {"env": "dotenv -e .env --", "generate": "npm run env -- npm run types -w db"}
    member = build_node_project({"types": "openapi-typescript api.yml -o src/a.ts"}, name="db")
    files = build_node_project(scripts, workspaces=["db"]) | prefix_paths("db", member)
    [generator] = [command for command in detect_commands(files) if command.kind == "codegen"]
    assert (generator.run, generator.outputs) == ("npm run generate", ("/db/src/a.ts",))


SINGLE_TESTS = {
    "through a script": (build_node_project({"test": "TZ=UTC jest"}), "npm test -- <file>"),
    "past a script that names paths": (build_node_project({"test": "mocha -r ts test/"}), "npx mocha -r ts <file>"),
    "past make, with its tags": (
        GO | {"Makefile": "test:\n\tgo test -v -tags db ./...\n"},
        "go test -tags db ./<folder> -run <test>",
    ),
    "past a shell script, with its settings": (
        build_python_project("pytest") | {"scripts/test.sh": "APP_ENV=ci API_KEY=abc coverage run -m pytest tests\n"},
        "APP_ENV=ci uv run pytest <file>::<test>",
    ),
    "through tox, which alone installs the runner": (
        build_python_project() | {"tox.ini": "[testenv]\ncommands = pytest {posargs:tests}\n"},
        "uvx tox -e py -- <file>::<test>",
    ),
    "rake without Rails": (RUNNERS["rake"][0], "bundle exec rake test TEST=<file>"),
    "a workspace of crates": (
        {"Cargo.toml": '[workspace]\nmembers = ["a"]\n'} | prefix_paths("a", RUST),
        "cargo test -p <package> <test>",
    ),
}


@pytest.mark.parametrize(("files", "expected"), SINGLE_TESTS.values(), ids=SINGLE_TESTS.keys())
def test_single_test_command_is_derived_from_task(detect_lines, files, expected):
    assert detect_lines(files, "test-one") == [f"test-one: {expected}"]


def test_containerized_task_has_no_host_single_test(detect_lines):
    files = build_python_project() | {"Makefile": "test:\n\tdocker compose run --rm web pytest\n"}
    assert detect_lines(files, "test", "test-one") == ["test: make test"]
