"""The areas beside the product's code: infrastructure and documentation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase, translate

from team_creator.model.base import Value
from team_creator.model.paths import (
    ROOT,
    find_common_directory,
    find_nearest_ancestor,
    get_basename,
    get_parent,
    list_ancestors,
    make_directory_pattern,
    make_file_pattern,
)
from team_creator.model.plan_state import Area
from team_creator.plan.areas.keywords import KEYWORD, MAX_KEYWORDS
from team_creator.plan.areas.ownership import find_outermost_directory
from team_creator.plan.areas.units import Unit
from team_creator.plan.roles import load_roles
from team_creator.profile.build import Profile
from team_creator.profile.knowledge.names import load_names
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

MIN_FILE_COUNTS = frozendict({"infrastructure": 12, "docs": 30})
# With enough commits to judge, this share of them must change nothing but the area.
MIN_COMMIT_COUNT, MIN_EXCLUSIVE_SHARE = 100, 0.04
MIN_SITE_PAGES = 12
MIN_MANUAL_SHARE = 0.1  # of all manuals' files; a package's own few pages stay with the package
MANUAL_DOCS_SHARE = 0.5  # a directory is a manual if more than this share of its files are documentation
MIN_CHAPTER_PAGES = 2

_DEPLOYMENT_NAMES = (
    "Dockerfile*", "Containerfile*", "*.[Dd]ockerfile", "compose*.yml", "compose*.yaml", "docker-compose*.yml",
    "docker-compose*.yaml", "skaffold.yaml", "fly.toml", "Tiltfile", "Procfile",
)  # fmt: skip
_DEPLOYMENT_FILE = re.compile("|".join(map(translate, _DEPLOYMENT_NAMES)))
_DEPLOYMENT_SUBSTRINGS = {max(re.split(r"\*|\[\w+\]", name), key=len) for name in _DEPLOYMENT_NAMES}
_DEPLOYMENT_MARKERS = ("Chart.yaml", "kustomization.yaml", "kustomization.yml", "ansible.cfg", "Pulumi.yaml")
_CI_DIRECTORIES = (".github/workflows", ".github/actions", ".circleci", ".buildkite")
_CI_FILES = (".gitlab-ci.yml", "Jenkinsfile", "azure-pipelines.yml", "cloudbuild.yaml", "bitbucket-pipelines.yml")
_TRUNK_SHARE = 0.8
_MAX_YAML_PROBES, _YAML_PROBE_BYTES = 100, 2048
_MANUAL_NAME = re.compile(r"doc|site|guide|manual|book|wiki|^www$")
# A copy of the manual for one release or language names no topic, and release notes are written at a release.
_NON_TOPIC_NAME = re.compile(r"\d\.\d|^(?:v\d+|versioned_.*|src|news|history|release.*|[a-z]{2,3}[-_][A-Z]\w{1,3})$")
_SITE_NAME = re.compile(r"(?:\w+[-_])?(?:docs?|documentation|(?:web)?site|www)")


class SupportArea(Value, frozen=True):
    area: Area
    patterns: tuple[str, ...]
    file_count: int  # without CI files, which every project has


def find_rejection_reason(support: SupportArea, profile: Profile) -> str:
    """Return the reason for not creating a builder agent for `support`, or "" if `support` qualifies."""
    if support.file_count < MIN_FILE_COUNTS[support.area.role]:
        return "it has too few files of its own for a builder"
    paths = {file.path for pattern in support.patterns for file in profile.repo.find_files_by_pattern(pattern)}
    commits = [commit.paths for commit in profile.commits if commit.paths]
    if len(commits) >= MIN_COMMIT_COUNT and sum(map(paths.issuperset, commits)) < MIN_EXCLUSIVE_SHARE * len(commits):
        return "it seldom changes without the code"
    return ""


def _make_area(domain: str, reason: str, keywords: tuple[str, ...] = ()) -> Area:
    return Area(domain, (domain,), load_roles().domains[domain].subject, keywords, reason, is_for_domain=True)


def find_deployment_directories(repo: Repository) -> set[str]:
    """Return the non-root directories of `repo` that contain a deployment marker file, such as a Helm chart."""
    return {file.directory for file in repo.find_files_by_name(*_DEPLOYMENT_MARKERS) if file.kind == "source"} - {ROOT}


def find_infrastructure_area(
    repo: Repository, product_directories: frozenset[str], units: Iterable[Unit]
) -> SupportArea:
    """Return the support area for the container, deployment and CI files of `repo` and the deployment code `units`."""
    names = filter(_DEPLOYMENT_FILE.fullmatch, repo.find_names_containing(*_DEPLOYMENT_SUBSTRINGS))
    files = [
        file
        for file in repo.find_files_by_name(*names)
        if file.kind == "source" and not file.path.startswith(".") and not file.name.startswith("composer")
    ]
    marked = [*(file.directory for file in files), *find_deployment_directories(repo), *(unit.path for unit in units)]
    marked += _find_kubernetes_directories(repo, product_directories)
    directories = {find_outermost_directory(path, product_directories) for path in marked if path[0] != "."} - {ROOT}
    other_files = [file for file in files if not find_nearest_ancestor(file.path, directories)]
    patterns = [*map(make_directory_pattern, sorted(directories)), *_summarize_files(other_files)]
    patterns += [make_directory_pattern(directory) for directory in _CI_DIRECTORIES if directory in repo.directories]
    patterns += [make_file_pattern(name) for name in _CI_FILES if name in repo.files]
    file_count = len(other_files) + sum(map(repo.count_files_under, directories))
    area = _make_area("infrastructure", "it has container, deployment and CI files")
    return SupportArea(area, tuple(patterns), file_count)


def _summarize_files(files: Sequence[File]) -> list[str]:
    """Return one path pattern for each deployment file-name glob that matches any of `files`."""
    files_by_glob = defaultdict(list)
    for file in files:
        files_by_glob[next(glob for glob in _DEPLOYMENT_NAMES if fnmatchcase(file.name, glob))].append(file)
    patterns = []
    for glob, matches in files_by_glob.items():
        name = make_file_pattern(matches[0].name)[1:] if len({file.name for file in matches}) == 1 else glob
        directory = find_common_directory(file.path for file in matches)
        are_siblings = all(file.directory == directory for file in matches)
        patterns.append(make_directory_pattern(directory).removesuffix("**") + name if are_siblings else f"**/{name}")
    return sorted(patterns)


def _find_kubernetes_directories(repo: Repository, product_directories: frozenset[str]) -> list[str]:
    first_paths: dict[str, str] = {}
    for file in repo.find_files_by_suffix(".yaml", ".yml", ".erb"):
        if file.kind == "source" and ".y" in file.name and file.directory not in product_directories:
            first_paths.setdefault(file.directory, file.path)
    probes = sorted(first_paths.items(), key=lambda item: item[0].count("/"))[:_MAX_YAML_PROBES]
    heads = {directory: "\n" + repo.read_head(path, _YAML_PROBE_BYTES) for directory, path in probes}
    return [directory for directory, head in heads.items() if "\napiVersion:" in head and "\nkind:" in head]


def find_site_directories(repo: Repository) -> set[str]:
    """Return the top-level website directories of `repo` that have at least as many documents as source files."""
    sites = set()
    for directory in (path for path in repo.directories if "/" not in path and _SITE_NAME.fullmatch(path)):
        files = repo.list_files_under(directory)
        page_count = sum(file.suffix in load_names().document_suffixes for file in files)
        if page_count >= max(MIN_SITE_PAGES, sum(file.is_code and file.kind == "source" for file in files)):
            sites.add(directory)
    return sites


def find_documentation_area(repo: Repository, product_directories: frozenset[str], sites: set[str]) -> SupportArea:
    directories = {
        find_outermost_directory(directory, product_directories)
        for directory, files in repo.by_directory.items()
        if directory not in product_directories and directory[0] != "." and all(file.kind == "docs" for file in files)
    }
    # Prose can also be prompts, changelog fragments or proposals, so only the directory's name identifies a manual.
    manuals = sorted(
        {path for path in directories if _is_documentation_directory(repo, path)} | (sites - product_directories)
    )
    file_count = sum(map(repo.count_files_under, manuals))
    manuals = [
        path for path in manuals if repo.count_files_under(path) >= MIN_MANUAL_SHARE * file_count or path in sites
    ]
    area = _make_area("docs", "it has a manual of its own", _list_chapters(repo, manuals))
    return SupportArea(area, tuple(map(make_directory_pattern, manuals)), file_count)


def _list_chapters(repo: Repository, manuals: Sequence[str]) -> tuple[str, ...]:
    """Return the names of the largest chapter subdirectories of the documentation directories `manuals`."""
    suffixes = load_names().document_suffixes
    pages = [file for directory in manuals for file in repo.list_files_under(directory) if file.suffix in suffixes]
    sizes = Counter(ancestor for page in pages for ancestor in list_ancestors(page.directory))
    trunk = {directory for directory, size in sizes.items() if size > _TRUNK_SHARE * len(pages)}
    chapters = (path for path, size in sizes.most_common() if get_parent(path) in trunk and size >= MIN_CHAPTER_PAGES)
    names = (get_basename(directory) for directory in chapters if directory not in trunk and directory not in manuals)
    topics = (name for name in names if KEYWORD.fullmatch(name) and not _NON_TOPIC_NAME.search(name))
    return tuple(dict.fromkeys(topics))[:MAX_KEYWORDS]


def _is_documentation_directory(repo: Repository, directory: str) -> bool:
    if not _MANUAL_NAME.search(get_basename(directory).lower()):
        return False
    files = repo.list_files_under(directory)
    return sum(file.kind == "docs" for file in files) > MANUAL_DOCS_SHARE * len(files)
