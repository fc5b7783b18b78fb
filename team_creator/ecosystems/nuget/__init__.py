""".NET: projects, solutions, and the `Directory.*.props` files that they inherit."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from team_creator.ecosystems import Argv, Manifest, PackageContext, Plugin, Scope, find_ancestor_files, make_dependency
from team_creator.ecosystems.namespaces import NamespaceResolver
from team_creator.extract.documents import load_json
from team_creator.extract.xml_tree import get_child_text, get_location, load_xml
from team_creator.model.packages import Dependency
from team_creator.model.paths import get_basename, get_parent, join_path
from team_creator.scan.repository import Repository

_SHARED_FILES = ("Directory.Packages.props", "Directory.Build.props", "Directory.Build.targets")
_REFERENCES: dict[str, Scope] = {
    "PackageReference": "runtime",
    "FrameworkReference": "runtime",
    "GlobalPackageReference": "dev",
}
_PROPERTY = re.compile(r"\$\((\w+)\)")
_SOLUTION_PROJECT = re.compile(r'"([^"\n]+\.\w\wproj)"')
_SOLUTIONS = (".sln", ".slnx", ".slnf")
HEAD_BYTES = 4_096


def _get_project_directory(project: str) -> str:
    return get_parent(project.replace("\\", "/"))


def read_project(repo: Repository, path: str) -> Manifest:
    directory, project = get_parent(path), load_xml(repo, path)
    shared_paths = [source for name in _SHARED_FILES for source in list(find_ancestor_files(repo, directory, name))[:1]]
    documents = {source: load_xml(repo, source) for source in (path, *shared_paths)}
    packages_config = join_path(directory, "packages.config")
    legacy = [
        make_dependency(entry.get("id", ""), get_location(packages_config, entry), entry.get("version", ""))
        for entry in load_xml(repo, packages_config).iter("package")
    ]
    return Manifest(
        name=get_basename(path).rpartition(".")[0],
        description=get_child_text(project, "PropertyGroup/Description"),
        dependencies=[*_read_sdks(path, project), *_read_references(documents), *legacy],
        links=[
            join_path(directory, _get_project_directory(entry.get("Include", "")))
            for entry in project.iter("ProjectReference")
        ],
        entry_points=[join_path(directory, name) for name in ("Program.cs", "Program.fs", "Program.vb")],
    )


def _read_sdks(path: str, project: Element) -> Iterator[Dependency]:
    """Yield a dependency for each SDK and each enabled `Use*` property of the MSBuild `project`."""
    for element in (project, *project.iterfind("Sdk"), *project.iterfind("Import")):
        for sdk in filter(None, element.get("Name" if element.tag == "Sdk" else "Sdk", "").split(";")):
            name, _, version = sdk.strip().partition("/")
            yield make_dependency(f"sdk:{name}", get_location(path, element), version or element.get("Version", ""))
    for element in project.iterfind("PropertyGroup/*"):
        if element.tag.startswith("Use") and (element.text or "").strip().lower() == "true":
            yield make_dependency(f"use:{element.tag.removeprefix('Use')}", get_location(path, element))


def _read_references(documents: dict[str, Element]) -> Iterator[Dependency]:
    roots = list(reversed(documents.values()))
    properties = {item.tag: (item.text or "").strip() for root in roots for item in root.iterfind("PropertyGroup/*")}
    central_versions = {
        entry.get("Include", "").lower(): entry.get("Version", "")
        for root in roots
        for entry in root.iter("PackageVersion")
    }
    for path, root in documents.items():
        for group in root.iter("ItemGroup"):
            # A condition in a shared file selects projects, and is not evaluated.
            is_conditional = root is not roots[-1] and "Condition" in group.attrib
            for entry in (entry for entry in group if entry.tag in _REFERENCES and entry.get("Include")):
                name = entry.attrib["Include"]
                version = entry.get("VersionOverride") or entry.get("Version") or get_child_text(entry, "Version")
                version = version or central_versions.get(name.lower(), "")
                if match := _PROPERTY.fullmatch(version):
                    version = properties.get(match[1], "")
                is_private = (entry.get("PrivateAssets") or get_child_text(entry, "PrivateAssets")).lower() == "all"
                scope = "dev" if is_private or is_conditional else _REFERENCES[entry.tag]
                yield make_dependency(name, get_location(path, entry), "" if "$" in version else version, scope)


def read_solution(repo: Repository, path: str) -> Manifest:
    if path.endswith(".slnx"):
        projects = [entry.get("Path", "") for entry in load_xml(repo, path).iter("Project")]
    else:
        projects = _SOLUTION_PROJECT.findall(repo.read_text(path))
    members = [_get_project_directory(project) for project in projects if not project.endswith(".vcproj")]
    return Manifest(name=get_basename(path).rpartition(".")[0], members=members, role="package" if members else "part")


def read_tool_manifest(repo: Repository, path: str) -> Manifest:
    tools = load_json(repo, path)["tools"].items()
    dependencies = [make_dependency(name, node.location, node["version"].text, "dev") for name, node in tools]
    return Manifest(get_parent(path.replace(".config/", "")), dependencies=dependencies, role="part")


def find_solution(context: PackageContext) -> Argv | None:
    """Return the `dotnet` arguments that select the package's solution file.

    Return () if the directory has no solution and exactly one project file, and None if it has zero or several.
    """
    names = [
        file.name
        for file in context.repo.by_directory.get(context.package.path, ())
        if file.name.endswith((*_SOLUTIONS, "proj"))
    ]
    solutions = sorted((name for name in names if name.endswith(_SOLUTIONS)), key=len)
    return tuple(solutions[:1]) if solutions else () if len(names) == 1 else None


def find_test_solution(context: PackageContext) -> Argv | None:
    arguments = find_solution(context)
    settings = "".join(
        context.repo.read_text(join_path(directory, "global.json")) for directory in (context.package.path, ".")
    )
    return ("--solution", *arguments) if arguments and "Microsoft.Testing.Platform" in settings else arguments


def find_database_context(context: PackageContext) -> Argv | None:
    if not any(
        dependency.name.endswith((".entityframeworkcore.tools", ".entityframeworkcore.design"))
        for dependency in context.package.dependencies
    ):
        return None
    snapshot = next(
        (
            file.path
            for file in context.repo.list_files_under(context.package.path)
            if file.name.endswith("ModelSnapshot.cs")
        ),
        "",
    )
    match = re.search(r"DbContext\(typeof\((\w+)", context.repo.read_head(snapshot, HEAD_BYTES))
    return ("--context", match[1]) if match else None


PLUGIN = Plugin(
    {"project": read_project, "solution": read_solution, "tools": read_tool_manifest},
    create_resolver=NamespaceResolver,
    placeholders={
        "solution": find_solution,
        "tested_solution": find_test_solution,
        "database_context": find_database_context,
    },
)
