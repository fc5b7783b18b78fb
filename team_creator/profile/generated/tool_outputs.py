"""Find generated files at a tool's default output paths, or at the paths named in its configuration."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path

import msgspec
import rtoml

from team_creator.extract.build_script import HASH_COMMENTS, HCL_COMMENTS, SLASH_COMMENTS, BuildScript
from team_creator.model.base import Location, Table
from team_creator.model.packages import Package
from team_creator.model.paths import (
    ROOT,
    find_nearest_ancestor,
    get_basename,
    get_parent,
    join_path,
    make_directory_pattern,
    make_file_pattern,
)
from team_creator.profile.generated.evidence import Evidence
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

_BASE_DIRECTORY_VARIABLE = re.compile(r"^(<rootDir>|\$\(MSBuildProjectDirectory\))")
_PLACEHOLDER = re.compile(r"\{\w+\}")
_COMMENTS = {".xml": r"()<!--[\s\S]*?(?:-->|\Z)", ".tf": HCL_COMMENTS}
_COMMENTS |= dict.fromkeys((".yml", ".yaml", ".toml"), HASH_COMMENTS)


class _DefaultOutput(Table, frozen=True):
    patterns: list[str]
    anchor_files: tuple[str, ...] = ()
    dependency: str = ""
    requires_input: bool = False
    exclude: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    command_hints: tuple[str, ...] = ()


class _ConfiguredOutput(Table, frozen=True):
    output: str
    names: tuple[str, ...] = ()
    name_prefix: str = ""
    suffix: str | None = None
    directory: str = ""
    contains: str = ""
    output_suffix: str = ""
    output_name: str = "()"
    default_name: str = ""
    from_package: bool = False
    declared: bool = True
    needs_marker: bool = False
    input: str = ""
    inputs: tuple[str, ...] = ()
    command_hints: tuple[str, ...] = ()


class _Generator(Table, frozen=True):
    marker: str
    inputs: tuple[str, ...] = ()
    command_hints: tuple[str, ...] = ()


class _OutputRules(Table, frozen=True):
    defaults: list[_DefaultOutput]
    configs: list[_ConfiguredOutput]
    generators: list[_Generator]


@cache
def load_rules() -> _OutputRules:
    return msgspec.convert(rtoml.load(Path(__file__).with_name("tool_outputs.toml")), _OutputRules)


def match_files(repo: Repository, directory: str, pattern: str) -> list[File]:
    """Return the files that match the gitignore `pattern`, anchored at `directory`."""
    prefix, star, _ = pattern.partition("*")
    suffix = pattern.rpartition("*")[2].rpartition("/")[2]
    base = join_path(directory, get_parent(prefix + "_") if star else pattern)
    if not repo.has_path(base):
        return []
    if star and "." in suffix and not any(file.name.endswith(suffix) for file in repo.list_files_under(base)):
        return []  # cheaper than compiling the pattern for each of many packages
    return repo.find_files_by_pattern(join_path("/" if directory == ROOT else make_file_pattern(directory), pattern))


def find_input_patterns(repo: Repository, directory: str, patterns: Iterable[str]) -> tuple[str, ...]:
    """Return `patterns` anchored at `directory`, omitting each pattern that matches no file."""
    anchored = (join_path(directory, pattern) for pattern in patterns if match_files(repo, directory, pattern))
    return tuple(make_directory_pattern(path) if path in repo.directories else f"/{path}" for path in anchored)


def find_default_outputs(repo: Repository, packages: tuple[Package, ...]) -> Iterator[tuple[str, Evidence]]:
    for rule in load_rules().defaults:
        for directory, location in _find_anchors(repo, packages, rule):
            files = [file for pattern in rule.patterns for file in match_files(repo, directory, pattern)]
            get_inputs = cache(partial(find_input_patterns, repo, directory))
            for file in files:
                prefix = file.name.rpartition("_")[0]
                inputs = get_inputs(tuple(pattern.replace("{prefix}", prefix) for pattern in rule.inputs))
                if file.name not in rule.exclude:
                    yield (
                        file.path,
                        Evidence(location, bool(inputs) or not rule.requires_input, rule.command_hints, inputs),
                    )


def _find_anchors(repo: Repository, packages: tuple[Package, ...], rule: _DefaultOutput) -> list[tuple[str, Location]]:
    """Return `(directory, evidence_location)` for each directory that has the anchor file or dependency of `rule`."""
    anchors = [(file.directory, Location(file.path)) for file in repo.find_files_by_name(*rule.anchor_files)]
    if not rule.dependency or (rule.anchor_files and not anchors):
        return anchors
    ecosystem, dependency_regex = rule.dependency.partition(":")[0], re.compile(rule.dependency)
    dependents = {
        package.path: dependency.location
        for package in packages
        if package.ecosystem == ecosystem
        for dependency in package.dependencies
        if dependency_regex.match(dependency.name)
    }
    return (
        [anchor for anchor in anchors if find_nearest_ancestor(anchor[0], dependents)]
        if anchors
        else list(dependents.items())
    )


def find_configured_outputs(repo: Repository, packages: tuple[Package, ...]) -> Iterator[tuple[str, Evidence]]:
    package_paths = {package.path for package in packages}
    for rule in load_rules().configs:
        names = repo.find_names_containing(rule.name_prefix) if rule.name_prefix else rule.names
        for file in repo.find_files_by_name(*names) + repo.by_suffix.get(rule.suffix or "-", []):
            if file.kind not in ("source", "test") or rule.contains not in repo.read_text(file.path):
                continue
            base = file.directory
            if rule.directory and get_basename(base) != rule.directory:
                continue
            base = (
                get_parent(base)
                if rule.directory
                else (rule.from_package and find_nearest_ancestor(base, package_paths)) or base
            )
            comments = _COMMENTS.get(".xml" if file.suffix.endswith("proj") else file.suffix, SLASH_COMMENTS)
            script = BuildScript(repo, file.path, comments)
            named = [match[1] for match, _ in script.find_matches(rule.input)] if rule.input else []
            inputs = find_input_patterns(repo, base, named) or find_input_patterns(repo, base, rule.inputs)
            name = script.find_first_capture(rule.output_name) or rule.default_name
            for match, location in script.find_matches(rule.output):
                pattern = _PLACEHOLDER.sub("*", _BASE_DIRECTORY_VARIABLE.sub(".", match[match.lastindex or 1]))
                pattern += rule.output_suffix.format(stem=file.name.removesuffix(file.suffix), name=name)
                evidence = Evidence(
                    location,
                    rule.declared,
                    rule.command_hints,
                    inputs,
                    "" if rule.directory else file.path,
                    "",
                    rule.needs_marker,
                )
                target = join_path(base, pattern)
                if target != ROOT and (rule.needs_marker or (target != base and target not in package_paths)):
                    yield from ((output.path, evidence) for output in match_files(repo, base, pattern))
