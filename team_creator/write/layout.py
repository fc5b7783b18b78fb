"""The paths that may be written. A lock file is untrusted, so its entries apply only at these paths."""

import re

from team_creator.model.base import Value
from team_creator.model.output import CLAUDE_AGENTS, PLUGIN_AGENTS, Mode

_SAFE_PATH = re.compile(r"[\w.@+-]+(?:/[\w.@+-]+)*")


class Layout(Value, frozen=True):
    whole: tuple[str, ...]  # wholly generated files, and directories of them (with a trailing slash)
    shared: tuple[tuple[str, Mode], ...]  # the user's files that contain one managed region
    backup_directory: str  # for copies of replaced files; no host may load from it

    def allows_path(self, path: str, mode: Mode) -> bool:
        if mode not in ("merge", "replace"):
            return (path, mode) in self.shared
        if not _SAFE_PATH.fullmatch(path) or {".", ".."} & set(path.split("/")):
            return False
        return any(path.startswith(prefix) if prefix.endswith("/") else path == prefix for prefix in self.whole)


PROJECT = Layout(
    whole=(
        f"{CLAUDE_AGENTS}/",
        ".claude/skills/",
        ".claude/hooks/",
        ".claude/rules/",
        ".codex/agents/",
        ".gemini/agents/",
        ".opencode/agents/",
        ".github/agents/",
        ".github/instructions/",
        ".cursor/agents/",
        ".cursor/rules/",
    ),
    shared=((".claude/settings.json", "hook-entry"), (".codex/hooks.json", "hook-entry"), ("AGENTS.md", "block")),
    backup_directory=".claude/team-creator-saved",
)

PLUGIN_MANIFEST = ".claude-plugin/plugin.json"
PLUGIN_RELEASE = ".claude-plugin/release.txt"

PLUGIN = Layout(
    whole=(".claude-plugin/", f"{PLUGIN_AGENTS}/", "skills/", "hooks/", "README.md"),
    shared=(),
    backup_directory=".team-creator-saved",
)
