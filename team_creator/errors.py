"""The exception for errors that the user can correct."""

import os


class InputError(Exception):
    """Invalid usage or input. The message is one line that names the cause; the CLI prints it and exits with 2."""


class DeclinedError(InputError):
    """The user withheld consent. The CLI prints the message without calling it an error, and exits with 2."""


def require_directory(path: os.PathLike[str]) -> None:
    if not os.path.isdir(path):
        raise InputError(f"{path} is a file, not a directory" if os.path.exists(path) else f"{path} does not exist")
