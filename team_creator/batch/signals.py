"""Handle termination signals immediately, except in critical sections, where they are deferred."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

STOP_SIGNALS = tuple(member for member in signal.Signals if member.name in ("SIGINT", "SIGTERM", "SIGHUP"))


@contextlib.contextmanager
def _install_handler(handler: Callable[..., object]) -> Iterator[None]:
    """Temporarily set `handler` for STOP_SIGNALS on the main thread.

    Signals that are ignored, as under `nohup`, stay ignored.
    """
    is_main = threading.current_thread() is threading.main_thread()
    signals = [number for number in STOP_SIGNALS if is_main and signal.getsignal(number) != signal.SIG_IGN]
    old_handlers = {number: signal.signal(number, handler) for number in signals}
    try:
        yield
    finally:
        for number, previous in old_handlers.items():
            signal.signal(number, previous)


def raise_on_stop_signal() -> contextlib.AbstractContextManager[None]:
    """Raise KeyboardInterrupt on SIGTERM (a cancelled CI job) and SIGHUP (a closed terminal), as on Ctrl-C."""
    return _install_handler(signal.default_int_handler)


@contextlib.contextmanager
def defer_stop_signals() -> Iterator[None]:
    received: list[int] = []
    try:
        with _install_handler(lambda number, _: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
