"""Detect input files that parsed when the team was last written and no longer do."""

from collections.abc import Mapping

from team_creator.model.paths import get_parent, is_within
from team_creator.schemas.lock import Lock


def find_regressions(errors: Mapping[str, str], previous: Lock, current: Lock) -> dict[str, str]:
    """Return {path: message} for each file in `errors` (path to parse error) that was an input of the lock `previous`.

    Lock files from 0.1.0 and of plugins list no inputs. In that case, a file is reported if `current` lacks a command
    or package that `previous` recorded in or below the file's directory.
    """
    if previous.inputs is None:
        directories = {directory for directory, _ in _collect_facts(previous) - _collect_facts(current)}
        paths = [path for path in errors if any(is_within(directory, get_parent(path)) for directory in directories)]
    else:
        paths = [path for path in errors if path in previous.inputs]
    remedy = "The team is kept unchanged: fix the file, or update without it with"
    return {path: f"{errors[path]}. {remedy} `--accept --only {path}`" for path in paths}


def _collect_facts(lock: Lock) -> set[tuple[str, str]]:
    """Return (directory, command line) for each command in `lock`, and (directory, ecosystem) for each package."""
    commands = {(command.cwd, command.run) for agent in lock.agents for command in agent.commands}
    return commands | {(package.path, package.ecosystem) for package in lock.packages}
