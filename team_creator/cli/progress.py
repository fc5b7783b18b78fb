"""Show elapsed time on stderr, if it is a terminal, for work that takes more than a second."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

from team_creator.cli.printing import sanitize_text

_TICK_SECONDS = 1.0


@contextlib.contextmanager
def show_elapsed_time(label: str) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    finished, start_time = threading.Event(), time.monotonic()

    def print_elapsed_time() -> None:
        line = ""
        while not finished.wait(_TICK_SECONDS):
            line = f"{sanitize_text(label)} ({time.monotonic() - start_time:.0f} s)"
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=print_elapsed_time, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
