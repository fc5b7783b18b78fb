"""Name the project and its areas."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count, takewhile

from team_creator.model.paths import ROOT, find_nearest_ancestor, get_basename, list_ancestors
from team_creator.plan.areas.candidate import RIVAL_SHARE, AreaCandidate, count_languages
from team_creator.plan.areas.ownership import MAX_TOP_DIRECTORIES
from team_creator.plan.roles import SUPPORT_ROLES, load_roles
from team_creator.plan.slugs import MAX_SLUG_LENGTH, find_shared_prefixes, remove_prefix, slugify
from team_creator.profile.build import Profile

BACKEND = "backend"
CLIENT_DOMAINS = ("frontend", "mobile", "desktop")
# An area is named after a directory or a family of directories only if that holds this share of its files.
MIN_NAME_SHARE = 0.7
# An area is named after a client domain only if it holds this share of the code in that domain.
MIN_CLIENT_SHARE = 0.5
# The root manifest of a workspace often has a placeholder name.
_PLACEHOLDER_NAMES = {"root", "monorepo", "workspace", "workspaces", "app", "main", "project", "private", "parent"}
_COMPONENT_NAMES = ("api", "server", "backend", "frontend", "core", "web")  # the owner's name is the product's


def find_project_name(profile: Profile) -> str:
    """Return the project name as a slug, from the root manifest or else from the repository's directory name."""
    language = profile.languages[0].name if profile.languages else ""
    packages = [package for package in profile.packages if package.path == ROOT]
    # A Rails application's package.json only builds its assets.
    packages = [item for item in packages if item.ecosystem != "npm" or "Script" in language or len(packages) == 1]
    for package in packages:
        segments = re.split("[/:]", re.sub(r"^[\w.-]+\.\w+/|/v\d+$", "", package.name))  # without a host and a version
        for segment in (segment for segment in reversed(segments) if segment not in _COMPONENT_NAMES):
            if name := "-".join(word for word in slugify(segment).split("-") if word not in _PLACEHOLDER_NAMES):
                return name
    # A directory name often starts with its owner's, which is dropped before `+`, if repeated, or if it is too long.
    tokens = list(dict.fromkeys(re.split(r"[\W_]+", re.sub(r"^[\w.-]+\+(?=\w)", "", profile.repo.root.name.lower()))))
    while len(tokens) > 1 and len("-".join(tokens)) > MAX_SLUG_LENGTH:
        del tokens[0]
    return slugify(" ".join(tokens)) or "project"


def is_backend(role: str, area: AreaCandidate) -> bool:
    """Return whether `area` is a server, and not merely named after a `backend` directory, such as a build tool's."""
    return role == BACKEND and not {"api", "database"}.isdisjoint(area.domains)


def serves_domain(role: str, area: AreaCandidate, areas: Collection[AreaCandidate]) -> bool:
    """Return whether `area` is the place for all tasks of its first domain, including its templates and styles."""
    if is_backend(role, area):
        return True
    weights = [other.domain_weights.get(area.purpose, 0) for other in (area, *areas)]
    return role in (area.purpose, "core") and bool(area.purpose) and weights[0] >= MIN_CLIENT_SHARE * sum(weights[1:])


def name_areas(areas: Sequence[AreaCandidate], profile: Profile, project: str) -> dict[str, AreaCandidate]:
    """Return `areas` keyed by unique role names."""
    if len(areas) == 1:
        return {"infrastructure" if areas[0].purpose == "infrastructure" else "core": areas[0]}
    prefixes = frozenset({project, *find_shared_prefixes({package.path for package in profile.packages})})
    roles: dict[AreaCandidate, str] = {}
    # The area that encloses most of the others chooses first, since `core` is the only name that fits it.
    for area in sorted(areas, key=lambda area: -_compute_nested_ratio(area, areas)):
        reserved = {*roles.values(), *load_roles().roles, *SUPPORT_ROLES} - {area.purpose}.difference(roles.values())
        names = _iter_role_name_candidates(area, [other for other in areas if other is not area], project, prefixes)
        roles[area] = next(name for name in map(slugify, names) if name and name not in reserved)
    return {roles[area]: area for area in areas}


def _iter_role_name_candidates(
    area: AreaCandidate, others: Sequence[AreaCandidate], project: str, prefixes: frozenset[str]
) -> Iterator[str]:
    """Yield an infinite sequence of candidate role names for `area`, best first. A name may be empty.

    `others` are the other areas. The `project` name and the shared package `prefixes` are left out of directory names.
    """
    is_email = all("mail" in unit.path.lower() for unit in area.active_units)
    is_unique = not is_email and all(other.purpose != area.purpose for other in others)
    if (
        area.purpose in CLIENT_DOMAINS
        and is_unique
        and _compute_domain_share(area.purpose, area, others) >= MIN_CLIENT_SHARE
    ):
        yield area.purpose
    servers = [other for other in (area, *others) if "api" in other.domains and other.purpose not in CLIENT_DOMAINS]
    has_client = any(other.purpose in CLIENT_DOMAINS for other in others)
    is_largest = all(other.file_count <= area.file_count for other in others)
    has_interface = area.domain_shares.get("frontend", 0) >= RIVAL_SHARE
    is_full_stack = has_interface and _compute_domain_share("frontend", area, others) > 1 - MIN_CLIENT_SHARE
    if has_client and area in servers and (len(servers) == 1 or is_largest) and not is_full_stack:
        yield BACKEND
    # The name of a directory does not fit what is left of it after other areas were split off.
    is_remainder = _compute_nested_ratio(area, others) > (0 if is_largest else 1 - MIN_NAME_SHARE)
    if is_remainder or (ROOT in area.roots and len(area.roots) - 1 > MAX_TOP_DIRECTORIES):
        yield "core"
    sizes = _count_files_by_directory_name(area, project, prefixes)
    families: Counter[str] = Counter()
    for name, size in sizes.items():
        families[name.partition("-")[0]] += size
    for counts in (sizes, families):
        yield from (name for name, size in counts.items() if size >= MIN_NAME_SHARE * area.file_count)
    # Two names describe an area that was assembled from a few directories, but not the bulk of the code.
    words = (
        next((word for word in name.split("-")[::-1] if word not in prefixes), "") for name, _ in sizes.most_common()
    )
    pair = "-".join(list(dict.fromkeys(filter(None, words)))[:2])
    yield from ("core", pair) if is_largest else (pair, "core")
    yield from (
        language.replace("#", "sharp").replace("++", "pp") for language, _ in area.language_counts.most_common(1)
    )
    yield from (f"core-{number}" for number in count(2))


def _compute_domain_share(domain: str, area: AreaCandidate, others: Sequence[AreaCandidate]) -> float:
    """Return the share of the program files of `domain` that are in `area`, or 1 if no area has any.

    Templates and styles do not count, since a server-rendered back end has many.
    """
    sizes = [
        sum(
            unit.domain_weights[domain] * count_languages([unit]).total() / len(unit.files)
            for unit in candidate.active_units
            if domain in unit.domain_weights
        )
        for candidate in (area, *others)
    ]
    return sizes[0] / sum(sizes) if any(sizes) else 1


def _compute_nested_ratio(area: AreaCandidate, areas: Sequence[AreaCandidate]) -> float:
    """Return the number of files that other `areas` own inside the directories of `area`, per file of `area`."""
    roots = set(area.roots) - {ROOT}
    sizes = (
        other.subtree_sizes[root]
        for other in areas
        if other is not area
        for root in other.roots
        if find_nearest_ancestor(root, roots)
    )
    return sum(sizes) / max(area.file_count, 1)


def _is_outside_namespace(directory: str) -> bool:
    """Return whether the name of `directory` is not a JVM namespace root, such as `com` or `org`."""
    return get_basename(directory) not in load_roles().names.namespaces


def _count_files_by_directory_name(area: AreaCandidate, project: str, prefixes: frozenset[str]) -> Counter[str]:
    """Count the files of `area` by the nearest usable directory name without `prefixes`, or "" if there is none.

    The `project` name and the container and namespace names, such as `src` and `com`, are not usable.
    """
    uninformative = load_roles().names.containers | load_roles().names.namespaces | {project, *project.split("-")}
    sizes: Counter[str] = Counter()
    for unit in area.active_units:
        ancestors = list_ancestors(unit.path)
        index = ancestors.index(find_nearest_ancestor(unit.path, area.roots) or ROOT)
        # The root's own name comes first, then those above it, and last those below it.
        directories = (*ancestors[index:], *takewhile(_is_outside_namespace, reversed(ancestors[:index])))
        names = [remove_prefix(slugify(get_basename(directory)), prefixes) for directory in directories]
        # Below the project's own package, no one directory stands for the rest.
        if (
            project.replace("-", "") == names[0].replace("-", "")
            and area.subtree_sizes[directories[0]] > MIN_NAME_SHARE * area.file_count
        ):
            names = []
        sizes[next((name for name in names if name and name not in uninformative), "")] += len(unit.files)
    return sizes
