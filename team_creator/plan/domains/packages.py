"""Derive each package's platform, and whether it is a command-line tool, from its technologies."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from team_creator.model.packages import Package
from team_creator.model.paths import ROOT, find_nearest_ancestor, get_parent
from team_creator.model.stack import Technology
from team_creator.plan.roles import load_roles
from team_creator.profile.build import Profile

# A framework is a package's platform only if this share of the package's parsed files import it.
MIN_IMPORTER_SHARE = 0.15
# The domains that a whole package can be built on. Later ones win: a React Native app also uses React.
_PLATFORMS = ("data", "ml", "frontend", "desktop", "mobile")
# The platforms whose packages are evaluated together, as modules of one application.
_MULTI_PACKAGE_PLATFORMS = ("mobile", "data")
# A program that is built on one of these is not run for its command line.
_NON_CLI_CAPABILITIES = frozenset({"api", "mobile", "desktop", "game", "embedded", "ui-framework"})
# The ecosystems whose manifests declare an entry point only to install it as a command.
_SCRIPT_ECOSYSTEMS = ("pypi", "npm", "gem", "composer")
_NX_MANIFEST = "project.json"


class PackageStacks:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._packages = {package.path for package in profile.packages}
        self.by_package: dict[str, list[Technology]] = defaultdict(list)
        for technology in profile.stack:
            for package in {use.package for use in technology.uses if use.runtime}:
                self.by_package[package].append(technology)
        implicit = load_roles().names.implicit_import_languages
        self._module_packages = {
            path: self.find_package(get_parent(path))
            for path, module in profile.modules.items()
            if module.language not in implicit
        }
        self._parsed_counts = Counter(self._module_packages.values())
        self.platforms = {package: domain for domain in _PLATFORMS for package in self._list_domain_packages(domain)}
        self.tools = [package for package in profile.packages if self._is_command_line_tool(package)]

    def find_package(self, directory: str) -> str:
        return find_nearest_ancestor(directory, self._packages) or ROOT

    def get_capabilities(self, package: str) -> set[str]:
        """Return the main capability of each technology that `package` needs at run time."""
        return {technology.capabilities[0] for technology in self.by_package.get(package, ())}

    def _is_command_line_tool(self, package: Package) -> bool:
        capabilities = self.get_capabilities(package.path)
        if not package.entry_points or capabilities & _NON_CLI_CAPABILITIES:
            return False
        is_main_crate = package.ecosystem == "cargo" and package.path == ROOT
        is_declared = package.ecosystem in _SCRIPT_ECOSYSTEMS and not package.manifests[-1].endswith(_NX_MANIFEST)
        return "cli" in capabilities or is_main_crate or is_declared

    def _list_domain_packages(self, domain: str) -> list[str]:
        capabilities = load_roles().domains[domain].capabilities
        frameworks = [entry for entry in self._profile.stack if entry.capabilities[0] in capabilities]
        users = {use.package for entry in frameworks for use in entry.uses if use.runtime}
        # A package that is also a server has no single platform, unless it serves a model.
        users = {package for package in users if domain == "ml" or "api" not in self.get_capabilities(package)}
        importers = {
            path
            for entry in self._profile.stack
            if set(capabilities) & set(entry.capabilities)
            for path in entry.importers
        }
        if domain in _MULTI_PACKAGE_PLATFORMS:
            if not any(entry.importers for entry in frameworks):  # imports cannot tell, so the manifest decides
                return [package for package in users if self._has_framework_language_files(package, frameworks)]
            if self._is_imported_in_packages(users, importers):
                return list(users)
        return [package for package in users if self._is_imported_in_packages([package], importers)]

    def _is_imported_in_packages(self, packages: Collection[str], importers: set[str]) -> bool:
        importing = sum(self._module_packages.get(path) in packages for path in importers)
        return importing >= MIN_IMPORTER_SHARE * sum(self._parsed_counts[package] for package in packages)

    def _has_framework_language_files(self, package: str, frameworks: Sequence[Technology]) -> bool:
        """Return whether `package` has source files in a language of `frameworks`. Build files do not count."""
        if not all(entry.languages for entry in frameworks):
            return True
        languages = {
            language for entry in frameworks for language in entry.languages
        } | load_roles().names.auxiliary_languages
        languages -= load_roles().names.shell_languages
        files = self._profile.repo.list_files_under(package)
        return any(file.language in languages and file.kind == "source" and file.is_code for file in files)
