import pytest

from tests.support import copy_sample, run_cli


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return copy_sample("fullstack-monorepo", tmp_path_factory.mktemp("explain"))


def read_cited_line(repo, reason):
    location = reason["evidence"][0]
    return (repo / location["path"]).read_text().splitlines()[location["line"] - 1]


def test_explain_without_name_prints_reason_for_every_role(repo):
    reasons = run_cli("explain", "--json", cwd=repo).json["reasons"]
    assert {(reason["subject"], reason["name"]) for reason in reasons} >= {
        ("agent", "pantry-backend"),
        ("rejected role", "architect"),
    }
    assert all(reason["why"] for reason in reasons)


@pytest.mark.parametrize(
    ("name", "subject", "cited"),
    [("FastAPI", "technology", "fastapi"), ("backend", "agent", "@router."), ("uv run mypy", "command", "mypy")],
)
def test_explain_cites_file_and_line(repo, name, subject, cited):
    reason = run_cli("explain", name, "--path", repo, "--json").json["reasons"][0]
    assert reason["subject"] == subject
    assert cited in read_cited_line(repo, reason)


def test_explain_prints_reason_for_absent_role(repo):
    assert run_cli("explain", "mobile", cwd=repo).out == "mobile (rejected role): no directory shows the mobile app\n"


def test_explain_suggests_closest_name(repo):
    result = run_cli("explain", "fastap", cwd=repo)
    assert (result.code, "did you mean 'fastapi'" in result.err) == (2, True)


def test_explain_graph_prints_dependency_edges(repo):
    lines = run_cli("explain", "--graph", cwd=repo).out.splitlines()
    ids = {text.partition('"')[2].partition("<")[0]: text.strip().partition("[")[0] for text in lines}
    assert lines[0] == "flowchart TD"
    assert f"  {ids['pantry-frontend']} --> {ids['pantry-backend']}" in lines
    assert not (repo / ".claude").exists()
