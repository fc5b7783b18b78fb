"""Format the one-screen summary of `analyze`."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import click

from team_creator.cli.changes import format_changes
from team_creator.cli.printing import get_terminal, sanitize_text
from team_creator.model.output import CONFIG_FILE, GUARD_HOSTS
from team_creator.model.team import Agent
from team_creator.pipeline import Analysis
from team_creator.render.outputs import describe_host_limits

_MAX_LANGUAGES, _MAX_TECHNOLOGIES, _MAX_PATTERNS, _MAX_FINDERS, _MAX_NOTICES = 3, 6, 2, 4, 2
_PERMISSIONS = {"advisor": "read only", "checker": "run checks", "builder": "edit, run"}


def format_summary(analysis: Analysis, written: bool) -> str:
    is_terminal, width, has_color = get_terminal()
    lines: list[str] = []

    def add_line(text: str, **style: Any) -> None:
        """Add `text` with the Click `style`, word-wrapped on a terminal and unwrapped in a pipe."""
        text = sanitize_text(text).rstrip()
        text = textwrap.fill(text, width, break_on_hyphens=False) if is_terminal else text
        lines.append(click.style(text, **style) if style and has_color else text)

    add_line(f"{analysis.team.project}: {_format_stack(analysis)}", bold=True)
    add_line("")
    if _has_agents(analysis) and any(change.entry for change in analysis.update.changes):
        header, *rows = _format_table(analysis, width)
        add_line(header, dim=True)
        for row in (*rows, ""):
            add_line(row)
    for line in _format_notices(analysis):
        add_line(line, fg="yellow")
    for line in (*format_changes(analysis.update, written), *_format_enforcement_status(analysis)):
        add_line(line)
    for line in _format_next_steps(analysis, written):
        add_line(line, bold=True)
    return "\n".join(lines)


def _format_truncated_list(items: Sequence[str], limit: int) -> str:
    return ", ".join(items[:limit]) + (f" and {len(items) - limit} more" if len(items) > limit else "")


def _format_stack(analysis: Analysis) -> str:
    languages = [language.name for language in analysis.profile.languages]
    technologies = [technology.name for technology in analysis.profile.stack if technology.name not in languages]
    groups = ", ".join(languages[:_MAX_LANGUAGES]), _format_truncated_list(technologies, _MAX_TECHNOLOGIES)
    return "; ".join(filter(None, groups)) or "no known stack"


def _format_table(analysis: Analysis, width: int) -> list[str]:
    deleted = _get_deleted_agents(analysis)
    rows = [("Agent", "May", "Looks for" if analysis.team.generic else "Owns")]
    for agent in analysis.team.agents:
        permission, scope = (
            ("(deleted)", "-")
            if agent.name in deleted
            else (
                "(your own)" if agent.user_file else _PERMISSIONS[agent.role_class],
                _format_scope(agent, len(analysis.team.ownership) == 1),
            )
        )
        rows.append((agent.name, permission, scope))
    name_width, permission_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    lines = (f"{name:{name_width}}  {permission:{permission_width}}  {scope}" for name, permission, scope in rows)
    return [line if len(line) <= width else f"{line[: width - 1]}\N{HORIZONTAL ELLIPSIS}" for line in lines]


def _format_scope(agent: Agent, is_only_owner: bool) -> str:
    root_label = "everything" if is_only_owner else "all the rest"
    paths = [pattern.removeprefix("/").removesuffix("**") or root_label for pattern in agent.owns]
    finders = [pattern.removeprefix("**/").removesuffix("**") for pattern in agent.brief.finders]
    return (
        _format_truncated_list(paths, _MAX_PATTERNS)
        or _format_truncated_list(finders, _MAX_FINDERS)
        or ", ".join(agent.domains)
        or "-"
    )


def _format_notices(analysis: Analysis) -> Iterator[str]:
    if policy := analysis.profile.conventions.forbids_ai:
        yield f"This project does not accept AI contributions: read {policy} before you use the team."
    for agent in analysis.team.agents:
        if agent.extra_tools:
            yield f"Extra tools for {agent.name}, from the configuration: {', '.join(agent.extra_tools)}"
        if "memory" in agent.frontmatter and agent.role_class != "builder":
            yield f"Extra tools for {agent.name}, which the host adds for `memory`: Write, Edit"
    if analysis.config.templates:
        yield f"Agents' text comes from the templates in {analysis.config.templates}."
    for own in (own for own in analysis.team.foreign if own.offered_role):
        yield (
            f"Your agent {own.name} describes the paths of the role {own.offered_role}. To let it own them, "
            f'set agent = "{own.name}" under [roles.{own.offered_role}] in {CONFIG_FILE}.'
        )
    if overlaps := [
        f"{agent.name} with {' and '.join(agent.overlaps)}"
        for agent in analysis.team.foreign
        if agent.overlaps and not agent.offered_role
    ]:
        pairs = _format_truncated_list(overlaps, _MAX_NOTICES)
        yield f"Your own agents overlap with ours: {pairs}. --interactive drops a role."
    diagnostics = sorted(analysis.profile.repo.diagnostics)
    for diagnostic in diagnostics[:_MAX_NOTICES]:
        yield f"{diagnostic.path}: {diagnostic.message}"
    if len(diagnostics) > _MAX_NOTICES:
        yield f"--json lists {len(diagnostics) - _MAX_NOTICES} more of these."


def _has_agents(analysis: Analysis) -> bool:
    return any(output.agent for output in analysis.outputs)


def _format_enforcement_status(analysis: Analysis) -> Iterator[str]:
    if host_names := [GUARD_HOSTS[host][0] for host in analysis.choices.hosts if host in GUARD_HOSTS]:
        yield _format_guard_status(analysis, host_names)
    if any(output.mode == "hook-entry" and '"SubagentStop"' in output.text for output in analysis.outputs):
        yield "Completion check: on. A builder that skips the checks for its change is sent back once."
    yield from describe_host_limits(analysis.choices)


def _format_guard_status(analysis: Analysis, host_names: list[str]) -> str:
    if not analysis.choices.guard:
        return "Guard: off. --guard protects generated files and keeps reviewers from writing."
    files = [output.path for output in analysis.outputs if output.mode in ("hook-entry", "replace")]
    if unresolved := [
        change.path for change in analysis.update.changes if change.needs_attention and change.path in files
    ]:
        return f"Guard: not fully in place until {unresolved[0]} is settled."
    qualifier = f" in {' and '.join(host_names)}" if len(analysis.choices.hosts) > 1 else ""
    if analysis.team.generic:
        return f"Guard: on{qualifier}. A hook keeps reviewers from writing, and asks before a push or a release."
    if not analysis.config.guard.asks_cross_area:
        return f"Guard: on{qualifier}. A hook protects generated files and keeps reviewers from writing."
    return f"Guard: on{qualifier}. A hook holds each agent to its paths and commands."


def _format_next_steps(analysis: Analysis, written: bool) -> Iterator[str]:
    if not analysis.update.written:
        yield "Nothing to write." if analysis.update.needs_attention else "The team is up to date."
    elif not written:
        yield "Nothing was written. --diff shows each change."
    elif analysis.options.plugin:
        name = analysis.team.project
        directory = shlex.quote(str(analysis.target))
        yield f"Install: claude plugin marketplace add {directory} && claude plugin install {name}@{name}"
    elif analysis.options.out:
        yield f"Written under {analysis.options.out}. Without --out, the team goes into the repository."
    else:
        paths = dict.fromkeys(change.path.partition("/")[0] for change in analysis.update.written)
        yield f"Commit: {' '.join(paths)}"
        if present := [agent.name for agent in analysis.team.agents if agent.name not in _get_deleted_agents(analysis)]:
            yield from _format_usage_hint(analysis, present[0])


def _format_usage_hint(analysis: Analysis, agent: str) -> Iterator[str]:
    project = analysis.team.project
    if _has_agents(analysis):
        skills = f", or run /{project}-implement or /{project}-review" if "claude" in analysis.choices.hosts else ""
        yield f'Next, tell your agent: "Use {agent} to ..."{skills}'


def _get_deleted_agents(analysis: Analysis) -> frozenset[str]:
    return analysis.update.lock.deleted_agents if analysis.update.lock else frozenset()
