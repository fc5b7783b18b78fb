"""Read the requirements that configuration files impose on code, such as the oldest supported language version."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec
import rtoml

from team_creator.model.base import Table
from team_creator.model.conventions import Instruction
from team_creator.model.paths import ROOT, join_path
from team_creator.profile.conventions.changelogs import CODE_SPAN_SAFE
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

MIN_LANGUAGE_SHARE = 0.25  # below this, the manifest only packages code in another language
MAX_DEPTH = 1  # a deeper file configures one package of many, and its setting is not the area's


class Requirement(Table, frozen=True):
    names: tuple[str, ...]  # of the files that may state it
    regex: str
    suffixes: tuple[str, ...]  # of the files that it applies to
    text: str
    keywords: tuple[str, ...]  # see `Instruction.keywords`
    context_regex: str = ""  # the file must also match this
    ci_regex: str = ""  # a GitHub workflow must match this
    sibling: str = ""  # a path that must exist beside the file
    unless_names: tuple[str, ...] = ()  # files in the root that make it redundant
    is_global: bool = False  # it applies outside the file's directory too


@cache
def load_requirements() -> list[Requirement]:
    return msgspec.convert(rtoml.load(Path(__file__).with_suffix(".toml"))["requirements"], list[Requirement])


def find_requirements(repo: Repository) -> Iterator[Instruction]:
    """Yield an instruction for each requirement, from the outermost file of `repo` that states it."""
    for requirement in load_requirements():
        if not any(map(repo.has_path, requirement.unless_names)):
            files = sorted(repo.find_files_by_name(*requirement.names), key=lambda file: file.path.count("/"))
            instructions = (_read_requirement(repo, requirement, file) for file in files if _is_main_config(file))
            if instruction := next(filter(None, instructions), None):
                yield instruction


def _is_main_config(file: File) -> bool:
    is_own = file.kind in ("source", "test", "docs")
    return is_own and file.path.count("/") <= MAX_DEPTH and bool(CODE_SPAN_SAFE.fullmatch(file.path))


def _is_main_language(repo: Repository, directory: str, suffixes: tuple[str, ...]) -> bool:
    code = [file.suffix for file in repo.list_files_under(directory) if file.is_code and file.kind == "source"]
    return sum(map(code.count, suffixes)) >= MIN_LANGUAGE_SHARE * len(code)


def _read_requirement(repo: Repository, requirement: Requirement, file: File) -> Instruction | None:
    if requirement.sibling and not repo.has_path(join_path(file.directory, requirement.sibling)):
        return None
    content = repo.read_text(file.path)
    if not (match := re.search(requirement.regex, content)) or not re.search(requirement.context_regex, content):
        return None
    directory = ROOT if requirement.is_global else file.directory
    if not requirement.sibling and not _is_main_language(repo, directory, requirement.suffixes):
        return None
    values = {"value": "".join(match.groups()), "source": f"`{file.path}`"}
    workflows = (repo.read_text(item.path) for item in repo.by_directory.get(".github/workflows", ()))
    if requirement.ci_regex and not any(map(re.compile(requirement.ci_regex.format_map(values)).search, workflows)):
        return None
    return Instruction(
        "requirement",
        requirement.text.format_map(values),
        file.path,
        (directory,),
        requirement.suffixes,
        tuple(keyword.format_map(values) for keyword in requirement.keywords),
    )
