"""Measure the growth of time and memory with ten times the files, packages, commits, agents or tasks."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.common import Cost, make_parser, measure_medians, measure_process, print_machine, print_table
from benchmarks.inputs import GENERATORS

FACTOR = 10
MAX_GROWTH = 10
MAX_MEGABYTES = 150
_IMPACT_INPUTS = ("files", "history")
_IMPACT_ARGUMENTS = ("impact", "shop/part0/unit0.py")


def measure_first_impact(executable: str, root: Path) -> Cost:
    shutil.rmtree(root / ".git/team-creator-hooks", ignore_errors=True)
    return measure_process([executable, *_IMPACT_ARGUMENTS], root)


def time_input_sizes(executable: str, name: str, size: int, runs: int) -> dict[str, list[Cost]]:
    """Return the costs at `size` and at FACTOR times `size`, for each command that is measured on the input `name`."""

    def measure_both_sizes(measure: Callable[[Path], Cost]) -> list[Cost]:
        return measure_medians([partial(measure, root) for root in roots], runs)

    counts = (size, FACTOR * size)
    with tempfile.TemporaryDirectory() as temp_directory:
        roots = [Path(temp_directory, str(count)) for count in counts]
        with ProcessPoolExecutor(1) as pool:  # a measured process would inherit the generator's peak RSS
            arguments, _ = pool.map(GENERATORS[name][0], roots, counts)
        costs = {arguments[0]: measure_both_sizes(partial(measure_process, [executable, *arguments]))}
        if name in _IMPACT_INPUTS:
            for root in roots:
                measure_process([executable, "analyze"], root)
            costs["impact, first"] = measure_both_sizes(partial(measure_first_impact, executable))
            costs["impact, later"] = measure_both_sizes(partial(measure_process, [executable, *_IMPACT_ARGUMENTS]))
        return costs


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--only", choices=GENERATORS, action="append", help="measure just this; may be repeated")
    parser.add_argument(
        "--scale", type=float, default=1, help="multiply every size, to reduce the share of start-up time"
    )
    options = parser.parse_args()
    rows, max_growth, max_megabytes = [], 0.0, 0.0
    for name in options.only or GENERATORS:
        size = max(1, round(GENERATORS[name][1] * options.scale))
        for command, (small, large) in time_input_sizes(options.program, name, size, options.runs).items():
            time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
            max_growth, max_megabytes = max(max_growth, time, memory), max(max_megabytes, large.megabytes)
            sizes, seconds = f"{size:,} to {FACTOR * size:,}", f"{small.seconds:.2f} to {large.seconds:.2f}"
            megabytes = f"{small.megabytes:.0f} to {large.megabytes:.0f}"
            rows.append([name, command, sizes, seconds, f"{time:.1f}", megabytes, f"{memory:.1f}"])
    print_machine()
    print_table(["Input", "Command", "Size", "Wall, s", "Growth", "MB", "Growth"], rows)
    print(f"Worst growth: {max_growth:.1f} times (target {MAX_GROWTH} at most)")
    print(f"Peak memory: {max_megabytes:.0f} MB (target under {MAX_MEGABYTES})")
    sys.exit(max_growth > MAX_GROWTH or max_megabytes >= MAX_MEGABYTES)


if __name__ == "__main__":
    main()
