"""A worker process that runs one job at a time and can be killed with all its descendants."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from multiprocessing.connection import Connection
from typing import Literal

from msgspec.structs import replace

from team_creator.batch import job as jobs
from team_creator.batch.job import Job, Outcome, make_failed_outcome
from team_creator.batch.signals import STOP_SIGNALS, defer_stop_signals
from team_creator.util.processes import kill_process_tree

# Workers are recycled, because caches keyed by repository text would otherwise grow without bound.
MAX_JOBS_PER_WORKER = 200
# A job allocates many objects but little garbage, so collection runs mainly between jobs.
_GC_THRESHOLD = 200_000
_EXIT_TIMEOUT = 1


class Worker:
    """A handle to a worker process, which starts on the first job and restarts after `stop`."""

    def __init__(self, method: Literal["fork", "spawn"], timeout: float) -> None:
        self._context = (
            multiprocessing.get_context("fork") if method == "fork" else multiprocessing.get_context("spawn")
        )
        self._timeout = timeout
        self._process: multiprocessing.process.BaseProcess | None = None
        self._job_count = 0

    def submit_job(self, job: Job) -> None:
        if not self._process or self._job_count >= MAX_JOBS_PER_WORKER or not self._process.is_alive():
            self._restart_process()
        self._job_count += 1
        self._job, self._start_time = job, time.monotonic()
        with contextlib.suppress(OSError):  # `wait_for_outcome` reports a dead process
            self.connection.send(job)

    @property
    def seconds_left(self) -> float:
        return max(0, self._start_time + self._timeout - time.monotonic())

    def wait_for_outcome(self) -> tuple[Job, Outcome]:
        """Block until the submitted job finishes, times out or crashes the worker, and return (job, outcome)."""
        try:
            if self.connection.poll(self.seconds_left):
                return self._job, self.connection.recv()
            cause = f"timed out after {self._timeout:g} s"
        except EOFError, OSError:
            cause = self._describe_exit()
        self.stop()
        return self._job, _set_duration(make_failed_outcome(self._job, cause), self._start_time)

    def stop(self) -> None:
        with defer_stop_signals():
            if self._process and self._process.pid:
                kill_process_tree(self._process.pid)
                self._process.kill()  # the process may not have called setsid() yet
                self._process.join()
                self._process.close()
                self.connection.close()
            self._process = None

    def _restart_process(self) -> None:
        self.stop()
        with defer_stop_signals():
            self.connection, child_connection = self._context.Pipe()
            process = self._context.Process(target=_serve_jobs, args=(child_connection,), daemon=True)
            with child_connection:
                process.start()
            self._process, self._job_count = process, 0

    def _describe_exit(self) -> str:
        assert self._process
        self._process.join(_EXIT_TIMEOUT)
        code = self._process.exitcode
        return f"worker died: {signal.strsignal(-code) if code and code < 0 else f'exit code {code}'}"


def _set_duration(outcome: Outcome, start_time: float) -> Outcome:
    return replace(outcome, row=replace(outcome.row, seconds=round(time.monotonic() - start_time, 2)))


def _serve_jobs(connection: Connection) -> None:
    if sys.platform != "win32":
        os.setsid()  # creates a killable process group with no terminal to prompt on
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(_GC_THRESHOLD)
    with contextlib.suppress(EOFError, OSError):
        while True:
            job, start_time = connection.recv(), time.monotonic()
            connection.send(_set_duration(jobs.run_job(job), start_time))
            gc.collect()
    kill_process_tree(os.getpid())


def _exit_with_parent() -> None:
    """Wait for the parent process to exit, for example by SIGKILL, then kill this process group."""
    if parent := multiprocessing.parent_process():
        parent.join()
        kill_process_tree(os.getpid())
