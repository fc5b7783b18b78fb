"""The entry point. Normalises the inherited process state before the rest of the package is imported."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
lazy from pathlib import Path

# Imported on first use, inside `main`, so that Ctrl-C during an import is handled.
lazy from team_creator.cli.app import run_app
lazy from team_creator.cli.exits import run_and_exit
lazy from team_creator.cli.findings import print_check
lazy from team_creator.cli.impact_answer import print_impact
lazy from team_creator.hook.impact_cli import parse_impact_request

_EXIT_INTERRUPTED = 130
_GC_THRESHOLD = 500_000


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the CLI with `arguments`. If `arguments` is None, use `sys.argv` and apply process-wide optimizations."""
    try:
        if arguments is None:
            _ensure_utf8_paths()
            _reset_sigchld()
            gc.set_threshold(_GC_THRESHOLD)  # at the default threshold, collection takes 10% of a run and frees little
        _prepare_streams()
        with _skip_finalization() if arguments is None else nullcontext():
            run_and_exit(lambda: _run_command(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        sys.exit(_EXIT_INTERRUPTED)


def _run_command(arguments: Sequence[str]) -> int:
    match arguments:
        # Fast path for commit hooks: with no option to parse, skip importing Click, an eighth of the run time.
        case ["check", *paths] if len(paths) <= 1 and not "".join(paths).startswith("-"):
            return print_check(Path(*paths))
        case ["impact", *tokens] if request := parse_impact_request(tokens):
            return print_impact(request)
    return run_app(arguments)


def _ensure_utf8_paths() -> None:
    """Re-execute in UTF-8 mode if the file system encoding differs, since git reports paths as UTF-8."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _reset_sigchld() -> None:
    """Restore the default SIGCHLD handler. If SIGCHLD is ignored, every git subprocess reports exit status 0."""
    if hasattr(signal, "SIGCHLD"):
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)


@contextmanager
def _skip_finalization() -> Iterator[None]:
    """Register an exit handler that calls `os._exit` after a SystemExit, skipping slow interpreter finalization.

    The handler runs after all other exit handlers.
    """
    exits: list[SystemExit] = []  # the traceback also keeps the command's objects alive

    def exit_immediately() -> None:
        if exits and isinstance(exits[0].code, int):
            os._exit(exits[0].code)

    atexit.register(exit_immediately)
    try:
        yield
    except SystemExit as system_exit:
        exits.append(system_exit)
        raise


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
