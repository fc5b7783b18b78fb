"""`verify --save` and `--try` on generated teams. Stubs on PATH stand for the package managers and tools."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from team_creator.model.output import GUARD_FILE, LOCK_FILE
from team_creator.pipeline import analyze
from team_creator.verify import run as run_module
from tests.support import commit_files, needs_make, run_cli, write_files

PYPROJECT = '[project]\nname = "shop"\nversion = "1"\n[dependency-groups]\ndev = ["pytest", "ruff"]\n'
PYTHON_FILES = {
    "pyproject.toml": PYPROJECT,
    "uv.lock": "version = 1\n",
    "shop/cart.py": "total = 1\n",
    "tests/test_cart.py": "class TestCart:\n    def test_total(self):\n        pass\n",
}
SCRIPTS = {"test": "jest", "lint": "eslint .", "build": "tsc"}
NODE_FILES = {
    "package.json": {"name": "shop", "scripts": SCRIPTS, "devDependencies": {"jest": "30", "eslint": "9"}},
    "package-lock.json": "{}",
    ".gitignore": "out/\n",
    "src/cart.js": "export const total = 1\n",
    "src/cart.test.js": "test('adds', () => {})\n",
}
PASSING = "echo '1 passed in 0.1s'"
NOT_FOUND = "echo 'sh: 1: eslint: not found'; exit 127"


class Project:
    def __init__(self, directory):
        self.root, self.stubs = directory / "shop", directory / "bin"

    def create_team(self, files, **stubs):
        self.write_stubs(**stubs)
        assert run_cli("analyze", commit_files(self.root, files)).code == 0
        return self

    def write_stubs(self, **stubs):
        for name, body in stubs.items():
            write_files(self.stubs, {name: f'#!/bin/sh\necho "{name} $*" >> {self.stubs}/log\n{body}\n'})
            (self.stubs / name).chmod(0o755)

    def create_node(self, files=None, **bodies):
        """Create a Node project whose stub `npm` runs the shell code `bodies[argument]`, or else exits 0."""
        self.write_npm(**bodies)
        return self.create_team(NODE_FILES | (files or {}), npx='exec npm "$@"')

    def write_npm(self, **bodies):
        cases = "".join(f"*{word}*) {body};;\n" for word, body in bodies.items())
        self.write_stubs(npm=f'case "$*" in\n{cases}*) {PASSING};;\nesac')

    def verify(self, *flags):
        result = run_cli("verify", self.root, "--yes", "--json", *flags)
        assert result.code in (0, 1), result.err
        return {outcome["run"]: outcome for outcome in result.json["commands"]}

    def get_commands(self, *flags):
        return {command["run"]: command for command in run_cli("analyze", self.root, "--json", *flags).json["commands"]}

    def read_agents(self):
        return "".join(path.read_text() for path in sorted(self.root.glob(".claude/agents/*.md")))


@pytest.fixture
def project(tmp_path, monkeypatch):
    created = Project(tmp_path)
    created.stubs.mkdir()
    for program in filter(shutil.which, ("git", "sh", "bash", "make", "mkdir", "touch", "sleep")):
        (created.stubs / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(created.stubs))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return created


def test_saved_outcomes_are_invalidated_when_the_definition_changes(project):
    project.create_node().verify("--save")
    lock = (project.root / LOCK_FILE).read_text()
    project.verify("--save")
    assert (project.root / LOCK_FILE).read_text() == lock
    assert str(project.root) not in lock
    assert run_cli("check", project.root).code == 0

    manifest = NODE_FILES["package.json"] | {"version": "2", "scripts": SCRIPTS | {"lint": "eslint src"}}
    write_files(project.root, {"package.json": manifest})
    commands = project.get_commands("--replan")
    assert [(commands[run]["is_verified"], commands[run]["duration"]) for run in ("npm test", "npm run lint")] == [
        (True, "seconds"),
        (False, ""),
    ]


def test_verify_skips_install_and_lock_file_update_by_default(project):
    lock = (project.create_node().root / LOCK_FILE).read_text()
    assert "npm ci" not in project.verify()
    assert (project.root / LOCK_FILE).read_text() == lock
    assert next(iter(project.verify("--install"))) == "npm ci"


def test_dry_run_prints_commands_without_executing_them(project):
    result = run_cli("verify", project.create_node().root, "--install", "--dry-run")
    assert (result.code, result.out.splitlines()[0], (project.stubs / "log").exists()) == (
        0,
        "install    npm ci",
        False,
    )


@needs_make
def test_launcher_prefix_is_added_to_every_use_of_a_task(project):
    makefile = "test:\n\t./scripts/suite\nformat:\n\truff format\n"
    config = '[[commands]]\nkind = "build"\nrun = "true"\n'
    files = {"Makefile": makefile, "scripts/suite": "#!/bin/sh\nshop-suite\n", "team-creator.toml": config}
    files["AGENTS.md"] = "Run the tests:\n\n```sh\nmake test\nmake format\n```\n"
    write_files(project.root, files)
    (project.root / "scripts/suite").chmod(0o755)
    environment = write_files(project.stubs / "environment", {"shop-suite": f"#!/bin/sh\n{PASSING}\n"})
    (environment / "shop-suite").chmod(0o755)
    project.create_team(PYTHON_FILES, uv=f'[ "$2" = make ] && shift && PATH={environment}:$PATH exec "$@"; {PASSING}')
    assert "`make test`" in project.read_agents()

    outcomes = project.verify("--save")
    assert outcomes["uv run make test"]["replaces"] == "make test"
    assert project.get_commands()["uv run make test"]["is_verified"]
    policy = (project.root / GUARD_FILE).with_suffix(".json").read_text()
    assert ("`make test`" in project.read_agents(), '"make test"' in policy) == (False, False)
    assert ("`uv run make test`" in project.read_agents(), '"uv run make test"' in policy) == (True, True)
    assert run_cli("check", project.root).code == 0
    assert not project.get_commands()["uv run make format"]["is_verified"]
    assert "make format" not in (project.stubs / "log").read_text()


def test_broken_command_is_omitted_only_after_install_and_restored_once_fixed(project):
    project.create_node(lint=NOT_FOUND)
    assert not project.verify("--save")["npm run lint"]["is_left_out"]
    assert project.verify("--save", "--install")["npm run lint"]["is_left_out"]
    assert "npm run lint" not in project.get_commands()
    assert "`npm run lint`" not in project.read_agents()
    project.write_npm()
    project.verify("--save")
    assert project.get_commands()["npm run lint"]["is_verified"]


@pytest.mark.parametrize(
    ("bodies", "edits", "cause"),
    [
        ({"test": "echo 'Tests: 1 failed, 1 total'; exit 1"}, {}, "failing-tests"),
        ({"test": "echo ECONNREFUSED; exit 1"}, {}, "missing-service"),
        ({"test": "echo 'env: node: No such file or directory'; exit 127"}, {}, "missing-toolchain"),
        ({"test": "echo 'Cannot find module x'; exit 1"}, {"src/cart.js": "import 'x'"}, "missing-module"),
        ({"test": NOT_FOUND, "ci": "echo EAI_AGAIN; exit 1"}, {}, "missing-program"),
    ],
)
def test_command_is_kept_when_its_failure_has_an_external_cause(project, bodies, edits, cause):
    write_files(project.create_node(**bodies).root, edits)
    assert project.verify("--save", "--install")["npm test"]["cause"] == cause
    assert not project.get_commands()["npm test"]["is_verified"]


def test_launcher_is_kept_if_the_command_then_needs_a_service(project):
    project.create_node(PYTHON_FILES)
    project.write_stubs(uv="echo 'Connection refused'; exit 1", suite=PASSING)
    project.verify("--try", "typecheck", "suite")
    (project.stubs / "suite").unlink()
    assert project.verify("--save")["uv run suite"]["cause"] == "missing-service"
    assert not project.get_commands()["uv run suite"]["is_verified"]


def test_failing_per_file_variant_is_removed_and_base_command_is_kept(project):
    project.create_node(**{"cart.js": "echo 'Missing script'; exit 1"})
    [form] = [command.per_file for command in analyze(project.root).profile.commands if command.kind == "lint"]
    assert project.verify("--save")[form]["is_left_out"]
    [lint] = [command for command in analyze(project.root).profile.commands if command.kind == "lint"]
    assert (lint.per_file, lint.is_verified) == ("", True)


def test_later_failure_keeps_verified_status(project):
    project.create_node().verify("--save")
    project.write_npm(test="echo 'Tests: 1 failed, 1 total'; exit 1", lint="exit 1")
    project.verify("--save")
    commands = project.get_commands()
    assert (commands["npm test"]["is_verified"], commands["npm run lint"]["is_verified"]) == (True, True)


def test_next_candidate_replaces_a_wrong_command(project):
    guide = "# Contributing\n\n```sh\nnpm run lint\nnpx eslint src\n```\n"
    project.create_node({"CONTRIBUTING.md": guide}, **{"'run lint'": "echo 'Missing script'; exit 1"})
    [repair] = [outcome for outcome in project.verify("--save").values() if outcome["replaces"]]
    assert (repair["replaces"], "eslint" in repair["run"]) == ("npm run lint", True)
    assert project.get_commands()[repair["run"]]["is_verified"]


@pytest.mark.parametrize(("version_output", "is_kept"), [("echo 1.0", True), (NOT_FOUND, False)])
def test_formatter_is_invoked_only_with_version_flag(project, version_output, is_kept):
    files = PYTHON_FILES | {"ruff.toml": "[format]\n", "AGENTS.md": "```sh\nuv run ruff format\n```\n"}
    project.create_team(files, uv=f'case "$*" in *--version) {version_output};; *) {PASSING};; esac')
    project.verify("--save", "--install")
    assert ("uv run ruff format" in project.get_commands()) == is_kept
    assert "uv run ruff format" not in (project.stubs / "log").read_text().splitlines()


def test_name_filter_that_misses_a_test_fails(project):
    config = {"src/cart.test.js": "test('adds', f)\ntest('total()', f)\n"}
    project.create_node(config, **{"'()'": "echo 'Tests: 2 skipped, 2 total'"})
    run = 'npm test -- <file> -t "<test>"'
    assert project.verify("--try", "test-one", run)[run]["cause"] == "no-tests"


def test_configured_command_is_never_replaced(project):
    project.create_node({"team-creator.toml": '[[commands]]\nkind = "lint"\nrun = "house-lint"\n'})
    assert project.verify("--save", "--install")["house-lint"]["cause"] == "missing-program"
    assert "house-lint" in project.get_commands()


def test_run_without_tests_fails(project):
    outcome = project.create_node(test="echo 'No tests found, exiting with code 0'").verify()["npm test"]
    assert (outcome["status"], outcome["exit_code"], outcome["cause"]) == ("failed", 0, "no-tests")


def test_build_is_saved_as_prerequisite(project):
    needs_build = f"[ -d out ] || {{ echo 'Cannot find module out'; exit 1; }}; {PASSING}"
    project.create_node(build="mkdir -p out", test=needs_build)
    assert project.verify("--save")["npm test"]["prerequisite"] == "npm run build"
    project.verify("--save")
    assert "`npm test` (after `npm run build` from the root)" in project.read_agents()


def test_prompt_recommends_per_file_command_for_slow_suite(project, monkeypatch):
    monkeypatch.setattr(run_module, "MINUTES_FROM_SECONDS", 0)
    project.create_node().verify("--save")
    assert "`npm test` (takes minutes, so prefer `npm test -- <file" in project.read_agents()


def test_try_flag_saves_only_a_passing_command(project):
    project.create_node()
    project.write_stubs(failing="exit 1", silent="true", editing=f"echo x >> src/cart.js; {PASSING}", suite=PASSING)
    lock = (project.root / LOCK_FILE).read_text()
    causes = [project.verify("--try", "test", run)[run]["cause"] for run in ("failing", "silent", "editing")]
    assert (causes, (project.root / LOCK_FILE).read_text()) == (["unknown", "no-tests", "side-effect"], lock)

    project.verify("--try", "test", "suite")
    project.verify("--try", "typecheck", "silent", "--cwd", "src/")
    commands = project.get_commands("--replan")
    assert (commands["suite"]["is_verified"], commands["silent"]["cwd"], "npm test" in commands) == (True, "src", False)
    assert run_cli("check", project.root).code == 0


def test_check_added_by_try_is_verified_again(project):
    project.create_node()
    project.write_stubs(licenses="true")
    project.verify("--try", "check", "licenses")
    project.write_stubs(licenses="exit 1")
    assert project.verify()["licenses"]["cause"] == "failing-check"


def test_try_flag_rejects_unsafe_and_invalid_commands(project):
    project.create_node()
    cases = {
        "discards work": ("lint", "git clean -fdx"),
        "rewrites files": ("lint", "npx eslint --fix ."),
        "hides its failure": ("lint", "npm run lint || true"),
        "runs no program": ("lint", "true"),
        "path of this machine": ("lint", f"{project.root}/lint"),
        "needs a placeholder": ("test-one", "npm test"),
        "is not a directory": ("lint", "npm run lint", "--cwd", ".."),
        "no lint command to replace": ("lint", "npm run lint", "--replaces", "other"),
    }
    for message, arguments in cases.items():
        result = run_cli("verify", project.root, "--yes", "--try", *arguments)
        assert (result.code, message in result.err) == (2, True), result.err
    assert not (project.stubs / "log").exists()


def test_unlisted_candidate_requires_separate_confirmation(project):
    project.create_team(PYTHON_FILES | {".pre-commit-config.yaml": "repos: []\n"}, uv=PASSING, suite=PASSING)
    project.verify("--try", "test", "suite")
    (project.stubs / "suite").unlink()
    result = run_cli("verify", project.root, "--save", stdin="y\nn\n")
    assert "  test       uv run suite" in result.err
    assert "uv run suite" not in (project.stubs / "log").read_text()


def test_replacement_in_the_lock_file_is_classified_again(project):
    project.create_node().verify("--save")
    lock = json.loads((project.root / LOCK_FILE).read_text())
    record = next(record for record in lock["verifications"] if record["run"] == "npm run lint")
    record["replacement"] = {"run": "git clean -fdx", "cwd": ".", "digest": ""}
    write_files(project.root, {LOCK_FILE: lock})
    command = project.get_commands()["git clean -fdx"]
    assert (command["side_effect"], command["is_verified"]) == ("discards-work", False)


@pytest.mark.parametrize(("number", "is_saved"), [(signal.SIGTERM, True), (signal.SIGKILL, False)])
def test_killed_run_causes_no_data_loss(project, number, is_saved):
    os.mkfifo(fifo := project.stubs / "started")
    project.create_node(build=f"echo lost > notes.txt; echo $$ > {fifo}; exec sleep 30")
    write_files(project.root, {"notes.txt": "uncommitted"})
    argv = [sys.executable, "-m", "team_creator", "verify", project.root, "--save", "--yes"]
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        command_pid = int(fifo.read_text())
        process.send_signal(number)
    if number == signal.SIGKILL:
        os.kill(command_pid, signal.SIGKILL)
    assert project.get_commands()["npm test"]["is_verified"] == is_saved
    assert run_cli("verify", project.root, "--restore").code == 0
    assert (project.root / "notes.txt").read_text() == "uncommitted"
    project.write_npm()
    assert project.verify("--save")["npm run build"]["status"] == "passed"
