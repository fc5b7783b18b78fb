"""Write the descriptions by which a host chooses an agent for a task."""

import re
from collections.abc import Iterator, Sequence

from team_creator.model.base import Value
from team_creator.model.paths import list_ancestors
from team_creator.model.plan_state import Area
from team_creator.model.team import Referral
from team_creator.plan.roles import SUPPORT_ROLES, load_roles

MAX_DESCRIPTION = 250
MAX_PATHS, MAX_NEIGHBOUR_PATHS = 3, 2
MAX_DOMAIN_NOUNS = 3
MIN_KEYWORDS = 4  # further paths, and then the referral, are dropped before the keywords fall below this count
MAX_PATH_DEPTH = 5  # a deeper path, such as that of a JVM package, is abbreviated to its two ends


class BuilderSummary(Value, frozen=True):
    """What a description says about a builder."""

    area: Area
    name: str
    main_paths: tuple[str, ...] = ()  # the paths that hold most of its files, the largest first


def describe_builder(
    builder: BuilderSummary, neighbour: BuilderSummary | None, is_advisor: bool
) -> tuple[str, Referral | None]:
    """Return the longest description of `builder` within MAX_DESCRIPTION, and a Referral to `neighbour` or None."""
    verb = "Advises on" if is_advisor else "Changes"
    texts = [f"{verb} {scope}." for scope in _list_scopes(builder)]
    if neighbour and builder.area.role not in SUPPORT_ROLES:
        referral = f" Not for {_describe_neighbour(builder, neighbour)} ({neighbour.name})."
        if text := next((text for text in texts if len(text + referral) <= MAX_DESCRIPTION), None):
            return text + referral, Referral(neighbour.name, text)
    return next((text for text in texts if len(text) <= MAX_DESCRIPTION), texts[-1][:MAX_DESCRIPTION]), None


def describe_role(role: str, project: str, keywords: Sequence[str], is_advisor: bool) -> str:
    """Return the description of the cross-cutting `role`, with as many `keywords` as MAX_DESCRIPTION allows."""
    spec = load_roles().roles[role]
    checks = "" if is_advisor else spec.checks
    focuses = (_format_list(": ", keywords[:count]) for count in range(len(keywords), -1, -1))
    texts = (spec.description.format(project=project, focus=focus, checks=checks) for focus in focuses)
    return next(text for text in texts if len(text) <= MAX_DESCRIPTION)


def _list_scopes(builder: BuilderSummary) -> Iterator[str]:
    """Yield phrases that describe the scope of `builder`, from longest to shortest."""
    area = builder.area
    outermost = [path for path in builder.main_paths if set(builder.main_paths).isdisjoint(list_ancestors(path)[1:])]
    paths = [_abbreviate_path(path) for path in outermost[:MAX_PATHS]]
    work = _list_task_phrases(area)
    words = re.findall(r"[\w.+-]+", " ".join((area.subject, *paths, *work)))
    named = {word.lower().removesuffix("s") for word in words}
    keywords = [keyword for keyword in area.keywords if keyword.lower().removesuffix("s") not in named]

    def format_scope(path_count: int, keyword_count: int) -> str:
        topics = "; ".join(filter(None, (", ".join(work), ", ".join(keywords[:keyword_count]))))
        return area.subject + _format_list(" in ", paths[:path_count]) + (topics and f": {topics}")

    for path_count in (MAX_PATHS, 1):
        counts = range(len(keywords), min(len(keywords), MIN_KEYWORDS) - 1, -1)
        yield from (format_scope(path_count, count) for count in counts)
    yield format_scope(1, 0)
    yield area.subject


def _list_task_phrases(area: Area) -> list[str]:
    """Return phrases that name the typical tasks in the domains of `area`, such as "endpoints" for `api`."""
    specs = [
        load_roles().domains[domain] for domain in area.domains if domain == area.role or domain not in SUPPORT_ROLES
    ]
    if area.is_for_domain and area.role == area.domains[0]:
        return [specs[0].tasks]
    return [spec.noun for spec in specs if spec.noun][:MAX_DOMAIN_NOUNS]


def _describe_neighbour(builder: BuilderSummary, neighbour: BuilderSummary) -> str:
    if neighbour.area.is_for_domain and neighbour.area.domains[0] not in builder.area.domains[:1]:
        return neighbour.area.subject
    prefixes = tuple(f"{path}/" for path in neighbour.main_paths)
    if prefixes and not any(path.startswith(prefixes) for path in builder.main_paths):
        return ", ".join(map(_abbreviate_path, neighbour.main_paths[:MAX_NEIGHBOUR_PATHS]))
    return "the rest of the code" if builder.main_paths else neighbour.area.subject


def _abbreviate_path(path: str) -> str:
    segments = path.split("/")
    return f"{segments[0]}/**/{segments[-1]}" if len(segments) > MAX_PATH_DEPTH else path


def _format_list(prefix: str, items: Sequence[str]) -> str:
    return prefix + ", ".join(items) if items else ""
