"""Classify files by the strongest evidence: framework convention, language, content, then directory name."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from team_creator.catalog.layouts import load_layouts
from team_creator.model.paths import ROOT, get_basename, get_parent, list_ancestors, make_relative
from team_creator.plan.domains.by_content import classify_contents
from team_creator.plan.domains.packages import PackageStacks
from team_creator.plan.roles import load_roles
from team_creator.profile.build import Profile
from team_creator.scan.classify import File

# The share of a directory's parsed files that must confirm the domain which its name suggests.
MIN_CONFIRMING_SHARE = 0.25
# HTTP clients and event buses have such directories too.
_AMBIGUOUS_API_NAMES = ("api", "handlers", "middleware", "resolvers")
_COMPONENT_SUFFIXES = (".tsx", ".jsx")


class DomainClassifier:
    def __init__(self, profile: Profile) -> None:
        repo = profile.repo
        self._profile = profile
        self.packages = PackageStacks(profile)
        self.content_domains = classify_contents(profile, self.packages)
        starts = [entry.location.path for entry in profile.definitions if entry.kind == "main"]
        self._programs = {self.packages.find_package(get_parent(path)) for path in starts}
        self._programs |= {package.path for package in profile.packages if package.entry_points}
        self._parsed_counts = _count_paths_by_directory(
            path for path in profile.modules if repo.files[path].kind == "source"
        )
        self._with_components = {
            ancestor
            for directory in {file.directory for file in repo.find_files_by_suffix(*_COMPONENT_SUFFIXES)}
            for ancestor in list_ancestors(directory)
        }
        self._marked = self._find_marked_directories()
        self._languages = {name: key for key, domain in load_roles().domains.items() for name in domain.languages}
        self._get_evidence_counts = cache(self._count_domain_files)
        self._get_conventions = cache(self._find_framework_layout)
        self._get_directory_domains = cache(self._find_directory_domains)

    def classify_paths(self, directory: str, package: str, files: Sequence[File]) -> dict[str, str]:
        """Map the paths of `files` in `directory` to domains by naming conventions, omitting files that match none."""
        conventions = self._get_conventions(package)
        conventional_domain, named_domain = (
            self._classify_directory_by_convention(directory, package),
            self._classify_directory_by_name(directory, package),
        )
        suffixes = [(name[1:], domain) for name, domain in conventions.items() if name.startswith("*")]
        file_domains = {}
        if not (conventions or conventional_domain or named_domain):  # then only the language can tell
            files = [file for file in files if file.language in self._languages or file.suffix in _COMPONENT_SUFFIXES]
        for file in files:
            by_name = conventions.get(file.name) or next((key for end, key in suffixes if file.name.endswith(end)), "")
            by_language = "frontend" if file.suffix in _COMPONENT_SUFFIXES else self._languages.get(file.language)
            if (
                file_domain := conventional_domain
                or by_name
                or by_language
                or (named_domain and self.content_domains.get(file.path, named_domain))
            ):
                file_domains[file.path] = file_domain
        return file_domains

    def _classify_directory_by_convention(self, directory: str, package: str) -> str:
        conventions = self._get_conventions(package)
        segments = make_relative(directory, package).split("/") if conventions else []
        if domain := next((conventions[f"{step}/"] for step in segments if f"{step}/" in conventions), ""):
            return domain
        # A framework's directory of assets keeps its meaning when it has a manifest of its own.
        outer = self._get_conventions(self.packages.find_package(get_parent(package)))
        return "frontend" if outer.get(f"{get_basename(package)}/") == "frontend" else ""

    def _classify_directory_by_name(self, directory: str, package: str) -> str:
        directory_domains = self._get_directory_domains(package)
        ancestors = (
            list_ancestors(directory)[: list_ancestors(directory).index(package) + 1]
            if directory_domains or self._marked
            else ()
        )
        if marked := next(filter(None, map(self._marked.get, ancestors)), ""):
            return marked
        for ancestor in ancestors:
            domain = directory_domains.get(
                _get_last_word(ancestor) if ancestor == package else get_basename(ancestor).lower()
            )
            if domain and self._is_domain_confirmed(ancestor, domain):
                return domain
        return ""

    def _find_marked_directories(self) -> dict[str, str]:
        """Map each directory that has both a domain's directory name and its marker file to that domain."""
        marked = {}
        for key, domain in load_roles().domains.items():
            for file in self._profile.repo.find_files_by_suffix(*domain.marker_suffixes):
                named = [
                    ancestor
                    for ancestor in list_ancestors(file.path)
                    if get_basename(ancestor) in domain.marker_directories
                ]
                if named and file.kind == "source" and named[-1] not in self.packages.platforms:
                    marked[named[-1]] = key
        return marked

    def _is_domain_confirmed(self, directory: str, domain: str) -> bool:
        """Return whether at least MIN_CONFIRMING_SHARE of the parsed files in `directory` are evidence for `domain`.

        `cli` needs no evidence. Nor does `api`, unless `directory` has an ambiguous name or contains UI components.
        """
        if (
            domain == "api"
            and not directory.lower().endswith(_AMBIGUOUS_API_NAMES)
            and directory not in self._with_components
        ):
            return True
        return domain == "cli" or self._get_evidence_counts(domain)[directory] >= max(
            1, MIN_CONFIRMING_SHARE * self._parsed_counts[directory]
        )

    def _count_domain_files(self, domain: str) -> Counter[str]:
        """Count, per directory, the files that belong to `domain` or import a technology that `domain` requires."""
        required = load_roles().domains[domain].required_capabilities
        paths = {path for entry in self._profile.stack if entry.capabilities[0] in required for path in entry.importers}
        return _count_paths_by_directory(paths | {path for path, key in self.content_domains.items() if key == domain})

    def _find_framework_layout(self, package: str) -> dict[str, str]:
        tables = [load_layouts().get(technology.id, {}) for technology in self.packages.by_package.get(package, ())]
        return {name: domain for table in reversed(tables) for domain, names in table.items() for name in names}

    def _find_directory_domains(self, package: str) -> dict[str, str]:
        """Map conventional directory names to domains, for each domain whose required technology `package` uses."""
        capabilities = self.packages.get_capabilities(package)
        if any(tool.path == package for tool in self.packages.tools):
            capabilities.add("cli")
        elif package not in self._programs and (package == ROOT or _get_last_word(package) != "cli"):
            capabilities.discard("cli")
        domains = reversed(load_roles().domains.items())
        directory_domains = {
            name: key
            for key, domain in domains
            if capabilities.intersection(domain.required_capabilities)
            for name in domain.directories
        }
        if "api" in capabilities:
            directory_domains.pop("commands", None)  # a server's are as likely its use cases
        return directory_domains


def _get_last_word(package: str) -> str:
    """Return the last word of `package` in lower case: `api` for `Ordering.API`."""
    return re.split("[./_-]", package.lower())[-1]


def _count_paths_by_directory(paths: Iterable[str]) -> Counter[str]:
    return Counter(directory for path in paths for directory in list_ancestors(get_parent(path)))
