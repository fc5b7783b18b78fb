"""Launchers, containers, and the completion of install commands."""

import pytest

from team_creator.profile.commands.find import MAX_ALTERNATIVES, list_alternatives
from tests.profile.commands.projects import (
    GO,
    RUST,
    build_node_project,
    build_python_project,
    build_workflow,
    prefix_paths,
)
from tests.support import profile_files

PYTEST = build_python_project("pytest")
HOOKS = {".pre-commit-config.yaml": "repos: []\n"}
COMPOSE = {"compose.yaml": "services:\n  app:\n    build: .\n"}
FLUTTER = {"pubspec.yaml": "name: m\ndependencies:\n  flutter:\n    sdk: flutter\n", "test/a_test.dart": ""}
PHPUNIT = {"phpunit.xml": "", "tests/ATest.php": ""}
COMPOSER = {"require-dev": {"phpunit/phpunit": "1"}}
RUFF_HOOK = "repos:\n- repo: r\n  hooks:\n  - id: ruff\n    args: [{}]\n"


def build_makefile(recipe):
    return {"Makefile": f"test:\n\t{recipe}\n"}


def build_guide(*lines):
    return {"CONTRIBUTING.md": "```sh\n" + "\n".join(lines) + "\n```\n"}


LAUNCHERS = {
    "bare tool in a recipe": (PYTEST | build_makefile("pytest"), "test: uv run make test"),
    "bare interpreter": (PYTEST | build_makefile("python -m pytest"), "test: uv run make test"),
    "recipe with its own launcher": (PYTEST | build_makefile("uv run pytest"), "test: make test"),
    "path into the environment": (PYTEST | build_makefile(".venv/bin/pytest"), "test: make test"),
    "Poetry": (
        build_python_project("pytest", lock="poetry.lock") | build_makefile("pytest"),
        "test: poetry run make test",
    ),
    "Bundler": (
        {"Gemfile": 'gem "rspec"\n', "spec/a_spec.rb": ""} | build_makefile("rspec"),
        "test: bundle exec make test",
    ),
    "toolchain that shares a dependency's prefix": (RUST | build_python_project("cargo-shear"), "test: cargo test"),
    "program that shares a dependency's prefix": (
        build_python_project("email-validator") | build_makefile("email check"),
        "test: make test",
    ),
    "FVM": (FLUTTER | {".fvmrc": "{}"}, "test: fvm flutter test"),
    "mise tool": (
        GO | {"mise.toml": '[tools]\ngo = "1"\ngolangci-lint = "2"\n', ".golangci.yml": ""},
        "lint: mise exec -- golangci-lint run",
    ),
    "mise toolchain": (GO | {"mise.toml": '[tools]\ngo = "1"\n'}, "test: go test ./..."),
    "undeclared tool": (PYTEST | HOOKS, "lint!: uvx pre-commit run --all-files"),
    "declared alias": (build_python_project("prek") | HOOKS, "lint!: uv run prek run --all-files"),
    "node needs no launcher": (build_node_project({"test": "node --test test/"}), "test-one: node --test <file>"),
    "Composer bin-dir": (PHPUNIT | {"composer.json": COMPOSER | {"config": {"bin-dir": "t/"}}}, "test: t/phpunit"),
    "absolute bin-dir": (
        PHPUNIT | {"composer.json": COMPOSER | {"config": {"bin-dir": "/bin"}}},
        "test: vendor/bin/phpunit",
    ),
    "documented container": (
        PYTEST | COMPOSE | build_guide("docker compose run --rm app pytest"),
        "test-one: docker compose run --rm app pytest <file>::<test>",
    ),
    "task in a documented container": (
        PYTEST | COMPOSE | build_makefile("pytest") | build_guide("docker compose run --rm app make test"),
        "test: docker compose run --rm app make test",
    ),
    "optional container": (
        PYTEST | COMPOSE | build_guide("docker compose run --rm app pytest", "uv run pytest"),
        "test: uv run pytest",
    ),
    "undefined service": (PYTEST | COMPOSE | build_guide("docker compose run web pytest"), "test: uv run pytest"),
    "baseline filter": (
        build_python_project("mypy", "mypy-baseline") | build_workflow("run: uv run mypy m | mypy-baseline filter"),
        "typecheck: uv run mypy m | uv run mypy-baseline filter",
    ),
    "pnpm package.yaml": (
        {"package.yaml": "name: m\nscripts:\n  test: jest\n", "pnpm-lock.yaml": "", "a.js": ""},
        "test: pnpm test",
    ),
}


@pytest.mark.parametrize(("files", "expected"), LAUNCHERS.values(), ids=LAUNCHERS)
def test_command_gets_expected_environment_launcher(detect_lines, files, expected):
    assert detect_lines(files, expected.partition(":")[0].rstrip("!"))[0] == expected


LIBRARY = {"setup.py": "setup(name='m')\n", "m/a.py": "", "tests/test_a.py": ""}
INSTALLS = {
    "default group": (PYTEST, "uv sync"),
    "other group": (build_python_project(extra='unit = ["pytest"]\n'), "uv sync --group unit"),
    "group in default-groups": (
        build_python_project(extra='unit = ["pytest"]\n[tool.uv]\ndefault-groups = ["unit"]\n'),
        "uv sync",
    ),
    "included group": (
        build_python_project(extra='test = ["pytest"]\nall = [{include-group = "test"}]\n')
        | build_guide("uv sync --group all"),
        "uv sync --group all",
    ),
    "extra": (
        build_python_project(extra='[project.optional-dependencies]\nqa = ["ruff"]\n'),
        "uv sync --extra qa",
    ),
    "optional Poetry group": (
        build_python_project(
            extra='[tool.poetry.group.qa]\noptional = true\ndependencies = {ruff = "*"}\n', lock="poetry.lock"
        ),
        "poetry install --with qa",
    ),
    "library": (LIBRARY | {"dev-requirements.txt": "pytest\n"}, "pip install -r dev-requirements.txt -e ."),
    "library in its requirements": (
        LIBRARY | {"dev-requirements.txt": "-e .\npytest\n"},
        "pip install -r dev-requirements.txt",
    ),
    "undeclared tool": (
        {"requirements.txt": "flask\n", "a.py": ""} | HOOKS,
        "pip install -r requirements.txt pre-commit",
    ),
}


@pytest.mark.parametrize(("files", "expected"), INSTALLS.values(), ids=INSTALLS)
def test_install_command_includes_dependencies_of_checks(detect_lines, files, expected):
    assert detect_lines(files, "install") == [f"install: {expected}"]


@pytest.mark.parametrize(("argument", "expected"), [("--fix", True), ("--line-length=99", False)])
def test_hook_settings_override_default_tool(detect_lines, argument, expected):
    files = build_python_project("ruff") | {".pre-commit-config.yaml": RUFF_HOOK.format(argument)}
    assert ("lint: uv run ruff check" in detect_lines(files, "lint")) == expected


def test_go_workspace_root_has_no_module_commands(detect_lines):
    files = {"go.work": "use ./a\n"} | prefix_paths("a", GO) | build_workflow("run: go test ./a/...")
    assert detect_lines(files, "test", "lint") == ["test: go test ./... @a", "lint: go vet ./... @a"]


def test_list_alternatives_orders_other_sources_before_launchers(tmp_path):
    profile = profile_files(tmp_path, PYTEST | build_makefile("pytest"))
    test = next(command for command in profile.commands if command.kind == "test")
    assert [other.run for other in list_alternatives(profile, test)] == ["uv run pytest", "make test"]


def test_list_alternatives_is_limited(tmp_path):
    scripts = {f"test:{name}": f"jest {name}" for name in "abcdefghijkl"}
    profile = profile_files(tmp_path, build_node_project(scripts))
    test = next(command for command in profile.commands if command.kind == "test")
    assert len(list_alternatives(profile, test)) == MAX_ALTERNATIVES


@pytest.mark.parametrize(
    ("dependency", "expected"), [("pre-commit", ["pdm run pre-commit run --all-files"]), ("pytest", [])]
)
def test_command_with_an_uninstalled_tool_is_omitted(detect_commands, dependency, expected):
    commands = detect_commands(build_python_project(dependency, lock="pdm.lock") | HOOKS)
    assert [command.run for command in commands if command.kind == "lint"] == expected


def test_declared_tool_outranks_task_with_uninstalled_tool(detect_commands):
    scripts = '[tool.pdm.scripts]\nlint = "pre-commit run --all-files"'
    commands = detect_commands(build_python_project("ruff", extra=scripts, lock="pdm.lock") | HOOKS)
    assert [command.run for command in commands if command.kind == "lint" and not command.label] == [
        "pdm run ruff check"
    ]
