"""Fills `<file>`, `<test>` and the like from small files of the repository."""

import re
import shlex
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from benchmarks.executed.instructions import Instruction

PLACEHOLDER = re.compile(r"<([a-zA-Z][\w-]*)>(?:\.\.\.)?")

_LANGUAGES = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
_EXCLUDED_PATH = re.compile(r"(^|/)(\.|(_*fixtures?_*|examples|templates?|testdata|vendor)/)")
_SCOPE_REMARK = re.compile(r"for `([^`]+)/`")
_BROWSER_TEST = re.compile(r"@playwright/test|\bcy\.")
_SKIPPED_TEST = re.compile(r"\.(skip|runIf|todo)|@(unittest\.)?skip|\bt\.Skip")
_EXHAUSTIVE_FILE_COUNT = 8  # with at most this many test files, each one is tried
_MAX_OWNER_COUNT = 3
_MIN_SOURCE_BYTES = 100


@dataclass(frozen=True)
class Sample:
    path: str  # relative to the repository
    language: str
    test_name: str = ""
    class_name: str = ""
    line_number: int = 1


def detect_language(run: str) -> str | None:
    """Return the language of the first recognized program in the command line `run`, or None if there is none."""
    matches = {name: re.search(language["command"], run) for name, language in _LANGUAGES.items()}
    offsets = {name: match.start() for name, match in matches.items() if match}
    return min(offsets, key=offsets.__getitem__, default=None)


def select_samples(instruction: Instruction, root: Path, owners: Mapping[str, str]) -> list[Sample]:
    """Return the sample files for the placeholders of `instruction`. `owners` maps each path to its agent or ""."""
    scope = _SCOPE_REMARK.match(instruction.remark)
    paths = [
        path
        for path in owners
        if PurePosixPath(path).is_relative_to(scope[1] if scope else instruction.cwd)
        and not _EXCLUDED_PATH.search(path)
        and (root / path).is_file()
    ]
    paths.sort(key=lambda path: ((root / path).stat().st_size, path))
    language = detect_language(instruction.run)
    languages = [language] if language else list(_LANGUAGES)
    is_test = instruction.kind == "test-one"
    samples = list(
        _find_tests(instruction, root, paths, languages) if is_test else _find_sources(root, paths, languages)
    )
    samples = [sample for sample in samples if owners[sample.path] in instruction.agents] or samples
    if not is_test:
        return samples[:1]
    first_tests = _deduplicate_samples(samples, {sample.path: sample.path for sample in samples})
    if len(first_tests) > _EXHAUSTIVE_FILE_COUNT:
        first_tests = _deduplicate_samples(first_tests, owners)[:_MAX_OWNER_COUNT]
    # Many runners take the name as a regular expression, so one name with metacharacters is tried too.
    special = [sample for sample in samples if "(" in sample.test_name and "<test>" in instruction.run]
    return list(dict.fromkeys(first_tests + special[:1]))


def _deduplicate_samples(samples: Sequence[Sample], groups: Mapping[str, str]) -> list[Sample]:
    """Return the first of `samples` in each group. `groups` maps a path to its group."""
    first_samples: dict[str, Sample] = {}
    for sample in samples:
        first_samples.setdefault(groups[sample.path], sample)
    return list(first_samples.values())


def _find_sources(root: Path, paths: Sequence[str], languages: Sequence[str]) -> Iterator[Sample]:
    for path in paths:
        for language in languages:
            is_source = path.endswith(tuple(_LANGUAGES[language]["extensions"])) and not path.endswith(".d.ts")
            if is_source and (root / path).stat().st_size >= _MIN_SOURCE_BYTES:
                yield Sample(path, language)


def _find_tests(
    instruction: Instruction, root: Path, paths: Sequence[str], languages: Sequence[str]
) -> Iterator[Sample]:
    needs_browser = bool(re.search("playwright|cypress", instruction.run))
    for language in languages:
        for path in filter(re.compile(_LANGUAGES[language]["test_file"]).search, paths):
            text = (root / path).read_text(encoding="utf-8", errors="replace")
            if bool(_BROWSER_TEST.search(text)) != needs_browser or _SKIPPED_TEST.search(text):
                continue
            for match in re.finditer(_LANGUAGES[language]["test"], text, re.MULTILINE):
                preceding = text[: match.end()]
                is_function = language == "python" and not match[0][0].isspace()
                classes = [] if is_function else re.findall(r"(?m)^(?:\w+ )*class (\w+)", preceding)
                test_name = match[match.lastindex or 0]
                yield Sample(path, language, test_name, classes[-1] if classes else "", preceding.count("\n") + 1)


def fill_placeholders(instruction: Instruction, sample: Sample, root: Path) -> str | None:
    """Return `instruction.run` with its placeholders filled from `sample`, or None if a placeholder has no value."""
    path = PurePosixPath(sample.path).relative_to(instruction.cwd)
    test_name = sample.test_name
    if "::<test>" in instruction.run and "<class>" not in instruction.run and sample.class_name:
        test_name = f"{sample.class_name}::{test_name}"
    if re.search("regular expression|regex|escape", instruction.remark):
        test_name = re.sub(r"[][(){}.*+?^|]", r"\\\g<0>", test_name)
    dotted_path = ".".join(path.with_suffix("").parts)
    values = {
        **dict.fromkeys(("file", "files", "path", "paths"), shlex.quote(str(path))),
        **dict.fromkeys(("folder", "directory", "dir"), str(path.parent)),
        **dict.fromkeys(("package", "crate"), _find_package(sample, root) or str(path.parent)),
        **dict.fromkeys(("name", "message"), test_name or "example"),
        "test": test_name if re.search("[\"']<test>", instruction.run) else shlex.quote(test_name),
        "class": sample.class_name,
        "line": str(sample.line_number),
        "label": dotted_path,
        "module": dotted_path if sample.language == "python" else str(path).partition("/src/")[0],
    }
    run = instruction.run if sample.class_name else instruction.run.replace(".<class>", "")
    if not all(values.get(name) for name in PLACEHOLDER.findall(run)):
        return None
    return PLACEHOLDER.sub(lambda match: values[match[1]], run)


def _find_package(sample: Sample, root: Path) -> str | None:
    """Return the package name declared in the Cargo.toml or package.json nearest to `sample`."""
    manifest_name = {"rust": "Cargo.toml", "javascript": "package.json"}.get(sample.language)
    for directory in PurePosixPath(sample.path).parents:
        if manifest_name and (manifest := root / directory / manifest_name).is_file():
            match = re.search(r'name"?\s*[=:]\s*"([^"]+)"', manifest.read_text(encoding="utf-8"))
            return match[1] if match else None
    return None
