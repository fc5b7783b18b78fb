"""Read the tool inputs of Codex and Copilot, whose hook events otherwise have the form of Claude Code's."""

from __future__ import annotations

import re
from typing import Any

from team_creator.hook.paths import join_path
from team_creator.hook.writers import Target

AGENT_VARIABLE = "TEAM_CREATOR_AGENT"  # names the agent if the event does not, as under `copilot --agent`
_PATH_KEYS = ("file_path", "notebook_path", "path")
_PATCH_HEADER = r"(?m)^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): [ \t]*(.*\S)"


def list_edit_targets(tool_name: str, tool_input: Any, cwd: str) -> list[Target]:
    """Return the files that a call of an editing tool changes. `tool_input` names one file, or contains a patch."""
    fields = {"input": tool_input} if isinstance(tool_input, str) else tool_input
    patch = fields.get("command" if tool_name == "apply_patch" else "input")
    targets = [Target(join_path(cwd, fields[key])) for key in _PATH_KEYS if key in fields]
    for action, path in re.findall(_PATCH_HEADER, patch) if patch else ():
        targets.append(Target(join_path(cwd, path), is_removed=action == "Delete File"))
    return targets


def can_ask_user(call: dict[str, Any]) -> bool:
    """Return whether the host that sent `call` supports the ASK decision.

    Codex runs the tool call without asking. It is the only host whose events have a `turn_id`.
    """
    return "turn_id" not in call
