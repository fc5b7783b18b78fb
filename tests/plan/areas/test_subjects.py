import pytest

from team_creator.model.packages import Package
from team_creator.plan.areas.candidate import AreaCandidate
from team_creator.plan.areas.subjects import describe_subject
from tests.plan.support import make_files, make_profile, make_technology, make_unit
from tests.support import write_files


@pytest.mark.parametrize(("python_count", "expected"), [(59, "the back end"), (60, "the Python back end")])
def test_describe_subject_names_dominant_language(python_count, expected):
    area = AreaCandidate(
        [make_unit("app", python_count, domain_weights={"api": 9}), make_unit("proxy", 100 - python_count, ".go")]
    )
    assert describe_subject("backend", area, make_profile()) == expected


@pytest.mark.parametrize(("importer_count", "expected"), [(20, "the Python back end"), (21, "the Flask back end")])
def test_describe_subject_names_dominant_framework(importer_count, expected):
    paths = list(make_files("app/m{}.py", 30))
    stack = (
        make_technology("Flask", "api", paths[:importer_count]),
        make_technology("Django", "api", paths[importer_count:]),
    )
    assert (
        describe_subject(
            "backend", AreaCandidate([make_unit("app", 30, domain_weights={"api": 9})]), make_profile(stack=stack)
        )
        == expected
    )


@pytest.mark.parametrize(
    ("length", "file_count", "expected"),
    [(10, 70, False), (11, 70, True), (80, 70, True), (81, 70, False), (11, 69, False)],
)
def test_describe_subject_quotes_short_summary_of_dominant_directory(length, file_count, expected):
    area = AreaCandidate([make_unit("billing", file_count), make_unit("tax", 100 - file_count)], ["billing", "tax"])
    profile = make_profile(packages=[Package("billing", "pypi", ("billing/setup.py",), description="A" * length)])
    assert ("A" * length in describe_subject("billing", area, profile)) == expected


@pytest.mark.parametrize(
    ("size", "expected"), [(1500, "the tax Go code (Package tax computes rates)"), (1501, "the tax Go code")]
)
def test_describe_subject_reads_only_head_of_file(tmp_path, size, expected):
    files = {"tax/doc.go": "\n// Package tax computes rates.\n".rjust(size)}
    area = AreaCandidate([make_unit("tax", 1, ".go")], ["tax"])
    assert describe_subject("tax", area, make_profile(files, write_files(tmp_path, files))) == expected


@pytest.mark.parametrize(
    ("role", "script_count", "expected"),
    [
        ("admin-client", 19, "the admin and client code (Python)"),
        ("web-client", 19, "the web-client Python code"),
        ("core", 20, "the main Python and TypeScript code"),
    ],
)
def test_describe_subject_separates_joined_names_and_lists_second_language(role, script_count, expected):
    units = [make_unit("admin", 100 - script_count), make_unit("web_client", script_count, ".ts")]
    assert describe_subject(role, AreaCandidate(units, ["admin", "web_client"]), make_profile()) == expected


def test_describe_subject_does_not_call_backend_directory_a_server():
    area = AreaCandidate([make_unit("backend", 30)], ["backend"])
    assert describe_subject("backend", area, make_profile()) == "the backend Python code"


def test_describe_subject_does_not_call_smaller_core_area_main():
    area = AreaCandidate([make_unit("app", 30)], ["app"])
    assert describe_subject("core", area, make_profile(), is_largest=False) == "the remaining Python code"


@pytest.mark.parametrize(("vue_count", "expected"), [(19, "the React web interface"), (20, "the web interface")])
def test_describe_subject_names_no_framework_beside_a_second_one(vue_count, expected):
    units = [make_unit("new", 100, ".ts", domain_weights={"frontend": 100}), make_unit("old", vue_count, ".vue")]
    profile = make_profile(stack=(make_technology("React", "ui-framework", ["new/m0.ts"]),))
    assert describe_subject("frontend", AreaCandidate(units), profile) == expected
