"""Convert the result or exception of a command to an exit code. This is the only top-level error handler."""

import os
import sys
from collections.abc import Callable
from typing import NoReturn

from team_creator.cli.printing import EXIT_BAD_INPUT, EXIT_FINDINGS, EXIT_INTERNAL_ERROR, print_warning
from team_creator.errors import DeclinedError, InputError
lazy from team_creator.scan.internal_errors import describe_internal_error


def run_and_exit(command: Callable[[], int]) -> NoReturn:
    try:
        try:
            code = command()
        finally:
            sys.stdout.flush()  # a flush error can be handled here, but not at interpreter exit
        sys.exit(code)
    except DeclinedError as error:
        print_warning(str(error))
        sys.exit(EXIT_BAD_INPUT)
    except InputError as error:
        _exit_with_error(str(error), EXIT_BAD_INPUT)
    except BrokenPipeError:
        _discard_stdout()
        sys.exit(EXIT_FINDINGS)  # the code that Click uses for a broken pipe
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        _exit_with_error(cause, EXIT_BAD_INPUT)
    except Exception as error:
        _exit_with_error(describe_internal_error(error), EXIT_INTERNAL_ERROR)


def _exit_with_error(cause: str, code: int) -> NoReturn:
    print_warning(f"error: {cause}")
    try:
        sys.stdout.flush()
    except OSError:
        _discard_stdout()
    sys.exit(code)


def _discard_stdout() -> None:
    """Redirect stdout to the null device, so that the flush at interpreter exit cannot fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
