"""A repository's own tools accept the generated files. Those from npm run only under `scripts/test-hosts`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from team_creator.model.output import CONFIG_FILE, LOCK_FILE, Output
from team_creator.render.markdown_layout import lay_out_markdown
from team_creator.render.outputs import HOSTS
from team_creator.util.frontmatter import format_document, parse_document
from team_creator.util.json_text import MAX_WIDTH, format_json
from tests.cli.shop import run_analyze
from tests.render.hosts.support import SAMPLE_NAMES, create_pantry_team
from tests.support import commit_files, copy_sample, run_cli, run_git, write_files
from tests.write.support import read_tree

ALL_HOSTS = [f"--host={host}" for host in HOSTS]
# Line length, section tags and the missing title.
STYLE_RULES = ("MD013", "MD033", "MD041")

FITTING_ITEM = "x" * (MAX_WIDTH - len('  "a": [""]'))
JSON_CASES = {
    "array at the width": ({"a": [FITTING_ITEM]}, f'{{\n  "a": ["{FITTING_ITEM}"]\n}}\n'),
    "comma exceeds the width": (
        {"a": [FITTING_ITEM], "b": {}},
        f'{{\n  "a": [\n    "{FITTING_ITEM}"\n  ],\n  "b": {{}}\n}}\n',
    ),
    "wide characters": (["語" * 39], f'[\n  "{"語" * 39}"\n]\n'),
    "one record": ([{"a": 1, "b": None}], '[{ "a": 1, "b": null }]\n'),
    "table": ([[1, 2], [3, 4]], "[\n  [1, 2],\n  [3, 4]\n]\n"),
    "numbers fill lines": ([10**9] * 7, f"[\n  {'1000000000, ' * 5}1000000000,\n  1000000000\n]\n"),
}
MARKDOWN_CASES = {
    "heading and list": ("## A\nText:\n- a\n- b\nEnd\n\n\n", "## A\n\nText:\n\n- a\n- b\n\nEnd\n"),
    "HTML block": ("<role>\nA *\n- b\n</role>\n", "<role>\nA *\n- b\n</role>\n"),
    "tag that is not HTML": ("<a_b>\n- b\n</a_b>\n", "<a_b>\n\n- b\n\n</a_b>\n"),
    "code block": ("A\n```sh\n# a\n\n\n- b\n```\nB\n", "A\n\n```sh\n# a\n\n\n- b\n```\n\nB\n"),
    "markup in prose": ("- Edit __init__.py\n", "<!-- prettier-ignore -->\n- Edit __init__.py\n"),
    "markup in code": ("1. **Edit** `__init__.py` and a_b\n", "1. **Edit** `__init__.py` and a_b\n"),
}
KEYS = {"a": 'say "it\'s"', "b": 'C:\\ "x"\n', "c": ["yes", "1", "", [], {"d": [True], "*": None}], "e": "é: x"}


@pytest.mark.parametrize(("value", "expected"), JSON_CASES.values(), ids=JSON_CASES)
def test_format_json_returns_expected_text(value, expected):
    assert (format_json(value), json.loads(expected)) == (expected, value)


@pytest.mark.parametrize(("text", "expected"), MARKDOWN_CASES.values(), ids=MARKDOWN_CASES)
def test_lay_out_markdown_returns_expected_text(text, expected):
    assert lay_out_markdown(Output("a.md", text), uses_markdownlint=False).text == expected


def test_format_document_keeps_values():
    assert parse_document(format_document(KEYS, ""))[0] == KEYS


@pytest.fixture(scope="module")
def script_paths(tmp_path_factory):
    root, _ = create_pantry_team(tmp_path_factory.mktemp("team"))
    return sorted(root.glob(".claude/hooks/*.py"))


PYTHON_TOOLS = {
    "ruff format": (["ruff", "format", "--isolated", "--check"], 0),
    "ruff check": (["ruff", "check", "--isolated", "--extend-select=E,I,D,S,ANN,T20"], 0),
    "black": (["black", "--check", "--fast", "--no-cache", "--workers=1"], 0),
    "mypy": (["mypy", "--strict", "--no-site-packages"], 0),
    "pytest": (["pytest", "--doctest-modules", "--ignore-glob=*.json", "."], pytest.ExitCode.NO_TESTS_COLLECTED),
}


@pytest.mark.parametrize(("argv", "exit_code"), PYTHON_TOOLS.values(), ids=PYTHON_TOOLS)
def test_python_tool_accepts_hook_scripts(script_paths, tmp_path, argv, exit_code):
    files = {path.name: path.read_text() for path in script_paths}
    assert len(files) > 1
    write_files(tmp_path, files)
    arguments = [] if "." in argv else files
    result = subprocess.run([sys.executable, "-m", *argv, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == exit_code, result.stdout + result.stderr


def run_npm_tool(root, program, *arguments):
    executable = Path(os.environ["TEAM_CREATOR_HOSTS"], "node_modules", ".bin", program)
    result = subprocess.run([executable, *arguments], cwd=root, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def list_new_files(root, suffix=""):
    return [path for path in run_git(root, "ls-files", "--others").splitlines() if path.endswith(suffix)]


@pytest.mark.hosts
def test_prettier_agrees_with_expected_texts(tmp_path):
    files = {f"{index}.json": text for index, (_, text) in enumerate(JSON_CASES.values())}
    files |= {f"{index}.md": text for index, (_, text) in enumerate(MARKDOWN_CASES.values())}
    write_files(tmp_path, files | {"keys.md": format_document(KEYS, "")})
    run_npm_tool(tmp_path, "prettier", "--check", ".")


@pytest.mark.hosts
def test_npm_tools_accept_every_sample_team(tmp_path):
    paths = []
    for name in SAMPLE_NAMES:
        root = commit_files(copy_sample(name, tmp_path / name))
        run_analyze(root, "--plugin", str(root / "exported"), "--name=exported")
        run_analyze(root, *ALL_HOSTS, "--debugger")
        paths += [root / path for path in list_new_files(root)]
    run_npm_tool(tmp_path, "prettier", "--no-config", "--check", "--ignore-unknown", *paths)
    run_npm_tool(tmp_path, "prettier", "--no-config", "--check", "--parser=json", *tmp_path.rglob(LOCK_FILE))
    markdown_paths = [path for path in paths if path.suffix == ".md"]
    run_npm_tool(tmp_path, "markdownlint", "--disable", *STYLE_RULES, "--", *markdown_paths)


@pytest.mark.hosts
def test_markdownlint_accepts_team_in_repository_that_configures_it(tmp_path):
    files = {".markdownlint.json": "{}\n", "AGENTS.md": "# Pantry\n"}
    root, _ = create_pantry_team(tmp_path, *ALL_HOSTS, files=files)
    run_npm_tool(root, "markdownlint", "AGENTS.md", *list_new_files(root, ".md"))
    run_npm_tool(root, "prettier", "--check", "AGENTS.md", *list_new_files(root, ".md"))


@pytest.mark.hosts
def test_team_reformatted_with_custom_prettier_options_has_no_drift(tmp_path):
    root, _ = create_pantry_team(tmp_path, *ALL_HOSTS, "--debugger")
    options = ("--write", "--use-tabs", "--tab-width=4", "--single-quote", "--prose-wrap=always", "--print-width=60")
    generated = read_tree(root)
    run_npm_tool(root, "prettier", *options, "--ignore-unknown", *list_new_files(root))
    run_npm_tool(root, "prettier", *options, "--parser=json", LOCK_FILE)
    formatted = read_tree(root)
    assert formatted != generated
    assert {change["action"] for change in run_analyze(root).json["changes"]} == {"unchanged"}
    assert (read_tree(root), run_cli("check", root).code) == (formatted, 0)
    write_files(root, {CONFIG_FILE: 'prefix = "shop-"\n'})
    actions = {change["action"] for change in run_analyze(root).json["changes"]}
    assert "updated" in actions and actions <= {"created", "updated", "removed", "unchanged"}
