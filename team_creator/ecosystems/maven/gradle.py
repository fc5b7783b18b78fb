"""Read Gradle build and settings scripts, in Groovy and Kotlin."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from team_creator.ecosystems import Manifest, Scope, make_dependency
from team_creator.ecosystems.maven.gradle_build import (
    SCRIPTS,
    Coordinates,
    GradleBuild,
    ScriptRegion,
    normalize_accessor,
)
from team_creator.extract.build_script import BuildScript, Span
from team_creator.model.base import Location
from team_creator.model.packages import Dependency
from team_creator.model.paths import get_basename, get_parent, join_path
from team_creator.scan.repository import Repository

_PLUGIN_DECLARATION = r"""(?mx)
    (?: \bid[\s(]+["'](?P<id>[\w.-]+)["']\)? | \bkotlin\("(?P<kotlin>[\w.-]+)"\)
      | \b(?:alias|id)[ (]+(?P<alias>\w+\.[\w.]+)
      | (?:^|(?<=[{;]))[ \t]*+`?(?P<core>[a-z][\w-]*+)`?(?=[ \t]*+(?:$|;)) )
    (?:[ .]version[\s(]+["'](?P<version>[^"']+)["'])?  (?P<unapplied>[^\n;]{0,80}apply[ (]false)?
"""
_APPLIED = r"""(?x) \bapply[ (]+ (?: (?:plugin\s*[:=]\s*)? (?: ["'](?P<id>[\w.-]+)["'] | (?P<alias>libs\.[\w.]+)
    | libs\.findPlugin\("(?P<lookup>[\w.-]+)" ) | from\s*[:=][^"'\n]*["'](?:\$[\w.{}]+/)?(?P<script>[^"'\n]+) )
"""
_DEPENDENCY_TOKEN = r"""(?x)
      \b(?P<skip>exclude|because)\b[^\n]*
    | \bproject[ (]+(?:path\s*[:=]\s*)?["'](?P<project>[^"']+) | \bprojects\.(?P<project_accessor>[\w.]+)
    | \bgroup\s*[:=]\s*["'](?P<group>[^"']+)["'],\s*name\s*[:=]\s*["'](?P<name>[^"']+)["']
      (?:,\s*version\s*[:=]\s*["'](?P<version>[^"']+))?
    | ["'](?P<coordinates>[\w.-]++:[\w.${}-]++[^"'\s]*+)
    | \b(?:\w++\.)?find(?P<table>Library|Bundle)\("(?P<lookup>[\w.-]+) | \bkotlin\("(?P<kotlin>[\w-]+)
    | \b(?P<identifier>[A-Za-z][\w.]*+)
"""
_CONFIGURATION = re.compile(r"(?i)implementation|api$|compile|runtime|processor|^kapt|^ksp|classpath|only$|lint")
_DEV_CONFIGURATION = re.compile(r"(?i)test|processor|^kapt|^ksp|classpath|debug|development|lint|jmh")
_ACCESSOR_ENDINGS = re.compile(r"(\.(get|asProvider|pluginId))+$")
_HEADING_LENGTH = 50


def read_settings(repo: Repository, path: str) -> list[Manifest]:
    """Return manifests for the Gradle settings file `path` and for each included module without a build script."""
    build = GradleBuild.load_build(repo, path)
    script = build.load_script(path)
    name = script.find_first_capture(r"""rootProject\.name\s*=\s*["']([^"'$]+)["']""")
    scriptless_modules = [
        _read_module(build, directory, [])
        for directory in build.list_included_directories(script)
        if join_path(directory, "src") in repo.directories
        and not any(join_path(directory, script_name) in repo.files for script_name in _list_script_names(directory))
    ]
    return [Manifest(name=name, members=["**"] if re.search(r"\binclude", script.text) else None), *scriptless_modules]


def _list_script_names(directory: str) -> tuple[str, ...]:
    return *SCRIPTS, f"{get_basename(directory)}.gradle", f"{get_basename(directory)}.gradle.kts"


def read_build_script(repo: Repository, path: str) -> Manifest | None:
    if get_basename(path) not in _list_script_names(get_parent(path)):
        return None
    build = GradleBuild.load_build(repo, path)
    description = build.load_script(path).find_first_capture(r"""(?m)^description\s*=\s*["']([^"'$\n]+)["']""")
    return replace(_read_module(build, get_parent(path), [(path, None)]), description=description)


def _read_module(build: GradleBuild, directory: str, own_regions: list[ScriptRegion]) -> Manifest:
    dependencies: list[Dependency] = []
    links: list[str] = []
    regions = [*own_regions, *build.list_injected_regions(directory)]
    for path, span in regions:  # convention plugins and applied scripts extend the list during iteration
        region_dependencies, projects, included = _read_region(build, path, span)
        dependencies += region_dependencies
        links += projects
        regions += [(other, None) for other in dict.fromkeys(included) if (other, None) not in regions]
    return Manifest(
        directory,
        "" if directory == build.directory else get_basename(directory),
        dependencies=dependencies,
        links=links,
    )


def _read_region(build: GradleBuild, path: str, span: Span | None) -> tuple[list[Dependency], list[str], list[str]]:
    """Return the dependencies, linked module directories and applied scripts in `span` of the script `path`."""
    key = path, f"Gradle in {build.directory} at {span}"
    if key not in build.repo.documents:
        script = build.load_script(path)
        dependencies, links, included = [], [], []
        for plugin, version, location in _iter_applied_plugins(build, script, span):
            if plugin in build.convention_plugins:
                included += build.convention_plugins[plugin]
            else:
                dependencies.append(make_dependency(f"plugin:{plugin}", location, "" if "$" in version else version))
        for match, _ in script.find_matches(_APPLIED, span):
            candidates = (
                join_path(base, match["script"]) for base in (get_parent(path), build.directory) if match["script"]
            )
            included += [candidate for candidate in candidates if candidate in build.repo.files]
        for match, scope, location in _iter_dependency_tokens(script, span):
            project = match["project"] or match["project_accessor"]
            if project and scope != "dev" and normalize_accessor(project) in build.module_directories:
                links.append(build.module_directories[normalize_accessor(project)])
            for name, version in _resolve_libraries(build, script, match):
                dependencies.append(make_dependency(name, location, "" if "$" in version else version, scope))
        build.repo.documents[key] = dependencies, links, included
    result: tuple[list[Dependency], list[str], list[str]] = build.repo.documents[key]
    return result


def _resolve_plugin(build: GradleBuild, match: re.Match[str]) -> Coordinates:
    groups = match.groupdict("")
    if alias := groups["alias"] or (groups.get("lookup") and f"libs.plugins.{groups['lookup']}"):
        return build.catalog.get(normalize_accessor(_ACCESSOR_ENDINGS.sub("", alias)), [("", "")])[0]
    kotlin = groups.get("kotlin") and f"org.jetbrains.kotlin.{groups['kotlin']}"
    return groups["id"] or kotlin or groups.get("core", ""), groups.get("version", "")


def _iter_plugin_matches(script: BuildScript, within: Span | None = None) -> Iterator[tuple[re.Match[str], Location]]:
    for span in script.find_blocks(r"(?m)^[ \t]*+plugins\s*\{", within):
        yield from script.find_matches(_PLUGIN_DECLARATION, span)


def _iter_applied_plugins(
    build: GradleBuild, script: BuildScript, span: Span | None
) -> Iterator[tuple[str, str, Location]]:
    if build.plugin_versions is None:
        declared = (match for root_script in build.root_scripts for match, _ in _iter_plugin_matches(root_script))
        build.plugin_versions = dict(_resolve_plugin(build, match) for match in declared)
    for match, location in (*_iter_plugin_matches(script, span), *script.find_matches(_APPLIED, span)):
        plugin, version = _resolve_plugin(build, match)
        if plugin and not match.groupdict().get("unapplied"):
            yield plugin, build.expand_variables(version or build.plugin_versions.get(plugin, ""), script), location


def _iter_dependency_tokens(
    script: BuildScript, within: Span | None
) -> Iterator[tuple[re.Match[str], Scope, Location]]:
    """Yield `(match, scope, location)` for each token in the `dependencies` blocks in the span `within` of `script`."""
    managed: list[Span] = list(script.find_blocks(r"\b(?:constraints|dependencyManagement)\s*\{", within))
    for span in script.find_blocks(r"\bdependencies\s*\{", within):
        # Multiplatform builds name the source set before the block: `commonTest.dependencies {`.
        heading = script.text[max(0, span[0] - _HEADING_LENGTH) : span[0]].rpartition("}")[2]
        is_test = bool(re.search(r"[a-z]Test\b[^\n]*\s*dependencies", heading))
        scope: Scope = "runtime"
        for match, location in script.find_matches(_DEPENDENCY_TOKEN, span):
            identifier = match["identifier"] or ""
            if "." not in identifier and _CONFIGURATION.search(identifier):
                scope = "dev" if is_test or _DEV_CONFIGURATION.search(identifier) else "runtime"
            elif not any(start <= match.start() < end for start, end in managed):
                yield match, scope, location


def _resolve_libraries(build: GradleBuild, script: BuildScript, match: re.Match[str]) -> list[Coordinates]:
    identifier, coordinates = match["identifier"] or "", match["coordinates"]
    if match["lookup"]:
        return build.catalog.get(
            normalize_accessor(f"libs{'bundles' * (match['table'] == 'Bundle')}{match['lookup']}"), []
        )
    if "." in identifier:
        if entries := build.catalog.get(normalize_accessor(_ACCESSOR_ENDINGS.sub("", identifier))):
            return entries
        coordinates = build.constants.get(identifier.rpartition(".")[2] + ":", "")
    elif match["group"]:
        coordinates = f"{match['group']}:{match['name']}:{match['version'] or ''}"
    elif match["kotlin"]:
        coordinates = f"org.jetbrains.kotlin:kotlin-{match['kotlin']}"
    segments = build.expand_variables(coordinates or "", script).split(":")
    return [(":".join(segments[:2]), "".join(segments[2:3]))] if len(segments) > 1 and "/" not in segments[1] else []
