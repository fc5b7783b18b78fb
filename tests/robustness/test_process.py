"""In an unusual process environment, the CLI succeeds or prints a one-line error, never a traceback."""

import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from team_creator.scan.internal_errors import TRACEBACK_VARIABLE
from tests.robustness.support import SHOP, posix_only, read_team_files, run_analyze
from tests.support import PROJECT_ROOT, commit_files, profile_files, run_cli, write_files

pytestmark = posix_only
COMMAND = [sys.executable, "-m", "team_creator"]
MINIMAL_ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "PYTHONPATH": str(PROJECT_ROOT),
}  # no HOME, no locale, and buffered output


def run_subprocess(*arguments, environment=MINIMAL_ENVIRONMENT, **options):
    options = {"stdout": subprocess.PIPE} | options
    process = subprocess.run([*COMMAND, *arguments], env=environment, stderr=subprocess.PIPE, timeout=60, **options)
    return process.returncode, process.stderr.decode()


def test_analyze_output_is_identical_without_home_and_utf8_locale(tmp_path):
    root = commit_files(tmp_path / "café", SHOP | {"src/é/ü.js": "import 'react';\n"})
    locale = {"LC_ALL": "POSIX", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run_subprocess("analyze", root, "--out", tmp_path / "actual", environment=MINIMAL_ENVIRONMENT | locale) == (
        0,
        "",
    )
    run_analyze(root, "--out", tmp_path / "expected")
    assert read_team_files(tmp_path / "actual") == read_team_files(tmp_path / "expected")


def test_broken_pipe_exits_silently():
    read_fd, write_fd = os.pipe()
    os.close(read_fd)
    with open(write_fd, "wb") as pipe:
        assert run_subprocess("--version", stdout=pipe) == (1, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_full_disk_yields_one_line_error():
    with open("/dev/full", "wb") as full:
        assert run_subprocess("--version", stdout=full) == (2, "error: No space left on device\n")


def test_analyze_succeeds_with_closed_stdin_and_stdout(tmp_path):
    assert run_subprocess("analyze", write_files(tmp_path, SHOP), preexec_fn=lambda: os.closerange(0, 2)) == (0, "")
    assert ".team-creator.lock" in read_team_files(tmp_path)


def test_sigint_during_import_exits_130(tmp_path):
    write_files(tmp_path, {"click.py": f"import os\nos.kill(os.getpid(), {signal.SIGINT.value})\n"})
    reset_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits SIG_IGN
    assert run_subprocess("analyze", cwd=tmp_path, preexec_fn=reset_sigint) == (130, "")


def patch_profile_to_raise(error, monkeypatch):
    def raise_error(*_, **__):
        raise error

    monkeypatch.setattr("team_creator.pipeline.build_profile", raise_error)


def test_sigint_during_analysis_exits_130(tmp_path, monkeypatch):
    patch_profile_to_raise(KeyboardInterrupt, monkeypatch)
    result = run_cli("analyze", write_files(tmp_path, SHOP))
    assert (result.code, result.err.strip(), read_team_files(tmp_path)) == (130, "", {})


def test_internal_error_omits_message_unless_traceback_is_requested(tmp_path, monkeypatch):
    patch_profile_to_raise(KeyError("hunter2"), monkeypatch)
    monkeypatch.delenv(TRACEBACK_VARIABLE, raising=False)
    result = run_cli("analyze", write_files(tmp_path, SHOP))
    assert (result.code, result.err.count("\n"), "hunter2" in result.err) == (70, 1, False)
    assert "KeyError at pipeline.py:" in result.err
    monkeypatch.setenv(TRACEBACK_VARIABLE, "1")
    with pytest.raises(KeyError):
        run_cli("analyze", tmp_path)


@pytest.mark.parametrize("reader", ["ecosystems.npm._read_dependencies", "ecosystems.npm.append_arguments"])
def test_reader_exception_affects_only_its_file(tmp_path, monkeypatch, reader):
    monkeypatch.delenv(TRACEBACK_VARIABLE, raising=False)
    monkeypatch.setattr(f"team_creator.{reader}", lambda *_: [][0])
    profile = profile_files(tmp_path, SHOP | {"go.mod": "module shop\n"})
    assert "go" in {package.ecosystem for package in profile.packages}
    (diagnostic,) = profile.repo.diagnostics
    assert (diagnostic.path, "IndexError" in diagnostic.message) == ("package.json", True)
