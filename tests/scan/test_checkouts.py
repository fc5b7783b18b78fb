"""Scanning each kind of checkout returns the expected files, or an error that names the cause."""

import os
import shutil

import pytest

from team_creator.errors import InputError
from team_creator.scan.reading import MAX_FILE_BYTES
from team_creator.scan.repository import scan_repository
from tests.support import commit_files, run_git, scan_files, write_files

FILES = {".gitignore": "*.log\n", "a.py": "a\n", "lib/b.py": "b\n"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, pipes and names")


def list_paths(root):
    return list(scan_repository(root).files)


def format_diagnostics(repo):
    return [f"{diagnostic.path}: {diagnostic.message}" for diagnostic in sorted(repo.diagnostics)]


@pytest.fixture
def origin(tmp_path):
    return commit_files(tmp_path / "origin", FILES)


def test_scan_lists_tracked_and_untracked_files_only(origin):
    write_files(origin, {"new.py": "", "x.log": "", ".claude/agents/a.md": "", ".team-creator.lock": ""})
    (origin / "a.py").unlink()
    assert list_paths(origin) == [".gitignore", "lib/b.py", "new.py"]


def test_scan_of_subdirectory_applies_ancestor_gitignore(origin):
    assert list_paths(write_files(origin, {"lib/x.log": ""}) / "lib") == ["b.py"]


def test_scan_of_subdirectory_applies_ancestor_attributes(origin):
    attributes = {".gitattributes": "lib/*.py linguist-generated\n/b.js linguist-vendored", "lib/b.js": ""}
    repo = scan_repository(write_files(origin, attributes) / "lib")
    assert {path: file.kind for path, file in repo.files.items()} == {"b.js": "source", "b.py": "generated"}
    assert repo.attributes["b.py", "generated"].location.path == "../.gitattributes"


def test_scan_treats_ignored_directory_as_project(origin):
    assert list_paths(write_files(origin, {"out.log/c.py": ""}) / "out.log") == ["c.py"]


def test_scan_supports_repository_without_commits(tmp_path):
    run_git(write_files(tmp_path, FILES), "init", "-q")
    assert list_paths(tmp_path) == list(FILES)


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_scan_supports_shallow_and_partial_clones(origin, tmp_path, option):
    run_git(origin, "config", "uploadpack.allowFilter", "true")
    run_git(tmp_path, "clone", "-q", option, origin.as_uri(), "clone")
    assert list_paths(tmp_path / "clone") == list(FILES)


def test_scan_lists_and_reports_sparse_files(origin):
    run_git(origin, "sparse-checkout", "set", "other")
    repo = scan_repository(origin)
    assert (list(repo.files), repo.read_text("lib/b.py")) == (list(FILES), "")
    assert format_diagnostics(repo) == [
        ".: sparse checkout: files known by name only: 1",
        "lib/b.py: not read: git tracks it, but it is not checked out",
    ]


def test_scan_treats_worktree_as_separate_repository(origin):
    run_git(origin, "worktree", "add", "-q", "trees/w")
    assert list_paths(origin) == list_paths(origin / "trees/w") == list(FILES)


def test_scan_skips_and_reports_submodule(origin, tmp_path):
    outer = commit_files(tmp_path / "outer", {"c.py": ""})
    run_git(outer, "-c", "protocol.file.allow=always", "submodule", "-q", "add", str(origin), "sub")
    repo = scan_repository(outer)
    assert list(repo.files) == [".gitmodules", "c.py"]
    assert format_diagnostics(repo) == ["sub: left out: a submodule is a repository of its own"]
    assert list_paths(outer / "sub") == list(FILES)


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [("PATH", "", "git could not be started"), ("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", "dubious ownership")],
)
def test_scan_walks_file_system_when_git_fails(origin, monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    repo = scan_repository(write_files(origin, {"x.log": ""}))
    assert (list(repo.files), repo.in_git) == (list(FILES), False)
    assert cause in format_diagnostics(repo)[0]
    assert str(origin) not in format_diagnostics(repo)[0]


def test_scan_walks_file_system_when_index_is_corrupt(origin):
    repo = scan_repository(write_files(origin, {".git/index": "nonsense"}))
    assert list(repo.files) == list(FILES)
    assert "index" in format_diagnostics(repo)[0]


def test_scan_modifies_no_file(origin):
    def get_mtimes():
        return {path: path.stat().st_mtime_ns for path in origin.rglob("*")}

    os.utime(origin / "a.py", (1, 1))
    before = get_mtimes()
    scan_repository(origin)
    assert get_mtimes() == before


@pytest.mark.parametrize(
    ("target", "cause"),
    [("missing", "does not exist"), ("a.py", "is a file"), ("empty", "holds no files"), (".git", "git directory")],
)
def test_scan_rejects_invalid_root(origin, target, cause):
    (origin / "empty").mkdir()
    with pytest.raises(InputError, match=cause):
        scan_repository(origin / target)


@posix_only
@pytest.mark.parametrize("in_git", [True, False])
def test_scan_filters_symlinks_pipes_and_unsafe_names(tmp_path, in_git):
    outside = write_files(tmp_path / "outside", {"secret.py": "secret"})
    root = write_files(tmp_path / "root", {"a b.py": "", "é.py": "", "-x.py": "", "new\nline.py": "", "`x`.py": ""})
    for name, target in {"in": "a b.py", "out": outside / "secret.py", "dir": outside, "no": "x", "loop": "."}.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")
    repo = scan_repository(commit_files(root) if in_git else root)
    assert list(repo.files) == ["-x.py", "a b.py", "in", "é.py"]
    assert sorted(diagnostic.path for diagnostic in repo.diagnostics) == ["`x`.py", "new\\nline.py"]


@posix_only
def test_scan_skips_and_reports_non_utf8_name(tmp_path):
    try:
        write_files(tmp_path, {os.fsdecode(b"\xff.py"): "", "a.py": ""})
    except OSError:
        pytest.skip("this file system refuses such names")
    repo = scan_repository(commit_files(tmp_path))
    assert (list(repo.files), [diagnostic.path for diagnostic in repo.diagnostics]) == (["a.py"], ["\\udcff.py"])


@posix_only
def test_read_text_rejects_escaping_symlink_and_pipe(origin, tmp_path):
    outside = write_files(tmp_path / "outside", {"b.py": "secret"})
    assert scan_repository(origin).read_text("lib/b.py") == "b\n"
    shutil.rmtree(origin / "lib")
    (origin / "lib").symlink_to(outside)
    (origin / "a.py").unlink()
    os.mkfifo(origin / "a.py")
    repo = scan_repository(origin)
    assert repo.read_text("lib/b.py") == repo.read_head("lib/b.py", 9) == repo.read_text("a.py") == ""
    assert format_diagnostics(repo) == [
        "a.py: not read: it is not a regular file",
        "lib/b.py: not read: it leads out of the repository",
    ]


@posix_only
def test_scan_follows_symlinked_root(origin, tmp_path):
    (tmp_path / "link").symlink_to(origin)
    assert scan_repository(tmp_path / "link").read_text("a.py") == "a\n"


def test_read_text_rejects_oversized_file(tmp_path):
    repo = scan_files(tmp_path, {"big.js": b"x" * (MAX_FILE_BYTES + 1)})
    assert (repo.read_text("big.js"), repo.read_head("big.js", 2)) == ("", "xx")
    assert format_diagnostics(repo) == ["big.js: not read: it is larger than 4 MB"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_read_text_normalises_encoding_and_newlines(tmp_path, encoding):
    assert scan_files(tmp_path, {"a.txt": "é\r\nb".encode(encoding)}).read_text("a.txt") == "é\nb"


@pytest.mark.parametrize("threshold", [0, 2**30], ids=["two processes", "one process"])
def test_scan_is_independent_of_git_process_count(tmp_path, monkeypatch, threshold):
    monkeypatch.setattr("team_creator.scan.listing._LARGE_INDEX_BYTES", threshold)
    (tmp_path / "link.py").symlink_to("kept.py")
    commit_files(tmp_path, {"kept.py": "", "gone.py": "", ".gitignore": "ignored.py\n"})
    (tmp_path / "gone.py").unlink()
    write_files(tmp_path, {"new file.py": "", "ignored.py": ""})
    assert list(scan_repository(tmp_path).files) == [".gitignore", "kept.py", "new file.py"]


def test_scan_supports_negated_exclude_patterns(tmp_path):
    write_files(tmp_path, dict.fromkeys(["a.py", "old/b.py", "old/kept.py"], ""))
    assert list(scan_repository(tmp_path, ["/old/**", "!kept.py", "!a.py"]).files) == ["a.py", "old/kept.py"]


def test_classification_is_independent_of_name_prefilter(tmp_path, monkeypatch):
    kinds = {"a.py": "source", "a-min.js": "generated", "a_test.go": "test", "a.spec.yaml": "source", "README": "docs"}
    write_files(tmp_path, dict.fromkeys(kinds, ""))
    for threshold in (0, 100):
        monkeypatch.setattr("team_creator.scan.classify._PREFILTER_MIN_NAMES", threshold)
        assert {path: file.kind for path, file in scan_repository(tmp_path).files.items()} == kinds
