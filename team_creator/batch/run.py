"""Run a batch: create the jobs, dispatch them, and write their outcomes."""

import contextlib
import os
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from team_creator.batch.cache import get_cache_directory, make_cache_key, read_cache_record, write_cache_record
from team_creator.batch.job import WRITING_MODES, Job, Mode, Outcome, Stamp
from team_creator.batch.names import assign_names
from team_creator.batch.pool import run_locally
from team_creator.batch.rows import make_failed_row
from team_creator.batch.signals import defer_stop_signals
from team_creator.batch.sources import Source
from team_creator.batch.state import hash_files
from team_creator.batch.urls import Remote
from team_creator.config.load import read_defaults
from team_creator.config.options import Options, validate_options
from team_creator.errors import InputError
from team_creator.model.base import Value
from team_creator.render.outputs import HOSTS
from team_creator.schemas.batch import Row
from team_creator.util.parallel import count_usable_cores
from team_creator.version import VERSION
from team_creator.write.disk import acquire_write_lock, read_file, write_files
from team_creator.write.update import Update, is_update_current
lazy from team_creator.batch.cluster import run_on_cluster


class BatchSettings(Value, frozen=True, kw_only=True):
    """The settings of one batch run. All paths are absolute and resolved."""

    options: Options  # shared by all repositories; `out` is the parent of their output directories
    mode: Mode
    timeout: float
    workers: int | None = None
    scheduler: str | None = None
    cache: Path | None = None
    skip: bool = True


class _StampRecord(Value, frozen=True):
    settings: str
    patch: str
    stamp: Stamp


def validate_batch(batch: BatchSettings, sources: Sequence[Source]) -> None:
    """Raise InputError for settings in `batch` that would fail for every one of `sources`."""
    out = batch.options.out
    validate_options(batch.options, HOSTS)
    if batch.options.config:
        read_defaults(batch.options.config)
    if out and out.exists() and not out.is_dir():
        raise InputError(f"--out {out} is a file, not a directory")
    if batch.mode == "patch" and not out:
        raise InputError("--patch needs --out DIR, for the patches")
    if batch.mode == "write" and not out and any(isinstance(source.location, Remote) for source in sources):
        raise InputError("a URL source has no local directory to write to: pass --out DIR, --dry-run or --check")


def run_batch(batch: BatchSettings, sources: Sequence[Source]) -> Generator[Row | None]:
    """Run `batch` on `sources`, yielding each repository's row when it finishes and None periodically while waiting.

    Closing the generator stops the batch.
    """
    settings_key = _make_settings_key(batch)
    jobs = _create_jobs(batch, sources, settings_key)
    if batch.scheduler:
        results = run_on_cluster(jobs, batch.scheduler, batch.timeout)
    else:
        results = run_locally(jobs, min(batch.workers or count_usable_cores(), len(sources)), batch.timeout)
    with contextlib.closing(results):
        for result in results:
            yield result and _write_outcome(batch, settings_key, *result)


def _make_settings_key(batch: BatchSettings) -> str:
    config = batch.options.config
    return make_cache_key(VERSION, replace(batch.options, config=None), config and config.read_bytes())


def _create_jobs(batch: BatchSettings, sources: Sequence[Source], settings_key: str) -> Iterator[Job]:
    out, names = batch.options.out, _assign_output_names(batch, sources)
    for source in sorted(sources, key=_get_index_size, reverse=True):  # so no large job runs alone at the end
        name = names[make_cache_key(source.identity)]
        options = replace(batch.options, out=out / name if out and batch.mode != "patch" else None)
        job = Job(source, name, batch.mode, options, batch.cache)
        may_skip = batch.skip and batch.mode in WRITING_MODES
        record = read_cache_record(_get_stamp_path(batch, source), _StampRecord) if may_skip else None
        is_valid = record and record.settings == settings_key and record.patch == _hash_patch(batch, name)
        yield replace(job, stamp=record.stamp) if record and is_valid else job


def _assign_output_names(batch: BatchSettings, sources: Sequence[Source]) -> dict[str, str]:
    if not (out := batch.options.out):
        return assign_names(sources, {})
    file = get_cache_directory(batch.cache) / "names" / f"{make_cache_key(out)}.json"
    cached = read_cache_record(file, dict[str, str]) or {}
    in_use = {key: name for key, name in cached.items() if (out / name).exists() or (out / f"{name}.patch").exists()}
    names = assign_names(sources, in_use)
    if batch.mode in WRITING_MODES:
        write_cache_record(file, names)
    return names


def _get_index_size(source: Source) -> int:
    try:
        return os.path.getsize(source.location / ".git/index") if isinstance(source.location, Path) else 0
    except OSError:
        return 0


def _get_stamp_path(batch: BatchSettings, source: Source) -> Path:
    key = make_cache_key(source.identity, batch.options.out, batch.mode)
    return get_cache_directory(batch.cache) / "stamps" / f"{key}.json"


def _hash_patch(batch: BatchSettings, name: str) -> str:
    if batch.mode == "patch" and batch.options.out:
        with contextlib.suppress(InputError):
            return hash_files({name: read_file(batch.options.out, f"{name}.patch") or b""})
    return ""


def _write_outcome(batch: BatchSettings, settings_key: str, job: Job, outcome: Outcome) -> Row:
    try:
        if outcome.update and outcome.update.steps:
            _write_team(job.options.out or Path(job.source.identity), outcome.update)
        if outcome.patch is not None and batch.options.out:
            with (
                acquire_write_lock(batch.options.out),
                defer_stop_signals(),
            ):  # `git apply` rejects an empty patch: delete it
                write_files(batch.options.out, [(f"{job.name}.patch", outcome.patch or None)])
    except InputError as error:
        return replace(make_failed_row(job.source, job.name, str(error)), seconds=outcome.row.seconds)
    if outcome.stamp:
        record = _StampRecord(settings_key, _hash_patch(batch, job.name), outcome.stamp)
        write_cache_record(_get_stamp_path(batch, job.source), record)
    return outcome.row


def _write_team(directory: Path, update: Update) -> None:
    """Apply `update` in `directory`. Ctrl-C interrupts the wait for the write lock, but not the writes."""
    directory = directory.resolve()
    with acquire_write_lock(directory), defer_stop_signals():
        if not is_update_current(directory, update):
            raise InputError("the team's files changed during the run, so nothing was written; run again")
        write_files(directory, update.steps)
