"""Helm: Chart.yaml."""

from team_creator.ecosystems import Manifest, Plugin, make_dependency
from team_creator.extract.documents import load_yaml
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository


def read_chart(repo: Repository, path: str) -> Manifest:
    chart, directory = load_yaml(repo, path), get_parent(path)
    dependencies, links = [], []
    for entry in (*chart["dependencies"], *load_yaml(repo, join_path(directory, "requirements.yaml"))["dependencies"]):
        if entry["repository"].text.startswith("file://"):
            links.append(join_path(directory, entry["repository"].text.removeprefix("file://")))
        else:
            dependencies.append(make_dependency(entry["name"].text, entry.location, entry["version"].text))
    return Manifest(
        name=chart["name"].text, description=chart["description"].text, dependencies=dependencies, links=links
    )


PLUGIN = Plugin({"chart": read_chart})
