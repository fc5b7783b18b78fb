"""The git wrapper runs no configured program. Each test also verifies that plain git does run it."""

import os
import subprocess

import pytest

from team_creator.hook import git as wrapper
from team_creator.scan.repository import scan_repository
from tests.support import commit_files, run_git, write_files

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the marker programs are shell scripts")

# (git settings in which `{}` is the marker script, command that would run it)
PROGRAM_SETTINGS = {
    "file monitor": ({"core.fsmonitor": "{}"}, ["ls-files"]),
    "text conversion": ({"diff.x.textconv": "{}"}, ["log", "-p"]),
    "signature check": ({"log.showSignature": "true", "gpg.program": "{}"}, ["log", "--format=%s"]),
}


@pytest.fixture
def root(tmp_path):
    return commit_files(tmp_path / "root", {"a.py": "a\n", ".gitattributes": "*.py diff=x filter=x\n"})


@pytest.fixture
def marker_script(tmp_path):
    path = write_files(tmp_path, {"marker": f"#!/bin/sh\ntouch '{tmp_path}/executed'\n"}) / "marker"
    path.chmod(0o755)
    return path


def has_run(marker_script):
    return marker_script.with_name("executed").exists()


def run_unsanitized_git(root, *arguments):
    environment = {name: value for name, value in os.environ.items() if name != "GIT_NO_LAZY_FETCH"}
    subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False, env=environment)


def sign_head(root):
    headers, _, message = run_git(root, "cat-file", "commit", "HEAD").partition("\n\n")
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----"
    write_files(root.parent, {"commit": f"{headers}\n{signature}\n\n{message}"})
    run_git(root, "update-ref", "HEAD", run_git(root, "hash-object", "-w", "-t", "commit", "../commit").strip())


@pytest.mark.parametrize(("settings", "command"), PROGRAM_SETTINGS.values(), ids=PROGRAM_SETTINGS.keys())
def test_run_git_runs_no_configured_program(root, marker_script, settings, command):
    sign_head(root)
    for key, value in settings.items():
        run_git(root, "config", key, value.format(marker_script))
    assert wrapper.run_git(root, *command)
    assert not has_run(marker_script)
    run_unsanitized_git(root, *command)
    assert has_run(marker_script)


def test_scan_runs_no_clean_filter(root, marker_script):
    run_git(root, "config", "filter.x.clean", str(marker_script))
    write_files(root, {"a.py": "b\n"})
    assert "a.py" in scan_repository(root).files
    assert not has_run(marker_script)
    run_unsanitized_git(root, "diff")
    assert has_run(marker_script)


def test_run_git_does_not_fetch_missing_object(root, marker_script):
    settings = {
        "remote.origin.url": f"ext::{marker_script}",
        "remote.origin.promisor": "true",
        "protocol.ext.allow": "always",
    }
    for key, value in settings.items():
        run_git(root, "config", key, value)
    with pytest.raises(wrapper.GitError):
        wrapper.run_git(root, "cat-file", "-p", "1" * 40)
    assert not has_run(marker_script)
    run_unsanitized_git(root, "cat-file", "-p", "1" * 40)
    assert has_run(marker_script)


def test_scan_ignores_work_tree_overrides(root, tmp_path, monkeypatch):
    other = commit_files(tmp_path / "other", {"secret.py": ""})
    run_git(root, "config", "core.worktree", str(other))
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    assert list(scan_repository(root).files) == [".gitattributes", "a.py"]


def test_run_git_raises_on_timeout(root, tmp_path, monkeypatch):
    (write_files(tmp_path, {"bin/git": "#!/bin/sh\nexec sleep 30\n"}) / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setattr(wrapper, "GIT_TIMEOUT_SECONDS", 0.05)
    with pytest.raises(wrapper.GitError, match="timed out"):
        wrapper.run_git(root, "ls-files")
