"""Plant a made-up secret in every source of text, and search every output for it."""

import json
import re
import subprocess
import sys

import pytest

from team_creator.model.output import GUARD_FILE
from team_creator.render.outputs import HOSTS
from tests.support import commit_files, run_cli, run_git, write_files

SECRET_PATTERN = r"notReal7\w*"
CONFIG = """
templates = "templates"

[[commands]]
kind = "typecheck"
run = "DATABASE_URL=postgres://app:notReal7Config@db/test uv run mypy ."

[[commands]]
kind = "lint"
replaces = "lint --token notReal7Diagnostic"

[roles.reviewer]
description = "Reviews changes. API_KEY=notReal7Description"
notes = ["Connect with `mysql -u app -pnotReal7Note shop`."]
allow_commands = ["redis-cli -a notReal7Allowed ping"]

[[notes]]
role = "reviewer"
text = "The database is at app:notReal7Text@tcp(db)/shop."
path = "CONTRIBUTING.md"
quote = "SECRET_ENV=notReal7Guide"
"""
DEFAULTS = '[[commands]]\nkind = "build"\nrun = "API_TOKEN=notReal7Defaults uv build"\n'
FILES = {
    "team-creator.toml": CONFIG,
    "templates/agents/builder.md.j2": "Use DB_PASSWORD=notReal7Template. {{ agent.commands }}",
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["flask @ https://app:notReal7Url@example.com/flask.zip"]\n'
    '[dependency-groups]\ndev = ["pytest", "ruff", "mypy"]\n',
    "uv.lock": "version = 1\n",
    "Makefile": "format:\n\tAPI_KEY=notReal7Recipe ruff format .\n",
    "CONTRIBUTING.md": "# Lint\n\n```sh\nSECRET_ENV=notReal7Guide uv run ruff check .\n```\n",
    ".github/workflows/ci.yml": "on: push\njobs:\n  test:\n    env:\n      DATABASE_URL: postgres://app:notReal7Env@db/test\n"
    "    steps:\n      - run: SECRET_ENV=notReal7Step uv run pytest\n",
    ".env.example": "DB_PASSWORD=notReal7Dotenv\n",
    "web/package.json": {
        "scripts": {"test": "API_TOKEN=notReal7Script vitest run"},
        "dependencies": {"react": "git+https://app:notReal7Version@example.com/react.git#19", "vitest": "^3"},
    },
    "broken/package.json": '{"password": "notReal7Syntax", <<<',
    ".claude/agents/own.md": "---\nname: own\ndescription: Logs in with password=notReal7Agent\n---\nHelp.\n",
    **{f"shop/part{index}.py": "import flask\n" for index in range(10)},
    **{f"tests/test_part{index}.py": "def test_part(): ...\n" for index in range(10)},
    **{f"web/src/Part{index}.tsx": "import React from 'react'\n" for index in range(10)},
}
REPORT = "# Login fails\n\n## Root cause\n\nThe default in `os.getenv('DB_PASSWORD', 'notReal7Report')` is used.\n"


@pytest.fixture
def root(tmp_path):
    return commit_files(tmp_path / "shop", FILES)


def test_no_output_contains_a_secret(root, tmp_path):
    run_git(root, "config", "user.name", "Test")
    run_git(root, "config", "user.email", "test@example.com")
    write_files(tmp_path, {"defaults.toml": DEFAULTS})
    host_options = [f"--host={host}" for host in HOSTS]
    invocations = [
        ["analyze", "--debugger", "--config", str(tmp_path / "defaults.toml"), *host_options],
        ["analyze", "--json"],
        ["analyze", "--plugin", str(tmp_path / "plugin")],
        ["check", "--json"],
        *(["explain", name, "--json"] for name in ("test", "typecheck", "reviewer", "react", "flask")),
        ["note", "list", "--json"],
        ["report", "save"],
        ["jira", "prepare", "--json"],
        ["checkpoint", "create", "--agent", "own", "--message", "Set <password>notReal7Message</password>"],
        ["batch", str(root), "--dry-run", "--json", "--report", str(tmp_path / "batch.html")],
    ]
    outputs = {}
    for argv in invocations:
        result = run_cli(*argv, cwd=root, stdin=REPORT)
        assert result.code in (0, 1), (argv, result.err)
        outputs[" ".join(argv)] = result.out + result.err
    outputs["git notes"] = run_git(root, "log", "--notes=*", "--format=%N")
    inputs = {tmp_path / "defaults.toml", *(root / name for name in FILES)}
    for path in tmp_path.rglob("*"):
        if path.is_file() and path not in inputs and ".git" not in path.parts:
            outputs[str(path.relative_to(tmp_path))] = path.read_text()

    assert {"batch.html", "shop/.team-creator.lock"} <= outputs.keys()
    assert "[REDACTED]" in outputs["git notes"]
    assert {name: leaks for name, text in outputs.items() if (leaks := re.findall(SECRET_PATTERN, text))} == {}


def test_error_message_omits_a_secret(root):
    write_files(root, {"team-creator.toml": '[[commands]]\nkind = "test"\nrun = ["API_KEY=notReal7Error pytest"]\n'})
    result = run_cli("analyze", cwd=root)
    assert result.code == 2
    assert "notReal7" not in result.err


def test_redacted_command_passes_guard_and_verify(tmp_path, monkeypatch):
    run = 'API_KEY="${API_KEY}" pytest'
    config = '[[commands]]\nkind = "test"\nrun = "API_KEY=notReal7Value pytest"\n'
    root = commit_files(
        tmp_path / "shop", {"team-creator.toml": config, **{f"shop/part{n}.py": "x = 1\n" for n in range(10)}}
    )
    write_files(tmp_path, {"bin/pytest": '#!/bin/sh\n[ "$API_KEY" = fromEnvironment ]\n'})
    (tmp_path / "bin/pytest").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    monkeypatch.setenv("API_KEY", "fromEnvironment")
    run_cli("analyze", cwd=root)

    reviewer_text = (root / ".claude/agents/shop-reviewer.md").read_text()
    assert run in reviewer_text
    assert "needs `API_KEY`" in reviewer_text
    event = {"agent_type": "shop-reviewer", "cwd": str(root), "tool_name": "Bash", "tool_input": {"command": run}}
    assert (
        subprocess.check_output([sys.executable, root / GUARD_FILE], input=json.dumps(event), text=True).strip() == ""
    )
    assert run_cli("verify", "--yes", cwd=root).code == 0
    monkeypatch.delenv("API_KEY")
    assert run_cli("verify", "--yes", cwd=root).code == 1
