import json

import pytest

from team_creator.config.plugin_name import derive_plugin_name, is_reserved_name
from tests.cli.shop import run_analyze
from tests.client.harness import Client
from tests.support import run_cli, write_files

REPLACEMENTS = {
    "agent-skills": "agent-skills-team",
    "inline": "inline-team",
    "healthcare": "healthcare-team",
    "financial-services-plugins": "financial-services-plugins-team",
    "claude": "agent-team",
    "claude-agent-sdk": "agent-sdk",
    "claude-inline": "inline-team",
    "anthropic-sdk": "sdk",
    "anthropics-tools": "tools",
    "cc-plugin-lint": "lint",
    "claudeai-sync": "sync",
    "my-official-claude": "my-official",
    "unofficial-claudex": "agent-team",
}


@pytest.mark.parametrize(("name", "replacement"), REPLACEMENTS.items())
def test_reserved_name_is_rejected_with_a_replacement(tmp_path, name, replacement):
    result = run_cli("analyze", tmp_path, "--plugin", tmp_path / "kit", "--name", name)
    assert (result.code, list(tmp_path.iterdir())) == (2, [])
    assert f"--name {name} is reserved by Claude Code; use another, such as `{replacement}`" in result.err


@pytest.mark.parametrize("name", ["shop", "claudette", "cc-plugin", "inline-svg", "official", "philanthropic"])
def test_name_similar_to_reserved_name_is_accepted(name):
    assert (is_reserved_name(name), derive_plugin_name(name)) == (False, name)


@pytest.mark.client
@pytest.mark.parametrize(("name", "expected"), [("agent-skills", "agent-skills-team"), ("claude-shop", "shop")])
def test_project_with_reserved_name_exports_valid_plugin(tmp_path, name, expected):
    root, kit = write_files(tmp_path / "source", {"package.json": {"name": name}, "a.js": "f()\n"}), tmp_path / "kit"
    for _ in range(2):
        run_analyze(root, "--plugin", kit)
        manifest = json.loads((kit / ".claude-plugin/plugin.json").read_text())
        assert (manifest["name"], manifest["version"]) == (expected, "1.0.0")
    client = Client(tmp_path / "client", root)
    for step in (("validate", "--strict"), ("marketplace", "add")):
        process = client.run_command("plugin", *step, kit)
        assert process.returncode == 0, process.stdout + process.stderr
