"""Run one command with a timeout."""

import contextlib
import os
import re
import subprocess
import threading
import time
from pathlib import Path
from typing import IO, Literal

from team_creator.errors import InputError
from team_creator.hook.test_output import has_executed_test
from team_creator.model.base import Value
from team_creator.model.commands import Command, CommandKind, Duration
from team_creator.util.processes import kill_process_tree
from team_creator.util.redact import redact_text
from team_creator.verify.diagnosis import TEST_KINDS, Cause, diagnose_failure
from team_creator.verify.shell import build_invocation
from team_creator.write.disk import resolve_path

Status = Literal["passed", "failed", "not-found", "timed-out"]

MINUTES_FROM_SECONDS, LONG_FROM_SECONDS = 60, 600
_KEPT_BYTES = 2**20
_REDACTED_CHARACTERS = 2**15
_KEPT_LINES = 15
_MAX_LINE_LENGTH = 2000
_DRAIN_SECONDS = 2
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r(?=\n)")
# Test runners then do not wait for changes, write no new snapshots, and print their progress before a timeout.
_UNATTENDED = frozendict(CI="true", NO_COLOR="1", PYTHONUNBUFFERED="1")


class Outcome(Value, frozen=True):
    kind: CommandKind
    run: str
    cwd: str
    status: Status
    exit_code: int | None = None
    seconds: float = 0.0
    output: str = ""  # the end of what it printed, if it did not pass
    changed_files: tuple[str, ...] = ()  # those that it modified, deleted or created
    cause: Cause = ""
    executed: str = ""  # `run` with its placeholders filled
    has_run_tests: bool = False
    replaces: str = ""  # the failing line that it repairs
    prerequisite: str = ""  # the build after which it passed
    is_left_out: bool = False


def classify_duration(outcome: Outcome) -> Duration:
    """Classify `outcome.seconds` as "seconds", "minutes" or "long". Return "" if a short timeout ended the run."""
    if outcome.seconds >= MINUTES_FROM_SECONDS:
        return "long" if outcome.seconds >= LONG_FROM_SECONDS else "minutes"
    return "" if outcome.status == "timed-out" else "seconds"


def run_command(root: Path, command: Command, line: str, shell: str | None, timeout: float) -> Outcome:
    """Run `line`, which is `command.run` with its placeholders filled, in `shell` (cmd.exe if `shell` is None)."""
    key = command.kind, command.run, command.cwd
    invocation = build_invocation(line, shell)
    if not invocation:
        return Outcome(*key, "not-found", output="needs a POSIX shell, such as Git Bash", cause="missing-toolchain")
    start_time = time.monotonic()
    try:
        process = subprocess.Popen(
            invocation.argv,
            shell=shell is None,
            cwd=resolve_path(root, command.cwd),
            env={**os.environ, **_UNATTENDED, **invocation.environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )
    except (InputError, OSError) as error:
        reason = f"cannot start in {command.cwd}: {error.strerror}" if isinstance(error, OSError) else str(error)
        return Outcome(*key, "not-found", output=reason, cause="unknown")
    tail, exit_code = bytearray(), None
    reader = threading.Thread(target=_read_output_tail, args=(process.stdout, tail), daemon=True)
    try:
        reader.start()
        with contextlib.suppress(subprocess.TimeoutExpired):
            exit_code = process.wait(timeout)
    finally:
        kill_process_tree(process.pid)
        process.wait()
    seconds = round(time.monotonic() - start_time, 1)
    reader.join(_DRAIN_SECONDS)
    lines = _ESCAPE.sub("", tail.decode(errors="replace")).strip().splitlines()[len(tail) == _KEPT_BYTES :]
    output = "\n".join(text[:_MAX_LINE_LENGTH] for text in lines)
    cause = diagnose_failure(command.kind, exit_code, output)
    return Outcome(
        *key,
        _get_status(cause),
        exit_code,
        seconds,
        # A secret can begin above the lines that are kept, as a private key does.
        "\n".join(redact_text(output[-_REDACTED_CHARACTERS:]).splitlines()[-_KEPT_LINES:]) if cause else "",
        cause=cause,
        executed=line,
        has_run_tests=command.kind in TEST_KINDS and has_executed_test(output),
    )


def _get_status(cause: Cause) -> Status:
    match cause:
        case "":
            return "passed"
        case "timeout":
            return "timed-out"
        case "missing-program" | "missing-toolchain":
            return "not-found"
    return "failed"


def _read_output_tail(stream: IO[bytes], tail: bytearray) -> None:
    with stream:
        while chunk := stream.read(_KEPT_BYTES):
            tail += chunk
            del tail[:-_KEPT_BYTES]
