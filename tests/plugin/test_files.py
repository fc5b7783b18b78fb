import json
import re

import pytest

from team_creator.util import frontmatter
from team_creator.version import VERSION
from tests.plugin.support import AGENTS, LAUNCHER, PLUGIN, SKILLS, extract_commands
from tests.support import PROJECT_ROOT, run_cli


def test_plugin_version_equals_package_version():
    assert json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())["version"] == VERSION


@pytest.mark.parametrize("name", SKILLS)
def test_skill_is_short_and_allows_exactly_its_commands(name):
    text = (PLUGIN / "skills" / name / "SKILL.md").read_text()
    keys, body = frontmatter.parse_document(text)
    assert (keys["name"], keys["disable-model-invocation"]) == (name, True)
    assert text.count("\n") < 120
    grants = {rule[5:-1].removesuffix(" *") for rule in keys["allowed-tools"] if rule.startswith("Bash(")}
    # `--try` runs a line that the model wrote, so it is left to the user's permission settings.
    commands = [command for command in extract_commands(body) if " --try " not in command]
    used = {next(grant for grant in grants if command.startswith(grant)) for command in commands}
    assert used == grants
    assert LAUNCHER not in grants
    assert set(re.findall(r"`team-creator:([\w-]+)`", body)) <= set(AGENTS)


@pytest.mark.parametrize("name", AGENTS)
def test_agent_has_only_read_tools(name):
    keys, _ = frontmatter.parse_document((PLUGIN / "agents" / f"{name}.md").read_text())
    assert set(keys["tools"].split(", ")) <= {"Read", "Grep", "Glob"}


@pytest.mark.parametrize("directory", [PLUGIN, PROJECT_ROOT], ids=["plugin", "marketplace"])
def test_plugin_passes_check(directory):
    result = run_cli("check", directory, "--json").json
    assert result["files"] >= len(SKILLS) + len(AGENTS)
    assert result["failures"] == []
