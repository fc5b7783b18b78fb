"""Compare each sample's team with its snapshot. `UPDATE_SNAPSHOTS=1` rewrites the snapshots; review the diff."""

import os
import re
from pathlib import Path

import pytest

from team_creator.catalog.load import load_builtin_catalog
from team_creator.pipeline import Options, analyze, apply
from team_creator.util import frontmatter
from tests.support import SAMPLES_DIRECTORY, copy_sample

NAMES = sorted(path.name for path in SAMPLES_DIRECTORY.iterdir() if path.is_dir())
SNAPSHOTS = Path(__file__).with_name("snapshots")

# Technologies that occur in a sample only in a fixture, example, comment or transitive dependency.
FALSE_POSITIVES = {
    "django-app": {"fastapi", "express"},
    "fullstack-monorepo": {"flask", "vue", "django", "celery"},
    "go-service": {"gin", "echo", "grpc", "kafka"},
    "rails-app": {"sinatra", "react", "mongodb"},
    "rust-workspace": {"actix-web", "django"},
    "small-library": {"flask", "django"},
}


@pytest.fixture(scope="module", params=NAMES)
def repo(request, tmp_path_factory):
    return copy_sample(request.param, tmp_path_factory.mktemp("sample"))


def parse_agents(analysis):
    return [frontmatter.parse_document(output.text) for output in analysis.outputs if output.agent]


def test_team_matches_snapshot(repo):
    analysis = analyze(repo)
    ownership = "".join(f"{rule.pattern} {rule.agent}\n" for rule in analysis.team.ownership)
    texts = [
        f"# {keys['name']} ({keys['tools']})\n{keys['description']}\n\n{body}" for keys, body in parse_agents(analysis)
    ]
    texts += [f"# {output.path}\n{output.text}" for output in analysis.outputs if "/rules/" in output.path]
    text, snapshot = "\n".join([ownership, *texts]), SNAPSHOTS / f"{repo.name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text, encoding="utf-8")
    assert text == snapshot.read_text(encoding="utf-8")


def test_analysis_excludes_false_positives(repo):
    report = analyze(repo).report
    assert FALSE_POSITIVES[repo.name] <= load_builtin_catalog().entries.keys()
    assert not {technology["id"] for technology in report["technologies"]} & FALSE_POSITIVES[repo.name]
    assert not [package for package in report["packages"] if re.search("examples|fixtures|testdata", package["path"])]
    assert not [command for command in report["commands"] if re.search("deploy|release|publish|push", command["run"])]
    assert report["diagnostics"] == []


def test_generic_team_contains_no_repository_path(repo):
    analysis = analyze(repo, Options(generic=True))
    paths = {path for path in (*analysis.profile.repo.files, *analysis.profile.repo.directories) if "/" in path}
    for output in analysis.outputs:
        assert [path for path in paths if path in output.text] == [], output.path


def test_second_run_changes_nothing(repo, tmp_path):
    apply(analyze(repo, Options(out=tmp_path)))
    assert not analyze(repo, Options(out=tmp_path)).update.steps
