"""Generated files, and their well-known paths."""

from collections.abc import Iterable
from typing import Literal

from team_creator.model.base import Value

LOCK_FILE = ".team-creator.lock"
CONFIG_FILE = "team-creator.toml"
CLAUDE_AGENTS, PLUGIN_AGENTS = ".claude/agents", "agents"
DEBUGGER_FILE = f"{CLAUDE_AGENTS}/project-debugger.md"
GUARD_FILE = ".claude/hooks/team-creator-guard.py"
POLICY_FILE = ".claude/hooks/team-creator-guard.json"
LAUNCHER_FILE = ".claude/hooks/team-creator.sh"
LOADER_FILE = ".claude/hooks/team-creator-loader.py"
IMPACT_FILE = ".claude/hooks/team-creator-impact.py"
IMPACT_POLICY_FILE = ".claude/hooks/team-creator-impact.json"
SETTINGS_FILE = ".claude/settings.json"
CODEX_HOOKS_FILE = ".codex/hooks.json"
# The hosts that can run the guard, each with its name and the path of an agent's file.
GUARD_HOSTS = frozendict(
    claude=("Claude Code", f"{CLAUDE_AGENTS}/{{}}.md"),
    codex=("Codex", ".codex/agents/{}.toml"),
    copilot=("Copilot", ".github/agents/{}.agent.md"),
)

# merge:      the user may edit it; updates merge three ways
# replace:    wholly generated (the guard and its policy); never merged
# hook-entry: `text` is a JSON object with one entry for each of some events of `hooks`, in the user's settings file
# block:      `text` is a marked block in a user's Markdown file
Mode = Literal["merge", "replace", "hook-entry", "block"]
BLOCK_START, BLOCK_END = "<!-- team-creator:start -->", "<!-- team-creator:end -->"


def get_agent_path_template(hosts: Iterable[str]) -> str:
    """Return the agent file path, with `{}` for the agent name, for the first of `hosts` that supports the guard."""
    return next((GUARD_HOSTS[host][1] for host in hosts if host in GUARD_HOSTS), "")


def calls_guard(text: str) -> bool:
    """Return whether the agent file `text` has a hook that runs the guard, in the current or the 0.1.0 format."""
    return LAUNCHER_FILE in text or GUARD_FILE in text


def blank_managed_block(text: str) -> str:
    """Return `text` with the managed block replaced by empty lines, so that the analysis ignores the block."""
    before, _, rest = text.partition(BLOCK_START)
    block, _, after = rest.partition(BLOCK_END)
    return before + "\n" * block.count("\n") + after


class Output(Value, frozen=True):
    path: str
    text: str
    mode: Mode = "merge"
    agent: str = ""  # the agent that this file defines, if any
