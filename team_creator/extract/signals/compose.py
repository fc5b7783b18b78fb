"""Classify Compose files by their path."""

import re

from team_creator.model.paths import get_basename, get_parent

COMPOSE_PREFIXES = ("docker-compose", "compose.")
_DEPLOYMENT_DIRECTORY = r"(?i)docker|compose|container|deploy|infra|(?<![a-z])(?:dev\w*|ops|prod\w*)(?![a-z])"


def is_auxiliary_compose_file(path: str) -> bool:
    """Return whether `path` is a Compose file at least two directories deep and outside deployment directories."""
    is_nested = get_basename(path).startswith(COMPOSE_PREFIXES) and "/" in get_parent(path)
    return is_nested and not re.search(_DEPLOYMENT_DIRECTORY, get_parent(path))
