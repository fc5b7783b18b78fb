"""The Windows cases use stubs: no cmd.exe is run."""

import subprocess
from types import SimpleNamespace

import pytest

from team_creator.model.commands import Command
from team_creator.verify import shell
from team_creator.verify.run import run_command
from tests.support import write_files


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("./gradlew test", (".\\gradlew test", {})),
        ("APP_ENV=test vendor/bin/pest --filter 'a b'", ('vendor\\bin\\pest --filter "a b"', {"APP_ENV": "test"})),
        ("npm run build && npm test", ("npm run build && npm test", {})),
        ("A=1 make && make test", None),
        ("pytest $(git ls-files)", None),
        ("pytest 'a&b'", None),
        ("pytest 'a", None),
    ],
)
def test_build_invocation_translates_line_for_cmd(run, expected):
    invocation = shell.build_invocation(run, None)
    assert (invocation and (invocation.argv, invocation.environment)) == expected


@pytest.mark.parametrize("git_directory", ["Git/cmd", "Git/mingw64/bin", "elsewhere/scoop/shims"])
def test_windows_prefers_git_bash_to_wsl(tmp_path, monkeypatch, git_directory):
    write_files(tmp_path, dict.fromkeys(["System32/bash.exe", "Git/bin/bash.exe", f"{git_directory}/git.exe"], ""))
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'System32'}:{tmp_path / git_directory}")
    monkeypatch.delenv("CLAUDE_CODE_GIT_BASH_PATH", raising=False)
    assert shell.find_posix_shell() == (str(tmp_path / "Git/bin/bash.exe") if "Git" in git_directory else None)


def test_cmd_reports_a_missing_program_with_exit_code_1(tmp_path, monkeypatch):
    start_process = subprocess.Popen

    def start_cmd(line, **options):
        assert (line, options["shell"], options["env"]["A"]) == ("ruff check", True, "1")
        return start_process("echo \"'ruff' is not recognized as an internal or external\"; exit 1", **options)

    monkeypatch.setattr(subprocess, "Popen", start_cmd)
    command = Command("lint", "A=1 ruff check", ".", False, ())
    outcome = run_command(tmp_path, command, command.run, None, 5)
    assert (outcome.status, outcome.exit_code, outcome.cause) == ("not-found", 1, "missing-program")
    assert run_command(tmp_path, command, "ruff $(ls)", None, 5).cause == "missing-toolchain"
