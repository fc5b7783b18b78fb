"""Every kind of checkout yields the same team, or a one-line error that names the cause."""

import os
import shutil

import pytest

from tests.robustness.support import (
    SHOP,
    get_technology_versions,
    list_commands,
    posix_only,
    read_team_files,
    run_analyze,
)
from tests.support import commit_files, run_cli, run_git, write_files


def make_cloner(*options):
    def create_clone(origin, root):
        run_git(origin, "config", "uploadpack.allowFilter", "true")
        run_git(origin, "clone", "-q", *options, origin.as_uri(), str(root))

    return create_clone


def clone_with_worktree(origin, root):
    make_cloner()(origin, root)
    run_git(root, "worktree", "add", "-q", ".claude/worktrees/w")


def clone_with_empty_submodule(origin, root):
    make_cloner()(origin, root)
    (root / "lib").mkdir()
    run_git(root, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")


CHECKOUT_FACTORIES = {
    "no git": lambda origin, root: write_files(root, SHOP),
    "no commits": lambda origin, root: run_git(write_files(root, SHOP), "init", "-q"),
    "shallow": make_cloner("--depth=1"),
    "no blobs": make_cloner("--filter=blob:none"),
    "no trees": make_cloner("--filter=tree:0"),
    "autocrlf": make_cloner("--config", "core.autocrlf=true"),
    "a detached worktree": lambda origin, root: run_git(origin, "worktree", "add", "-q", "--detach", str(root)),
    "a worktree with a missing repository": lambda origin, root: write_files(
        root, SHOP | {".git": "gitdir: ../gone\n"}
    ),
    "a nested worktree": clone_with_worktree,
    "an empty submodule": clone_with_empty_submodule,
}


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    root = commit_files(tmp_path_factory.mktemp("origin"), {"package.json": "{}"})
    return commit_files(root, SHOP)


@pytest.mark.parametrize("create", CHECKOUT_FACTORIES.values(), ids=CHECKOUT_FACTORIES)
def test_every_checkout_kind_generates_same_files(origin, tmp_path, create):
    root = tmp_path / "out/tests/node_modules/my $shop [é]"  # ancestor directory names must not affect the result
    create(origin, root)
    run_analyze(origin, "--out", tmp_path / "expected")
    run_analyze(root, "--out", tmp_path / "actual")
    assert read_team_files(tmp_path / "actual") == read_team_files(tmp_path / "expected")


@pytest.mark.parametrize(
    "files",
    [{"README.md": "# Notes\n", "docs/a.md": "# A\n"}, {"data/a.csv": "a,b\n"}, {"a.py": ""}, {"a.bin": b"\0\xff"}],
    ids=["docs", "data", "one file", "binary"],
)
def test_minimal_repository_gets_valid_team_without_commands(tmp_path, files):
    report = run_analyze(commit_files(tmp_path / "minimal", files))
    assert (0 < len(report["agents"]) <= 3, report["commands"]) == (True, [])
    assert run_cli("check", tmp_path / "minimal").code == 0


@posix_only
@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    ("target", "expected"),
    [("meta/npm.json", ["npm test"]), ("ignored.json", []), ("../outside.json", []), (".claude/npm.json", [])],
)
def test_symlinked_manifest_is_read_only_if_target_is_scanned(tmp_path, in_git, target, expected):
    root = write_files(tmp_path / "shop", {"a.js": "", ".gitignore": "ignored.json\n", target: SHOP["package.json"]})
    (root / "package.json").symlink_to(target)
    assert list_commands(run_analyze(commit_files(root) if in_git else root)) == expected


@posix_only
def test_symlinked_document_is_read_but_symlinked_code_is_skipped(tmp_path):
    write_files(tmp_path, {"go.mod": "module a", "a.go": "", "meta/page.txt": "```sh\ngo test -tags slow ./...\n```\n"})
    (tmp_path / "AGENTS.md").symlink_to("meta/page.txt")
    (tmp_path / "b.py").symlink_to("a.go")
    report = run_analyze(commit_files(tmp_path))
    assert (list_commands(report)[0], [language["name"] for language in report["languages"]]) == (
        "go test -tags slow ./...",
        ["Go"],
    )


def replace_path(root, name, create):
    path = root / name
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    create(path)


SPECIAL_FILE_FACTORIES = {
    "pipe": lambda path: os.mkfifo(path),
    "device": lambda path: path.symlink_to("/dev/zero"),
    "loop": lambda path: path.symlink_to(path.name),
}


@pytest.fixture(scope="module")
def analyzed_repository(tmp_path_factory):
    root = commit_files(tmp_path_factory.mktemp("team"), SHOP)
    run_analyze(root)
    return root


@posix_only
@pytest.mark.parametrize("create", SPECIAL_FILE_FACTORIES.values(), ids=SPECIAL_FILE_FACTORIES)
@pytest.mark.parametrize(
    "name", ["team-creator.toml", ".team-creator.lock", ".claude/settings.json", ".claude/agents/shop-reviewer.md"]
)
def test_special_file_at_team_path_is_reported(analyzed_repository, tmp_path, name, create):
    root = shutil.copytree(analyzed_repository, tmp_path / "shop")
    replace_path(root, name, create)
    analyzed, checked = run_cli("analyze", root), run_cli("check", root)
    assert (analyzed.code in (1, 2), name in analyzed.err, name in checked.out + checked.err) == (True, True, True)


@posix_only
@pytest.mark.parametrize(
    "name",
    [".gitignore", ".gitattributes", ".mailmap", ".git/HEAD", ".git/config", ".git/index", "README.md", "yarn.lock"],
)
def test_named_pipe_in_repository_does_not_block(analyzed_repository, tmp_path, name):
    root = shutil.copytree(analyzed_repository, tmp_path / "shop")
    replace_path(root, name, os.mkfifo)
    assert list_commands(run_analyze(root)) == ["npm test"]


@posix_only
def test_git_executable_in_repository_is_not_run(tmp_path, monkeypatch):
    commit_files(tmp_path, SHOP | {"git": "#!/bin/sh\n: > ran\n"})
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    assert (run_analyze(tmp_path)["diagnostics"], (tmp_path / "ran").exists()) == ([], False)


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_analyze_supports_all_encodings_and_newlines(tmp_path, encoding, newline):
    files = {
        "requirements.txt": "# web\nflask==3.0\n",
        "Makefile": "# checks\ntest:\n\tpytest\n",
        ".gitignore": "*.log\n*.rb\n",
        "team-creator.toml": '# ours\nprefix = "mine"\n',
    }
    encoded = {name: text.replace("\n", newline).encode(encoding) for name, text in files.items()}
    report = run_analyze(write_files(tmp_path, encoded | {"app.py": "import flask\n", "ignored.rb": ""}))
    assert (report["project"], get_technology_versions(report)["flask"], len(report["languages"])) == (
        "mine",
        ["3.0"],
        1,
    )
    assert "make test" in list_commands(report)
