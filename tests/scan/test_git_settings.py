"""No git setting changes the history that `analyze`, `impact` and checkpoints read."""

import subprocess

import pytest

from team_creator.history.log import parse_log, read_log
from team_creator.hook import git as wrapper
from team_creator.hook.impact_history import load_history
from tests.support import commit_files, run_cli, run_git, write_files

# Each changes the output of plain `git log`.
SETTINGS = [
    "diff.orderFile=missing",
    "diff.orderFile=.git/order",
    "diff.ignoreSubmodules=all",
    "diff.relative=true",
    "format.pretty=undefined",
    "i18n.commitEncoding=UTF-16",
    "i18n.logOutputEncoding=ISO-8859-1",
    "log.date=undefined",
    "log.diffMerges=off",
    "log.showRoot=false",
    "trailer.separators=#",
]
LOG_ARGUMENTS = ("log", "-m", "--first-parent", "--name-only", "--format=%s %(trailers:key=Signed-off-by)")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = commit_files(tmp_path_factory.mktemp("shop"), {"README.md": "", "app/a.py": "", "app/z.py": ""})
    run_git(root, "switch", "-qc", "topic")
    write_files(root, {"app/a.py": "1", "app/z.py": "1", ".git/order": "app/z.py\n"})
    run_git(root, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},app/library")
    run_git(root, "add", "app/a.py", "app/z.py")
    run_git(root, "commit", "-qsm", "Add café")
    run_git(root, "switch", "-q", "main")
    run_git(root, "merge", "-q", "--no-ff", "--signoff", "-m", "Merge café", "topic")
    return root


def read_histories(root, cache_path):
    commits, changes = parse_log(read_log(root)), load_history(str(root), "HEAD", str(cache_path))
    assert commits and any(changes)
    return commits, changes, wrapper.run_git(root / "app", *LOG_ARGUMENTS)


def run_unsanitized_git_log(root):
    try:
        return run_git(root / "app", *LOG_ARGUMENTS)
    except subprocess.CalledProcessError, UnicodeDecodeError:
        return None


@pytest.fixture(scope="module")
def baseline_histories(root, tmp_path_factory):
    return read_histories(root, tmp_path_factory.mktemp("cache") / "history"), run_unsanitized_git_log(root)


@pytest.mark.parametrize("setting", SETTINGS)
def test_git_config_setting_does_not_affect_parsed_history(root, baseline_histories, tmp_path, monkeypatch, setting):
    key, _, value = setting.partition("=")
    for name, text in (("COUNT", "1"), ("KEY_0", key), ("VALUE_0", value)):
        monkeypatch.setenv(f"GIT_CONFIG_{name}", text)
    assert read_histories(root, tmp_path / "history") == baseline_histories[0]
    assert run_unsanitized_git_log(root) != baseline_histories[1]


def test_git_replace_ref_does_not_affect_parsed_history(root, baseline_histories, tmp_path):
    run_git(tmp_path, "clone", "-q", root, "clone")
    run_git(clone := tmp_path / "clone", "replace", "--graft", "HEAD")
    assert read_histories(clone, tmp_path / "history") == baseline_histories[0]
    assert run_unsanitized_git_log(clone) != baseline_histories[1]


def test_setting_that_aborts_git_log_is_reported(tmp_path):
    run_git(write_files(tmp_path, {"app.py": "x = 1\n"}), "init", "-q")
    assert run_cli("analyze", tmp_path, "--dry-run", "--json").json["diagnostics"] == []  # no commit yet
    run_git(commit_files(tmp_path), "config", "diff.algorithm", "undefined")
    (diagnostic,) = run_cli("analyze", tmp_path, "--dry-run", "--json").json["diagnostics"]
    assert "no history" in diagnostic["message"] and "diff.algorithm" in diagnostic["message"]
