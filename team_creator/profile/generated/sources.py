"""Find the inputs of a generated file from its header and its generator's conventions, and summarize inputs."""

import re
from collections.abc import Collection
from functools import cache, partial

from msgspec.structs import replace

from team_creator.hook.patterns import matches_pattern
from team_creator.model.paths import (
    ROOT,
    find_common_directory,
    find_common_prefix,
    get_basename,
    get_parent,
    get_stem,
    join_path,
    list_ancestors,
    make_directory_pattern,
    make_file_pattern,
)
from team_creator.profile.generated.evidence import Evidence, EvidenceByPath
from team_creator.profile.generated.scripts import find_header_script, find_tool_script
from team_creator.profile.generated.tool_outputs import find_input_patterns, load_rules
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

_REFERENCE = re.compile(r"(?<![\w./@-])([\w./@-]*\w\.[a-z]\w{0,7})(?![\w/-])")
_INPUT_CUE = re.compile(r"(?i)\b(?:source|from|edit|input)\b(?!.*\b(?:by|run\w*|using)\b)")
_LEGAL_OR_GUIDE = re.compile(r"LICEN[CS]E|COPYING|NOTICE|README|CONTRIBUTING")
_NAME_SUFFIX = re.compile(r"[._-].*")


class SourceFinder:
    def __init__(self, repo: Repository, generated: EvidenceByPath, scripts: dict[File, str]) -> None:
        self._get_header_script = cache(partial(find_header_script, scripts))
        self._get_tool_script = cache(partial(find_tool_script, scripts))
        self._repo, self._generated = repo, generated
        self._rules = [(re.compile(rule.marker), rule) for rule in load_rules().generators] if generated else []
        self._get_nearest_inputs = cache(self._find_nearest_inputs)
        self._get_references = cache(self._resolve_references)

    def complete_evidence(self, path: str, evidence: Evidence) -> Evidence:
        """Return `evidence` for the generated file `path` with `inputs`, `generator_path` and hints filled in."""
        inputs, script = self._get_references(get_parent(evidence.location.path), evidence.header)
        is_searched = evidence.header or self._repo.files[path].is_code
        text = f"{evidence.header}\n{path}".lower()
        hints, inputs = evidence.command_hints, inputs or evidence.inputs
        if rule := next((rule for marker, rule in self._rules if is_searched and marker.search(text)), None):
            patterns = tuple(pattern.replace("{stem}", get_stem(path)) for pattern in rule.inputs)
            hints, inputs = hints + rule.command_hints, inputs or self._get_nearest_inputs(get_parent(path), patterns)
        script = script or evidence.generator_path
        script = script or (evidence.header and self._get_header_script(get_basename(path), evidence.header))
        script = script or (evidence.header and self._get_tool_script(get_parent(path), evidence.command_hints))
        return replace(evidence, command_hints=hints, inputs=inputs, generator_path=script)

    def _resolve_references(self, directory: str, header: str) -> tuple[tuple[str, ...], str]:
        """Return `(input_patterns, generator_script)` for the paths in `header`, resolved from `directory`."""
        inputs, scripts = [], []
        for line in header.split("\n"):
            for match in _REFERENCE.finditer(line):
                path = self._resolve_reference(directory, match[1])
                if path and _INPUT_CUE.search(line, 0, match.start()):
                    inputs.append(make_file_pattern(path))
                elif path and self._repo.files[path].is_code:
                    scripts.append(path)
        return tuple(inputs[:1]), "".join(scripts[:1])

    def _resolve_reference(self, directory: str, reference: str) -> str:
        """Return the non-generated file that the path `reference` resolves to from `directory`, or "" if not unique."""
        files = () if _LEGAL_OR_GUIDE.search(reference) else self._repo.by_name.get(get_basename(reference), ())
        paths = [file.path for file in files if file.path not in self._generated and file.kind != "vendored"]
        matches = [path for base in list_ancestors(directory) if (path := join_path(base, reference)) in paths][:1]
        matches = matches or [path for path in paths if f"/{path}".endswith("/" + reference.lstrip("./"))]
        # Packages often hold copies of a shared schema; the original is the shallowest.
        depth = min((path.count("/") for path in matches), default=0)
        matches = [path for path in matches if path.count("/") == depth]
        return matches[0] if len(matches) == 1 else ""

    def _find_nearest_inputs(self, directory: str, patterns: tuple[str, ...]) -> tuple[str, ...]:
        bases = (ROOT,) if any(pattern.startswith("**/") for pattern in patterns) else list_ancestors(directory)
        matches = (find_input_patterns(self._repo, base, patterns) for base in bases)
        return next(filter(None, matches), ()) if patterns else ()


def summarize_inputs(patterns: Collection[str], output_path: str) -> str:
    """Return one glob that covers all `patterns` and does not match `output_path`, or "" if there is none."""
    if len(patterns) <= 1:
        return min(patterns, default="")
    common_suffix = find_common_prefix([get_basename(pattern)[::-1] for pattern in patterns])[::-1]
    suffix = _NAME_SUFFIX.search(common_suffix)
    if not suffix or "." not in suffix[0]:
        return ""
    base = find_common_directory(pattern[1:].partition("*")[0] + "_" for pattern in patterns)
    is_flat = all(get_parent(pattern[1:]) == base for pattern in patterns)
    glob = f"{make_directory_pattern(base).removesuffix('**')}{'' if is_flat else '**/'}*{suffix[0]}"
    return "" if matches_pattern(glob, output_path) else glob
