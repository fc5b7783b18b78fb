import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from team_creator.check.run import check
from team_creator.pipeline import analyze
from team_creator.util.parallel import count_usable_cores, run_in_fork
from tests.support import copy_sample, run_cli, write_files

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def test_run_in_fork_runs_in_child_process():
    with run_in_fork(os.getpid, int) as get_result:
        assert get_result() != os.getpid()


def test_run_in_fork_falls_back_to_parent_when_child_exits():
    parent_pid = os.getpid()
    with run_in_fork(lambda: os.getpid() if os.getpid() == parent_pid else os._exit(1), int) as get_result:
        assert get_result() == parent_pid


def test_analyze_result_is_independent_of_forking(tmp_path):
    root = write_files(copy_sample("fullstack-monorepo", tmp_path), {"Taskfile.yml": "a: ["})
    serial, parallel = analyze(root), analyze(root, may_fork=True)
    assert serial.report["diagnostics"]
    assert (serial.report, serial.outputs) == (parallel.report, parallel.outputs)


def test_check_result_is_independent_of_forking_and_click(tmp_path):
    root = copy_sample("fullstack-monorepo", tmp_path)
    run_cli("analyze", root)
    (root / ".claude/hooks/team-creator-guard.json").unlink()
    (root / "frontend/package.json").unlink()
    write_files(root, {".claude/agents/own.md": "---\nname: own\ndescription: Helps.\n---\nRead `backend/gone.py`.\n"})
    findings = check(root)
    assert {"guard-differs", "command-changed", "missing-tools", "dead-path"} <= {
        finding.code for finding in findings.failures
    }
    assert check(root, may_fork=True) == findings
    assert run_cli("check", root) == run_cli("check", "--", root)


@pytest.mark.parametrize(("quota", "expected"), [("max 100000", 8), ("150000 100000", 2), ("50000 100000", 1)])
def test_count_usable_cores_respects_cgroup_quota(tmp_path, monkeypatch, quota, expected):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(
        "team_creator.util.parallel._CPU_QUOTA_FILE", write_files(tmp_path, {"cpu.max": quota}) / "cpu.max"
    )
    assert count_usable_cores() == expected


def test_check_succeeds_when_sigchld_is_ignored(tmp_path):
    root = copy_sample("fullstack-monorepo", tmp_path)
    run_cli("analyze", root)
    ignore_sigchld = partial(signal.signal, signal.SIGCHLD, signal.SIG_IGN)
    api_script = "import sys; from team_creator.check.run import check; print(check(sys.argv[1], may_fork=True).files)"
    for arguments in (["-m", "team_creator", "check"], ["-c", api_script]):
        process = subprocess.run(
            [sys.executable, *arguments, root], preexec_fn=ignore_sigchld, capture_output=True, text=True
        )
        assert (process.returncode, process.stderr, bool(process.stdout)) == (0, "", True)
