"""Render the impact script, its policy, and the hook entries of the completion check."""

from collections.abc import Iterator
from typing import Any

from team_creator.hook.ownership import build_ownership_map
from team_creator.model.output import IMPACT_FILE, IMPACT_POLICY_FILE, SETTINGS_FILE, Output
from team_creator.model.team import Team
from team_creator.render.guard import render_guard
from team_creator.render.hook_launch import build_hook_entry, build_script, format_settings_command, render_launcher
from team_creator.schemas.config import ChecksConfig
from team_creator.util.json_text import format_json
lazy from team_creator.render.context import RenderContext

# In dependency order.
_MODULES = (
    "patterns", "ownership", "paths", "storage", "shell", "arguments", "rule_tables", "launchers", "readers", "writers",
    "effect_rules", "effects", "operations", "test_output", "placeholders", "git", "impact_storage", "impact_changes",
    "impact_history", "impact_references", "impact_signals", "impact_project", "impact_ranking", "impact_companions",
    "impact_commands", "impact_query", "impact_cli", "completion_transcript", "completion_coverage",
    "completion_scripts", "completion", "impact_main",
)  # fmt: skip
_DOCSTRING = """\
Lists the tests and commands that a change needs: python3 THIS_FILE [--diff REV] [--json] [--run] [PATH ...]

With --hook, sends back a builder that has not run them. Written by team-creator, which replaces it.
"""


def build_impact_script() -> str:
    return build_script(_MODULES, _DOCSTRING)


def render_project_hooks(team: Team, context: RenderContext) -> Iterator[Output]:
    """Yield the scripts, policies and settings for `team` of each hook that `context` enables: guard and impact."""
    entries = {}
    if policy := context.impact_policy:
        builders = [agent.name for agent in team.agents if agent.role_class == "builder"]
        ownership = build_ownership_map((rule.pattern, rule.agent) for rule in team.ownership)
        yield Output(IMPACT_FILE, build_impact_script(), "replace")
        yield Output(
            IMPACT_POLICY_FILE, format_json({**policy, "builders": builders, "ownership": ownership}), "replace"
        )
        entries = _build_completion_entries(context.config.checks, bool(builders))
    if context.choices.guard:
        yield from render_guard(team, context.config, context.choices.hosts, entries)
    elif entries:
        yield from render_launcher()
        yield Output(SETTINGS_FILE, format_json(entries), "hook-entry")


def _build_completion_entries(checks: ChecksConfig, has_builders: bool) -> dict[str, Any]:
    """Return the completion hook's settings entries for the Stop and SubagentStop events that `checks` enables.

    The entries contain no agent names, so they stay the same when the team changes.
    """
    entry = build_hook_entry(format_settings_command(f"{IMPACT_FILE} --hook", agents_only=False))
    events = {"SubagentStop": has_builders, "Stop": checks.main_conversation}
    return {event: entry for event, is_needed in events.items() if is_needed and checks.enabled is not False}
