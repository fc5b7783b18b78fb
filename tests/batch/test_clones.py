import os
import shutil
import stat

import pytest

from team_creator.batch.clone import check_out_remote
from team_creator.batch.urls import parse_url
from team_creator.errors import InputError
from tests.batch.support import get_statuses, make_repository, read_tree, run_analyze, run_batch, serve_git
from tests.support import commit_files, run_cli, run_git, write_files


def test_clone_yields_same_team_including_history_rules(tmp_path, cache):
    root = make_repository(tmp_path / "shop")
    for number in range(12):
        commit_files(root, {f"app/page{number}.py": "", "app/views.py": f"import flask  # {number}\n"})
        run_git(root, "commit", "-q", "--amend", "--no-edit", f"--date=2024-{number + 1:02}-01T12:00:00Z")
    run_batch(root.as_uri(), "--out", tmp_path / "out")
    assert read_tree(tmp_path / "out/shop") == run_analyze(root, tmp_path / "alone")
    assert "\n?" in run_git(
        next(cache.glob("clones/*/current/shop")), "rev-list", "--objects", "--missing=print", "HEAD"
    )
    run_git(tmp_path, "clone", "-q", "--depth=1", root.as_uri(), "shallow/shop")
    assert read_tree(tmp_path / "out/shop") != run_analyze(tmp_path / "shallow/shop", tmp_path / "no-history")


def test_second_run_fetches_rewritten_history(tmp_path, cache):
    root = make_repository(tmp_path / "shop")
    arguments = (root.as_uri(), "--out", tmp_path / "out")
    assert [run_batch(*arguments)["shop"]["status"] for _ in range(2)] == ["ok", "unchanged"]
    (clone,) = cache.glob("clones/*/current/shop")
    write_files(clone, {".git/kept": "", "package.json": "{}"})
    write_files(root, {"Makefile": "test:\n\tpytest\n"})
    run_git(root, "add", "-A")
    run_git(root, "commit", "-q", "--amend", "--no-edit")
    assert run_batch(*arguments)["shop"]["test_command"] == "make test"
    assert (clone / ".git/kept").exists() and read_tree(clone) == read_tree(root)
    shutil.rmtree(root)
    assert run_batch(*arguments, code=1)["shop"]["reason"].startswith("cannot clone: ")


def test_git_executable_inside_clone_is_not_run(tmp_path, cache, monkeypatch):
    root = write_files(make_repository(tmp_path / "shop"), {"git": f"#!/bin/sh\ntouch {tmp_path}/ran\n"})
    (root / "git").chmod(0o755)
    arguments = (commit_files(root).as_uri(), "--out", tmp_path / "out")
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    assert [run_batch(*arguments)["shop"]["status"] for _ in range(2)] == ["ok", "unchanged"]
    assert not (tmp_path / "ran").exists()


def test_corrupt_clone_is_replaced_without_touching_enclosing_repository(tmp_path):
    root, outer = make_repository(tmp_path / "shop"), make_repository(tmp_path / "outer")
    run_git(outer, "remote", "add", "origin", root.as_uri())
    write_files(outer, {"app/views.py": "unsaved work"})
    arguments = (root.as_uri(), "--dry-run", "--cache", outer / "cache")
    run_batch(*arguments)
    next(outer.glob("cache/clones/*/current/shop/.git/HEAD")).unlink()
    assert get_statuses(run_batch(*arguments)) == {"shop": "ok"}
    assert (outer / "app/views.py").read_text() == "unsaved work"


@pytest.fixture
def use_user_git_config(tmp_path, monkeypatch):
    """A function that activates a git config with a credential store, askpass, a hook and submodule recursion."""
    hook = write_files(tmp_path, {"hooks/post-checkout": f"#!/bin/sh\ntouch {tmp_path}/ran\n"}) / "hooks/post-checkout"
    hook.chmod(0o755)
    settings = f"[credential]\nhelper = store --file {tmp_path}/stored\n[submodule]\nrecurse = true\n"
    write_files(tmp_path, {"gitconfig": f"{settings}[core]\nhooksPath = {hook.parent}\naskPass = {hook}\n"})
    return lambda: monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))


@pytest.mark.parametrize(
    ("userinfo", "login", "allows_blob_fetch"),
    [("me:hunter2%2F$x", "me:hunter2/$x", "true"), ("hunter2", "hunter2:", "false")],
)
def test_url_credentials_are_used_but_not_stored(
    tmp_path, cache, use_user_git_config, userinfo, login, allows_blob_fetch
):
    root = make_repository(tmp_path / "shop")
    run_git(root, "config", "uploadpack.allowFilter", "true")
    run_git(root, "config", "uploadpack.allowAnySHA1InWant", allows_blob_fetch)
    use_user_git_config()
    reports = ("--report", tmp_path / "fleet.html", "--report", tmp_path / "fleet.csv")
    with serve_git(tmp_path, login) as host:
        urls = [f"http://{userinfo}@{host.address}/{name}/.git" for name in ("shop", "gone")]
        results = [run_cli("batch", *urls, "--out", tmp_path / "out", *reports) for _ in range(2)]
    assert "1 ok, 1 failed" in results[0].err and "1 unchanged, 1 failed" in results[1].err
    assert "hunter2" not in repr(results)
    for path in (*tmp_path.rglob("*"), *cache.rglob("*")):
        assert "hunter2" not in path.name and (path.is_dir() or b"hunter2" not in path.read_bytes())
    assert not (tmp_path / "ran").exists()


def test_clone_never_prompts_for_password(tmp_path, use_user_git_config):
    make_repository(tmp_path / "shop")
    use_user_git_config()
    with serve_git(tmp_path, "me:hunter2") as host:
        row = run_batch(f"http://{host.address}/shop/.git", "--dry-run", code=1)["shop"]
    assert "authentication is required" in row["reason"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("is_in_use", [False, True])
def test_replacing_clone_deletes_read_only_objects_as_on_windows(tmp_path, monkeypatch, is_in_use):
    remote, unlink, refused = parse_url(make_repository(tmp_path / "shop").as_uri()), os.unlink, []
    with check_out_remote(remote, tmp_path / "cache") as clone:
        (clone / ".git/HEAD").unlink()
        shutil.copytree(clone, clone.parents[1] / "new")  # as left by an interrupted run

    def unlink_as_on_windows(path, *, dir_fd=None):
        if not os.lstat(path, dir_fd=dir_fd).st_mode & stat.S_IWUSR or (is_in_use and str(path).endswith(".pack")):
            refused.append(path)
            raise PermissionError(13, "Access is denied")
        unlink(path, dir_fd=dir_fd)

    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", unlink_as_on_windows)
        if is_in_use:
            with pytest.raises(InputError, match=r"cannot delete the cached clone .*: Access is denied"):
                check_out_remote(remote, tmp_path / "cache").__enter__()
        else:
            with check_out_remote(remote, tmp_path / "cache") as clone:
                assert run_git(clone, "status", "--short", "--branch").startswith("## main")
    assert refused
