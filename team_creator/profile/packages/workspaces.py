"""Assign units to workspaces."""

from team_creator.hook.patterns import compile_pattern
from team_creator.model.paths import ROOT, get_parent, join_path, list_ancestors, make_file_pattern
from team_creator.profile.packages.units import Unit, UnitKey


def find_workspaces(units: dict[UnitKey, Unit]) -> dict[UnitKey, str]:
    """Map the key of each workspace member or root in `units` to the directory of its outermost workspace root."""
    explicit_members: dict[UnitKey, str] = {}
    globs: dict[UnitKey, list[str]] = {}
    for key, unit in units.items():
        member_lists = [manifest.members for manifest in unit.manifests.values() if manifest.members is not None]
        if member_lists:
            members = [member for members in member_lists for member in members]
            globs[key] = [member for member in members if "*" in member or member.startswith("!")]
            for member in members:
                explicit_members.setdefault((join_path(unit.directory, member), unit.tool), unit.directory)
    roots = {key: root for key in units if (root := _find_workspace_root(key, explicit_members, globs)) is not None}
    return {key: _find_outermost_root(key, roots) for key in units if key in roots or key in globs}


def _find_workspace_root(
    key: UnitKey, explicit_members: dict[UnitKey, str], globs: dict[UnitKey, list[str]]
) -> str | None:
    directory, tool = key
    if explicit_members.get(key, directory) != directory:
        return explicit_members[key]
    if directory == ROOT or key in globs:
        return None
    for ancestor in list_ancestors(get_parent(directory)):
        matching_globs = [
            glob
            for glob in globs.get((ancestor, tool), ())
            if _matches_glob(ancestor, glob.removeprefix("!"), directory)
        ]
        if matching_globs:
            return None if any(glob.startswith("!") for glob in matching_globs) else ancestor
    return None


def _matches_glob(root: str, glob: str, directory: str) -> bool:
    regex = compile_pattern(join_path("/" if root == ROOT else make_file_pattern(root), glob), exact=True)
    return bool(regex and regex.match(directory))


def _find_outermost_root(key: UnitKey, roots: dict[UnitKey, str]) -> str:
    visited = {key}
    while key in roots and (roots[key], key[1]) not in visited:
        key = roots[key], key[1]
        visited.add(key)
    return key[0]
