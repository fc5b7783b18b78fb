"""Shared test helpers that create files and git repositories and run the CLI."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from team_creator.catalog.load import load_catalog
from team_creator.cli.main import main
from team_creator.extract.syntax.reader import read_modules
from team_creator.model.plan_state import PlanState
from team_creator.profile.build import build_profile
from team_creator.profile.stack.facts import find_facts
from team_creator.profile.stack.find import find_stack
from team_creator.scan.repository import Repository, scan_repository
from team_creator.schemas.config import Config

needs_make = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")

PROJECT_ROOT = Path(__file__).parent.parent
SAMPLES_DIRECTORY = PROJECT_ROOT / "sample_repos"


def write_files(root, files):
    """Write `files` ({path: text, bytes or JSON value}) under `root`, and return `root`."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def run_git(root, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True, text=True).stdout


def commit_files(root, files=None, message="Change"):
    """Write `files` under `root` and commit all changes, initialising the repository if needed. Return `root`."""
    write_files(root, files or {})
    if not (root / ".git").exists():
        run_git(root, "init", "-q", "-b", "main")
    run_git(root, "add", "-A")
    run_git(root, "commit", "-q", "--allow-empty", "-m", message)
    return root


def copy_sample(name, directory):
    """Copy the sample repository `name` into `directory`, and return the path of the copy."""
    return Path(shutil.copytree(SAMPLES_DIRECTORY / name, directory / name))


def scan_files(root, files) -> Repository:
    return scan_repository(write_files(root, files))


def profile_files(root, files):
    return build_profile(scan_files(root, files), Config(), PlanState())


@dataclass
class CliResult:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run_cli(*arguments, cwd=None, stdin=""):
    """Run the CLI in this process with `arguments`, and return its exit code and output."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    stdin_stream = io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
    with (
        contextlib.chdir(cwd or os.getcwd()),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch.object(sys, "stdin", stdin_stream),
    ):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as system_exit:
            code = system_exit.code or 0
    return CliResult(code, out.getvalue(), err.getvalue())


def detect_stack(repo, packages, extra=None):
    catalog = load_catalog(extra or {})
    return find_stack(repo, catalog, packages, read_modules(repo), find_facts(repo, catalog))
