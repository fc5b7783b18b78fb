"""`team-creator batch`."""

import contextlib
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

import click
import msgspec
lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from team_creator.cli import options as shared
from team_creator.cli.printing import EXIT_FINDINGS, format_count, print_line, print_warning
from team_creator.config.options import Options
from team_creator.errors import InputError
lazy from team_creator.batch.cache import get_cache_directory
lazy from team_creator.batch.job import Mode
lazy from team_creator.batch.report import RowSpool, validate_report_path, write_report
lazy from team_creator.batch.run import BatchSettings, run_batch, validate_batch
lazy from team_creator.batch.signals import raise_on_stop_signal
lazy from team_creator.batch.sources import find_sources, read_source_list
lazy from team_creator.schemas.batch import Row, Status

EXIT_INTERRUPTED = 130
_MAX_TIMEOUT_SECONDS = 7 * 24 * 3600


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...", help="A repository, a directory of them, or a git URL.")
@click.option("--from", "lists", type=Path, multiple=True, metavar="FILE", help="One source per line; - reads stdin.")
@click.option("--out", type=Path, metavar="DIR", help="Write under DIR, one directory per repository.")
@click.option("--patch", is_flag=True, help="Write one patch per repository under --out.")
@shared.dry_run_flag
@click.option("--check", is_flag=True, help="Find the teams that have drifted, and write nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON per repository.")
@click.option(
    "--report", "reports", type=Path, multiple=True, metavar="FILE", help="Write a report: .html or .csv. Repeatable."
)
@click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Workers. By default, the usable cores.")
@click.option("--timeout", type=float, default=600, show_default=True, metavar="SECONDS", help="Limit per repository.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--cache", type=Path, metavar="DIR", help="Keep clones and the record of runs here.")
@click.option("--no-skip", is_flag=True, help="Analyse unchanged repositories too.")
@click.option(
    "--trust-repositories", "trust", is_flag=True, help="Apply each repository's template overrides and extra tools."
)
@shared.add_team_options
def command(
    sources: tuple[str, ...],
    lists: tuple[Path, ...],
    out: Path | None,
    patch: bool,
    dry_run: bool,
    check: bool,
    as_json: bool,
    reports: tuple[Path, ...],
    jobs: int | None,
    timeout: float,
    scheduler: str | None,
    cache: Path | None,
    no_skip: bool,
    trust: bool,
    **team: Any,
) -> None:
    """Give many repositories a team, see which have drifted, and learn what they are built on.

    It never commits or pushes. The exit code is 1 if any repository failed or drifted.
    """
    if not 0 < timeout <= _MAX_TIMEOUT_SECONDS:
        raise InputError(f"--timeout must be more than 0 and at most {_MAX_TIMEOUT_SECONDS} seconds, not {timeout:g}")
    if jobs and scheduler:
        raise InputError("--jobs cannot be combined with --scheduler: the cluster sets the worker count")
    out, cache = out and out.resolve(), cache and cache.resolve()
    options = Options(out=out, trust_repository=trust, **team)
    mode = _select_mode(patch, dry_run, check)
    batch = BatchSettings(
        options=options, mode=mode, timeout=timeout, workers=jobs, scheduler=scheduler, cache=cache, skip=not no_skip
    )
    entries = [*sources, *(entry for file in lists for entry in read_source_list(file))]
    resolved = find_sources(entries, excluded=filter(None, (out, get_cache_directory(cache))))
    validate_batch(batch, resolved)
    for file in reports:
        validate_report_path(file)

    total, counts = len(resolved), Counter[str]()
    with raise_on_stop_signal(), contextlib.closing(RowSpool()) as spool:
        try:
            with contextlib.closing(run_batch(batch, resolved)) as rows:
                _consume_rows(
                    rows, total, counts, _print_json_row if as_json else _make_row_printer(mode), spool.add_row
                )
            for file in reports:
                write_report(file, spool, mode)
        except KeyboardInterrupt:
            print_warning(
                f"Interrupted after {counts.total()} of {total}. No team is half written; run again to resume."
            )
            sys.exit(EXIT_INTERRUPTED)
    print_warning(f"{total} {'repository' if total == 1 else 'repositories'}: {_format_counts(counts)}")
    for file in reports:
        print_warning(f"Report: {file}")
    if counts["failed"] or counts["drifted"]:
        sys.exit(EXIT_FINDINGS)


def _select_mode(patch: bool, dry_run: bool, check: bool) -> Mode:
    if patch + dry_run + check > 1:
        raise InputError("pass only one of --patch, --dry-run and --check")
    return "patch" if patch else "dry-run" if dry_run else "check" if check else "write"


def _format_counts(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[status]} {status}" for status in get_args(Status) if counts[status])


def _consume_rows(
    rows: Iterable[Row | None], total: int, counts: Counter[str], *consumers: Callable[[Row], None]
) -> None:
    with _show_progress(total, counts) as pause_progress:
        for row in rows:
            with pause_progress():
                if row:
                    counts[row.status] += 1
                    for consume in consumers:
                        consume(row)
                    sys.stdout.flush()


@contextlib.contextmanager
def _show_progress(total: int, counts: Counter[str]) -> Iterator[Callable[[], contextlib.AbstractContextManager[None]]]:
    """Show a progress bar on a TTY, and yield a context manager that hides the bar temporarily.

    The bar uses no thread, because the worker processes are forked.
    """
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield contextlib.nullcontext
        return
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left", "{task.description}")
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=total)

        @contextlib.contextmanager
        def pause_progress() -> Iterator[None]:
            bar.stop()
            yield
            bar.update(task, completed=counts.total(), description=_format_counts(counts))
            bar.start()

        yield pause_progress


def _print_json_row(row: Row) -> None:
    print(msgspec.json.encode(row).decode())
    _print_warnings(row)


def _make_row_printer(mode: Mode) -> Callable[[Row], None]:
    change_label = {"write": "written", "patch": "in its patch", "dry-run": "would change"}.get(mode)

    def print_row(row: Row) -> None:
        unchanged = "up to date" if change_label else "no drift"
        change = f"{format_count(len(row.changed), 'file')} {change_label}" if row.changed else unchanged
        suffix = f" (and {len(row.findings) - 1} more)" if len(row.findings) > 1 else ""
        result = row.reason + suffix if row.reason else f"{format_count(len(row.agents), 'agent')}, {change}"
        print_line(" ".join(f"{row.status:<10}{row.source}: {result}".splitlines()))
        _print_warnings(row)

    return print_row


def _print_warnings(row: Row) -> None:
    if row.withheld:
        print_warning(f"warning: {row.source}: not applied without --trust-repositories: {', '.join(row.withheld)}")
    for warning in row.warnings:
        print_warning(f"warning: {row.source}: {warning}")
