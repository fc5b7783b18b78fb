"""Turn the areas into a few ownership patterns, and give tests, migrations and scripts to the area that they serve."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from team_creator.model.paths import (
    ROOT,
    find_nearest_ancestor,
    get_parent,
    list_ancestors,
    make_directory_pattern,
)
from team_creator.model.plan_state import OwnershipRule
from team_creator.plan.areas.candidate import AreaCandidate, find_language_group
from team_creator.profile.build import Profile
from team_creator.scan.file_set import FileSet

# An area with more top-level directories than this owns the root instead.
MAX_TOP_DIRECTORIES = 6
# A directory leaves the area around it if it has this many code files, and this share of its evidence, with at
# least this count, points to one other area.
MIN_EXCEPTION_FILES, MIN_EXCEPTION_SHARE, MIN_EXCEPTION_EVIDENCE = 10, 0.8, 8
MAX_EXCEPTIONS = 4


def find_outermost_directory(directory: str, product_directories: frozenset[str]) -> str:
    """Return the outermost ancestor-or-self of `directory` that is not in `product_directories`, or else ROOT."""
    ancestors = [ancestor for ancestor in list_ancestors(directory)[:-1] if ancestor not in product_directories]
    return ancestors[-1] if ancestors else ROOT


def build_ownership_rules(
    profile: Profile, code: FileSet, areas: Mapping[str, AreaCandidate], support_rules: Sequence[OwnershipRule]
) -> list[OwnershipRule]:
    """Return rules that assign each non-hidden directory of `code` to a role in `areas`, then `support_rules`."""
    if len(areas) == 1:
        return [OwnershipRule("/**", next(iter(areas))), *support_rules]
    owners = {root: role for role, area in areas.items() for root in area.roots}
    default_role = owners.pop(ROOT)
    product_directories = frozenset(path for area in areas.values() for path in area.subtree_sizes)
    evidence = _collect_evidence(profile, areas)
    support_patterns = {rule.pattern for rule in support_rules}
    auxiliary = [
        directory
        for directory in _list_auxiliary_directories(profile, code, product_directories)
        if make_directory_pattern(directory) not in support_patterns
    ]
    for directory in (directory for directory in auxiliary if "/" not in directory and directory[0] != "."):
        owners[directory] = _choose_owner(profile, directory, evidence[directory], areas)
    owners |= _find_owner_overrides(profile, set(auxiliary), evidence, owners)

    [(root_role, top_count)] = Counter(role for path, role in owners.items() if "/" not in path).most_common(1)
    if top_count > MAX_TOP_DIRECTORIES:
        owners = {path: role for path, role in owners.items() if "/" in path or role != root_role} | {ROOT: root_role}
    rules = [OwnershipRule(make_directory_pattern(path), owners[path]) for path in sorted(owners, key=_get_sort_key)]
    return [
        *rules,
        *(_list_root_file_rules(areas[default_role], default_role) if owners.get(ROOT) != default_role else ()),
        *support_rules,
    ]


def make_owner_lookup(areas: Mapping[str, AreaCandidate]) -> Callable[[str], str | None]:
    """Return a function that maps a file or directory of `areas` to its role, and migrations or other paths to None."""
    units = [(unit, role) for role, area in areas.items() for unit in area.active_units]
    roles = {file.path: role for unit, role in units for file in unit.files}
    return (roles | {unit.path: role for unit, role in units}).get


def _get_sort_key(directory: str) -> tuple[bool, list[str]]:
    return directory != ROOT, directory.split("/")


def _list_auxiliary_directories(profile: Profile, code: FileSet, product_directories: frozenset[str]) -> list[str]:
    """Return the outermost directories that contain test or source files and are not in `product_directories`."""
    directories = {file.directory for file in profile.repo.files.values() if file.kind == "test" and file.is_code}
    directories = (directories | code.by_directory.keys()) - product_directories
    return sorted({find_outermost_directory(directory, product_directories) for directory in directories} - {ROOT})


def _collect_evidence(profile: Profile, areas: Mapping[str, AreaCandidate]) -> dict[str, Counter[str]]:
    """Count, per directory and role, the commits and importing files that link the directory to only that role."""
    get_role = make_owner_lookup(areas)
    observations = [(set(filter(None, map(get_role, commit.paths))), commit.paths) for commit in profile.commits]
    imported_roles: dict[str, set[str]] = defaultdict(set)
    for edge in profile.edges:
        if role := get_role(edge.target):
            imported_roles[edge.source.path].add(role)
    observations += [(roles, (path,)) for path, roles in imported_roles.items()]
    evidence: dict[str, Counter[str]] = defaultdict(Counter)
    for roles, paths in observations:
        if len(roles) == 1:
            role, directories = roles.pop(), {get_parent(path) for path in paths if not get_role(path)}
            for ancestor in {ancestor for directory in directories for ancestor in list_ancestors(directory)}:
                evidence[ancestor][role] += 1
    return evidence


def _choose_owner(profile: Profile, directory: str, evidence: Counter[str], areas: Mapping[str, AreaCandidate]) -> str:
    """Return the role in `areas` that should own `directory`, ranked by `evidence` count and then by language."""
    languages = Counter([file.language for file in profile.repo.list_files_under(directory) if file.is_code])
    language_group = find_language_group(languages)

    def rank_role(role: str) -> tuple[bool | int, ...]:
        area = areas[role]
        has_language = find_language_group(area.language_counts) == language_group
        count = evidence[role] if evidence.total() >= MIN_EXCEPTION_EVIDENCE else 0
        return count, has_language, area.purpose != "frontend", evidence[role], area.file_count

    return max(areas, key=rank_role)


def _find_owner_overrides(
    profile: Profile, auxiliary: set[str], evidence: Mapping[str, Counter[str]], owners: Mapping[str, str]
) -> dict[str, str]:
    """Map directories under `auxiliary` to a role, where `evidence` contradicts the role inherited from `owners`."""
    exceptions: dict[str, str] = {}
    for directory in sorted(evidence, key=lambda path: (-evidence[path].total(), _get_sort_key(path))):
        if len(exceptions) == MAX_EXCEPTIONS or evidence[directory].total() < MIN_EXCEPTION_EVIDENCE:
            break
        [(role, count)] = evidence[directory].most_common(1)
        current = {**owners, **exceptions}
        if (
            count >= MIN_EXCEPTION_SHARE * evidence[directory].total()
            and find_nearest_ancestor(directory, auxiliary)
            and current.get(find_nearest_ancestor(directory, current) or ROOT) != role
            and sum(file.is_code for file in profile.repo.list_files_under(directory)) >= MIN_EXCEPTION_FILES
        ):
            exceptions[directory] = role
    return exceptions


def _list_root_file_rules(area: AreaCandidate, role: str) -> list[OwnershipRule]:
    """Return a rule that assigns `role` to each file extension that `area` has directly in the repository root."""
    files = [file for unit in area.units if unit.path == ROOT for file in unit.files]
    names = {f"*{file.name[-len(file.suffix) :]}" if file.suffix else file.name for file in files}
    return [OwnershipRule(f"/{name}", role) for name in sorted(names)]
