"""Shared benchmark helpers that list repositories, measure a process and print a table.

A child inherits its parent's peak RSS, so a module that measures processes must not import team_creator.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

DEFAULT_EXECUTABLE = str(Path(sys.executable).with_name("team-creator"))

_RSS_UNITS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10

Arguments = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float  # wall time
    cpu_seconds: float  # of the process and its children
    megabytes: float  # the peak of the largest process in its tree


def list_repositories(directory: Path) -> list[Path]:
    paths = sorted(path.resolve() for path in directory.glob("[!.]*") if path.is_dir())
    if not paths:
        sys.exit(f"{directory} contains no repositories")
    return paths


def measure_process(arguments: Arguments, cwd: Path | None = None) -> Cost:
    """Run the command `arguments` in `cwd` and return its time and memory cost. Exit if the command fails."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(
                arguments, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors
            )
        except OSError as error:
            sys.exit(f"{arguments[0]}: {error.strerror}")
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            reason = errors.read().decode(errors="replace")[-1000:]
            sys.exit(f"`{' '.join(map(str, arguments))}` exited with {process.returncode}\n{reason}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _RSS_UNITS_PER_MEGABYTE)


def measure_medians(jobs: Sequence[Callable[[], Cost]], runs: int) -> list[Cost]:
    """Return the median cost of each of `jobs` over `runs` rounds, after one warm-up round.

    The jobs are interleaved so that system noise affects them equally.
    """
    rounds = [[job() for job in jobs] for _ in range(runs + 1)][1:]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--runs", type=int, default=5, choices=range(1, 101), metavar="N", help="timed runs of each job"
    )
    parser.add_argument(
        "--program", type=resolve_executable, default=DEFAULT_EXECUTABLE, help="the team-creator to measure"
    )
    return parser


def resolve_executable(name: str) -> str:
    """Return the absolute path of the executable `name`, since jobs run in other directories."""
    if path := shutil.which(name):
        return os.path.abspath(path)
    raise argparse.ArgumentTypeError(f"{name} is not an executable")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, flushing each of `rows` as it is produced."""
    print(f"| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def print_machine() -> None:
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
