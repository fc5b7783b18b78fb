import os

import pytest

from tests.support import run_cli

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, pipes and signals")

SHOP = {
    "package.json": {"name": "shop", "scripts": {"test": "jest"}, "dependencies": {"express": "^5.1.0"}},
    "src/app.js": "const express = require('express');\nmodule.exports = express();\n",
    "src/app.test.js": "test('starts', () => require('./app'));\n",
}


def run_analyze(root, *flags):
    result = run_cli("analyze", root, "--json", *flags)
    assert result.code == 0, result.err
    return result.json


def list_commands(report, kind="test"):
    return [command["run"] for command in report["commands"] if command["kind"] == kind]


def get_technology_versions(report):
    return {technology["id"]: technology["versions"] for technology in report["technologies"]}


def read_team_files(root):
    """Return {relative path: text} for the lock file and each file under `.claude` in `root`."""
    files = [*(root / ".claude").rglob("*"), root / ".team-creator.lock"]
    return {file.relative_to(root).as_posix(): file.read_text("utf-8") for file in files if file.is_file()}
