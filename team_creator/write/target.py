"""Resolve the output directory, and distinguish an exported plugin from a repository."""

import os
from pathlib import Path

from team_creator.errors import InputError
from team_creator.write.layout import PLUGIN, PLUGIN_MANIFEST, PROJECT, Layout
from team_creator.write.lock import read_lock


def detect_layout(root: Path) -> Layout:
    """Return PLUGIN if the lock file in `root` records a plugin manifest, otherwise the project layout.

    A manifest on disk is not sufficient, because the repository may itself be a plugin.
    """
    lock = read_lock(root, PLUGIN).lock if (root / PLUGIN_MANIFEST).parent.is_dir() else None
    return PLUGIN if lock and PLUGIN_MANIFEST in (*lock.files, *lock.pending) else PROJECT


def resolve_target(root: Path, requested: Path | None, is_plugin: bool) -> Path:
    """Return the real path of the output directory: `requested` if given, otherwise `root`.

    Raise InputError if the directory contains a plugin and `is_plugin` is false, or a project team and `is_plugin` is
    true.
    """
    target = Path(os.path.realpath(requested or root))
    if requested and target.exists() and not target.is_dir():
        raise InputError(f"{requested} is a file, not a directory")
    has_plugin = detect_layout(target) is PLUGIN
    if has_plugin and not is_plugin:
        raise InputError(f"{target} is an exported plugin: update it with `analyze REPOSITORY --plugin {target}`")
    if is_plugin and (target == root or (not has_plugin and (lock := read_lock(target).lock) and lock.files)):
        raise InputError(f"--plugin needs its own directory, but {requested} is the repository or holds a project team")
    return target
