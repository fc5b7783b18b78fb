"""JavaScript and TypeScript: package.json, deno.json and monorepo configuration."""

import re
from collections.abc import Iterator

from team_creator.ecosystems import Manager, Manifest, Plugin, Scope, find_ancestor_files, make_dependency
from team_creator.ecosystems.npm.imports import EcmaScriptResolver
from team_creator.extract.documents import Node, load_json, load_yaml
from team_creator.extract.tasks.tables import append_arguments
from team_creator.extract.tasks.values import OPAQUE, Task
from team_creator.model.base import Location
from team_creator.model.packages import Dependency
from team_creator.model.paths import get_basename, get_parent, join_path
from team_creator.scan.repository import Repository

_SECTIONS: dict[str, Scope] = {
    "dependencies": "runtime",
    "peerDependencies": "runtime",
    "optionalDependencies": "optional",
    "devDependencies": "dev",
}
_MANAGERS = ("npm", "pnpm", "yarn", "bun", "deno")
_LOCAL_PROTOCOLS = ("file:", "link:", "portal:")
_SPECIFIER = re.compile(r"(?:npm:|jsr:|https://esm\.sh/|https://deno\.land/x/)/?((?:@[^/@]+/)?[^/@?]+)(?:@([^/?]*))?")


def _load_manifest(repo: Repository, path: str) -> Node:
    """Return the root node of the npm manifest `path`: package.json, package.yaml or package.json5."""
    return load_yaml(repo, path) if path.endswith(".yaml") else load_json(repo, path)


def read_package_json(repo: Repository, path: str) -> Manifest:
    document, directory = _load_manifest(repo, path), get_parent(path)
    workspaces, program = document["workspaces"], document["bin"]
    declared = [document["packageManager"], *(entry["name"] for entry in document["devEngines"]["packageManager"])]
    dependencies = list(_read_dependencies(repo, document, directory))
    # A file that only sets the module type or redirects an import path is no package.
    is_package = dependencies or workspaces or document["scripts"] or document["name"] or not document
    return Manifest(
        name=document["name"].text,
        description=document["description"].text,
        dependencies=dependencies,
        links=[
            join_path(directory, node.text.partition(":")[2])
            for _, node in document["dependencies"].items()
            if node.text.startswith(_LOCAL_PROTOCOLS)
        ],
        members=(workspaces["packages"].texts or workspaces.texts) if workspaces else None,
        managers=[
            Manager(name, node.location) for node in declared if (name := node.text.partition("@")[0]) in _MANAGERS
        ],
        entry_points=[
            join_path(directory, text) for text in program.texts + [node.text for _, node in program.items()]
        ],
        role="package" if is_package else "part",
    )


def read_package_variant(repo: Repository, path: str) -> Manifest | None:
    """Return the manifest at `path` (package.yaml or package.json5), or None outside a pnpm project.

    Haskell's hpack also uses the name package.yaml.
    """
    is_pnpm = any(find_ancestor_files(repo, get_parent(path), "pnpm-lock.yaml", "pnpm-workspace.yaml"))
    has_npm_key = any(_load_manifest(repo, path)[key] for key in ("scripts", "devDependencies", "exports", "private"))
    return read_package_json(repo, path) if is_pnpm and has_npm_key else None


def _read_dependencies(repo: Repository, document: Node, directory: str) -> Iterator[Dependency]:
    for section, scope in _SECTIONS.items():
        for name, node in document[section].items():
            requirement = node.text
            if requirement.startswith(_LOCAL_PROTOCOLS):
                continue
            if requirement.startswith("catalog:"):
                requirement = _find_catalog_version(repo, directory, name, requirement.removeprefix("catalog:"))
            if requirement.startswith("npm:") and (alias := _SPECIFIER.match(requirement)):
                requirement = (alias[2] or "") if alias[1] == name else requirement
            is_optional = scope == "runtime" and document["peerDependenciesMeta"][name]["optional"].value is True
            yield make_dependency(name, node.location, requirement, "optional" if is_optional else scope)


def _find_catalog_version(repo: Repository, directory: str, name: str, catalog: str) -> str:
    for path in find_ancestor_files(repo, directory, "pnpm-workspace.yaml", ".yarnrc.yml", "package.json"):
        document = load_json(repo, path) if path.endswith(".json") else load_yaml(repo, path)
        for table in (document, document["workspaces"]):
            default = table["catalog"][name].text if catalog in ("", "default") else ""
            if version := default or table["catalogs"][catalog or "default"][name].text:
                return version
    return ""


def read_deno_json(repo: Repository, path: str) -> Manifest:
    document, directory = load_json(repo, path), get_parent(path)
    workspace = document["workspace"]
    imports = document["imports"]
    if not imports and document["importMap"].text:
        imports = load_json(repo, join_path(directory, document["importMap"].text))["imports"]
    return Manifest(
        name=document["name"].text,
        dependencies=[
            make_dependency(match[1], node.location, match[2] or "")
            for _, node in imports.items()
            if (match := _SPECIFIER.match(node.text))
        ],
        members=(workspace["members"].texts or workspace.texts) if workspace else None,
        fallback_manager=Manager("deno", Location(path)),
    )


def read_pnpm_workspace(repo: Repository, path: str) -> Manifest:
    members = load_yaml(repo, path)["packages"].texts
    return Manifest(
        members=members or None, fallback_manager=Manager("pnpm", Location(path)), role="package" if members else "part"
    )


def read_nx_project(repo: Repository, path: str) -> Manifest | None:
    if not any(find_ancestor_files(repo, get_parent(path), "nx.json")):
        return None
    document = load_json(repo, path)
    main = document["targets"]["build"]["options"]["main"]
    return Manifest(name=document["name"].text, entry_points=main.texts)


def read_monorepo(repo: Repository, path: str) -> Manifest:
    """Return a manifest with the workspace members defined by `path`: nx.json, lerna.json or rush.json."""
    document, directory = load_json(repo, path), get_parent(path)
    members = document["packages"].texts + [entry["projectFolder"].text for entry in document["projects"]]
    if get_basename(path) == "nx.json":
        prefix = join_path(directory, "_")[:-1]
        projects = (file.directory for file in repo.find_files_by_name("project.json"))
        members = [project.removeprefix(prefix) for project in projects if project.startswith(prefix)]
    fallback_manager = Manager("pnpm", document["pnpmVersion"].location) if document["pnpmVersion"] else None
    members = [member for member in members if member]
    return Manifest(members=members or None, fallback_manager=fallback_manager, role="package" if members else "part")


def read_package_scripts(repo: Repository, path: str) -> Iterator[Task]:
    manifest = _load_manifest(repo, path)
    scripts = manifest["scripts"]
    for name, script in scripts.items():
        prerequisites = tuple(hook + name for hook in ("pre", "post") if scripts[hook + name])
        prerequisites += tuple(manifest["wireit"][name]["dependencies"].texts)
        body = manifest["wireit"][name]["command"].text if script.text == "wireit" else ""
        yield Task(name, append_arguments(body or script.text), script.location, prerequisites)


def read_deno_tasks(repo: Repository, path: str) -> Iterator[Task]:
    for name, task in load_json(repo, path)["tasks"].items():
        yield Task(
            name, append_arguments(task.text or task["command"].text), task.location, tuple(task["dependencies"].texts)
        )


def read_nx_targets(repo: Repository, path: str) -> Iterator[Task]:
    for name, target in load_json(repo, path)["targets"].items():
        lines = target["command"].texts + target["options"]["command"].texts + target["options"]["commands"].texts
        prerequisites = tuple(prerequisite.text or prerequisite["target"].text for prerequisite in target["dependsOn"])
        yield Task(name, "\n".join(lines) or OPAQUE, target.location, prerequisites)


PLUGIN = Plugin(
    {
        "package": read_package_json,
        "package_variants": read_package_variant,
        "deno": read_deno_json,
        "pnpm": read_pnpm_workspace,
        "nx": read_nx_project,
        "monorepo": read_monorepo,
    },
    create_resolver=EcmaScriptResolver,
    task_readers={"npm": read_package_scripts, "deno": read_deno_tasks, "nx": read_nx_targets},
)
