"""Resolve the path argument of `check` to a root directory and a subpath."""

import os
from pathlib import Path

from team_creator.errors import InputError
from team_creator.model.output import LOCK_FILE
from team_creator.model.paths import ROOT, get_parent

PROJECT_DIRECTORY = ".claude"
PLUGIN_MANIFEST, MARKETPLACE_MANIFEST = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
_MANIFESTS = (PLUGIN_MANIFEST, MARKETPLACE_MANIFEST)
_ROOT_MARKERS = (*_MANIFESTS, ".git", PROJECT_DIRECTORY, LOCK_FILE)


def resolve_target(path: Path) -> tuple[Path, str]:
    """Return the root of the project or plugin that contains `path`, and the root-relative subpath to check."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    absolute = Path(os.path.abspath(path))
    if not _contains_any_marker(absolute, _ROOT_MARKERS):
        for ancestor in (absolute, *absolute.parents):
            is_component = ancestor.name in ("agents", "skills", "commands", get_parent(PLUGIN_MANIFEST))
            if ancestor.name == PROJECT_DIRECTORY or (
                is_component and _contains_any_marker(ancestor.parent, _MANIFESTS)
            ):
                is_whole = absolute.name in (PROJECT_DIRECTORY, get_parent(PLUGIN_MANIFEST))
                return ancestor.parent.resolve(), ROOT if is_whole else absolute.relative_to(ancestor.parent).as_posix()
            if _contains_any_marker(ancestor, _ROOT_MARKERS):
                break
    return (absolute.resolve(), ROOT) if absolute.is_dir() else (absolute.parent.resolve(), absolute.name)


def _contains_any_marker(directory: Path, markers: tuple[str, ...]) -> bool:
    return any(os.path.lexists(directory / marker) for marker in markers)
