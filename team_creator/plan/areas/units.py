"""The units of ownership: directories of first-party code, each with its estimated file count per domain."""

from collections import defaultdict
from collections.abc import Iterable

from team_creator.model.base import Value
from team_creator.model.paths import get_parent
from team_creator.plan.domains.by_path import DomainClassifier
from team_creator.profile.build import Profile
from team_creator.scan.classify import File
from team_creator.scan.file_set import FileSet

# Sampling favours informative files, so one parsed file represents at most this many files of its directory.
MAX_SAMPLE_WEIGHT = 4
_APP_PLATFORMS = ("mobile", "desktop")
_MIGRATION_DIRECTORIES = frozenset({"migrations", "migration", "migrate"})


class Unit(Value, frozen=True):
    """The source files directly in the directory `path`."""

    path: str
    package: str
    files: tuple[File, ...]
    domain_weights: dict[str, float]
    platform: str = ""
    is_migrations: bool = False  # migrations accumulate, so their number says nothing about the amount of work


def count_files(units: Iterable[Unit]) -> int:
    return sum([len(unit.files) for unit in units])


def list_handwritten_code(profile: Profile) -> FileSet:
    """Return the first-party source files of `profile`, excluding generated files."""
    generated = {file.path for entry in profile.generated for file in profile.repo.find_files_by_pattern(entry.pattern)}
    files = profile.repo.files.values()
    return FileSet([file for file in files if file.is_code and file.kind == "source" and file.path not in generated])


def build_units(profile: Profile, code: FileSet) -> list[Unit]:
    """Return one unit for each directory of `code`."""
    classifier = DomainClassifier(profile)
    parsed_paths: dict[str, list[str]] = defaultdict(list)
    for path in sorted(code.paths.intersection([*profile.modules, *classifier.content_domains])):
        parsed_paths[get_parent(path)].append(path)
    migrations = {get_parent(entry.location.path) for entry in profile.definitions if entry.kind == "migration"}
    units = []
    for directory, files in code.by_directory.items():
        package = classifier.packages.find_package(directory)
        platform = classifier.packages.platforms.get(package, "")
        weights = _weigh_domains(classifier, files, package, parsed_paths[directory], platform)
        is_named_migrations = "database" in weights and not _MIGRATION_DIRECTORIES.isdisjoint(directory.split("/"))
        units.append(
            Unit(directory, package, tuple(files), weights, platform, is_named_migrations or directory in migrations)
        )
    return units


def _weigh_domains(
    classifier: DomainClassifier, files: list[File], package: str, parsed_paths: list[str], platform: str
) -> dict[str, float]:
    """Estimate the number of `files` in each domain. Extrapolate from `parsed_paths` where the path gives no domain."""
    domains = classifier.classify_paths(files[0].directory, package, files)
    samples = [path for path in parsed_paths if path not in domains]
    sample_weight = min(MAX_SAMPLE_WEIGHT, len(samples), (len(files) - len(domains)) / len(samples)) if samples else 0
    observations = [(domain, 1.0) for domain in domains.values()]
    observations += [(classifier.content_domains.get(path, ""), sample_weight) for path in samples]
    weights: dict[str, float] = defaultdict(float)
    for domain, weight in observations:
        # An app's screens are not a web front end, and a data project's SQL is not a schema.
        if (domain == "frontend" and platform in _APP_PLATFORMS) or (domain == "database" and platform == "data"):
            weights[platform] += weight
        elif domain:
            weights[domain] += weight
    return dict(weights)
