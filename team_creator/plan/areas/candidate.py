"""An area before it is named: its units, and the domains and languages that they add up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from team_creator.ecosystem_specs import LANGUAGE_GROUPS
from team_creator.model.paths import list_ancestors
from team_creator.plan.areas.units import Unit, count_files
from team_creator.plan.roles import get_passive_languages, load_roles

# A domain is an area's purpose from the first share of its files, unless another domain reaches the second share.
PURPOSE_SHARE, RIVAL_SHARE = 0.4, 0.25
SERVER_SHARE = 0.08
_SERVER_DOMAINS = ("api", "database")
# The minimum share of a domain in a package that is built on it.
PLATFORM_SHARE = 0.5


def count_languages(units: Iterable[Unit]) -> Counter[str]:
    """Count the files of `units` by language, ignoring templates, styles, SQL and scripts."""
    passive = get_passive_languages()
    return Counter([file.language for unit in units for file in unit.files if file.language not in passive])


def find_language_group(language_counts: Counter[str]) -> str:
    """Return the language group of the most common language in `language_counts`, or "" if it is empty."""
    return next((LANGUAGE_GROUPS.get(language, language) for language, _ in language_counts.most_common(1)), "")


class AreaCandidate:
    def __init__(self, units: Iterable[Unit], roots: Iterable[str] = ()) -> None:
        self.units = tuple(units)
        self.roots = tuple(roots)  # the directories that its ownership patterns name
        self.active_units = tuple(unit for unit in self.units if not unit.is_migrations) or self.units
        self.file_count = count_files(self.active_units)

    @cached_property
    def language_counts(self) -> Counter[str]:
        return count_languages(self.active_units)

    @cached_property
    def subtree_sizes(self) -> Counter[str]:
        """The number of this area's files in each directory subtree, excluding migrations."""
        sizes: Counter[str] = Counter()
        for unit in self.active_units:
            for directory in list_ancestors(unit.path):
                sizes[directory] += len(unit.files)
        return sizes

    @cached_property
    def domain_weights(self) -> dict[str, float]:
        return _sum_weights(self.units)

    @cached_property
    def domain_shares(self) -> dict[str, float]:
        """The fraction of this area's files in each domain, largest first."""
        platform_sizes: Counter[str] = Counter()
        for unit in self.active_units:
            platform_sizes[unit.platform] += len(unit.files)
        shares = {domain: weight / self.file_count for domain, weight in _sum_weights(self.active_units).items()}
        # A front end's package can hold plain libraries too, so the area's own files must confirm that platform.
        if shares.get("frontend", 0) < load_roles().domains["frontend"].min_share:
            del platform_sizes["frontend"]
        for platform, size in platform_sizes.items():
            if platform:
                shares[platform] = max(shares.get(platform, 0), size / self.file_count * PLATFORM_SHARE)
        return dict(sorted(shares.items(), key=lambda item: (-item[1], item[0])))

    @cached_property
    def purpose(self) -> str:
        """The domain of at least PURPOSE_SHARE of this area's files, or "" if there is none or another competes."""
        (domain, share), *others = self.domain_shares.items() or [("", 0)]
        platforms = {unit.platform for unit in self.units}
        has_rival = any(other_share >= RIVAL_SHARE and other not in platforms for other, other_share in others)
        # A feature's templates can outnumber its endpoints and models, which does not make it a front end.
        is_feature = domain == "frontend" and sum(dict(others).get(key, 0) for key in _SERVER_DOMAINS) >= SERVER_SHARE
        return domain if share >= PURPOSE_SHARE and not has_rival and not is_feature else ""

    @cached_property
    def domains(self) -> tuple[str, ...]:
        """This area's domains: the dominant domain, then those that reach a minimum file share or file count."""
        specs = load_roles().domains
        by_share = [domain for domain, share in self.domain_shares.items() if share >= specs[domain].min_share]
        by_count = [
            domain for domain, weight in sorted(self.domain_weights.items()) if weight >= specs[domain].min_files
        ]
        by_count += ["database"] if any(unit.is_migrations for unit in self.units) else []
        return tuple(dict.fromkeys(filter(None, [self.purpose, *by_share, *by_count])))


def _sum_weights(units: Iterable[Unit]) -> dict[str, float]:
    weights: dict[str, float] = defaultdict(float)
    for unit in units:
        for domain, weight in unit.domain_weights.items():
            weights[domain] += weight
    return weights
