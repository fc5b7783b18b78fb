"""Count the usable CPU cores, and run a function in a forked process. Threads would be serialised by the GIL."""

import math
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

import msgspec

_CPU_QUOTA_FILE = "/sys/fs/cgroup/cpu.max"

CAN_FORK = sys.platform == "linux"  # macOS system libraries are not fork-safe


def count_usable_cores() -> int:
    """Return the number of cores in this process's CPU affinity, capped by its cgroup quota."""
    core_count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        with open(_CPU_QUOTA_FILE, "rb") as quota_file:
            quota, period = map(int, quota_file.read().split())
    except OSError, ValueError:
        return core_count
    return min(core_count, math.ceil(quota / period))


def run_in_parallel[Result](
    function: Callable[[], Result], result_type: type[Result], may_fork: bool
) -> AbstractContextManager[Callable[[], Result]]:
    """Return a context manager that yields a getter for the result of `function`.

    `function` runs in a forked process if `may_fork` is true and a second core is available.
    """
    return (
        run_in_fork(function, result_type)
        if may_fork and CAN_FORK and count_usable_cores() > 1
        else nullcontext(function)
    )


@contextmanager
def run_in_fork[Result](function: Callable[[], Result], result_type: type[Result]) -> Iterator[Callable[[], Result]]:
    """Run `function` in a child process, and yield a getter that waits for its result.

    If the child fails, the getter calls `function` in the current process.
    """
    read_fd, write_fd = os.pipe()
    try:
        with warnings.catch_warnings(action="ignore"):  # fork warns about the progress thread; the child never uses it
            child_pid = os.fork()
    except OSError:  # process or memory limit reached
        child_pid = -1
    if child_pid == 0:
        try:
            os.close(read_fd)
            with open(write_fd, "wb") as writer:
                writer.write(msgspec.msgpack.encode(function()))
        finally:
            os._exit(0)
    os.close(write_fd)
    with open(read_fd, "rb") as reader:

        def get_result() -> Result:
            try:
                return msgspec.msgpack.decode(reader.read(), type=result_type)
            except msgspec.DecodeError:
                return function()

        try:
            yield get_result
        finally:
            if child_pid > 0:
                with suppress(ProcessLookupError, ChildProcessError):  # already reaped if SIGCHLD is ignored
                    os.kill(child_pid, signal.SIGKILL)
                    os.waitpid(child_pid, 0)
