"""Run jobs on a Dask cluster. Outcomes return to the calling process, which does all the writing."""

import contextlib
import logging
import multiprocessing
import threading
import time
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from msgspec.structs import replace
lazy import distributed

from team_creator.batch.job import Job, Outcome, Payload, make_failed_outcome
from team_creator.batch.pool import POLL_SECONDS, Results
from team_creator.batch.state import read_team_files
from team_creator.batch.urls import strip_credentials
from team_creator.batch.worker import Worker
from team_creator.errors import InputError

CONNECT_TIMEOUT = 10
NO_WORKER_TIMEOUT = 120
# Keeps every thread busy without accumulating uncollected results.
_JOBS_PER_THREAD = 2

_thread_state = threading.local()


class _NoWorkerError(ConnectionError):
    pass


def run_on_cluster(jobs: Iterator[Job], address: str, timeout: float) -> Results:
    """Run `jobs` on the Dask scheduler at `address` and yield each outcome. Closing the generator cancels the rest."""
    pending: dict[Any, Job] = {}
    with _connect_client(address) as client:
        try:
            yield from _schedule_jobs(client, jobs, pending, timeout)
        except OSError as error:
            detail = error if isinstance(error, _NoWorkerError) else "the scheduler disconnected"
            cause = f"cluster unavailable: {detail}"
            yield from ((job, make_failed_outcome(job, cause)) for job in chain(pending.values(), jobs))


def _connect_client(address: str) -> Any:
    try:
        client_class = distributed.Client
    except ImportError as error:
        raise InputError("--scheduler needs Dask: install team-creator with its `cluster` extra") from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks for errors reported here
    try:
        return client_class(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot connect to the Dask scheduler at {strip_credentials(address)}") from error


def _schedule_jobs(client: Any, jobs: Iterator[Job], pending: dict[Any, Job], timeout: float) -> Results:
    last_worker_time = time.monotonic()
    while True:
        if client.status != "running":
            raise ConnectionError
        if threads := sum(client.nthreads().values()):
            last_worker_time = time.monotonic()
        elif time.monotonic() - last_worker_time > NO_WORKER_TIMEOUT:
            raise _NoWorkerError(f"no worker connected for {NO_WORKER_TIMEOUT} s")
        for job in islice(jobs, max(0, max(1, threads * _JOBS_PER_THREAD) - len(pending))):
            pending[client.submit(_run_in_subprocess, _attach_payload(job), timeout, pure=False)] = job
        if not pending:
            return
        with contextlib.suppress(Exception):  # `_collect_outcomes` reports each future's exception
            distributed.wait(list(pending), POLL_SECONDS, return_when="FIRST_COMPLETED")
        yield from _collect_outcomes(pending)
        yield None


def _collect_outcomes(pending: dict[Any, Job]) -> Results:
    for future in [future for future in pending if future.done()]:
        try:
            outcome = future.result(CONNECT_TIMEOUT)
        except TimeoutError:  # the worker that held the result died, and Dask reruns the task
            continue
        except Exception as error:
            outcome = make_failed_outcome(pending[future], f"Dask task failed: {type(error).__name__}: {error}")
        future.release()
        yield pending.pop(future), outcome


def _attach_payload(job: Job) -> Job:
    config, out = job.options.config, job.options.out
    # An output directory inside the repository is on the worker's disk too, and the analysis must exclude it.
    sends_output = out and not out.is_relative_to(job.source.identity)
    payload = Payload(config.read_bytes() if config else None, read_team_files(out) if out and sends_output else None)
    return replace(job, payload=payload)


def _run_in_subprocess(job: Job, timeout: float) -> Outcome:
    """Run `job` in a subprocess owned by the current Dask thread, so that `job` can be killed after `timeout`."""
    if getattr(_thread_state, "timeout", None) != timeout:
        if hasattr(_thread_state, "worker"):
            _thread_state.worker.stop()
        # A Dask nanny's worker is daemonic, which forbids child processes. These children exit with their parent.
        multiprocessing.current_process().daemon = False
        _thread_state.worker, _thread_state.timeout = Worker("spawn", timeout), timeout
    worker: Worker = _thread_state.worker
    worker.submit_job(job)
    return worker.wait_for_outcome()[1]
