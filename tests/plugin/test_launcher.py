"""Test the launcher's CLI selection. test_install.py covers a real install."""

import subprocess
import sys

import pytest

from team_creator.version import VERSION
from tests.plugin.support import copy_project
from tests.support import write_files

DATA = "home/.claude/plugins/data/team-creator-team-creator"


@pytest.fixture
def launch(tmp_path):
    """A function that runs the plugin's launcher from a local marketplace, with `programs` as stubs on PATH."""
    project = copy_project(tmp_path / "project")

    def run_launcher(*arguments, **programs):
        for name, script in programs.items():
            name = name.replace("_", "-")
            (write_files(tmp_path / "bin", {name: f"#!/bin/sh\n{script}\n"}) / name).chmod(0o755)
        env = {"HOME": str(tmp_path / "home"), "PATH": f"{tmp_path / 'bin'}:/usr/bin:/bin:{project / 'plugin/bin'}"}
        launcher = project / "plugin/scripts/launcher.py"
        return subprocess.run([sys.executable, launcher, *arguments], env=env, capture_output=True, text=True)

    return run_launcher


def test_launcher_runs_matching_cli_on_path(launch):
    result = launch(
        "check", "a b", team_creator=f'[ "$1" = --version ] && echo team-creator {VERSION} || {{ echo "$2"; exit 1; }}'
    )
    assert (result.returncode, result.stdout) == (1, "a b\n")


def test_launcher_ignores_other_version_and_asks_before_install(launch, tmp_path):
    result = launch("analyze", team_creator="echo team-creator 0.0.1")
    assert (result.returncode, result.stdout) == (3, "")
    assert f"install it from {tmp_path / 'project'} into {tmp_path / DATA};" in result.stderr
    assert not (tmp_path / DATA).exists()


def test_install_rejects_source_of_other_version(launch, tmp_path):
    write_files(tmp_path, {"project/team_creator/version.py": 'VERSION = "99.0"\n'})
    result = launch("--install")
    assert (result.returncode, "claude plugin update team-creator@team-creator" in result.stderr) == (2, True)


def test_install_without_source_never_uses_package_index(launch, tmp_path):
    (tmp_path / "project/pyproject.toml").unlink()
    result = launch("--install", uv=f"touch {tmp_path}/ran")
    assert (result.returncode, "source is not beside the plugin" in result.stderr) == (2, True)
    assert not (tmp_path / "ran").exists()
