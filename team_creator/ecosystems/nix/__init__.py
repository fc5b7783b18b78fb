"""Nix: the inputs of flake.nix."""

from team_creator.ecosystems import Manifest, Plugin, make_dependency
from team_creator.extract.build_script import HCL_COMMENTS, BuildScript
from team_creator.scan.repository import Repository


def read_flake(repo: Repository, path: str) -> Manifest:
    script = BuildScript(repo, path, HCL_COMMENTS)
    inputs = script.find_matches(r'\burl\s*=\s*"(?:github|gitlab):[\w.-]+/([\w.-]+)')
    return Manifest(dependencies=[make_dependency(match[1], location, scope="dev") for match, location in inputs])


PLUGIN = Plugin({"flake": read_flake})
