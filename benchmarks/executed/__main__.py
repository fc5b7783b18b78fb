"""Follow the generated agent text in fresh copies of repositories, and report which commands work.

This runs the repositories' code.
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from benchmarks.common import DEFAULT_EXECUTABLE, print_table, resolve_executable
from benchmarks.executed.checkouts import Source, create_source, list_sources
from benchmarks.executed.processes import create_environment, run_script
from benchmarks.executed.runner import Options, Result, run_repository

_STATUSES = ("working", "failing", "not-judged")


class Report(msgspec.Struct):
    results: dict[str, list[Result]]
    errors: dict[str, str]
    version: int = 1


def create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.executed", description=__doc__)
    add = parser.add_argument
    add("checkouts", nargs="*", type=Path, metavar="DIRECTORY", help="holds clones named owner+name")
    add("--only", action="append", default=[], metavar="NAME", help="run only names that contain NAME; repeatable")
    add("--extra", action="append", default=[], type=Path, metavar="CLONE", help="run this unlisted clone instead")
    add("--kind", action="append", default=[], help="run only commands of this kind, after installing; repeatable")
    add(
        "--tool",
        type=resolve_executable,
        default=DEFAULT_EXECUTABLE,
        metavar="PATH",
        help="the team-creator to measure",
    )
    add("--after-verify", action="store_true", help="run `verify --save --install --yes` and `analyze` first")
    add("--reuse", type=Path, metavar="FILE", help="take the results of unchanged lines from this earlier --json file")
    add("--json", type=Path, metavar="FILE", help="write the results, with the end of each command's output")
    add("--cache", type=Path, metavar="DIRECTORY", help="download cache to share between runs")
    add("--keep", type=Path, metavar="DIRECTORY", help="keep the installed copies here, and reuse them")
    add("--timeout", type=float, default=Options.timeout, metavar="SECONDS", help="for each command except install")
    return parser


def select_sources(arguments: argparse.Namespace) -> list[Source]:
    if arguments.extra:
        try:
            return [create_source(clone) for clone in arguments.extra]
        except (OSError, RuntimeError) as error:
            sys.exit(f"--extra requires a git clone: {error}")
    sources = list_sources(arguments.checkouts)
    for name in arguments.only:
        if not any(name in source.name for source in sources):
            sys.exit(f"--only {name} matches none of: {', '.join(source.name for source in sources)}")
    if arguments.only:
        return [source for source in sources if any(name in source.name for name in arguments.only)]
    return [source for source in sources if arguments.checkouts or source.commit is None]


def print_summary(results: Mapping[str, Sequence[Result]]) -> None:
    counts = {name: Counter(str(result.status) for result in rows) for name, rows in results.items()}
    total = sum(counts.values(), Counter[str]())
    rows = ([name, *(count[status] for status in _STATUSES)] for name, count in (counts | {"Total": total}).items())
    print_table(["Repository", "Working", "Failing", "Not judged"], rows)
    if judged_count := total["working"] + total["failing"]:
        print(f"{total['working']} of {judged_count} judged commands work ({total['working'] / judged_count:.1%})")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the benchmark, and return 2 if a repository could not be run, 1 if a team's command failed, otherwise 0."""
    arguments = create_parser().parse_args(argv)
    sources = select_sources(arguments)
    results: dict[str, list[Result]] = {}
    errors: dict[str, str] = {}
    earlier = msgspec.json.decode(arguments.reuse.read_bytes(), type=Report).results if arguments.reuse else {}
    with tempfile.TemporaryDirectory() as temporary_name:
        temporary = Path(temporary_name)
        probe = run_script("true", temporary, create_environment(temporary, temporary), Options.timeout)
        if probe.exit_code != 0:
            sys.exit(f"cannot create a network namespace: {probe.output.strip()}")
        cache_directory = (arguments.cache or (arguments.keep or temporary) / "cache").resolve()
        options = Options(
            arguments.tool,
            cache_directory,
            arguments.timeout,
            after_verify=arguments.after_verify,
            kinds=arguments.kind,
        )
        for source in sources:
            print(source.name, file=sys.stderr)
            with tempfile.TemporaryDirectory() as discarded:
                directory = (arguments.keep or Path(discarded)).resolve() / source.name.replace("/", "+")
                try:
                    for result in run_repository(source, directory, options, earlier.get(source.name, ())):
                        results.setdefault(source.name, []).append(result)
                        line = f"[{result.instruction.cwd}] {result.instruction.run}"
                        print(f"  {result.status:10} {result.seconds:5.0f} s  {line}  {result.reason}", file=sys.stderr)
                except (RuntimeError, ValueError) as error:
                    errors[source.name] = str(error)
                    print(f"  error: {error}", file=sys.stderr)
            if arguments.json:
                arguments.json.write_bytes(msgspec.json.format(msgspec.json.encode(Report(results, errors))))
    print_summary(results)
    return 2 if errors else int(any(result.status == "failing" for rows in results.values() for result in rows))


if __name__ == "__main__":
    sys.exit(main())
