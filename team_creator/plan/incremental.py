"""Keep the areas in the lock file, and find owners only for the source files that they do not cover."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from team_creator.model.paths import (
    ROOT,
    get_pattern_directory,
    list_ancestors,
    make_directory_pattern,
    make_file_pattern,
    requires_owner,
)
from team_creator.model.plan_state import Area, OwnershipRule, PlanState
from team_creator.plan.areas.clustering import MIN_LANGUAGE_AREA_FILES
from team_creator.plan.areas.cohesion import compute_cohesion, list_commit_owners
from team_creator.plan.layout import Layout
from team_creator.plan.ownership_index import OwnershipIndex, build_ownership_index
from team_creator.plan.roles import load_roles
from team_creator.plan.slugs import slugify
from team_creator.profile.build import Profile
from team_creator.scan.file_set import FileSet

# A replan is suggested if it raises the cohesion of at least this many commits by this much.
MIN_ADVICE_COMMITS, MIN_COHESION_GAIN = 30, 0.15


def update_layout(fresh: Layout, state: PlanState, profile: Profile, code: FileSet, max_builders: int) -> Layout:
    """Return the layout saved in `state`, extended to cover `code`, or `fresh` if the saved layout is unusable."""
    if state.max_builders != max_builders or (state.areas, state.ownership_rules) == (fresh.areas, fresh.rules):
        return fresh
    valid_areas = {area.role: area for area in state.areas if _is_valid_area(area)}
    saved = build_ownership_index(profile.repo, (rule for rule in state.ownership_rules if rule.role in valid_areas))
    roles = {rule.role for rule in saved.rules}
    if not roles or len(roles) > max_builders:
        return fresh
    replanned = build_ownership_index(profile.repo, fresh.rules)
    areas = {role: area for role, area in valid_areas.items() if role in roles}
    # For each fresh role, the saved owners of its files. The empty role counts the unowned ones.
    saved_owners: dict[str, Counter[str]] = defaultdict(Counter)
    new_patterns: dict[str, str] = {}
    covered = {ancestor for rule in saved.rules for ancestor in list_ancestors(get_pattern_directory(rule.pattern))}
    for file in code:
        role, saved_role = replanned.get_owner(file.path), saved.get_owner(file.path)
        saved_owners[role][saved_role] += 1
        if not saved_role and requires_owner(file.path):
            new_patterns.setdefault(_make_covering_pattern(file.path, covered), role)
    successors = {}
    for area in fresh.areas:
        unowned_count = saved_owners[area.role].pop("", 0)
        is_new = unowned_count >= max(MIN_LANGUAGE_AREA_FILES, saved_owners[area.role].total())
        if is_new and len(areas) < max_builders:
            areas.setdefault(area.role, area)
        successors[area.role] = area.role if area.role in areas else max(areas, key=saved_owners[area.role].__getitem__)
    # The last match wins, so a new rule that comes first takes no file from a saved one.
    new_rules = [OwnershipRule(pattern, successors[role]) for pattern, role in new_patterns.items() if role]
    return Layout(
        tuple(_remove_stale_keywords(area, fresh, profile) for area in areas.values()),
        (*new_rules, *saved.rules),
        tuple(rejection for rejection in fresh.rejected if rejection.role not in areas),
        _suggest_replan(profile, code, saved, replanned),
    )


def _make_covering_pattern(path: str, covered_directories: set[str]) -> str:
    """Return a pattern for the outermost ancestor of `path` not in `covered_directories`, or else for `path` itself."""
    directories = [item for item in list_ancestors(path)[1:] if item != ROOT and item not in covered_directories]
    return make_directory_pattern(directories[-1]) if directories else make_file_pattern(path)


def _is_valid_area(area: Area) -> bool:
    """Return whether `area`, read from the untrusted lock file, has known domains and a role safe as a file name."""
    is_valid_name = bool(area.role) and area.role == slugify(area.role) and area.role not in load_roles().roles
    return is_valid_name and all(domain in load_roles().domains for domain in area.domains)


def _remove_stale_keywords(area: Area, fresh: Layout, profile: Profile) -> Area:
    """Return `area` without the keywords that occur in no path or definition name of `profile`."""
    if area in fresh.areas:
        return area
    repo = profile.repo
    names = "\n".join([*repo.directories, *repo.by_name, *(entry.name for entry in profile.definitions)]).lower()
    return replace(area, keywords=tuple(word for word in area.keywords if word.lower().removesuffix("s") in names))


def _suggest_replan(profile: Profile, code: FileSet, saved: OwnershipIndex, replanned: OwnershipIndex) -> str:
    """Return advice to run `--replan` if the cohesion of `replanned` exceeds that of `saved` by MIN_COHESION_GAIN.

    Otherwise return "". Cohesion is the fraction of multi-file commits to `code` that have a single owner.
    """
    commit_owners = [list_commit_owners(profile, code, ownership.get_owner) for ownership in (saved, replanned)]
    if min(map(len, commit_owners)) < MIN_ADVICE_COMMITS:
        return ""
    saved_cohesion, new_cohesion = map(compute_cohesion, commit_owners)
    if new_cohesion - saved_cohesion < MIN_COHESION_GAIN:
        return ""
    return (
        f"one builder could finish {saved_cohesion:.0%} of recent multi-file commits; "
        f"after `analyze --replan` that would be {new_cohesion:.0%}"
    )
