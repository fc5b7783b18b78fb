"""Plan a repository's areas and ownership rules from scratch."""

from collections import defaultdict
from collections.abc import Collection

from team_creator.model.base import Value
from team_creator.model.paths import ROOT, find_nearest_ancestor, list_ancestors
from team_creator.model.plan_state import Area, OwnershipRule
from team_creator.model.team import Rejection
from team_creator.plan.areas import support
from team_creator.plan.areas.candidate import AreaCandidate
from team_creator.plan.areas.classification import Category, classify_units
from team_creator.plan.areas.clustering import MAX_AREAS, MIN_LANGUAGE_AREA_FILES, cluster_directories
from team_creator.plan.areas.keywords import find_keywords
from team_creator.plan.areas.naming import is_backend, name_areas, serves_domain
from team_creator.plan.areas.ownership import build_ownership_rules
from team_creator.plan.areas.subjects import describe_subject
from team_creator.plan.areas.units import Unit, build_units, count_files
from team_creator.plan.ownership_index import build_ownership_index
from team_creator.profile.build import Profile
from team_creator.scan.file_set import FileSet

# A project with fewer source files has no builder for its infrastructure or docs, unless those are all that it has.
MIN_FILES_FOR_SUPPORT = 100


class Layout(Value, frozen=True):
    areas: tuple[Area, ...]
    rules: tuple[OwnershipRule, ...]
    rejected: tuple[Rejection, ...] = ()
    advice: str = ""  # why the user should replan


def plan_layout(profile: Profile, code: FileSet, project: str, max_builders: int) -> Layout:
    """Return a layout that divides the source directories of `code` into at most `max_builders` areas."""
    repo = profile.repo
    sites = support.find_site_directories(repo)
    groups = classify_units(
        build_units(profile, code), profile.packages, support.find_deployment_directories(repo), sites
    )
    units = groups[Category.PRODUCT]
    candidates = name_areas(_cluster_units(profile, units, max_builders), profile, project)
    product_directories = frozenset(ancestor for unit in units for ancestor in list_ancestors(unit.path))
    infrastructure = support.find_infrastructure_area(repo, product_directories, groups[Category.DEPLOYMENT])
    documentation = support.find_documentation_area(repo, product_directories, sites)

    file_count = count_files(units)
    accepted: list[support.SupportArea] = []
    rejections = []
    for entry in (entry for entry in (infrastructure, documentation) if entry.area.role not in candidates):
        reason = support.find_rejection_reason(entry, profile)
        if not reason and MIN_LANGUAGE_AREA_FILES <= file_count < MIN_FILES_FOR_SUPPORT:
            reason = "the project is too small for a further builder"
        elif not reason and len(candidates) + len(accepted) >= min(max_builders, MAX_AREAS):
            reason = "the team has reached its maximum size"
        if reason:
            rejections.append(Rejection(entry.area.role, reason))
        else:
            accepted.append(entry)
    support_rules = [OwnershipRule(pattern, entry.area.role) for entry in accepted for pattern in entry.patterns]
    if accepted and file_count < MIN_LANGUAGE_AREA_FILES:
        rules = (OwnershipRule("/**", accepted[0].area.role), *support_rules)
        return Layout(tuple(entry.area for entry in accepted), rules, tuple(rejections))

    rules = build_ownership_index(repo, build_ownership_rules(profile, code, candidates, support_rules)).rules
    keywords = find_keywords(profile, candidates, project)
    # A builder covers the deployment files that lie in its directories, unless those have a builder of their own.
    deployment_paths = [] if infrastructure in accepted else _list_deployment_paths(profile, infrastructure)
    deploying_roles = set(map(build_ownership_index(repo, rules).get_owner, deployment_paths))
    areas = [
        _build_area(role, candidate, profile, keywords[role], role in deploying_roles, candidates.values())
        for role, candidate in candidates.items()
    ]
    return Layout((*areas, *(entry.area for entry in accepted)), rules, tuple(rejections))


def _cluster_units(profile: Profile, units: list[Unit], max_builders: int) -> list[AreaCandidate]:
    """Group `units` into at most `max_builders` area candidates, and return the candidates largest first."""
    labels = cluster_directories(profile, units, max_builders)
    members: dict[int, list[Unit]] = defaultdict(list)
    for unit in units:
        members[labels[find_nearest_ancestor(unit.path, labels) or ROOT]].append(unit)
    # Patterns name the top-level directories rather than the root, so that what is added beside them has no owner yet.
    top_directories = sorted({unit.path.partition("/")[0] for unit in units if not unit.is_migrations} - {ROOT})
    labels = dict.fromkeys(top_directories, labels[ROOT]) | labels
    areas = [
        AreaCandidate(members[label], (path for path in labels if labels[path] == label))
        for label in dict.fromkeys(labels.values())
    ]
    return sorted(areas, key=lambda area: -area.file_count)


def _list_deployment_paths(profile: Profile, infrastructure: support.SupportArea) -> list[str]:
    patterns = infrastructure.patterns if infrastructure.file_count else ()
    return [file.path for pattern in patterns for file in profile.repo.find_files_by_pattern(pattern)[:1]]


def _build_area(
    role: str,
    area: AreaCandidate,
    profile: Profile,
    keywords: tuple[str, ...],
    has_deployment: bool,
    areas: Collection[AreaCandidate],
) -> Area:
    if len(areas) == 1:
        reason = "the code has no part that is both large and independent enough for a builder of its own"
    else:
        reason = "of the possible divisions, this one best fits what changes together"
    domains = (
        *(["api"] if is_backend(role, area) else []),
        *area.domains,
        *(["infrastructure"] if has_deployment else []),
    )
    is_largest = all(other.file_count <= area.file_count for other in areas)
    subject = describe_subject(role, area, profile, is_largest) if area.units else "the project"
    return Area(
        role,
        tuple(dict.fromkeys(domains)),
        subject,
        keywords,
        reason,
        serves_domain(role, area, areas),
    )
