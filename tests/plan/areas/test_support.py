import pytest

from team_creator.model.paths import ROOT
from team_creator.model.plan_state import Area
from team_creator.plan.areas.support import (
    SupportArea,
    find_documentation_area,
    find_infrastructure_area,
    find_rejection_reason,
    find_site_directories,
)
from tests.plan.support import make_commits, make_files, make_profile
from tests.support import scan_files, write_files

MANIFEST = "\napiVersion: v1\nkind:"


def find_documentation_in_paths(paths):
    return find_documentation_area(make_profile(paths).repo, frozenset({ROOT, "app"}), set())


def list_infrastructure_patterns(root, files):
    return find_infrastructure_area(scan_files(root, files), frozenset({ROOT}), ()).patterns


@pytest.mark.parametrize(
    ("role", "file_count", "commit_count", "exclusive_count", "expected"),
    [
        ("infrastructure", 11, 0, 0, "it has too few files of its own for a builder"),
        ("infrastructure", 12, 0, 0, ""),
        ("docs", 29, 0, 0, "it has too few files of its own for a builder"),
        ("docs", 30, 0, 0, ""),
        ("docs", 30, 99, 0, ""),
        ("docs", 30, 100, 0, "it seldom changes without the code"),
        ("docs", 30, 1000, 39, "it seldom changes without the code"),
        ("docs", 30, 1000, 40, ""),
    ],
)
def test_find_rejection_reason_requires_files_and_exclusive_commits(
    role, file_count, commit_count, exclusive_count, expected
):
    commits = make_commits(exclusive_count, "a.md") + make_commits(commit_count - exclusive_count, "a.md", "a.py")
    area = SupportArea(Area(role, (role,)), ("/a.md",), file_count)
    assert find_rejection_reason(area, make_profile(["a.md", "a.py"], commits=commits)) == expected


@pytest.mark.parametrize(
    ("page_count", "code_count", "expected"), [(11, 0, set()), (12, 12, {"website"}), (12, 13, set())]
)
def test_find_site_directories_requires_enough_pages(page_count, code_count, expected):
    paths = make_files("website/p{}.md", page_count) | make_files("website/src/c{}.ts", code_count)
    assert find_site_directories(make_profile(paths).repo) == expected


@pytest.mark.parametrize(("page_count", "expected"), [(9, ("/docs/**",)), (10, ("/app/docs/**", "/docs/**"))])
def test_find_documentation_omits_small_manual(page_count, expected):
    paths = make_files("app/docs/p{}.md", page_count) | make_files("docs/p{}.md", 100 - page_count)
    assert find_documentation_in_paths(paths).patterns == expected


@pytest.mark.parametrize(("page_count", "expected"), [(50, ()), (51, ("/wiki/**",))])
def test_find_documentation_requires_majority_of_documents(page_count, expected):
    paths = make_files("wiki/pages/p{}.md", page_count) | make_files("wiki/data/d{}.json", 100 - page_count)
    assert find_documentation_in_paths(paths).patterns == expected


@pytest.mark.parametrize(
    ("page_count", "expected"),
    [(80, ("guide", "api")), (81, ("setup", "api")), (98, ("setup", "api")), (99, ("setup",))],
)
def test_find_documentation_lists_chapters_below_dominant_directory(page_count, expected):
    paths = make_files("docs/guide/p{}.md", page_count - 40) | make_files("docs/guide/setup/p{}.md", 40)
    assert (
        find_documentation_in_paths(paths | make_files("docs/api/p{}.md", 100 - page_count)).area.keywords == expected
    )


@pytest.mark.parametrize(("size", "expected"), [(2048, ("/cluster/**",)), (2049, ())])
def test_find_infrastructure_reads_only_head_of_yaml_file(tmp_path, size, expected):
    assert list_infrastructure_patterns(tmp_path, {"cluster/a.yaml": MANIFEST.rjust(size)}) == expected


@pytest.mark.parametrize(("other_count", "expected"), [(99, ("/cluster/**",)), (100, ())])
def test_find_infrastructure_probes_only_shallowest_directories(tmp_path, other_count, expected):
    files = {"cluster/base/a.yaml": MANIFEST}
    repo = make_profile(files | make_files("d{}/a.yaml", other_count), write_files(tmp_path, files)).repo
    assert find_infrastructure_area(repo, frozenset({ROOT}), ()).patterns == expected


def test_find_documentation_omits_release_copies_from_keywords():
    paths = {path: "" for name in ("guide", "version-v0.3.1", "v2") for path in make_files(f"docs/{name}/p{{}}.md", 12)}
    assert find_documentation_in_paths(paths).area.keywords == ("guide",)
