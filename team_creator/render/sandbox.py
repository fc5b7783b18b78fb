"""Resource limits for the user's templates. Jinja's sandbox restricts attribute access, but not time or memory."""

import sys
import time
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from typing import Any

from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

MAX_SECONDS = 2
MAX_CHARACTERS = 100_000


class Sandbox(ImmutableSandboxedEnvironment):
    # One such operation can take minutes, and the deadline is checked only between operations.
    intercepted_binops = frozenset({"*", "**"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        sizes = [len(operand) if isinstance(operand, Sized) else abs(operand) for operand in (left, right)]
        if operator == "**" or sizes[0] * sizes[1] > MAX_CHARACTERS:
            raise OverflowError(f"`**` is not available, and `*` gives at most {MAX_CHARACTERS:,}")
        return left * right


@contextmanager
def limit_cpu_time() -> Iterator[None]:
    """Raise TimeoutError in the `with` block after MAX_SECONDS of CPU time.

    The limit uses a trace function, because signals reach only the main thread.
    """
    deadline = time.thread_time() + MAX_SECONDS

    def check_deadline(frame: Any, event: str, _: object) -> Any:
        if time.thread_time() > deadline:
            raise TimeoutError(f"rendering took more than {MAX_SECONDS} seconds")
        return check_deadline if "__jinja_template__" in frame.f_globals else None

    previous_trace = sys.gettrace()
    sys.settrace(check_deadline)
    try:
        yield
    finally:
        sys.settrace(previous_trace)


def validate_size(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise OverflowError(f"the output has more than {MAX_CHARACTERS:,} characters")
    return text
