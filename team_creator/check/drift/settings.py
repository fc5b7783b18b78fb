"""Detect notes whose evidence no longer exists, and settings that have not been applied to the team."""

from collections.abc import Iterator

import msgspec

from team_creator.check.drift.recorded import RecordedTeam
from team_creator.check.finding import REGENERATE_FIX, Finding
from team_creator.check.markdown import find_line_number
from team_creator.config.citations import find_invalid_citations
from team_creator.config.roles import resolve_roles
from team_creator.model.output import CONFIG_FILE, POLICY_FILE, SETTINGS_FILE
from team_creator.scan.reading import decode_text
from team_creator.scan.repository import Repository
from team_creator.schemas.config import ALL_ROLES, RoleConfig
from team_creator.schemas.lock import AgentRecord
from team_creator.write.disk import read_file
lazy from team_creator.hook.policy import Policy

_NOTE_PREFIX_LENGTH = 60


def _make_config_finding(team: RecordedTeam, search_text: str, code: str, message: str, fix: str) -> Finding:
    text = decode_text(read_file(team.root, CONFIG_FILE) or b"")
    return Finding(CONFIG_FILE, find_line_number(text, search_text), code, message, fix)


def check_notes(team: RecordedTeam, repo: Repository) -> Iterator[Finding]:
    for note, reason in find_invalid_citations(repo, team.config.notes):
        message = f"the evidence of the note for {note.role} is invalid: {reason}"
        fix = "cite current evidence, or remove the note with `team-creator note remove`"
        search_text = note.text[:_NOTE_PREFIX_LENGTH].partition('"')[0]
        yield _make_config_finding(team, search_text, "note-evidence", message, fix)


def check_settings(team: RecordedTeam) -> Iterator[Finding]:
    """Report the configured names, commands and guard permissions that are not yet applied to `team`."""
    unapplied = list(_find_unapplied_settings(team))
    if unapplied and _update_changes_team(team):
        for setting in unapplied:
            message = f"the setting `{setting}` has not been applied to the team"
            yield _make_config_finding(team, setting, "setting-not-applied", message, REGENERATE_FIX)


def _update_changes_team(team: RecordedTeam) -> bool:
    """Return whether running `analyze` would change the agents, ownership or guard policy of `team`."""
    update, lock = team.analysis.update, team.lock
    if any(change.path in (POLICY_FILE, SETTINGS_FILE) for change in update.written):
        return True
    return not update.lock or (update.lock.agents, update.lock.ownership) != (lock.agents, lock.ownership)


def _find_unapplied_settings(team: RecordedTeam) -> Iterator[str]:
    """Yield the key or value of each setting that is not applied in the lock file or guard policy of `team`."""
    config, lock, policy = team.config, team.lock, _read_policy(team)
    runs = {command.run for agent in lock.agents for command in agent.commands}
    for command in config.commands:
        if command.replaces in runs - {command.run} or (command.run and command.run not in runs):
            yield command.run or command.replaces
    if config.guard.enabled != lock.guard_setting:
        yield "guard.enabled"
    events = "".join(entry.base or ()) if (entry := lock.files.get(SETTINGS_FILE)) else ""
    if config.checks.enabled == ('"SubagentStop"' not in events):
        yield "checks"
    elif config.checks.enabled is not False and config.checks.main_conversation != ('"Stop"' in events):
        yield "main_conversation"
    if policy and policy["strict"] != config.guard.strict:
        yield "strict"
    elif policy and policy.get("asks_cross_area", config.guard.asks_cross_area) != config.guard.asks_cross_area:
        yield "cross_area"
    agents = {agent.role: agent for agent in lock.agents}
    roles = resolve_roles(config, agents, lock.successors).roles
    for key in dict.fromkeys((*agents, *(key for key in roles if key != ALL_ROLES and key not in lock.successors))):
        role = roles.get(key, RoleConfig())
        if not (_is_role_applied(team, agents[key], role, policy) if key in agents else role.drop):
            yield f"roles.{key}"


def _is_role_applied(team: RecordedTeam, agent: AgentRecord, role: RoleConfig, policy: Policy | None) -> bool:
    owned = {rule.pattern for rule in team.lock.ownership if rule.agent == agent.name}
    name = role.name or role.agent
    is_named = agent.name == name if name else agent.name.startswith(team.config.prefix)
    is_merged = all(other.role not in role.merge for other in team.lock.agents)
    if role.drop or not is_merged or not is_named or not owned.issuperset(role.paths):
        return False
    permissions = policy["agents"].get(agent.name) if policy and not policy["portable"] else None
    return not permissions or (
        tuple(permissions["allow_paths"]) == role.allow_paths
        and tuple(command["run"] for command in permissions["commands"] if not command["cwd"]) == role.allow_commands
    )


def _read_policy(team: RecordedTeam) -> Policy | None:
    try:
        return msgspec.json.decode(team.files[POLICY_FILE].text, type=Policy) if POLICY_FILE in team.files else None
    except msgspec.MsgspecError, RecursionError:  # reported by `check_guard`
        return None
