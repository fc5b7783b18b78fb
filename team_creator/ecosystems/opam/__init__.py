"""OCaml: dune-project and opam files."""

from team_creator.ecosystems import Manifest, Plugin, make_dependency
from team_creator.extract.build_script import HASH_COMMENTS, LISP_COMMENTS, BuildScript
from team_creator.model.paths import get_basename
from team_creator.scan.repository import Repository


def read_opam(repo: Repository, path: str) -> Manifest:
    script = BuildScript(repo, path, HASH_COMMENTS)
    dependencies = [
        make_dependency(match[1], location, scope="dev" if "with-" in (match[2] or "") else "runtime")
        for block in script.find_blocks(r"(?m)^depends:\s*\[")
        for match, location in script.find_matches(r'"([\w-]++)"\s*+(\{[^{}]*+\})?', block)
    ]
    return Manifest(name=get_basename(path).removesuffix(".opam"), dependencies=dependencies)


def read_dune_project(repo: Repository, path: str) -> Manifest:
    return Manifest(name=BuildScript(repo, path, LISP_COMMENTS).find_first_capture(r"\(name\s+([\w-]+)"))


PLUGIN = Plugin({"dune": read_dune_project, "opam": read_opam})
