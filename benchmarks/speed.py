"""Time the CLI against comparable tools on a directory of repositories, without modifying them."""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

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

Results = dict[str, list[Cost]]  # by repository: team-creator's cost, then the peer tool's if there is one

STACK_ANALYSER_PAUSE_SECONDS = 0.5  # a fixed sleep in its CLI


def copy_repository(root: Path, target: Path) -> Path:
    """Copy `root` to `target` file by file, since a partial clone cannot be cloned again."""
    return Path(shutil.copytree(root, target, symlinks=True))


def measure_first_analysis(executable: str, root: Path) -> Cost:
    with tempfile.TemporaryDirectory() as output_directory:
        return measure_process([executable, "analyze", root, "--out", output_directory])


def time_analyze(executable: str, peer: str | None, root: Path, runs: int) -> list[Cost]:
    """Return the costs of a first `analyze`, of one with a team in place and nothing changed, and of `peer`."""
    with tempfile.TemporaryDirectory() as temp_directory:  # the peer writes to its working directory
        working_copy = copy_repository(root, Path(temp_directory, "team-creator", root.name))
        repeat_analysis = partial(measure_process, [executable, "analyze"], working_copy)
        repeat_analysis()
        peer_jobs = [partial(measure_process, [peer, root], Path(temp_directory))] if peer else []
        return measure_medians([partial(measure_first_analysis, executable, root), repeat_analysis, *peer_jobs], runs)


def time_check_and_route(executable: str, peer: str | None, root: Path, runs: int) -> tuple[list[Cost], Cost]:
    """Return ([cost of `check`, cost of the tool `peer` if given], cost of `route`), measured in copies of `root`."""
    with tempfile.TemporaryDirectory() as temp_directory:
        working_copy = copy_repository(root, Path(temp_directory, "team-creator", root.name))
        measure_process([executable, "analyze"], working_copy)
        commands = (["route", "README.md"], ["check"])
        jobs = [partial(measure_process, [executable, *argv], working_copy) for argv in commands]
        if peer:
            peer_copy = copy_repository(root, Path(temp_directory, "peer", root.name))
            jobs.append(partial(measure_process, [peer, "--force"], peer_copy))
        route, *checks = measure_medians(jobs, runs)
        return checks, route


def format_cells(cost: Cost) -> list[str]:
    return [f"{cost.seconds:.2f}", f"{cost.cpu_seconds:.2f}", f"{cost.megabytes:.0f}"]


def print_results(names: list[str], results: Results) -> None:
    ratios = {name: costs[0].seconds / costs[1].seconds for name, costs in results.items() if costs[1:]}
    rows = [
        [name, *(cell for cost in costs for cell in format_cells(cost)), *([f"{ratios[name]:.2f}"] if ratios else [])]
        for name, costs in results.items()
    ]
    means = [Cost(*map(geometric_mean, zip(*costs, strict=True))) for costs in zip(*results.values(), strict=True)]
    mean_ratio = [f"{geometric_mean(ratios.values()):.2f}"] if ratios else []
    header = [title for name in names[: len(means)] for title in (f"{name}, s", "CPU, s", "MB")]
    print_table(
        ["Repository", *header, *(["Ratio of wall times"] if ratios else [])],
        [*rows, ["Geometric mean", *(cell for mean in means for cell in format_cells(mean)), *mean_ratio]],
    )


def format_ratios(results: Results, pause_seconds: float = 0) -> list[str]:
    """Return the geometric mean and the maximum of the wall-time ratios, with `pause_seconds` taken off the peer."""
    ratios = {name: cost.seconds / (peer.seconds - pause_seconds) for name, (cost, peer) in results.items()}
    worst = max(ratios, key=ratios.__getitem__)
    return [f"{geometric_mean(ratios.values()):.2f}", f"{ratios[worst]:.2f} ({worst})"]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("directory", type=Path, help="a directory of repositories")
    parser.add_argument("--stack-analyser", type=resolve_executable, help="the program of npm's @specfy/stack-analyser")
    parser.add_argument("--agentize", type=resolve_executable, help="the program of PyPI's agentize-cli")
    parser.add_argument("--only", choices=["analyze", "check"], help="`check` includes `route` and start-up")
    options = parser.parse_args()
    executable, runs = options.program, options.runs
    analyses: Results = {}
    repeats: Results = {}
    checks: Results = {}
    routes = []
    for root in list_repositories(options.directory):
        print(root.name, file=sys.stderr)
        if options.only != "check":
            first, repeated, *peer = time_analyze(executable, options.stack_analyser, root, runs)
            analyses[root.name], repeats[root.name] = [first, *peer], [repeated, *peer]
        if options.only != "analyze":
            checks[root.name], route = time_check_and_route(executable, options.agentize, root, runs)
            routes.append(route)
    print_machine()
    if analyses:
        print_results(["analyze", "stack-analyser"], analyses)
        print_results(["analyze, nothing changed", "stack-analyser"], repeats)
    if checks:
        print_results(["check", "agentize"], checks)
        version, usage = measure_medians(
            [partial(measure_process, [executable, flag]) for flag in ("--version", "--help")], runs
        )
        light_commands = {"--version": version, "--help": usage, "route, in the slowest repository": max(routes)}
        print_table(
            ["Command", "Wall, s", "CPU, s", "MB"],
            ([name, *format_cells(cost)] for name, cost in light_commands.items()),
        )
    rows = [
        [name, *format_ratios(results), *format_ratios(results, STACK_ANALYSER_PAUSE_SECONDS)]
        for name, results in (("First `analyze`", analyses), ("`analyze`, nothing changed", repeats))
        if results and options.stack_analyser
    ]
    rows += [["`check`", *format_ratios(checks), "", ""]] if checks and options.agentize else []
    if rows:
        print_table(["Ratio to the peer", "Geometric mean", "Worst", "Mean without its pause", "Worst"], rows)


if __name__ == "__main__":
    main()
