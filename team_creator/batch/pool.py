"""Run jobs in local worker processes.

The standard library's pools cannot kill one hung job, and lose every job when one worker dies.
"""

import contextlib
import tempfile
from collections.abc import Generator, Iterator
from multiprocessing.connection import wait
from pathlib import Path

from team_creator.batch.job import Job, Outcome
from team_creator.batch.signals import defer_stop_signals
from team_creator.batch.worker import Worker
from team_creator.pipeline import analyze
from team_creator.util.parallel import CAN_FORK

# Yields each finished job, or None after a poll interval in which none finished.
Results = Generator[tuple[Job, Outcome] | None]

POLL_SECONDS = 0.5

_WARM_UP_FILES = {"Makefile": "test:\n\t./run\n", "README.md": "```sh\nmake test\n```\n", "run.sh": "true\n"}


def run_locally(jobs: Iterator[Job], worker_count: int, timeout: float) -> Results:
    """Run `jobs` in `worker_count` processes and yield each outcome. Closing the generator kills the processes."""
    if CAN_FORK and worker_count > 1:
        _warm_up_caches()
    pool = [Worker("fork" if CAN_FORK else "spawn", timeout) for _ in range(worker_count)]
    try:
        busy = [worker for worker in pool if _submit_next_job(worker, jobs)]
        while busy:
            poll_timeout = min(POLL_SECONDS, *(worker.seconds_left for worker in busy))
            ready = wait([worker.connection for worker in busy], poll_timeout)
            finished = [worker for worker in busy if worker.connection in ready or not worker.seconds_left]
            for worker in finished:
                result = worker.wait_for_outcome()
                if not _submit_next_job(worker, jobs):  # before yielding, so the worker runs during the write
                    busy.remove(worker)
                yield result
            if not finished:
                yield None
    finally:
        with defer_stop_signals():
            for worker in pool:
                worker.stop()


def _submit_next_job(worker: Worker, jobs: Iterator[Job]) -> bool:
    if job := next(jobs, None):
        worker.submit_job(job)
    return job is not None


def _warm_up_caches() -> None:
    """Load the catalog and compile the templates before forking.

    Errors are ignored here, because each job raises and reports them again.
    """
    with contextlib.suppress(Exception), tempfile.TemporaryDirectory() as directory:
        for name, text in _WARM_UP_FILES.items():
            Path(directory, name).write_text(text)
        analyze(directory)
