"""Swift: Package.swift, Xcode, XcodeGen and Tuist projects, Podfile, and imports of modules under `Sources`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from team_creator.ecosystems import Manifest, Plugin, make_dependency, parse_repository_name
from team_creator.ecosystems.resolver import Project, find_closest_path
from team_creator.ecosystems.swift import placeholders
from team_creator.extract.build_script import SLASH_COMMENTS, BuildScript
from team_creator.extract.documents import load_yaml
from team_creator.model.base import Location
from team_creator.model.code import Import
from team_creator.model.paths import get_basename, get_parent, join_path
from team_creator.scan.repository import Repository
lazy from team_creator.ecosystems.gem import iter_calls
lazy from team_creator.extract.syntax.nodes import get_location

_VERSION = r'"(\d+\.[^"]*)"'


def read_package(repo: Repository, path: str) -> Manifest | None:
    script, directory = BuildScript(repo, path, SLASH_COMMENTS), get_parent(path)
    if "PackageDescription" not in script.text and "ProjectDescription" not in script.text:
        return None  # an ordinary source file of that name
    dependencies, links = [], []
    for span in script.find_blocks(r"\.(?:package|remote)\s*\("):
        if url := script.find_first_capture(r'\burl:\s*"([^"]+)"', span):
            version = script.find_first_capture(_VERSION, span)
            dependencies.append(make_dependency(parse_repository_name(url), script.get_location(span[0]), version))
        elif local_path := script.find_first_capture(r'\bpath:\s*"([^"]+)"', span):
            links.append(join_path(directory, local_path))
    return Manifest(
        name=script.find_first_capture(r'\b(?:Package|Project)\s*\(\s*name:\s*"([^"]+)"'),
        dependencies=dependencies,
        links=links,
        entry_points=[
            file.path for file in repo.list_files_under(join_path(directory, "Sources")) if file.name == "main.swift"
        ],
    )


def read_xcode_project(repo: Repository, path: str) -> Manifest:
    bundle = get_parent(path)
    directory, text = get_parent(bundle), repo.read_text(path)
    dependencies = []
    # Xcode writes one setting per line, and the file is too large to parse, so search it.
    offset = 0
    while (offset := text.find("repositoryURL = ", offset + 1)) > 0:
        entry = text[offset : text.find("}", offset)]
        settings = {
            key.strip(): value.strip('"') for key, _, value in (line.partition(" = ") for line in entry.split(";"))
        }
        version = settings.get("minimumVersion") or settings.get("version", "")
        location = Location(path, text.count("\n", 0, offset) + 1)
        dependencies.append(make_dependency(parse_repository_name(settings["repositoryURL"]), location, version))
    local_paths = re.findall(r'(?:relativePath|= wrapper;[^\n]{0,200}? path) = "?([^";\n]+)', text)
    return Manifest(
        directory,
        get_basename(bundle).removesuffix(".xcodeproj"),
        dependencies=dependencies,
        links=[join_path(directory, link) for link in local_paths],
    )


def read_xcodegen(repo: Repository, path: str) -> Manifest | None:
    if "platform:" not in repo.read_text(path) or not (document := load_yaml(repo, path))["targets"]:
        return None
    dependencies = [
        make_dependency(parse_repository_name(url), node.location, node["from"].text or node["exactVersion"].text)
        for _, node in document["packages"].items()
        if (url := node["url"].text or node["github"].text)
    ]
    return Manifest(name=document["name"].text, dependencies=dependencies)


def read_podfile(repo: Repository, path: str) -> Manifest:
    pods = [call for call in iter_calls(repo, path) if call.method == "pod" and "path" not in call.options]
    return Manifest(
        dependencies=[
            make_dependency(pod.literals[0].partition("/")[0], get_location(path, pod.node), pod.requirement)
            for pod in pods
        ]
    )


class SwiftResolver:
    def __init__(self, project: Project) -> None:
        self._modules = defaultdict(list)
        for directory in sorted(project.repo.directories):
            if get_basename(get_parent(directory)) == "Sources":
                self._modules[get_basename(directory)].append(directory)

    def resolve_import(self, source: str, statement: Import) -> Iterator[str]:
        if directory := find_closest_path(source, self._modules.get(statement.module.partition(".")[0], ())):
            yield directory


PLUGIN = Plugin(
    {
        "package": read_package,
        "xcode": read_xcode_project,
        "xcodegen": read_xcodegen,
        "tuist": read_package,
        "podfile": read_podfile,
    },
    create_resolver=SwiftResolver,
    placeholders={
        "host_package": placeholders.require_host_support,
        "built_scheme": placeholders.find_build_scheme,
        "tested_scheme": placeholders.find_test_scheme,
    },
)
