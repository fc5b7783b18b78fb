"""Time `analyze` and `impact` against CodeGraph's `init` and `affected`, in fresh copies of repositories."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.common import (
    Arguments,
    Cost,
    make_parser,
    measure_process,
    print_machine,
    print_table,
    resolve_executable,
)
from benchmarks.executed.checkouts import create_copy, create_source

_SOURCE_SUFFIX = re.compile(r"\.(py|[jt]sx?|go|rs|rb|php|java|kt|cs|swift)$")
_TEST_PATH = re.compile(r"(?i)test|spec")
_CHANGED_FILE_COUNT = 3


def list_recent_sources(root: Path) -> list[str]:
    """Return the _CHANGED_FILE_COUNT source files of `root` that were modified last."""
    log = subprocess.check_output(["git", "log", "-z", "-200", "--no-renames", "--name-only", "--format="], cwd=root)
    paths = dict.fromkeys(os.fsdecode(log).split("\0"))
    sources = [path for path in paths if _SOURCE_SUFFIX.search(path) and not _TEST_PATH.search(path)]
    return [path for path in sources if (root / path).is_file()][:_CHANGED_FILE_COUNT]


def measure_fresh_copy(clone: Path, commands: Sequence[Arguments]) -> list[Cost]:
    """Run `commands` in order in a fresh copy of `clone`, and return the cost of each."""
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary, clone.name)
        create_copy(create_source(clone), root)
        return [measure_process(command, root) for command in commands]


def iter_rows(clone: Path, program: str, codegraph: str, runs: int) -> Iterator[list[str]]:
    """Yield a table row of wall times and one of CPU times for `clone`. The two programs alternate `runs` times."""
    paths = list_recent_sources(clone)
    impact, affected = [program, "impact", *paths], [codegraph, "affected", *paths]
    sequences = [[program, "analyze"], impact, impact], [[codegraph, "init"], affected, affected]
    rounds = [[cost for commands in sequences for cost in measure_fresh_copy(clone, commands)] for _ in range(runs)]
    for clock, field in ("wall", "seconds"), ("CPU", "cpu_seconds"):
        medians = [median(getattr(cost, field) for cost in costs) for costs in zip(*rounds, strict=True)]
        analyze, first, later, init, peer_first, peer_later = medians
        ratios = (analyze + first) / (init + peer_first), first / (init + peer_first), later / peer_later
        yield [clone.name, clock, *(f"{value:.2f}" for value in (*medians, *ratios))]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE", help="git repositories; they are not modified")
    parser.add_argument("--codegraph", type=resolve_executable, required=True, help="npm's @colbymchenry/codegraph")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, DO_NOT_TRACK="1", CODEGRAPH_NO_DAEMON="1")
        print_machine()
        times = ["analyze", "First impact", "Later impact", "init", "First affected", "Later affected"]
        print_table(
            ["Repository", "Clock", *times, "Setup ratio", "First ratio", "Later ratio"],
            (
                row
                for clone in options.clones
                for row in iter_rows(clone.resolve(), options.program, options.codegraph, options.runs)
            ),
        )


if __name__ == "__main__":
    main()
