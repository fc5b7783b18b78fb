"""Read deps.edn and project.clj."""

from team_creator.ecosystems import Manifest, Scope, make_dependency
from team_creator.extract.build_script import LISP_COMMENTS, BuildScript
from team_creator.scan.repository import Repository


def read_project(repo: Repository, path: str) -> Manifest:
    """Return the Clojure manifest at `path`. Dependencies in aliases, profiles and plugins get the `dev` scope."""
    script = BuildScript(repo, path, LISP_COMMENTS)
    dev_spans = list(script.find_blocks(r":(?:aliases|profiles|plugins)\s*[{\[]"))
    dependencies = []
    for match, location in script.find_matches(
        r'(?<![^\s\[{])(?:([\w.-]++)/)?([a-z][\w.-]*+)\s++(?:\{:mvn/version\s+)?"(\d[^"]*)"'
    ):
        if script.text.endswith("defproject ", 0, match.start()):
            continue
        scope: Scope = "dev" if any(start <= match.start() < end for start, end in dev_spans) else "runtime"
        dependencies.append(make_dependency(f"{match[1] or match[2]}:{match[2]}", location, match[3], scope))
    return Manifest(name=script.find_first_capture(r"\(defproject\s+(?:[\w.-]+/)?([\w.-]+)"), dependencies=dependencies)
