"""The plugin's files, and helpers that extract the commands from its skills."""

import re
import shutil

from tests.client.harness import make_tool_call
from tests.support import PROJECT_ROOT

PLUGIN = PROJECT_ROOT / "plugin"
SKILLS = sorted(path.name for path in (PLUGIN / "skills").iterdir())
AGENTS = sorted(path.stem for path in (PLUGIN / "agents").iterdir())
LAUNCHER = '"${CLAUDE_PLUGIN_ROOT}/bin/team-creator"'


def extract_commands(text):
    return re.findall(rf"`((?:{re.escape(LAUNCHER)}|team-creator) [^`]+)`", text)


class Skill:
    """A source of tool calls restricted to the commands in a skill's text."""

    def __init__(self, text, plugin=PLUGIN):
        self.commands, self.plugin = extract_commands(text), plugin

    @classmethod
    def load(cls, name, plugin=PLUGIN):
        return cls((plugin / "skills" / name / "SKILL.md").read_text(), plugin)

    def make_bash_call(self, suffix, **values):
        """Return a Bash call for the command that ends with `suffix`, with placeholders replaced from `values`."""
        command = next(command for command in self.commands if command.endswith(f" {suffix}"))
        filled = re.sub(r"(?<= )[A-Z_]+\b(\.\.\.)?", lambda match: values[match[0].rstrip(".")], command)
        return make_tool_call("Bash", command=filled.replace("${CLAUDE_PLUGIN_ROOT}", str(self.plugin)).strip())


def make_input_write_call(project, text):
    return make_tool_call("Write", file_path=str(project / ".team-creator-input"), content=text)


def copy_project(directory):
    """Copy the files that an install requires into `directory`, and return it."""
    for name in (".claude-plugin", "plugin", "team_creator", "templates"):
        shutil.copytree(PROJECT_ROOT / name, directory / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT_ROOT / name, directory)
    return directory


def set_version(project, old, new):
    for file in (project / "team_creator/version.py", project / "plugin/.claude-plugin/plugin.json"):
        file.write_text(file.read_text().replace(f'"{old}"', f'"{new}"'))
