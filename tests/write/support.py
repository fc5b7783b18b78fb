"""Run the writer on hand-built outputs."""

from team_creator.schemas.lock import LOCK_VERSION, Lock
from team_creator.write.baseline import load_baseline
from team_creator.write.decide import ResolutionPolicy
from team_creator.write.layout import PROJECT
from team_creator.write.lock import read_lock
from team_creator.write.update import apply_update, build_update, decide_outputs


def plan_outputs(root, *outputs, layout=PROJECT, **flags):
    baseline = load_baseline(root, layout, ResolutionPolicy(**flags), read_lock(root, layout), {})
    return build_update(baseline, decide_outputs(baseline, outputs), Lock(LOCK_VERSION) if outputs else None)


def write_outputs(root, *outputs, **flags):
    """Write `outputs`, or remove the team if there are none, and return each path's action."""
    update = plan_outputs(root, *outputs, **flags)
    apply_update(root, update)
    return {change.path: change.action for change in update.changes}


def read_tree(root):
    """Map the path of every file under `root`, except in `.git`, to its bytes."""
    files = (path for path in root.rglob("*") if path.is_file() and ".git" not in path.relative_to(root).parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}
