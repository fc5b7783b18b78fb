"""Detect test suites that are driven by data files: snapshots, golden files, recordings and scripts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec
import rtoml

from team_creator.model.base import Table
from team_creator.model.conventions import Instruction
from team_creator.model.paths import ROOT, find_common_directory
from team_creator.profile.conventions.changelogs import CODE_SPAN_SAFE
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

MIN_FILES = 3
SAMPLE_SIZE = 3
HEAD_BYTES = 4000
MAX_DIRECTORIES = 40

_UPDATE_FLAG = re.compile(r'flag\.Bool(?:Var)?\((?:&\w+, )?"([\w-]*(?:update|golden)[\w-]*)"')


class SuiteFormat(Table, frozen=True):
    suffixes: tuple[str, ...]
    text: str
    path_regex: str = ""
    content_regex: str = ""  # most sampled files must match it
    manifest: tuple[str, str] | None = None  # a path, and a substring that it must contain
    min_files: int = MIN_FILES
    keywords: tuple[str, ...] = ()  # see `Instruction.keywords`


@cache
def load_formats() -> list[SuiteFormat]:
    return msgspec.convert(rtoml.load(Path(__file__).with_name("suite_formats.toml"))["formats"], list[SuiteFormat])


def find_suite_formats(repo: Repository) -> Iterator[Instruction]:
    for suite_format in load_formats():
        for suffix in suite_format.suffixes:
            files = [file for file in repo.by_suffix.get(suffix, ()) if file.kind not in ("vendored", "example")]
            if len(files) >= suite_format.min_files:
                search = re.compile(suite_format.path_regex).search
                yield from _describe_suite(repo, suite_format, [file for file in files if search(file.path)])


def _describe_suite(repo: Repository, suite_format: SuiteFormat, files: Sequence[File]) -> Iterator[Instruction]:
    if len(files) < suite_format.min_files or not _has_format(repo, suite_format, files):
        return
    pattern = _summarize_paths(repo, files)
    if not CODE_SPAN_SAFE.fullmatch(pattern.replace("*", "")):
        return
    text = suite_format.text.replace("{files}", f"`{pattern}`")
    if flag := _find_update_flag(repo, files):
        text += f" Rewrite them with `go test <package> -{flag}`, then read the diff."
    directories = tuple(dict.fromkeys(file.directory for file in files[:: len(files) // MAX_DIRECTORIES + 1]))
    yield Instruction("tests", text, pattern, directories, (files[0].suffix,), suite_format.keywords)


def _summarize_paths(repo: Repository, files: Sequence[File]) -> str:
    """Return a glob that covers `files`, or only their largest directory if no suitable common glob exists."""
    directory, suffix = find_common_directory(file.path for file in files), files[0].suffix
    prefix = "" if directory == ROOT else f"{directory}/"
    counts = Counter(file.directory for file in files)
    if len(counts) > 1:
        segments = [path.removeprefix(prefix).split("/") for path in counts]
        if name := next((name for name in reversed(segments[0]) if all(name in other for other in segments)), ""):
            return f"{prefix}**/{name}/{'' if all(other[-1] == name for other in segments) else '**/'}*{suffix}"
        if sum(file.path.startswith(prefix) for file in repo.by_suffix[suffix]) == len(files):
            return f"{prefix}**/*{suffix}"
    return f"{counts.most_common(1)[0][0]}/*{suffix}"


def _has_format(repo: Repository, suite_format: SuiteFormat, files: Sequence[File]) -> bool:
    if suite_format.manifest and suite_format.manifest[1] not in repo.read_text(suite_format.manifest[0]):
        return False
    sample = files[:: max(1, len(files) // SAMPLE_SIZE)][:SAMPLE_SIZE]
    hits = [re.search(suite_format.content_regex, repo.read_head(file.path, HEAD_BYTES)) for file in sample]
    return 2 * sum(map(bool, hits)) > len(hits)


def _find_update_flag(repo: Repository, files: Sequence[File]) -> str:
    """Return the golden-file update flag shared by the Go tests that own the `testdata` `files`, or "" if none."""
    packages = {f"./{file.path}".rpartition("/testdata/")[0].removeprefix("./") for file in files}
    flags = set()
    for package in sorted(packages)[:SAMPLE_SIZE]:
        tests = [file for file in repo.by_directory.get(package, ()) if file.name.endswith("_test.go")]
        flags.add(next((match[1] for file in tests if (match := _UPDATE_FLAG.search(repo.read_text(file.path)))), ""))
    return flags.pop() if len(flags) == 1 else ""
