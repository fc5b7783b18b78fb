import json
import os
import shutil
import site
import subprocess
import sys
import zipfile

import pytest

from team_creator.version import VERSION
from tests.support import PROJECT_ROOT, copy_sample, run_git

PACKAGED_DIRECTORIES = ("team_creator", "templates")


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    """The wheel, built from a copy of the checkout and unpacked as an installer would."""
    directory = tmp_path_factory.mktemp("wheel")
    source = directory / "source"
    for name in PACKAGED_DIRECTORIES:
        shutil.copytree(PROJECT_ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT_ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    [wheel] = (source / "dist").glob("*.whl")
    zipfile.ZipFile(wheel).extractall(directory / "site")
    return directory / "site"


def run_from_wheel(site_directory, cwd, *arguments):
    # `-S` skips the editable install's hook, so only the wheel can supply the package.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site_directory), *site.getsitepackages()])}
    command = [sys.executable, "-S", "-m", "team_creator", *arguments]
    return subprocess.run(command, cwd=cwd, env=environment, check=True, capture_output=True, text=True).stdout


def test_wheel_generates_team_outside_checkout(site_directory, tmp_path):
    repo = copy_sample("fullstack-monorepo", tmp_path)
    report = json.loads(run_from_wheel(site_directory, repo, "analyze", "--json"))
    assert "pantry-backend" in {agent["name"] for agent in report["agents"]}
    assert "uv run pytest" in (repo / ".claude/agents/pantry-backend.md").read_text()
    assert run_from_wheel(site_directory, repo, "--version") == f"team-creator {VERSION}\n"


def test_wheel_contains_every_tracked_package_file(site_directory):
    tracked = run_git(PROJECT_ROOT, "ls-files", *PACKAGED_DIRECTORIES).splitlines()
    expected = [path if path.startswith("team_creator") else f"team_creator/{path}" for path in tracked]
    assert [path for path in expected if not (site_directory / path).is_file()] == []


@pytest.mark.parametrize("arguments", [["--version"], ["--help"], ["route", "--help"]])
def test_light_commands_import_no_grammar_catalog_or_template(arguments):
    process = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "team_creator", *arguments], capture_output=True, text=True
    )
    assert process.returncode == 0
    assert [name for name in ("tree_sitter", "jinja2", "team_creator.catalog") if name in process.stderr] == []
