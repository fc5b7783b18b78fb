"""Read build.sbt and the definitions in its `project` directory."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from team_creator.ecosystems import Manifest, Scope, make_dependency
from team_creator.extract.build_script import SLASH_COMMENTS, BuildScript, Span
from team_creator.model.packages import Dependency
from team_creator.model.paths import get_basename, get_parent, join_path
from team_creator.scan.repository import Repository

_LIBRARY = r'"([\w.-]++)"\s*+%{1,3}\s*+"([\w.-]++)"(?:\s*+%\s*+(?:"([^"]*)"|([\w.]+)))?(\s*+%\s*+(?:"test|"it|Test))?'
_PROJECT = r"""\bval\s+`?([\w-]+)`?[\s:\w]{0,20}=\s*\(?\s*\w*[pP]roject\b"""
# A custom project helper usually takes the directory as its first argument.
_DIRECTORY = r'\bfile\("([^"]+)"\)'
_ARGUMENT = r'(?<=roject)\("([\w./-]+)"'
_DEFINITION_LENGTH = 200
_VALUE = r"(?m)^( {0,8})(?:lazy )?val `?([\w-]+)"
_MAX_VALUES = 500  # in one file


def read_build(repo: Repository, path: str) -> list[Manifest]:
    """Return a manifest for the sbt build file `path` and a manifest for each subproject."""
    if get_basename(get_parent(path)) == "project":
        return []
    scripts = _load_scripts(repo, path)
    constants, modules = _read_constants(scripts), _find_modules(repo, scripts[0])
    build = Manifest(
        name=scripts[0].find_first_capture(r'\bname\s*:=\s*"([^"]+)"') if not modules else "",
        dependencies=[dependency for script in scripts for dependency in _read_libraries(script, None, constants)],
        members=list(modules) or None,
    )
    return [build, *_read_subprojects(scripts, constants, modules)]


def _load_scripts(repo: Repository, path: str) -> list[BuildScript]:
    files = repo.by_directory.get(join_path(get_parent(path), "project"), ())
    paths = [path, *(file.path for file in files if file.suffix in (".scala", ".sbt"))]
    return [BuildScript(repo, source, SLASH_COMMENTS) for source in paths]


def _read_constants(scripts: Sequence[BuildScript]) -> dict[str, str]:
    pattern = r'\bval\s+(\w+)[\s:\w]{0,20}=\s*"(\d[^"]*)"'
    return {match[1]: match[2] for script in reversed(scripts) for match, _ in script.find_matches(pattern)}


def _read_libraries(script: BuildScript, span: Span | None, constants: dict[str, str]) -> Iterator[Dependency]:
    for match, location in script.find_matches(_LIBRARY, span):
        version = match[3] or constants.get((match[4] or "").rpartition(".")[2], "")
        scope: Scope = "dev" if match[5] or get_basename(script.path) == "plugins.sbt" else "runtime"
        yield make_dependency(f"{match[1]}:{match[2]}", location, version, scope)


def _find_modules(repo: Repository, script: BuildScript) -> dict[str, str]:
    """Map the directory of each sbt subproject in `script`, relative to the script's directory, to the project name."""
    base_directory, modules = get_parent(script.path), {}
    for match, _ in script.find_matches(_PROJECT):
        end = match.end() + len(script.text[match.end() : match.end() + _DEFINITION_LENGTH].partition("val ")[0])
        span = match.start(), end
        modules[
            join_path(
                ".",
                script.find_first_capture(_DIRECTORY, span) or script.find_first_capture(_ARGUMENT, span) or match[1],
            )
        ] = match[1]
    return {
        directory: name
        for directory, name in modules.items()
        if directory != "." and repo.has_path(join_path(base_directory, directory))
    }


def _read_subprojects(
    scripts: Sequence[BuildScript], constants: dict[str, str], modules: dict[str, str]
) -> list[Manifest]:
    """Return a manifest for each of `modules`, with the libraries that its definition references transitively."""
    values, projects = _find_value_spans(scripts), set(modules.values())

    def collect_libraries(name: str) -> list[Dependency]:
        reached = [name]
        for value_name in reached:
            script, (start, end) = values[value_name]
            identifiers = dict.fromkeys(re.findall(r"\w+", script.text[start:end]))
            reached += [
                identifier
                for identifier in identifiers
                if identifier in values and identifier not in reached and identifier not in projects
            ]
        return [dependency for value_name in reached for dependency in _read_libraries(*values[value_name], constants)]

    return [
        Manifest(
            join_path(get_parent(scripts[0].path), directory),
            name,
            dependencies=collect_libraries(name) if name in values else (),
        )
        for directory, name in modules.items()
    ]


def _find_value_spans(scripts: Sequence[BuildScript]) -> dict[str, tuple[BuildScript, Span]]:
    """Map the name of each Scala `val` in `scripts` to the script and text span of its definition."""
    values = {}
    for script in scripts:
        for match in islice(re.finditer(_VALUE, script.text), _MAX_VALUES):
            end = re.compile(rf"\n {{0,{len(match[1])}}}\w").search(script.text, match.end())
            values[match[2]] = script, (match.end(), end.start() if end else len(script.text))
    return values
