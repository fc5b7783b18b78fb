"""dbt: dbt_project.yml and its package lists."""

from team_creator.ecosystems import Manifest, Plugin, make_dependency, parse_repository_name
from team_creator.extract.documents import load_yaml
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository


def read_project(repo: Repository, path: str) -> Manifest:
    directory = get_parent(path)
    entries = [
        entry
        for name in ("packages.yml", "dependencies.yml")
        for entry in load_yaml(repo, join_path(directory, name))["packages"]
    ]
    return Manifest(
        name=load_yaml(repo, path)["name"].text,
        dependencies=[
            make_dependency(parse_repository_name(source), entry.location, ",".join(entry["version"].texts))
            for entry in entries
            if (source := entry["package"].text or entry["git"].text)
        ],
        links=[join_path(directory, entry["local"].text) for entry in entries if entry["local"]],
    )


PLUGIN = Plugin({"project": read_project})
