"""Classify each parsed file by its definitions, or else by its imports."""

import re

from team_creator.model.code import Definition
from team_creator.model.paths import get_parent
from team_creator.plan.domains.packages import PackageStacks
from team_creator.plan.roles import load_roles
from team_creator.profile.build import Profile

# Nearly any daemon answers these, which gives it no API.
_DIAGNOSTIC_ROUTE = re.compile(r"(?:[A-Z]+ )?/(?:debug|metrics|health|livez|readyz|ready)(?:z?$|/)")
_CONTRACT_SUFFIXES = (".proto", ".thrift")


def classify_contents(profile: Profile, packages: PackageStacks) -> dict[str, str]:
    file_domains = _classify_files_by_import(profile, packages)
    file_domains = _classify_ml_importers(profile, file_domains) | file_domains
    file_domains |= {location.path: "cli" for package in packages.tools for location in package.entry_points}
    return file_domains | _classify_files_by_definition(profile, packages)


def _has_server_code(profile: Profile) -> bool:
    """Return whether `profile` has an API framework, or an endpoint defined outside an API contract file."""
    return any(entry.capabilities[0] == "api" for entry in profile.stack) or any(
        _is_endpoint(entry) and not entry.location.path.endswith(_CONTRACT_SUFFIXES) for entry in profile.definitions
    )


def _is_endpoint(definition: Definition) -> bool:
    return definition.kind == "route" and not _DIAGNOSTIC_ROUTE.match(definition.name)


def _classify_files_by_import(profile: Profile, packages: PackageStacks) -> dict[str, str]:
    domains = load_roles().domains
    by_module = {module: key for key, domain in domains.items() for module in domain.imports}
    file_domains = {
        path: by_module[entry.module]
        for path, module in profile.modules.items()
        for entry in module.imports
        if entry.module in by_module
    }
    by_capability = {capability: key for key, domain in domains.items() for capability in domain.capabilities}
    for technology in reversed(profile.stack):
        domain = by_capability.get(technology.capabilities[0], "")
        for path in technology.importers if domain else ():
            # A library's adapter for phones is no app.
            is_adapter = (
                domain == "mobile" and packages.platforms.get(packages.find_package(get_parent(path))) != domain
            )
            if not is_adapter and file_domains.get(path) != "database":
                file_domains[path] = domain
    return file_domains


def _classify_ml_importers(profile: Profile, file_domains: dict[str, str]) -> dict[str, str]:
    """Map to `ml` each file that imports a directory containing a file whose domain in `file_domains` is `ml`."""
    bindings = {get_parent(path).partition("/include/")[0] for path, domain in file_domains.items() if domain == "ml"}
    return {edge.source.path: "ml" for edge in profile.edges if edge.target in bindings}


def _classify_files_by_definition(profile: Profile, packages: PackageStacks) -> dict[str, str]:
    domains_by_kind = {kind: key for key, domain in load_roles().domains.items() for kind in domain.definition_kinds}
    is_server = _has_server_code(profile)
    tools = {package.path for package in packages.tools}

    def is_domain_evidence(definition: Definition) -> bool:
        if definition.kind == "route":
            return is_server and _is_endpoint(definition)
        if definition.kind == "command":  # a framework's maintenance tasks are not a command line
            package = packages.find_package(get_parent(definition.location.path))
            return package in tools or "cli" in packages.get_capabilities(package)
        return definition.kind in domains_by_kind

    return {
        entry.location.path: domains_by_kind[entry.kind] for entry in profile.definitions if is_domain_evidence(entry)
    }
