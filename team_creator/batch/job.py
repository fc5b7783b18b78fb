"""The job for one repository, identical locally and on a cluster. It writes nothing outside the cache."""

import contextlib
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from team_creator.batch import state
from team_creator.batch.cache import get_cache_directory, make_cache_key
from team_creator.batch.clone import check_out_remote
from team_creator.batch.rows import UNCHANGED_REASON, add_findings, list_conflicts, make_failed_row, summarize_analysis
from team_creator.batch.sources import Source
from team_creator.batch.urls import Remote
from team_creator.check.run import check
from team_creator.errors import InputError
from team_creator.model.base import Value
from team_creator.pipeline import Analysis, Options, analyze
from team_creator.scan.internal_errors import describe_internal_error
from team_creator.schemas.batch import Row
from team_creator.version import VERSION
from team_creator.write.diff import format_patch
from team_creator.write.update import Update

Mode = Literal["write", "patch", "dry-run", "check"]
WRITING_MODES: tuple[Mode, ...] = ("write", "patch")


class Stamp(Value, frozen=True):
    """Digests of a run's inputs and outputs. While they match, another run would change nothing."""

    since: int  # when `content` was computed, in nanoseconds since the epoch
    content: str
    team: str  # digest of the team files and the repository's config
    row: Row


class Payload(Value, frozen=True):
    """Copies of the config file and output files, for a worker that may not share the caller's disk."""

    config: bytes | None
    out: state.FileContents | None


class Job(Value, frozen=True):
    source: Source
    name: str
    mode: Mode
    options: Options
    cache: Path | None = None
    stamp: Stamp | None = None  # from the last run with the same options, config and version
    payload: Payload | None = None
    version: str = VERSION


class Outcome(Value, frozen=True):
    row: Row
    update: Update | None = None  # applied by the calling process
    patch: bytes | None = None
    stamp: Stamp | None = None  # valid once `update` or `patch` is written


def make_failed_outcome(job: Job, cause: str) -> Outcome:
    return Outcome(make_failed_row(job.source, job.name, cause))


def run_job(job: Job) -> Outcome:
    if job.version != VERSION:
        return make_failed_outcome(job, f"version mismatch: the worker has {VERSION}, the caller {job.version}")
    try:
        with _open_checkout(job) as root, _unpack_payload(job) as options:
            return _plan_update(job, root, options) if job.mode in WRITING_MODES else _inspect_team(job, root, options)
    except InputError as error:
        return make_failed_outcome(job, str(error))
    except OSError as error:
        return make_failed_outcome(job, f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception as error:  # an internal error must fail only this repository
        return make_failed_outcome(job, describe_internal_error(error))


def _open_checkout(job: Job) -> contextlib.AbstractContextManager[Path]:
    location = job.source.location
    if isinstance(location, Remote):
        return check_out_remote(location, get_cache_directory(job.cache))
    if not location or not location.is_dir():
        raise InputError(job.source.error or f"the worker cannot find the directory {location}")
    return contextlib.nullcontext(location)


@contextlib.contextmanager
def _unpack_payload(job: Job) -> Iterator[Options]:
    """Yield `job.options`, with `config` and `out` pointing at temporary copies of `job.payload`, if any."""
    if not job.payload:
        yield job.options
        return
    with tempfile.TemporaryDirectory(prefix="team-creator-") as temp_dir:
        options, config, out = job.options, Path(temp_dir, "defaults.toml"), Path(temp_dir, "out").resolve()
        if job.payload.config is not None:
            config.write_bytes(job.payload.config)
            options = replace(options, config=config)
        for path, data in (job.payload.out or {}).items():
            (out / path).parent.mkdir(parents=True, exist_ok=True)
            (out / path).write_bytes(data)
        yield options if job.payload.out is None else replace(options, out=out)


def _inspect_team(job: Job, root: Path, options: Options) -> Outcome:
    analysis = analyze(root, options)
    row = summarize_analysis(job.source, job.name, analysis)
    if row.status != "skipped":
        row = add_findings(row, _find_drift(root, analysis) if job.mode == "check" else list_conflicts(analysis.update))
    return Outcome(row)


def _find_drift(root: Path, analysis: Analysis) -> list[str]:
    update = analysis.update
    if update.lock_change.before is None:
        return ["it has no team yet"]
    if analysis.options.out:  # `check` requires the team files to be inside the repository
        return [*list_conflicts(update), *(f"{change.path}: would be {change.action}" for change in update.written)]
    return [f"{finding.file}:{finding.line}: {finding.message}" for finding in check(root).failures]


def _plan_update(job: Job, root: Path, options: Options) -> Outcome:
    # Read inputs before the analysis, so that a concurrent edit invalidates the stamp.
    repo_files = state.read_team_files(root)
    output_files = state.read_team_files(options.out) if options.out else repo_files
    stamp = job.stamp
    is_team_unchanged = stamp and stamp.team == _hash_team(repo_files, output_files)
    if stamp and is_team_unchanged and stamp.content == _hash_source(job, root, stamp.since):
        row = replace(stamp.row, source=job.source.label, name=job.name, changed=())
        return Outcome(replace(row, status="unchanged", reason=UNCHANGED_REASON))
    since = time.time_ns()
    content = _hash_source(job, root, since)

    analysis = analyze(root, options)
    row, update = summarize_analysis(job.source, job.name, analysis), analysis.update
    if row.status == "skipped":
        return Outcome(row)
    row = add_findings(row, list_conflicts(update))
    if job.mode == "patch":
        outcome = Outcome(row, patch=format_patch(update.written).encode(errors="surrogateescape"))
    else:
        outcome, output_files = Outcome(row, update), _predict_team_files(output_files, update)
    # The digests do not cover template overrides or files under a symlinked directory.
    is_hashed = all(None in (change.before, change.after) or change.path in output_files for change in update.changes)
    if row.status != "ok" or analysis.config.templates or not is_hashed:
        return outcome
    team = _hash_team(repo_files if options.out else output_files, output_files)
    return replace(outcome, stamp=Stamp(since, content, team, row))


def _hash_source(job: Job, root: Path, since: int) -> str:
    """Return a content digest of the repository `root`. For a cached clone, which has no edits, use its history ID."""
    is_clone = isinstance(job.source.location, Remote)
    return make_cache_key(state.get_history_id(root)) if is_clone else state.hash_work_tree(root, since)


def _hash_team(repo_files: state.FileContents, output_files: state.FileContents) -> str:
    return state.hash_files(repo_files) + state.hash_files(output_files)


def _predict_team_files(output_files: state.FileContents, update: Update) -> dict[str, bytes]:
    files = {**output_files, **dict(update.steps)}
    return {path: data for path, data in files.items() if data is not None and state.is_team_file(path)}
