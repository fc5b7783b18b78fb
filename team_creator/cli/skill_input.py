"""Locate the repository and read the input text for the commands that the plugin's skills call."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import click

from team_creator.cli.stdin import read_stdin
from team_creator.errors import InputError
from team_creator.model.output import LOCK_FILE
from team_creator.render.debugger import SKILL_INPUT_FILE
from team_creator.scan.git import find_work_tree
from team_creator.scan.reading import read_text

MAX_TEXT_BYTES = 2**20

root_option = click.option(
    "--path", "-C", type=Path, metavar="DIR", help="The repository. By default, the nearest directory with a team."
)
# Claude Code prompts for any here-document that is long or contains JSON, even if a skill pre-approves the command.
take_flag = click.option("--take", is_flag=True, help=f"Read the text from ./{SKILL_INPUT_FILE}, and delete that file.")


def find_root(path: Path | None) -> Path:
    """Return `path` if given, else the nearest directory at or above the cwd that has a lock file, else the cwd."""
    directory = (path or Path()).resolve()
    if not directory.is_dir():
        raise InputError(f"{path} is not a directory")
    boundary = directory if path else find_work_tree(directory) or directory
    ancestors = (parent for parent in (directory, *directory.parents) if parent.is_relative_to(boundary))
    return next((parent for parent in ancestors if (parent / LOCK_FILE).exists()), directory)


@contextlib.contextmanager
def open_input_text(take: bool) -> Iterator[str]:
    """Yield the text of stdin, or of SKILL_INPUT_FILE if `take` is true. The file is deleted on success."""
    source = SKILL_INPUT_FILE if take else "standard input"
    try:
        if take:
            text = read_text(Path.cwd(), SKILL_INPUT_FILE, MAX_TEXT_BYTES)
        else:
            text = read_stdin(MAX_TEXT_BYTES, "expected text on standard input")
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from error
    if not text.strip() or "\0" in text:
        raise InputError(f"{source} is {'not text' if text.strip() else 'empty'}")
    yield text
    if take:
        Path(SKILL_INPUT_FILE).unlink(missing_ok=True)
