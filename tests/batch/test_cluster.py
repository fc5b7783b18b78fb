import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading

import psutil
import pytest
from distributed import Client

from team_creator.batch import cluster as driver
from tests.batch.support import get_statuses, make_repository, read_tree, run_analyze, run_batch, serve_git, wait_until
from tests.support import run_cli, write_files

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextlib.contextmanager
def start_dask(directory, *arguments):
    """Run a Dask process with `directory` as its working directory and cache."""
    directory.mkdir()
    with (
        (directory / "log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *_LOOPBACK],
            cwd=directory,
            env=os.environ | {"XDG_CACHE_HOME": str(directory), "DASK_TEMPORARY_DIRECTORY": str(directory)},
            stdout=log,
            stderr=log,
            start_new_session=True,
        ) as process,
    ):
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def read_scheduler_address(file):
    wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    return json.loads(file.read_text())["address"]


@pytest.fixture
def cluster(tmp_path):
    file = tmp_path / "scheduler.json"
    with contextlib.ExitStack() as stack:
        stack.enter_context(start_dask(tmp_path / "s", "scheduler", "--port", "0", "--scheduler-file", file))
        join = ("worker", "--scheduler-file", file, "--nthreads", "1")
        workers = [stack.enter_context(start_dask(tmp_path / name, *join)) for name in ("w1", "w2")]
        address = read_scheduler_address(file)
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers


def is_cloning_slow_repository(worker):
    with contextlib.suppress(psutil.Error):
        return any("/slow/" in " ".join(child.cmdline()) for child in psutil.Process(worker.pid).children(True))


def test_cluster_output_equals_analyze_and_survives_worker_death(tmp_path, cluster, cache):
    address, workers = cluster
    roots = [make_repository(tmp_path / "fleet" / name) for name in ("a", "slow", "b", "local")]
    flags = ("--config", write_files(tmp_path, {"org.toml": 'exclude = ["/tests/"]'}) / "org.toml")
    out = tmp_path / "out"

    with serve_git(tmp_path / "fleet", "me:hunter2") as host:

        def kill_busy_worker():
            wait_until(host.request_received.is_set)
            os.killpg(wait_until(lambda: next(filter(is_cloning_slow_repository, workers), None)).pid, signal.SIGKILL)
            host.unblocked.set()

        urls = [f"http://me:hunter2@{host.address}/{root.name}/.git" for root in roots[:3]]
        arguments = (*urls, roots[3], "--scheduler", address, "--out", out, *flags)
        threading.Thread(target=kill_busy_worker, daemon=True).start()
        assert set(get_statuses(run_batch(*arguments)).values()) == {"ok"}
        assert {worker.poll() for worker in workers} == {None, -signal.SIGKILL}
        for root in roots:
            assert read_tree(out / root.name) == run_analyze(root, tmp_path / "alone" / root.name, *flags)
        assert not (cache / "clones").exists()

        # An edit under --out is sent with the job, and a timeout fails only one repository.
        edited = out / "a/.claude/agents/a-reviewer.md"
        edited.write_text(edited.read_text() + "Mine.\n")
        host.unblocked.clear()
        rows = run_batch(*arguments, "--timeout", 4, code=1)
        assert get_statuses(rows) == {"a": "ok", "slow": "failed", "b": "unchanged", "local": "unchanged"}
        assert rows["slow"]["reason"] == "timed out after 4 s"
        assert edited.read_text().endswith("Mine.\n")
    assert not any("hunter2" in log.read_text() for log in tmp_path.glob("*/log"))


def test_cluster_without_workers_or_scheduler_fails_remaining_jobs(tmp_path, monkeypatch):
    file = tmp_path / "scheduler.json"
    roots = [write_files(tmp_path / name, {"main.py": ""}) for name in "abc"]

    def get_failure_reasons():
        return [
            row["reason"] for row in run_batch(*roots, "--scheduler", read_scheduler_address(file), code=1).values()
        ]

    with start_dask(tmp_path / "s", "scheduler", "--port", "0", "--scheduler-file", file) as scheduler:
        monkeypatch.setattr(driver, "NO_WORKER_TIMEOUT", 0.2)
        assert get_failure_reasons() == ["cluster unavailable: no worker connected for 0.2 s"] * 3
        monkeypatch.setattr(driver, "NO_WORKER_TIMEOUT", 60)
        monkeypatch.setattr(driver, "CONNECT_TIMEOUT", 3)
        monkeypatch.setattr(driver, "_collect_outcomes", lambda pending: scheduler.kill() or ())
        assert get_failure_reasons() == ["cluster unavailable: the scheduler disconnected"] * 3


def test_unreachable_scheduler_is_a_one_line_error(tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "CONNECT_TIMEOUT", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        result = run_cli("batch", write_files(tmp_path, {"main.py": ""}), "--scheduler", address)
    assert (result.code, result.err) == (2, f"error: cannot connect to the Dask scheduler at {address}\n")
