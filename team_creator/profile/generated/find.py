"""Merge all evidence of generated files, and summarize those files as a few patterns."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from os.path import splitext
from typing import get_args

from msgspec.structs import replace

from team_creator.hook.effects import REWRITES_FILES
from team_creator.model.base import Location
from team_creator.model.commands import Command, CommandKind, Generated
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT, find_nearest_ancestor, get_parent, list_ancestors, make_file_pattern
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.side_effects import classify_command
from team_creator.profile.generated.attributes import find_attributed_files
from team_creator.profile.generated.commands import MAX_LISTED_INPUTS, add_inputs_and_outputs, is_evident_generator
from team_creator.profile.generated.evidence import Evidence, EvidenceByPath, merge_evidence
from team_creator.profile.generated.headers import find_marked_files
from team_creator.profile.generated.invocations import find_verified_outputs
from team_creator.profile.generated.patterns import summarize_paths
from team_creator.profile.generated.regenerate import GeneratorIndex
from team_creator.profile.generated.scripts import read_generator_scripts, scan_generator_scripts
from team_creator.profile.generated.sources import SourceFinder, summarize_inputs
from team_creator.profile.generated.tool_outputs import find_configured_outputs, find_default_outputs, load_rules
from team_creator.profile.generated.translations import find_extracted_catalogs, find_managed_translations
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository
from team_creator.schemas.config import CommandConfig

# Lockfiles, placeholders for empty directories, and Prisma schemas, which a tool only scaffolds.
_IGNORED_PATH = re.compile(
    r"(?:[.-]lock(?:b|file|ed|\.\w+)?|go\.(?:work\.)?sum|shrinkwrap\.json|Package\.resolved|(?:Manifest|pylock)\.toml"
    r"|(?:requirements|constraints)[\w./-]*\.txt|\.gitkeep|\.prisma|\.openapi-generator-ignore)$"
)
_SNAPSHOT_SUFFIXES = (".snap", ".ambr", ".golden")


def find_generated(
    repo: Repository,
    packages: tuple[Package, ...],
    commands: tuple[Command, ...],
    configured: Sequence[CommandConfig] = (),
) -> tuple[tuple[Generated, ...], tuple[Command, ...]]:
    """Return the generated-file entries of `repo`, and `commands` with generator inputs and outputs added.

    The entries are sorted by the number of code files that they match, in descending order.
    """
    scripts = read_generator_scripts(repo)
    generators = GeneratorIndex(repo, packages, commands, scripts)
    translations = dict(find_managed_translations(repo))
    evidence = _collect_evidence(repo, packages, generators, translations, scripts)
    sources = SourceFinder(repo, evidence, scripts)
    get_resolver = cache(lambda: Resolver(PackageIndex(repo, packages), finds_side_effects=True))
    replacements = {entry.replaces: entry.run for entry in configured if entry.replaces}
    accept_command = cache(partial(_accept_command, get_resolver, commands, replacements))
    groups = defaultdict(list)
    for path, item in evidence.items():
        command = None
        # Translations and snapshots come in thousands, and have no generator to search for.
        if path not in translations and (item.declared or not path.endswith(_SNAPSHOT_SUFFIXES)):
            item = evidence[path] = sources.complete_evidence(path, item)
            candidate = generators.find_command(path, item)
            command = accept_command(candidate) if candidate and candidate not in generators.broken else None
        # Files with different kinds of source must not share a pattern.
        origin = "" if command else _get_origin(item)
        # A guess about a script's or an extractor's output is confirmed by a command that runs that generator.
        is_declared = item.declared or bool(command and command.kind == "codegen")
        groups[is_declared, command, origin, path in translations].append(path)
    ranked, declared_paths = [], {path for (declared, *_), group in groups.items() if declared for path in group}
    for (declared, command, _, is_translated), group in groups.items():
        run, cwd = (command.run, command.cwd) if command else ("", ROOT)
        matches = summarize_paths(repo, group, declared_paths if declared else set(evidence))
        is_shared = len(matches) > MAX_LISTED_INPUTS and len({_get_origin(evidence[path]) for path in group}) == 1
        shared_source = _find_source(generators, evidence, group) if is_shared else ""
        for pattern, paths in matches:
            source = shared_source or _find_source(generators, evidence, paths)
            entry = Generated(pattern, evidence[paths[0]].location, declared, run, cwd, is_translated, source)
            ranked.append((sum(repo.files[path].is_code for path in paths), entry))
    entries = tuple(entry for _, entry in sorted(ranked, key=lambda pair: (-pair[0], pair[1].pattern)))
    updated = {
        command: add_inputs_and_outputs(repo, command, [evidence[path] for path in group], entries)
        for (declared, command, *_), group in groups.items()
        if declared and command and command.kind == "codegen"
    }
    configured_runs = {entry.run for entry in configured}
    all_commands = []
    for command in dict.fromkeys((*commands, *updated)):
        if command in updated or command.kind != "codegen" or command.run in configured_runs:
            all_commands.append(updated.get(command, command))
        elif command in generators.superseded:
            all_commands.append(replace(command, triggers=(), outputs=()))
        elif command not in generators.broken and is_evident_generator(get_resolver, command):
            all_commands.append(command)
    return entries, tuple(sorted(all_commands, key=lambda command: get_args(CommandKind).index(command.kind)))


def _collect_evidence(
    repo: Repository,
    packages: tuple[Package, ...],
    generators: GeneratorIndex,
    translations: EvidenceByPath,
    scripts: dict[File, str],
) -> EvidenceByPath:
    """Map each generated file of `repo` to its evidence, merged from all detectors and sorted by path."""
    script_outputs, referenced_paths = scan_generator_scripts(repo, scripts)
    outputs = [*generators.find_outputs(), *find_verified_outputs(repo), *find_configured_outputs(repo, packages)]
    marked, editable_paths = find_marked_files(repo, referenced_paths.union(path for path, _ in outputs))
    defaults = list(find_default_outputs(repo, packages))
    weakest_first = chain(
        _infer_evidence_from_paths(repo, marked),
        find_extracted_catalogs(repo),
        script_outputs.items(),
        _drop_unmarked_outputs(outputs, marked),
        defaults,
        translations.items(),
        find_attributed_files(repo, marked),
        marked.items(),
    )
    evidence: EvidenceByPath = {}
    for path, item in weakest_first:
        evidence[path] = merge_evidence(item, evidence[path]) if path in evidence else item
    # A manifest or a generator's configuration may lie in the output directory.
    excluded = {path for package in packages for path in package.manifests}
    configs = repo.find_files_by_name(
        *(name for rule in load_rules().configs for name in rule.names if not rule.directory)
    )
    excluded = excluded.union(file.path for file in configs).difference(marked)
    excluded |= {path for path, item in defaults if not item.declared}  # the tool has no input to rewrite them from
    excluded |= {path for path in editable_paths if path in evidence and not evidence[path].declared}
    return {
        path: evidence[path] for path in sorted(evidence) if path not in excluded and _is_reportable_path(repo, path)
    }


def _get_origin(evidence: Evidence) -> str:
    """Return a grouping key for `evidence`: its first input's suffix or pattern, or else its generator path."""
    return splitext(evidence.inputs[0])[1] or evidence.inputs[0] if evidence.inputs else evidence.generator_path


def _find_source(generators: GeneratorIndex, evidence: EvidenceByPath, paths: list[str]) -> str:
    """Return a pattern for the input files of the generated `paths`, or else for their generator scripts, or ""."""
    if inputs := {pattern for path in paths for pattern in evidence[path].inputs[:1]}:
        return summarize_inputs(inputs, paths[0])
    if not evidence[paths[0]].declared and paths[0].endswith(_SNAPSHOT_SUFFIXES):
        return ""
    scripts = {evidence[path].generator_path or generators.find_go_directive(path, evidence[path]) for path in paths}
    return summarize_inputs({make_file_pattern(script) for script in scripts}, paths[0]) if all(scripts) else ""


def _accept_command(
    get_resolver: Callable[[], Resolver],
    detected: tuple[Command, ...],
    replacements: dict[str, str],
    command: Command,
) -> Command | None:
    """Return the generator `command` or its configured replacement, or None if the command is not safe to suggest.

    A command that is not in `detected` is safe only if its side effect is REWRITES_FILES.
    """
    if command in detected:
        return command
    if command.run in replacements:  # the configuration file corrects or removes it
        return next((other for other in detected if other.run == replacements[command.run]), None)
    command = classify_command(get_resolver(), command)
    return command if command.side_effect == REWRITES_FILES else None


def _is_reportable_path(repo: Repository, path: str) -> bool:
    attribute = repo.attributes.get((path, "generated"))
    is_opted_out = attribute is not None and attribute.value == "false"
    return not is_opted_out and repo.files[path].kind not in ("vendored", "example") and not _IGNORED_PATH.search(path)


def _infer_evidence_from_paths(repo: Repository, marked: EvidenceByPath) -> Iterator[tuple[str, Evidence]]:
    """Yield `(path, evidence)` for snapshots and for files classified as generated by path alone.

    Skip generated directories that contain a file in `marked`.
    """
    # In a directory such as `generated` whose files have markers, the unmarked ones are written by hand.
    ancestors = {directory for path in marked for directory in list_ancestors(get_parent(path))}
    excluded = {directory for directory in ancestors if repo.classify_directory(directory) == "generated"}
    files = [
        file
        for file in repo.files.values()
        if file.kind == "generated" and not find_nearest_ancestor(file.path, excluded)
    ]
    for file in files + repo.find_files_by_suffix(*_SNAPSHOT_SUFFIXES):
        if repo.classify_directory(file.directory) != "example":
            yield file.path, Evidence(Location(file.path), declared=False)


def _drop_unmarked_outputs(outputs: list[tuple[str, Evidence]], marked: EvidenceByPath) -> list[tuple[str, Evidence]]:
    """Return `outputs` without the files missing from `marked` whose generator normally writes a marker header."""
    marking_generators = {evidence for path, evidence in outputs if path in marked}
    return [
        (path, evidence)
        for path, evidence in outputs
        if path in marked or not (evidence.needs_marker or evidence in marking_generators)
    ]
