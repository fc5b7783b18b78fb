"""Render OpenCode's agents. One invalid value invalidates its whole configuration.

In a permission map the last match wins, and `*` also matches `/`. An agent's `allow` overrides the user's own settings,
so it is written only as an exception to a generated rule.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import Any

from team_creator.hook.patterns import matches_pattern
from team_creator.model.output import LOCK_FILE, Output
from team_creator.model.paths import get_basename, get_pattern_directory, is_within
from team_creator.model.plan_state import SavedOptions
from team_creator.model.team import Agent
from team_creator.render.context import RenderContext
from team_creator.render.hosts.shared import get_turn_limit, render_host_body
from team_creator.schemas.config import RoleConfig
from team_creator.util.frontmatter import format_document

_Rules = Iterable[tuple[str, str]]

_OPTIONAL_TOOLS = {"Agent": "task", "WebFetch": "webfetch", "WebSearch": "websearch"}
_READ_ONLY_COMMANDS = (
    "git diff", "git log", "git show", "git status", "git blame", "git ls-files", "git merge-base",
    "gh pr view", "gh pr diff", "gh pr checks", "gh run view", "ls", "cat", "head", "tail", "wc", "grep",
)  # fmt: skip
_REWRITING_PATTERNS = ("* --fix*", "* --write*", "* --output*", "* --update*")
_DESTRUCTIVE_COMMANDS = (
    "git push", "git reset --hard", "git clean", "git restore", "git checkout --", "git stash", "git branch -D",
    "*npm publish", "docker push", "docker volume rm", "docker compose down -v", "dropdb",
)  # fmt: skip
_MAX_WILDCARD_FORMS = 64  # per pattern; each `**/` doubles the count
_PLACEHOLDER = re.compile(r"<[\w -]+>")
_SINGLE_CHARACTER = re.compile(r"\\(.)|\[[^\]]+\]")


def render_files(context: RenderContext) -> Iterator[Output]:
    for agent in context.team.agents:
        permission: dict[str, Any] = {
            "edit": _build_edit_rules(context, agent),
            "bash": _build_bash_rules(context, agent),
        }
        permission |= {name: "deny" for tool, name in _OPTIONAL_TOOLS.items() if tool not in agent.tools}
        keys = {
            "description": agent.description,
            "mode": "subagent",
            **get_turn_limit(agent, "steps"),
            "permission": permission,
        }
        body = render_host_body(context, agent, ".opencode/agents", loads=["AGENTS.md"])
        yield Output(f".opencode/agents/{agent.name}.md", format_document(keys, body), agent=agent.name)


def describe_unenforced_restrictions(choices: SavedOptions) -> str:
    return "OpenCode limits an agent's edits and commands, but not its MCP tools or what a builder's shell writes."


def _build_permission_map(rules: _Rules) -> dict[str, str]:
    """Map each pattern in `rules` to its action. A repeated pattern is ordered by its last occurrence."""
    actions: dict[str, str] = {}
    for pattern, action in rules:
        actions.pop(pattern, None)
        actions[pattern] = action
    return actions


def _build_edit_rules(context: RenderContext, agent: Agent) -> str | dict[str, str]:
    if "Edit" not in agent.tools and "Write" not in agent.tools:
        return "deny"
    rules: list[tuple[str, str]] = []
    for pattern, action in () if context.team.generic else _list_path_rules(context, agent):
        if action != "allow" or any(_may_overlap(pattern, other) for other, _ in rules):
            rules.append((pattern, action))
    rules.append((f"/{LOCK_FILE}", "deny"))
    # OpenCode matches paths relative to the git root, and outside git relative to the file system's root.
    prefixes = ("*/", "") if context.git_prefix is None or context.team.generic else (context.git_prefix,)
    return _build_permission_map(
        (prefix + wildcard, action)
        for prefix in prefixes
        for pattern, action in rules
        for wildcard in convert_to_wildcards(pattern)
    )


def _list_path_rules(context: RenderContext, agent: Agent) -> _Rules:
    """Yield the guard's decisions for `agent` as gitignore patterns and actions, in ascending precedence."""
    ownership = context.team.ownership if context.config.guard.asks_cross_area else ()
    yield from ((rule.pattern, "allow" if rule.agent == agent.name else "ask") for rule in ownership)
    yield from ((pattern, "allow") for pattern in agent.shares)
    for declared, action in ((False, "ask"), (True, "deny")):
        yield from ((entry.pattern, action) for entry in context.team.generated if entry.declared == declared)
    yield from ((pattern, "allow") for pattern in context.config.roles.get(agent.role, RoleConfig()).allow_paths)


def _may_overlap(pattern: str, other: str) -> bool:
    if "*" not in pattern and "." in get_basename(pattern):  # a single file
        return matches_pattern(other, pattern.removeprefix("/"))
    directories = get_pattern_directory(pattern), get_pattern_directory(other)
    return is_within(*directories) or is_within(*reversed(directories))


def convert_to_wildcards(pattern: str) -> list[str]:
    """Return the OpenCode wildcards that are equivalent to the gitignore `pattern`."""
    anchored = pattern if "/" in pattern.rstrip("/") else f"**/{pattern}"
    text = _SINGLE_CHARACTER.sub(lambda match: match[1] or "?", anchored.removeprefix("/"))
    first, *remaining = text.split("**/")
    combinations = product(*((segment, f"*/{segment}") for segment in remaining))
    forms = [first + "".join(segments) for segments in islice(combinations, _MAX_WILDCARD_FORMS)]
    if text.endswith(("/", "*")):
        return [re.sub(r"(?<=/)$|\*\*$", "*", form, count=1) for form in forms]
    # A name without an extension may be a directory.
    suffixes = ("",) if "." in text.rpartition("/")[2] else ("", "/*")
    return [form + suffix for form in forms for suffix in suffixes]


def _build_bash_rules(context: RenderContext, agent: Agent) -> str | dict[str, str]:
    if "Bash" not in agent.tools:
        return "deny"
    granted = [(f"{run} *", "allow") for run in agent.allowed_commands]
    if agent.role_class == "builder":
        return _build_permission_map([*((f"{run} *", "ask") for run in _DESTRUCTIVE_COMMANDS), *granted])
    commands = () if context.team.generic else agent.commands
    checks = [_PLACEHOLDER.sub("*", command.run) for command in commands if not command.writes]
    return _build_permission_map(
        [
            ("*", "ask" if context.team.generic else "deny"),
            *((f"{run} *", "allow") for run in (*_READ_ONLY_COMMANDS, *checks)),
            *((pattern, "deny") for pattern in _REWRITING_PATTERNS),
            ("*>*", "ask"),
            *granted,
        ]
    )
