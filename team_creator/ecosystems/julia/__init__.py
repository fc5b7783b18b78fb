"""Julia: Project.toml."""

from team_creator.ecosystems import Manifest, Plugin, Scope, make_dependency
from team_creator.extract.documents import load_toml
from team_creator.scan.repository import Repository


def read_project(repo: Repository, path: str) -> Manifest:
    document = load_toml(repo, path)
    sections: dict[str, Scope] = {"deps": "runtime", "weakdeps": "optional", "extras": "dev"}
    dependencies = [
        make_dependency(name, node.location, document["compat"][name].text, scope)
        for section, scope in sections.items()
        for name, node in document[section].items()
    ]
    return Manifest(
        name=document["name"].text, dependencies=dependencies, role="package" if document["name"] else "list"
    )


PLUGIN = Plugin({"project": read_project})
