"""Render the guard's script, its policy, and the hook entries that call it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from team_creator.hook.effects import NONE
from team_creator.hook.ownership import build_ownership_map
from team_creator.hook.policy import AgentPolicy, GeneratedFiles, ListedCommand, Policy
from team_creator.hook.tasks import CHECK
from team_creator.model.commands import CommandEffect
from team_creator.model.output import (
    CODEX_HOOKS_FILE,
    GUARD_FILE,
    IMPACT_FILE,
    IMPACT_POLICY_FILE,
    LAUNCHER_FILE,
    LOADER_FILE,
    LOCK_FILE,
    POLICY_FILE,
    SETTINGS_FILE,
    Output,
    get_agent_path_template,
)
from team_creator.model.plan_state import SavedOptions
from team_creator.model.team import Agent, Team
from team_creator.render.hook_launch import (
    build_hook_entry,
    build_script,
    format_agent_command,
    format_plugin_command,
    format_settings_command,
    get_plugin_path,
    render_launcher,
)
from team_creator.schemas.config import Config, RoleConfig
from team_creator.util.json_text import format_json

# In dependency order.
_MODULES = (
    "patterns", "ownership", "paths", "shell", "arguments", "rule_tables", "launchers", "readers", "writers",
    "effect_rules", "effects", "checks", "operations", "tasks", "listed_commands", "powershell",
    "storage", "notices", "host_input", "decide", "hook",
)  # fmt: skip
_DOCSTRING = """\
Holds the team's agents to their paths and commands, by the JSON policy beside this file.

Written by team-creator, which replaces it. To change what it permits, edit team-creator.toml.
To switch it off for yourself, set TEAM_CREATOR_GUARD=off in the environment.
"""
_GUARDED_TOOLS = "Bash|Edit|MultiEdit|NotebookEdit|PowerShell|Write"


def build_guard_script() -> str:
    return build_script(_MODULES, _DOCSTRING)


def _build_agent_policy(team: Team, agent: Agent, role: RoleConfig, path_template: str) -> AgentPolicy:
    builds = agent.role_class == "builder"
    commands = [] if team.generic else [command for command in agent.commands if builds or not command.writes]
    checks = agent.main_checks if builds and not team.generic else ()
    return AgentPolicy(
        role=agent.role,
        builds=builds,
        file=agent.user_file or path_template.format(agent.name),
        checks=[ListedCommand(run=check.run, cwd=check.cwd) for check in checks],
        shares=[] if team.generic else list(agent.shares),
        allow_paths=[] if team.generic else list(role.allow_paths),
        commands=[ListedCommand(run=command.run, cwd=command.cwd) for command in commands]
        + [ListedCommand(run=run, cwd="") for run in agent.allowed_commands],
    )


def _build_effect_table(effects: Iterable[CommandEffect]) -> dict[str, dict[str, dict[str, str]]]:
    """Group the names in `effects` by runner, directory and label, so that each group takes one line of JSON."""
    table: dict[str, dict[str, dict[str, str]]] = {}
    for effect in sorted(effects, key=lambda effect: (effect.runner, effect.directory, effect.name)):
        name = effect.name.partition(" ")[0] if effect.runner == "tool" else effect.name  # `artisan test`
        if name.split() == [name]:
            label = CHECK if effect.is_check and effect.side_effect == NONE else effect.side_effect
            names = table.setdefault(effect.runner, {}).setdefault(effect.directory, {})
            names[label] = f"{names.get(label, '')} {name}".lstrip()
    return table


def build_policy(team: Team, config: Config, hosts: Sequence[str] = ("claude",)) -> Policy:
    ownership, generated = ((), ()) if team.generic else (team.ownership, team.generated)
    effects = () if team.generic else team.command_effects
    return Policy(
        strict=config.guard.strict,
        asks_cross_area=config.guard.asks_cross_area,
        portable=team.generic,
        plugin=False,
        protected=[IMPACT_FILE, IMPACT_POLICY_FILE, GUARD_FILE, POLICY_FILE, LAUNCHER_FILE, LOADER_FILE, LOCK_FILE],
        ownership=build_ownership_map((line.pattern, line.agent) for line in ownership),
        generated=[
            GeneratedFiles(pattern=entry.pattern, declared=entry.declared, run=entry.run, cwd=entry.cwd)
            for entry in generated
        ],
        effects=_build_effect_table(effects),
        overrides={effect.name: effect.override for effect in effects if effect.override},
        agents={
            agent.name: _build_agent_policy(
                team, agent, config.roles.get(agent.role, RoleConfig()), get_agent_path_template(hosts)
            )
            for agent in team.agents
            if agent.role_class == "builder" or not agent.user_file  # a user-defined agent keeps its own tools
        },
    )


def build_hook_keys(choices: SavedOptions, agent: Agent) -> dict[str, Any]:
    """Return the frontmatter keys that make Claude Code and Copilot call the guard for `agent`."""
    command = format_agent_command(agent.name if "copilot" in choices.hosts else "")
    return {"hooks": {"PreToolUse": [build_hook_entry(command, _GUARDED_TOOLS)]}} if choices.guard else {}


def render_guard(team: Team, config: Config, hosts: Sequence[str], other_entries: dict[str, Any]) -> Iterator[Output]:
    """Yield the guard's files for `hosts`. Claude Code's settings also get `other_entries`, by event."""
    yield Output(GUARD_FILE, build_guard_script(), "replace")
    yield Output(POLICY_FILE, format_json(build_policy(team, config, hosts)), "replace")
    yield from render_launcher()
    command = format_settings_command(GUARD_FILE)
    if "claude" in hosts:
        entries = {"PreToolUse": build_hook_entry(command, _GUARDED_TOOLS), **other_entries}
        yield Output(SETTINGS_FILE, format_json(entries), "hook-entry")
    if "codex" in hosts:
        entries = {"PreToolUse": build_hook_entry(command, "Bash|apply_patch")}
        yield Output(CODEX_HOOKS_FILE, format_json(entries), "hook-entry")


def render_plugin_guard(team: Team, plugin: str, config: Config) -> Iterator[Output]:
    """Yield the guard's files for the exported plugin named `plugin`, with paths relative to the plugin root."""
    policy = build_policy(team, config)
    policy["agents"] = {
        f"{plugin}:{name}": AgentPolicy(
            role=agent["role"], builds=agent["builds"], shares=[], allow_paths=[], commands=[]
        )
        for name, agent in policy["agents"].items()
    }
    policy.update({"portable": True, "plugin": True, "ownership": {}, "generated": [], "effects": {}, "overrides": {}})
    yield Output(get_plugin_path(GUARD_FILE), build_guard_script(), "replace")
    yield Output(get_plugin_path(POLICY_FILE), format_json(policy), "replace")
    yield from render_launcher(is_plugin=True)
    entry = build_hook_entry(format_plugin_command(GUARD_FILE, plugin), _GUARDED_TOOLS)
    yield Output("hooks/hooks.json", format_json({"hooks": {"PreToolUse": [entry]}}), "replace")
