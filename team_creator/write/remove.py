"""Remove a team, as an update with no outputs."""

from pathlib import Path

from team_creator.errors import InputError, require_directory
from team_creator.model.output import LOCK_FILE
from team_creator.write.baseline import load_baseline
from team_creator.write.decide import ResolutionPolicy
from team_creator.write.lock import read_lock
from team_creator.write.retained import warn_of_missing_guard
from team_creator.write.target import detect_layout
from team_creator.write.update import Update, build_update


def plan_removal(directory: Path, force: bool = False) -> tuple[Update, list[str]]:
    """Return the update that would remove the team in `directory`, and a list of warnings, without writing files."""
    require_directory(directory)
    root = directory.resolve()
    layout = detect_layout(root)
    stored = read_lock(root, layout)
    if stored.data is not None and stored.lock is None:
        raise InputError(f"{LOCK_FILE} is damaged, so the generated files are unknown: run `analyze` to rebuild it")
    update = build_update(load_baseline(root, layout, ResolutionPolicy(force=force), stored, {}), (), None)
    return update, [*stored.warnings, *warn_of_missing_guard(update)]
