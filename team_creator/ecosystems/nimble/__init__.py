"""Nim: *.nimble."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from team_creator.ecosystems import Manifest, Plugin, make_dependency, parse_repository_name
from team_creator.extract.build_script import HASH_COMMENTS, BuildScript
from team_creator.scan.repository import Repository

# `requires` takes several strings, with or without parentheses. The first string of `taskRequires` is the task.
REQUIRES = r'(?m)^[ \t]*(requires|taskRequires)\b[\s(]*((?:"[^"\n]*"\s*,\s*)*"[^"\n]*")'
# A package name or URL, then a version range or `#revision`.
REQUIREMENT = re.compile(r"([^\s<>=~^#]+)(.*)")
FEATURE_LIST = re.compile(r"\[[^][]*\]")


def parse_requirements(arguments: list[str]) -> Iterator[tuple[str, str]]:
    """Yield `(name, version_range)` for each package in the requirement strings `arguments`, except `nim` itself."""
    for argument in arguments:
        for entry in FEATURE_LIST.sub("", argument).split(","):
            if match := REQUIREMENT.match(entry.strip()):
                name = parse_repository_name(match[1].partition("?")[0]).lower()
                if name and name != "nim":
                    yield name, match[2].strip()


def read_package(repo: Repository, path: str) -> Manifest:
    script = BuildScript(repo, path, HASH_COMMENTS)
    dependencies = []
    for match, location in script.find_matches(REQUIRES):
        arguments = re.findall(r'"([^"]*)"', match[2])
        is_task = match[1] == "taskRequires"
        dependencies += [
            make_dependency(name, location, requirement, "dev" if is_task else "runtime")
            for name, requirement in parse_requirements(arguments[1:] if is_task else arguments)
        ]
    return Manifest(
        name=PurePosixPath(path).stem,
        description=script.find_first_capture(r'(?m)^description\s*=\s*"([^"\n]*)"'),
        dependencies=dependencies,
    )


PLUGIN = Plugin({"package": read_package})
