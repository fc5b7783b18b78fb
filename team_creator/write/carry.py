"""Carry the local edits of an agent whose area is gone into its successor's file."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from team_creator.model.paths import get_parent
from team_creator.write.baseline import Baseline
from team_creator.write.decide import Change
from team_creator.write.regions import put_region
from team_creator.write.text import decode_normalized, join_lines, split_lines
from team_creator.write.update import decide_obsolete_files
lazy from team_creator.write.merge import merge_file


def _merge_edits(source: Change, target: Change) -> Change | None:
    """Return `target` with the local edits of the obsolete file `source` merged in, or None if the merge fails."""
    if (
        not (source.entry and source.entry.base)
        or target.needs_attention
        or target.after is None
        or target.is_user_defined
    ):
        return None
    current = decode_normalized(target.after)
    merged = merge_file(
        target.path, source.entry.base, split_lines(decode_normalized(source.before)), split_lines(current)
    )
    if merged.conflicts:
        return None
    after, _ = put_region("merge", target.after, current, join_lines(merged.lines), None)
    return replace(target, after=after, action=target.action if target.action == "created" else "merged")


def transfer_local_edits(
    baseline: Baseline, changes: Sequence[Change], successors: Mapping[str, str]
) -> tuple[list[Change], list[str]]:
    """Merge the local edits of obsolete agents into their successors' files.

    Return the updated `changes`, and a message for each edited file. `successors` maps an obsolete agent's name to its
    successor's name.
    """
    by_path, messages = {change.path: change for change in changes}, []
    paths = {(get_parent(change.path), change.entry.agent): change.path for change in changes if change.entry}
    # --accept and --force already say what becomes of a file.
    obsolete = {
        path: successors[entry.agent]
        for path, entry in baseline.entries.items()
        if entry.agent in successors and not baseline.policy.get_resolution(path, entry.agent)
    }
    for source in sorted(decide_obsolete_files(baseline, changes, obsolete), key=lambda change: change.path):
        if source.action != "left":
            continue
        successor = obsolete[source.path]
        path = paths.get((get_parent(source.path), successor))
        if merged := _merge_edits(source, by_path[path]) if path else None:
            by_path |= {merged.path: merged, source.path: Change(source.path, "removed", source.before)}
            messages.append(f"{source.path}: its area went to {successor}, and your edits moved to {path}")
        else:
            messages.append(
                f"{source.path}: its area went to {successor}, but your edits conflict with it: the file stays"
            )
    return list(by_path.values()), messages
