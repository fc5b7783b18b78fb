"""Dart: pubspec.yaml and Melos workspaces."""

from team_creator.ecosystems import Argv, Manifest, PackageContext, Plugin, Scope, make_dependency
from team_creator.extract.documents import load_yaml
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository

_SECTIONS: dict[str, Scope] = {"dependencies": "runtime", "dev_dependencies": "dev"}


def read_pubspec(repo: Repository, path: str) -> Manifest:
    document, directory = load_yaml(repo, path), get_parent(path)
    members = document["workspace"].texts + load_yaml(repo, join_path(directory, "melos.yaml"))["packages"].texts
    programs = [file.path for file in repo.by_directory.get(join_path(directory, "bin"), ()) if file.suffix == ".dart"]
    return Manifest(
        name=document["name"].text,
        description=document["description"].text,
        dependencies=[
            make_dependency(name, node.location, node.text or node["version"].text, scope)
            for section, scope in _SECTIONS.items()
            for name, node in document[section].items()
            if not node["path"]
        ],
        links=[join_path(directory, node["path"].text) for _, node in document["dependencies"].items() if node["path"]],
        members=members or None,
        entry_points=[join_path(directory, "lib/main.dart"), *programs],
    )


def choose_sdk_program(context: PackageContext) -> Argv:
    packages = (context.package, *context.members)
    return ("flutter" if any("sdk: flutter" in context.read_manifests(package) for package in packages) else "dart",)


PLUGIN = Plugin({"pubspec": read_pubspec}, placeholders={"dart": choose_sdk_program})
