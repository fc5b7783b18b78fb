import pytest

from team_creator.history.log import MAX_CHANGES, finish_log, parse_log, prefetch_log
from team_creator.scan.repository import scan_repository
from tests.support import commit_files, run_git, write_files


def list_commits(root):
    with prefetch_log(root) as log:
        commits = parse_log(finish_log(scan_repository(root), log))
    return [(entry.subject, entry.paths, sorted(entry.added)) for entry in commits]


@pytest.fixture
def origin(tmp_path):
    root = commit_files(tmp_path / "origin", {"web/a.js": "1", "old/b.py": "1"}, "Start")
    commit_files(root, {"web/a.js": "2", "web/new é\n.js": "1"}, "Add")
    return commit_files(root, {"old/b.py": "2"}, "Edit")


EXPECTED_COMMITS = [("Edit", ("old/b.py",), []), ("Add", ("web/a.js", "web/new é\n.js"), ["web/new é\n.js"])]


def test_log_lists_newest_first_without_root_commit(origin):
    assert list_commits(origin) == EXPECTED_COMMITS


def test_log_of_subdirectory_has_relative_paths(origin):
    assert list_commits(origin / "web") == [("Add", ("a.js", "new é\n.js"), ["new é\n.js"])]


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("--depth=1", []),
        ("--depth=2", EXPECTED_COMMITS[:1]),
        ("--filter=blob:none", EXPECTED_COMMITS),
        ("--filter=tree:0", []),
    ],
)
def test_log_reads_available_commits_of_shallow_and_partial_clones(origin, tmp_path, option, expected):
    run_git(origin, "config", "uploadpack.allowFilter", "true")
    run_git(tmp_path, "clone", "-q", option, origin.as_uri(), "clone")
    assert list_commits(tmp_path / "clone") == expected


def test_log_is_empty_without_repository_or_commits(tmp_path):
    assert list_commits(write_files(tmp_path, {"a.py": ""})) == []
    run_git(tmp_path, "init", "-q")
    assert list_commits(tmp_path) == []


def test_log_is_empty_without_git_executable(origin, monkeypatch):
    repo = scan_repository(origin)
    monkeypatch.setenv("PATH", "")
    with prefetch_log(origin) as log:
        assert (log, finish_log(repo, log)) == (None, "")
    assert any("`git log` failed" in diagnostic.message for diagnostic in repo.diagnostics)


def test_log_ignores_git_config(origin):
    for setting in (
        "grep.patternType=fixed",
        "format.pretty=oneline",
        "color.ui=always",
        "i18n.logOutputEncoding=UTF-16",
    ):
        run_git(origin, "config", *setting.split("="))
    assert list_commits(origin) == EXPECTED_COMMITS


def test_log_excludes_bots_and_merges(origin):
    run_git(origin, "checkout", "-q", "-b", "side")
    for author in ("dependabot[bot] <a@b.c>", "github-actions <a@b.c>", "release-bot <a@b.c>", "Ann Talbot <a@b.c>"):
        run_git(origin, "commit", "-q", "--allow-empty", "--author", author, "-m", author.split(" <")[0])
    run_git(origin, "checkout", "-q", "main")
    run_git(origin, "merge", "-q", "--no-ff", "side")
    assert sorted(subject for subject, _, _ in list_commits(origin)) == ["Add", "Ann Talbot", "Edit"]


def test_log_omits_moves_from_added_and_paths_of_bulk_commits(origin):
    run_git(origin, "mv", "old/b.py", "web/b.py")
    commit_files(origin, message="Move")
    commit_files(origin, {f"bulk/{number}.py": "" for number in range(MAX_CHANGES + 1)}, "Bulk")
    assert list_commits(origin)[:2] == [("Bulk", (), []), ("Move", ("web/b.py",), [])]


def test_log_parses_sign_offs_and_empty_messages(origin):
    run_git(origin, "commit", "-q", "--allow-empty", "--allow-empty-message", "-m", "")
    run_git(origin, "commit", "-q", "--allow-empty", "-s", "-m", "Signed")
    sign_offs = [(entry.subject, entry.signed_off) for entry in parse_log(finish_log(scan_repository(origin)))]
    assert sign_offs == [("Signed", True), ("", False), ("Edit", False), ("Add", False)]


def test_log_may_exceed_pipe_buffer(origin):
    commit_files(origin, message="x" * 100_000)
    assert len(list_commits(origin)[0][0]) == 100_000
