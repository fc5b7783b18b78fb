"""Haskell: Cabal, hpack and Stack."""

from team_creator.ecosystems import Manifest, Plugin, make_dependency
from team_creator.ecosystems.control_fields import read_dependency_field
from team_creator.extract.build_script import DASH_COMMENTS, BuildScript
from team_creator.extract.documents import load_yaml
from team_creator.model.paths import get_parent
from team_creator.scan.repository import Repository


def read_cabal(repo: Repository, path: str) -> Manifest:
    script = BuildScript(repo, path, DASH_COMMENTS)
    return Manifest(
        name=script.find_first_capture(r"(?mi)^name:\s*(\S+)"),
        description=script.find_first_capture(r"(?mi)^synopsis:\s*(.+)"),
        dependencies=read_dependency_field(script, "build-depends", "runtime"),
    )


def read_hpack(repo: Repository, path: str) -> Manifest | None:
    if not any(file.suffix == ".hs" for file in repo.list_files_under(get_parent(path))):
        return None
    document = load_yaml(repo, path)
    entries = [*document["dependencies"], *document["library"]["dependencies"]]
    dependencies = [make_dependency(node.text.split()[0], node.location) for node in entries if node.text.strip()]
    return Manifest(name=document["name"].text, dependencies=dependencies)


def read_workspace(repo: Repository, path: str) -> Manifest:
    """Return a manifest for `path` (stack.yaml or cabal.project) whose members are all packages in subdirectories."""
    return Manifest(members=["**"])


PLUGIN = Plugin({"hpack": read_hpack, "cabal": read_cabal, "project": read_workspace})
