"""Tell a builder, once for each area, whose area it writes in, and that owner's rules and checks."""

from __future__ import annotations

import os
import re
import time
from typing import Any

from team_creator.hook.policy import ListedCommand, Policy
from team_creator.hook.storage import find_storage_directory

MAX_NOTICE_RULES_LENGTH = 2000
MAX_NOTICES = 3  # in one call, since the host takes about 10,000 characters of context
MARKER_LIFETIME_SECONDS = 7 * 24 * 3600
_MAX_AGENT_FILE_LENGTH = 2**16
_MAX_MARKER_NAME_LENGTH = 240
_FRONTMATTER_OR_COMMANDS = r"(?sm)\A---$.*?^---$|^<commands>$.*?^</commands>$"


def format_listed_command(command: ListedCommand) -> str:
    return f"`{command['run']}`" + (f" from {command['cwd']}/" if command["cwd"] not in ("", ".") else "")


def _read_agent_rules(agent_path: str) -> list[str]:
    """Return the list items in the file `agent_path`, outside its frontmatter and commands, or [] if it is unreadable.

    The agent file is read instead of the policy so that the user's edits are included.
    """
    try:
        with open(agent_path, encoding="utf-8-sig", errors="replace") as file:
            body = re.sub(_FRONTMATTER_OR_COMMANDS, "", file.read(_MAX_AGENT_FILE_LENGTH))
    except OSError:
        return []
    rules = re.findall(r"(?m)^[-*] .*(?:\n[ \t]+\S.*)*", body)
    while sum(map(len, rules)) > MAX_NOTICE_RULES_LENGTH:
        del rules[0]  # notes and constraints come last
    return rules


def format_notice(policy: Policy, root: str, owner: str, quoted_path: str) -> str:
    lines = [f"{quoted_path} is in {owner}'s area. Finish your change there, and mention it in your summary."]
    agent = policy["agents"].get(owner)
    if agent and (rules := _read_agent_rules(os.path.join(root, agent["file"]))):
        lines += [f"Follow {owner}'s rules there, from {agent['file']}:", *rules]
    elif agent:
        lines.append(f"Follow {owner}'s rules there: read {agent['file']}.")
    if agent and agent["checks"]:
        lines.append(f"Before you finish, run its checks: {'; '.join(map(format_listed_command, agent['checks']))}.")
    return "\n".join(lines)


def _remove_expired_markers(directory: str) -> None:
    for entry in os.scandir(directory):
        try:
            if time.time() - entry.stat().st_mtime > MARKER_LIFETIME_SECONDS:
                os.remove(entry.path)
        except OSError:
            pass  # a concurrent hook removed it


def claim_notice(script_path: str, call: dict[str, Any], owner: str) -> bool:
    """Record the notice about `owner` as sent to the agent that makes `call`.

    Return False if it was already sent. The record is a marker file that is created exclusively, because two hook
    processes may handle `call` concurrently.
    """
    storage = find_storage_directory(script_path)
    if not storage:
        return True
    key = f"{call.get('agent_id')}.{owner}.{call.get('session_id')}.{call['agent_type']}"
    directory = os.path.join(storage, "notices")
    try:
        os.makedirs(directory, 0o700, exist_ok=True)
        open(os.path.join(directory, re.sub(r"[^A-Za-z0-9.-]", "_", key)[:_MAX_MARKER_NAME_LENGTH]), "x").close()
        _remove_expired_markers(directory)
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True
