"""Read pom.xml, including what it inherits from parent POMs in the repository."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from team_creator.ecosystems import Manifest, Scope, make_dependency
from team_creator.extract.xml_tree import get_child_text, get_location, load_xml
from team_creator.model.packages import Dependency
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository

_PROPERTY = re.compile(r"\$\{([\w.-]+)\}")
_MAX_VALUE_LENGTH = 200
_DEFAULT_PLUGIN_GROUP = "org.apache.maven.plugins"
_SECTIONS: dict[str, Scope] = {
    "dependencies/dependency": "runtime",
    "profiles/profile/dependencies/dependency": "optional",
    "build/plugins/plugin": "dev",
    "profiles/profile/build/plugins/plugin": "dev",
    "build/plugins/plugin/configuration/annotationProcessorPaths/*": "dev",
}


def read_pom(repo: Repository, path: str) -> Manifest:
    chain = _load_parent_chain(repo, path)
    project = chain[path]
    group = get_child_text(project, "groupId") or get_child_text(project, "parent/groupId")
    artifact = get_child_text(project, "artifactId")
    modules = [(module.text or "").strip() for module in project.iterfind(".//modules/module")]
    return Manifest(
        name=f"{group}:{artifact}" if group else artifact,
        description=get_child_text(project, "description"),
        dependencies=list(_read_dependencies(chain, group)),
        members=[module.removesuffix("/pom.xml") for module in modules] or None,
    )


def _load_parent_chain(repo: Repository, path: str) -> dict[str, Element]:
    chain = {path: load_xml(repo, path)}
    while (parent_element := chain[path].find("parent")) is not None:
        parent_path = join_path(get_parent(path), get_child_text(parent_element, "relativePath") or "..")
        parent_path = parent_path if parent_path in repo.files else join_path(parent_path, "pom.xml")
        if parent_path in chain or get_child_text(load_xml(repo, parent_path), "artifactId") != get_child_text(
            parent_element, "artifactId"
        ):
            break
        path = parent_path
        chain[path] = load_xml(repo, path)
    return chain


def _read_dependencies(chain: dict[str, Element], group: str) -> Iterator[Dependency]:
    projects = list(reversed(chain.values()))
    properties = {item.tag: (item.text or "").strip() for pom in projects for item in pom.iterfind("properties/*")}
    properties["project.groupId"] = properties["project.parent.groupId"] = group
    managed_versions = {
        get_child_text(entry, "artifactId"): get_child_text(entry, "version")
        for project in projects
        for section in ("dependencyManagement/dependencies/*", "build/pluginManagement/plugins/*")
        for entry in project.iterfind(section)
    }

    def expand_properties(text: str) -> str:
        for _ in range(2):  # a property often refers to another
            text = _PROPERTY.sub(lambda match: properties.get(match[1], match[0])[:_MAX_VALUE_LENGTH], text)
            text = text[:_MAX_VALUE_LENGTH]
        return text

    for path, project in chain.items():
        external_parent: dict[str, Scope] = {"parent": "runtime"} if project is projects[0] else {}
        for section, scope in (external_parent | _SECTIONS).items():
            for entry in project.iterfind(section):
                artifact = get_child_text(entry, "artifactId")
                name = expand_properties(f"{get_child_text(entry, 'groupId') or _DEFAULT_PLUGIN_GROUP}:{artifact}")
                version = expand_properties(get_child_text(entry, "version") or managed_versions.get(artifact, ""))
                entry_scope = "dev" if get_child_text(entry, "scope") == "test" else scope
                yield make_dependency(name, get_location(path, entry), "" if "$" in version else version, entry_scope)
