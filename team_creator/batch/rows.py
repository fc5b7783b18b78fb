"""Build the result row of one repository from its analysis or its error."""

from collections.abc import Iterable

from msgspec.structs import replace

from team_creator.batch.sources import Source, escape_surrogates
from team_creator.model.commands import Command
from team_creator.pipeline import Analysis
from team_creator.schemas.batch import AgentSummary, CommandSummary, LanguageShare, OwnershipEntry, Row, StackEntry
from team_creator.util.redact import redact_text
from team_creator.write.update import Update

UNCHANGED_REASON = "unchanged since the last run"
_MAX_REASON_LENGTH = 500


def make_failed_row(source: Source, name: str, cause: str) -> Row:
    reason = redact_text(escape_surrogates(" ".join(cause.split())))
    return Row(source.label, name, "failed", reason[:_MAX_REASON_LENGTH])


def summarize_analysis(source: Source, name: str, analysis: Analysis) -> Row:
    profile, team = analysis.profile, analysis.team
    test = next((command for command in profile.commands if command.kind == "test"), None)
    stack = (StackEntry(entry.id, entry.name, entry.capabilities[0], entry.versions) for entry in profile.stack)
    agents = (AgentSummary(agent.name, agent.role_class, agent.tools, agent.description) for agent in team.agents)
    row = Row(
        source.label,
        name,
        "ok",
        languages=tuple(LanguageShare(language.name, language.share) for language in profile.languages),
        stack=tuple(stack),
        test_command=test.run if test else "",
        agents=tuple(agents),
        ownership=tuple(OwnershipEntry(rule.pattern, rule.agent) for rule in team.ownership),
        withheld=analysis.withheld,
        warnings=tuple(map(escape_surrogates, analysis.warnings)),
        commands=_summarize_commands(profile.commands),
    )
    if policy := profile.conventions.forbids_ai:
        reason = f"{policy} forbids AI contributions"
        return replace(row, status="skipped", reason=reason, agents=(), ownership=(), withheld=(), warnings=())
    return replace(row, changed=tuple(change.path for change in analysis.update.written))


def _summarize_commands(commands: Iterable[Command]) -> tuple[CommandSummary, ...]:
    """Return a deduplicated summary of each of `commands` and of its `alternatives`, which `verify` also runs."""
    expanded = (item for command in commands for item in (command, *command.alternatives))
    summaries = (CommandSummary(item.kind, item.run, item.cwd, item.is_verified, item.duration) for item in expanded)
    return tuple(dict.fromkeys(summaries))


def list_conflicts(update: Update) -> list[str]:
    unresolved = (change for change in update.changes if change.needs_attention)
    return [f"{change.path}: {change.reason or 'your text and ours differ, and yours stays'}" for change in unresolved]


def add_findings(row: Row, findings: list[str]) -> Row:
    messages = tuple(map(escape_surrogates, findings))
    return replace(row, status="drifted", reason=messages[0], findings=messages) if messages else row
