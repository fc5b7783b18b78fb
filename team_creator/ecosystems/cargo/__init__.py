"""Rust: Cargo.toml."""

from collections.abc import Iterator

from team_creator.ecosystems import Argv, Manifest, PackageContext, Plugin, Scope, find_ancestor_files, make_dependency
from team_creator.ecosystems.cargo.imports import RustResolver
from team_creator.extract.documents import load_toml
from team_creator.extract.tasks.tables import join_command
from team_creator.extract.tasks.values import FORWARDED_ARGUMENTS, Task
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository

_SECTIONS: dict[str, Scope] = {"dependencies": "runtime", "dev-dependencies": "dev", "build-dependencies": "dev"}


def read_cargo_toml(repo: Repository, path: str) -> Manifest:
    document, directory = load_toml(repo, path), get_parent(path)
    ancestors = find_ancestor_files(repo, directory, "Cargo.toml")
    root_manifest = next((ancestor for ancestor in ancestors if load_toml(repo, ancestor)["workspace"]), path)
    workspace_dependencies = load_toml(repo, root_manifest)["workspace"]["dependencies"]
    tables = [document, *(table for _, table in document["target"].items())]
    entries = [(*entry, scope) for table in tables for key, scope in _SECTIONS.items() for entry in table[key].items()]
    dependencies, links = [], []
    for name, node, scope in entries:
        source, base = (
            (workspace_dependencies[name], get_parent(root_manifest)) if node["workspace"] else (node, directory)
        )
        if not source["path"]:
            scope = "optional" if node["optional"].value is True and scope == "runtime" else scope
            requirement = source.text or source["version"].text
            dependencies.append(make_dependency(source["package"].text or name, node.location, requirement, scope))
        elif scope != "dev":
            links.append(join_path(base, source["path"].text))
    workspace = document["workspace"]
    # Path dependencies of a member are members too, so include every crate below the root that is not excluded.
    members = [*workspace["members"].texts, "**", *(f"!{text}/**" for text in workspace["exclude"].texts)]
    members += [f"!{text}" for text in workspace["exclude"].texts]
    programs = ["src/main.rs", f"src/bin/{document['package']['name'].text}.rs"]
    programs += [entry["path"].text or f"src/bin/{entry['name'].text}.rs" for entry in document["bin"]]
    return Manifest(
        name=document["package"]["name"].text,
        description=document["package"]["description"].text,
        dependencies=dependencies,
        links=links,
        members=members if workspace else None,
        entry_points=[join_path(directory, program) for program in programs],
    )


def read_aliases(repo: Repository, path: str) -> Iterator[Task]:
    for name, alias in load_toml(repo, path)["alias"].items():
        yield Task(name, f"cargo {join_command(alias)}{FORWARDED_ARGUMENTS}", alias.location)


def get_workspace_flag(context: PackageContext) -> Argv:
    return ("--workspace",) if context.members else ()


PLUGIN = Plugin(
    {"cargo": read_cargo_toml},
    create_resolver=RustResolver,
    task_readers={"cargo": read_aliases},
    placeholders={"workspace_flag": get_workspace_flag},
)
