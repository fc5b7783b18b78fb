import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from team_creator.batch import job, pool, run, worker
from team_creator.write import disk
from tests.batch.support import get_statuses, make_repository, read_tree, run_analyze, run_batch, serve_git, wait_until
from tests.support import run_cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers inherit the monkeypatches by forking")

FAILURES = {
    "timed out after 2 s": lambda: time.sleep(60),
    "worker died: Killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "worker died: Bus error": lambda: (
        signal.signal(signal.SIGBUS, signal.SIG_DFL),
        signal.raise_signal(signal.SIGBUS),
    ),
    "worker died: exit code 3": lambda: os._exit(3),
    "a bug in team-creator (ZeroDivisionError at batch/job.py": lambda: 1 / 0,
}


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(("cause", "fail"), FAILURES.items())
def test_worker_failure_affects_only_its_repository(tmp_path, monkeypatch, cause, fail):
    monkeypatch.delenv("TEAM_CREATOR_TRACEBACK")
    analyze = job.analyze
    monkeypatch.setattr(job, "analyze", lambda root, options: fail() if root.name == "b" else analyze(root, options))
    for name in "abc":
        make_repository(tmp_path / name)
    rows = run_batch(tmp_path, "--jobs", 2, "--timeout", 2 if "timed" in cause else 60, code=1)
    assert get_statuses(rows) == {"a": "ok", "b": "failed", "c": "ok"}
    assert rows["b"]["reason"].startswith(cause)


def test_worker_is_recycled_after_job_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "MAX_JOBS_PER_WORKER", 3)
    monkeypatch.setattr(job, "run_job", lambda args: job.make_failed_outcome(args, str(os.getpid())))
    for name in "abcde":
        (tmp_path / name / ".git").mkdir(parents=True)
    worker_pids = [row["reason"] for row in run_batch(tmp_path, "--jobs", 1, code=1).values()]
    assert [worker_pids.index(pid) for pid in worker_pids] == [0, 0, 0, 3, 3]
    assert not any(psutil.pid_exists(int(pid)) for pid in worker_pids)


def test_spawned_workers_produce_same_output(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "CAN_FORK", False)
    root = make_repository(tmp_path / "shop")
    run_batch(root, "--out", tmp_path / "out")
    assert read_tree(tmp_path / "out/shop") == run_analyze(root, tmp_path / "alone")


def test_interrupt_is_deferred_until_write_completes(tmp_path, monkeypatch):
    root, stage = make_repository(tmp_path / "shop"), disk._stage_file
    expected = run_analyze(root, tmp_path / "alone")
    monkeypatch.setattr(disk, "_stage_file", lambda *args: (stage(*args), signal.raise_signal(signal.SIGTERM)))
    assert run_cli("batch", root, "--out", tmp_path / "out").code == 130
    assert read_tree(tmp_path / "out/shop") == expected


def test_concurrent_edit_is_not_overwritten(tmp_path, monkeypatch):
    root, acquire_lock = make_repository(tmp_path / "shop"), run.acquire_write_lock
    user_file = root / ".claude/settings.json"
    user_file.parent.mkdir()
    monkeypatch.setattr(
        run, "acquire_write_lock", lambda directory: (user_file.write_text("{}"), acquire_lock(directory))[1]
    )
    assert "changed during the run" in run_batch(root, code=1)["shop"]["reason"]
    assert read_tree(user_file.parent) == {"settings.json": b"{}"}


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_stop_signal_leaves_no_child_process(tmp_path, number, code):
    root = make_repository(tmp_path / "shop")
    with serve_git(tmp_path) as host:
        command = [sys.executable, "-m", "team_creator", "batch", root, f"http://{host.address}/slow/.git"]
        with subprocess.Popen(
            [*command, "--json", "--out", tmp_path / "out"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        ) as process:
            assert json.loads(process.stdout.readline())["name"] == "shop"  # rows are streamed before the batch ends
            wait_until(host.request_received.is_set)
            descendants = psutil.Process(process.pid).children(recursive=True)
            assert any(child.name().startswith("git") for child in descendants)
            process.send_signal(number)
            assert b"Traceback" not in process.communicate(timeout=30)[1]
        wait_until(lambda: not any(map(is_alive, descendants)))
    assert process.returncode == code
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["shop"]


def test_progress_bar_shows_counts_and_remaining_time(tmp_path):
    make_repository(tmp_path / "shop")
    master_fd, slave_fd = os.openpty()
    command = [sys.executable, "-m", "team_creator", "batch", tmp_path, "--json"]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=slave_fd, env=os.environ | {"TERM": "xterm"})
    output = os.read(master_fd, 2**16).decode()
    os.close(master_fd), os.close(slave_fd)
    assert "1/1" in output and "left 1 ok" in output
    assert json.loads(result.stdout)["status"] == "ok"
