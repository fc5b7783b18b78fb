"""Separate the product's code from the code that only deploys, builds, documents or translates it."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from enum import Enum, auto

from team_creator.ecosystem_specs import SPECS
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT, find_nearest_ancestor, get_basename, get_parent, is_within
from team_creator.plan.areas.candidate import count_languages
from team_creator.plan.areas.units import Unit, count_files
from team_creator.plan.roles import load_roles

_LOCALE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,8})?")
_TRANSLATION_DIRECTORIES = ("lang", "locale", "i18n", "l10n", "translation", "messages")
MIN_LOCALE_COUNT = 6
# A root directory with a smaller share of the code holds tool configuration.
MIN_ROOT_SHARE = 0.05
# A top-level directory with this share of shell scripts is a script directory, whatever else it holds.
MIN_SCRIPT_SHARE = 0.8


class Category(Enum):
    """Only `PRODUCT` code shapes the areas. The other categories get an owner afterwards."""

    PRODUCT = auto()
    DEPLOYMENT = auto()
    SCRIPTS = auto()
    TOOLS = auto()  # programs that serve the project, not its users
    SITE = auto()  # the theme and widgets of the documentation site
    INCIDENTAL = auto()  # tool configuration in the root, sample inputs, and translations that are written as code


# A category is the product if it has this many times the product's files, as in a repository of charts or scripts.
PROMOTION_FACTORS = frozendict(
    {Category.DEPLOYMENT: 1, Category.SCRIPTS: 2, Category.TOOLS: 4, Category.SITE: 4, Category.INCIDENTAL: 20}
)


def classify_units(
    units: Sequence[Unit],
    packages: Iterable[Package],
    deployment_directories: Container[str],
    site_directories: Container[str],
) -> dict[Category, list[Unit]]:
    translations, scripts = _find_translation_directories(units), _find_script_directories(units)
    min_root_size = MIN_ROOT_SHARE * count_files(units)

    package_languages: dict[str, set[str]] = defaultdict(set)
    for package in packages:
        package_languages[package.path].update(SPECS[package.ecosystem].languages)

    def classify_unit(unit: Unit) -> Category:
        top_directory = unit.path.partition("/")[0]
        if _is_within_directories(unit, site_directories):
            return Category.SITE
        if _is_deployment_code(unit) or _is_within_directories(unit, deployment_directories):
            return Category.DEPLOYMENT
        if top_directory in scripts:
            return Category.SCRIPTS
        if top_directory in load_roles().names.tooling or (unit.path.startswith(".") and unit.path != ROOT):
            return Category.TOOLS
        if (unit.path == ROOT and len(unit.files) < min_root_size) or _is_within_directories(unit, translations):
            return Category.INCIDENTAL
        return Category.INCIDENTAL if _is_sample_input(unit, package_languages[unit.package]) else Category.PRODUCT

    groups: dict[Category, list[Unit]] = {category: [] for category in Category}
    for unit in units:
        groups[classify_unit(unit)].append(unit)
    for category, factor in PROMOTION_FACTORS.items():
        if count_files(groups[category]) > factor * count_files(groups[Category.PRODUCT]):
            groups[Category.PRODUCT] += groups[category]
            groups[category] = []
    return groups


def _is_within_directories(unit: Unit, directories: Container[str]) -> bool:
    return bool(directories and find_nearest_ancestor(unit.path, directories))


def _is_sample_input(unit: Unit, package_languages: set[str]) -> bool:
    """Return whether `unit` is in a nested package's `resources` directory and uses none of `package_languages`."""
    if unit.package == ROOT or not is_within(unit.path, f"{unit.package}/resources"):
        return False
    return bool(languages := count_languages([unit])) and package_languages.isdisjoint(languages)


def _is_deployment_code(unit: Unit) -> bool:
    languages = load_roles().domains["infrastructure"].languages
    return all(file.language in languages or ".yaml." in file.name for file in unit.files)


def _find_script_directories(units: Sequence[Unit]) -> set[str]:
    shells = load_roles().names.shell_languages
    is_script: dict[str, list[bool]] = defaultdict(list)
    for unit in units:
        is_script[unit.path.partition("/")[0]] += [file.language in shells for file in unit.files]
    return {directory for directory, flags in is_script.items() if sum(flags) >= MIN_SCRIPT_SHARE * len(flags)}


def _find_translation_directories(units: Sequence[Unit]) -> set[str]:
    locale_counts = Counter(get_parent(unit.path) for unit in units if _LOCALE.fullmatch(get_basename(unit.path)))
    directories = (directory for directory, count in locale_counts.items() if count >= MIN_LOCALE_COUNT)
    return {path for path in directories if get_basename(path).lower().startswith(_TRANSLATION_DIRECTORIES)}
