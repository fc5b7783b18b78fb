"""Agents that left the team, but whose files stay on disk because the user edited them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from team_creator.model.commands import Command
from team_creator.model.output import CLAUDE_AGENTS, PLUGIN_AGENTS, calls_guard
from team_creator.model.paths import get_parent
from team_creator.model.team import Agent
from team_creator.schemas.config import Config, RoleConfig
from team_creator.schemas.lock import AgentRecord, FileEntry
from team_creator.util import frontmatter
from team_creator.write.baseline import Baseline
from team_creator.write.decide import Change
from team_creator.write.detach import calls_deleted_script
from team_creator.write.disk import read_text_or_empty
from team_creator.write.text import join_lines
from team_creator.write.update import Update, decide_obsolete_files


def find_retained_agents(baseline: Baseline, changes: Sequence[Change]) -> dict[str, AgentRecord]:
    """Map the path of each Claude Code agent that is no longer generated but stays on disk to its lock record."""
    previous, entries = baseline.previous, baseline.entries
    records = {record.name: record for record in previous.agents}
    paths = [
        path for path, entry in entries.items() if entry.agent and get_parent(path) in (CLAUDE_AGENTS, PLUGIN_AGENTS)
    ]
    obsolete = decide_obsolete_files(baseline, changes, paths)
    decided = {change.path for change in (*changes, *obsolete)}
    retained = {
        path: previous.retained.get(path) or records.get(entries[path].agent) or _infer_record(entries[path])
        for path in (change.path for change in obsolete if change.action == "left")
    }
    # After `--accept` the file has no entry. It stays guarded for as long as it calls the guard.
    for path, record in previous.retained.items():
        if path not in decided and calls_guard(read_text_or_empty(baseline.root, path)):
            retained[path] = record
    return dict(sorted(retained.items()))


def _infer_record(entry: FileEntry) -> AgentRecord:
    """Build an agent record for a 0.1.0 lock `entry`, inferring the role class from the generated `tools` key."""
    tools = ""
    with suppress(frontmatter.FrontmatterError):
        tools = str(frontmatter.parse_document(join_lines(entry.base or ()))[0].get("tools"))
    return AgentRecord(entry.agent, entry.agent, "builder" if "Edit" in tools.split(", ") else "checker")


def restore_agent(record: AgentRecord, config: Config) -> Agent:
    """Build an Agent from the lock `record` and `config`, with only the fields that the guard's policy needs."""
    return Agent(
        role=record.role,
        name=record.name,
        role_class=record.role_class,
        tools=(),
        description=record.description,
        reason="",
        shares=record.shares,
        commands=tuple(Command(item.kind, item.run, item.cwd, item.writes, ()) for item in record.commands),
        allowed_commands=config.roles.get(record.role, RoleConfig()).allow_commands,
    )


def warn_of_missing_guard(update: Update) -> Iterator[str]:
    """Yield a warning for each retained file that calls a hook script which `update` deletes."""
    for change in update.changes:
        if calls_deleted_script(change, update.changes):
            yield f"{change.path} still calls the guard, which is gone, and cannot work: delete its `hooks` entry"
