import os
import subprocess
import sys

import pytest

from tests.support import commit_files, run_cli, run_git, write_files


def run_route(*arguments, cwd):
    return [(file["path"], file["agent"]) for file in run_cli("route", *arguments, "--json", cwd=cwd).json["files"]]


def test_route_returns_owners_of_files_and_directories(root):
    result = run_cli("route", "backend/app/models/new.py", "README.md", "web/src/client/sdk.ts", "backend", cwd=root)
    assert result.out.splitlines() == [
        "db          backend/app/models/new.py",
        "(no owner)  README.md",
        "web         web/src/client/sdk.ts (generated)",
        "api         backend/",
        "db          backend/",
    ]


def test_route_resolves_relative_absolute_and_symlinked_paths(root):
    (root / "backend/link.ts").symlink_to("../web/src/App.tsx")
    assert run_route("app/main.py", "../README.md", "web/src/index.ts", "link.ts", cwd=root / "backend") == [
        ("backend/app/main.py", "api"),
        ("README.md", None),
        ("web/src/index.ts", "web"),
        ("web/src/App.tsx", "web"),
    ]
    assert run_route(root / "web/new.ts", cwd=root.parent) == [("web/new.ts", "web")]


def test_diff_includes_committed_and_uncommitted_branch_changes(root):
    run_git(root, "branch", "feature")
    commit_files(root, {"services/only-on-main.go": ""})
    run_git(root, "switch", "-q", "feature")
    commit_files(root, {"backend/committed.py": ""})
    write_files(root, {"web/staged.ts": ""})
    run_git(root, "add", "-A")
    write_files(root, {"backend/app/main.py": "new\n", "web/néw file.ts": "", "web/src/App.tsx": "old\r\n"})
    os.utime(root / "README.md", (1, 1))
    (root / "backend/manage.py").unlink()

    assert [path for path, _ in run_route("--diff", "main", cwd=root / "web")] == [
        "backend/app/main.py", "backend/committed.py", "backend/manage.py", "web/néw file.ts", "web/staged.ts",
    ]  # fmt: skip
    assert run_route("--diff", "main...feature", cwd=root) == [("backend/committed.py", "api")]
    assert run_route("--diff", "main~1..main", cwd=root) == [("services/only-on-main.go", "services")]


def test_diff_is_relative_to_team_in_subdirectory(root, tmp_path):
    (root / ".git").rename(tmp_path / "set-aside")
    commit_files(tmp_path, {".gitignore": "set-aside"})
    commit_files(tmp_path, {"shop/web/a.ts": "", "web/b.ts": ""})
    write_files(tmp_path, {"shop/backend/manage.py": "edited\n", "web/b.ts": "edited"})
    assert run_route("--diff", "HEAD~1", cwd=root) == [("backend/manage.py", "api"), ("web/a.ts", "web")]


def test_diff_runs_no_git_filter(root, tmp_path):
    commit_files(root, {".gitattributes": "* filter=x diff=x"})
    for key in ("filter.x.clean", "diff.x.textconv", "diff.external"):
        run_git(root, "config", key, f"touch {tmp_path}/ran; cat")
    write_files(root, {"backend/app/main.py": "new\n"})
    assert run_route("--diff", "HEAD", cwd=root) == [("backend/app/main.py", "api")]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "directory", "message"),
    [
        (["--diff", "nope"], ".", "no commit 'nope'"),
        (["--diff=--output=x"], ".", "no commit '--output=x'"),
        (["--diff", "HEAD", "README.md"], ".", "not both"),
        (["../elsewhere.py"], ".", "is outside"),
        (["x.py"], "..", "run `team-creator analyze` first"),
    ],
)
def test_invalid_usage_exits_2(root, arguments, directory, message):
    result = run_cli("route", *arguments, cwd=root / directory)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_route_imports_no_grammar_catalog_or_template():
    code = "import sys, team_creator.cli.route; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "team_creator.route.owners" in loaded
    assert not {"tree_sitter", "jinja2", "team_creator.catalog"}.intersection(loaded)
