"""Time `batch` against stack-analyser under `xargs -P`, with one and two workers, and at two fleet sizes."""

import shutil
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks import inputs
from benchmarks.common import (
    Cost,
    list_repositories,
    make_parser,
    measure_medians,
    measure_process,
    print_machine,
    print_table,
    resolve_executable,
)
from benchmarks.speed import copy_repository, format_cells

WORKERS = 2
COST_COLUMNS = ("Wall, s", "CPU, s", "MB")


def measure_batch(executable: str, directory: Path, workers: int, *launcher: str) -> Cost:
    """Return the cost of running `batch` on `directory` with an empty cache and an HTML report.

    The report is included because it is the worst case for memory.
    """
    with tempfile.TemporaryDirectory() as temp:
        output_options = ("--out", "out", "--cache", "cache", "--report", "fleet.html")
        return measure_process(
            [*launcher, executable, "batch", directory, "--jobs", str(workers), *output_options], Path(temp)
        )


def measure_xargs(peer: str, directory: Path) -> Cost:
    with tempfile.TemporaryDirectory() as temp:  # the peer writes to its working directory
        Path(temp, "list").write_text("".join(f"{root}\0" for root in list_repositories(directory)))
        return measure_process(["sh", "-c", f'xargs -0 -n 1 -P {WORKERS} "$0" < list', peer], Path(temp))


def time_corpus_batch(executable: str, peer: str | None, directory: Path, runs: int) -> None:
    jobs = {
        f"batch --jobs {workers}": partial(measure_batch, executable, directory, workers) for workers in (1, WORKERS)
    }
    if shutil.which("taskset"):  # a single worker still uses a second core for git and writes
        jobs["batch --jobs 1, pinned to one core"] = partial(
            measure_batch, executable, directory, 1, "taskset", "-c", "0"
        )
    if peer:
        jobs[f"stack-analyser, xargs -P {WORKERS}"] = partial(measure_xargs, peer, directory)
    costs = measure_medians(list(jobs.values()), runs)
    baseline = costs[1].seconds
    rows = (
        [name, *format_cells(cost), f"{cost.seconds / baseline:.2f}", f"{baseline / cost.seconds:.2f}"]
        for name, cost in zip(jobs, costs, strict=True)
    )
    print_table(["Command", *COST_COLUMNS, f"Speed-up of --jobs {WORKERS}", "Its share of this wall time"], rows)


def time_repository_copies(executable: str, directory: Path, copies: int, runs: int) -> None:
    """Print the cost of a batch over `copies` copies of each repository in `directory`, to amortize start-up time."""
    with tempfile.TemporaryDirectory() as temp:
        for root, index in product(list_repositories(directory), range(copies)):
            copy_repository(root, Path(temp, f"{root.name}-{index}"))
        print(f"Each repository {copies} times:\n")
        time_corpus_batch(executable, None, Path(temp), runs)


def generate_repositories(directory: Path, count: int) -> Path:
    """Create `count` repositories in `directory`, each with a unique module to exercise per-name caches."""
    first = directory / "service0"
    inputs.generate_files(first, inputs.FILES_PER_DIRECTORY)
    for index in range(1, count):
        root = shutil.copytree(first, directory / f"service{index}", ignore=shutil.ignore_patterns("*.sample"))
        (root / f"shop/own{index}.py").write_text(f"import shop.part0.unit{index}\n")
        (root / "Makefile").write_text(f"test:\n\tpytest --seed {index}\n")
    return directory


def time_batch_scaling(executable: str, base_size: int, runs: int) -> None:
    counts = (base_size, 10 * base_size)
    with tempfile.TemporaryDirectory() as temp:
        fleets = [generate_repositories(Path(temp, str(count)), count) for count in counts]
        jobs = [
            (count, fleet, workers) for count, fleet in zip(counts, fleets, strict=True) for workers in (1, WORKERS)
        ]
        costs = measure_medians(
            [partial(measure_batch, executable, fleet, workers) for _, fleet, workers in jobs], runs
        )
    rows = ([count, workers, *format_cells(cost)] for (count, _, workers), cost in zip(jobs, costs, strict=True))
    print_table(["Repositories", "Workers", *COST_COLUMNS], rows)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("directory", type=Path, help="a directory of repositories")
    parser.add_argument("--stack-analyser", type=resolve_executable, help="the program of npm's @specfy/stack-analyser")
    parser.add_argument("--fleet", type=int, default=100, metavar="N", help="the smaller fleet's size")
    parser.add_argument("--copies", type=int, default=5, metavar="N", help="of each repository, for a longer batch")
    parser.add_argument("--only", choices=["corpus", "copies", "fleets"])
    options = parser.parse_args()
    print_machine()
    if options.only in (None, "corpus"):
        time_corpus_batch(options.program, options.stack_analyser, options.directory.resolve(), options.runs)
    if options.only in (None, "copies"):
        time_repository_copies(options.program, options.directory, options.copies, options.runs)
    if options.only in (None, "fleets"):
        time_batch_scaling(options.program, options.fleet, options.runs)


if __name__ == "__main__":
    main()
