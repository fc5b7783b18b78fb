"""Remove the repository's layout from a team, so that the team fits any repository with a similar stack."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from team_creator.catalog.layouts import load_layouts
from team_creator.model.commands import Command
from team_creator.model.paths import ROOT, get_basename, join_path
from team_creator.model.plan_state import Area, OwnershipRule
from team_creator.model.team import Agent, Link, PromptContext
from team_creator.plan.areas.naming import BACKEND
from team_creator.plan.context import Context
from team_creator.plan.describe import BuilderSummary, describe_builder, describe_role
from team_creator.plan.layout import Layout
from team_creator.plan.roles import load_roles
from team_creator.profile.build import Profile

_MAX_SEARCH_PATTERNS = 6
_MAX_BACKEND_DOMAINS = 2  # whose search patterns the back end gets
_TOKEN = re.compile(r"[^\s=:'\"`,;()\[\]]+")


def merge_areas_by_domain(layout: Layout) -> Layout:
    """Return `layout` with one area per domain, for a generic team that is reusable in other repositories."""
    generic_areas = {area.role: _get_generic_area(area) for area in layout.areas}
    merged: dict[str, Area] = {}
    for area in layout.areas:
        target = merged.get(role := generic_areas[area.role].role, generic_areas[area.role])
        merged[role] = replace(target, domains=tuple(dict.fromkeys((*target.domains, *area.domains))))
    rules = tuple(OwnershipRule(rule.pattern, generic_areas[rule.role].role) for rule in layout.rules)
    return replace(layout, areas=tuple(merged.values()), rules=rules)


def _get_generic_area(area: Area) -> Area:
    if not area.is_for_domain:
        return Area("core", (), "the core code", (), "it is the code that belongs to no one domain")
    role = BACKEND if area.role == BACKEND else area.domains[0]
    subject = "the back end" if role == BACKEND else load_roles().domains[role].subject
    return Area(role, (), subject, (), f"the stack has {subject}", is_for_domain=True)


def generalise_agent(agent: Agent, context: Context, is_advisor: bool) -> Agent:
    profile, brief = context.profile, agent.brief
    area = context.areas.get(agent.role)
    if area:
        other = next(
            (
                BuilderSummary(candidate, context.names[role])
                for role, candidate in context.areas.items()
                if candidate is not area
            ),
            None,
        )
        description, referral = describe_builder(BuilderSummary(area, agent.name), other, is_advisor)
    else:
        topics = [concern.subject for concern in brief.concerns]
        description, referral = describe_role(agent.role, "the project", topics, is_advisor), None
    commands = [
        replace(command, cwd=ROOT, triggers=(), outputs=(), scope=(), remark="", evidence=())
        for command in agent.commands
        if _is_portable_command(command, profile)
    ]
    generic_brief = PromptContext(
        subject=brief.subject,
        stack=brief.stack,
        traps=tuple(note for note in brief.traps if not _mentions_file(note, profile)),
        concerns=tuple(Link(concern.subject) for concern in brief.concerns),
        questions=brief.questions,
        finders=_list_search_patterns(area, agent, context) if area else (),
    )
    unique = tuple({command.run: command for command in commands}.values())
    agent = replace(agent, description=description, referral=referral)
    return replace(agent, owns=(), shares=(), watches=(), commands=unique, brief=generic_brief)


def exclude_notes_with_paths(notes: Iterable[str], profile: Profile) -> tuple[str, ...]:
    return tuple(note for note in notes if not _mentions_file(note, profile))


def _mentions_file(text: str, profile: Profile) -> bool:
    tokens = [token.rstrip(".") for token in _TOKEN.findall(text)]
    return any(
        token in profile.repo.by_name or ("/" in token and profile.repo.has_path(token.strip("/*"))) for token in tokens
    )


def _is_portable_command(command: Command, profile: Profile) -> bool:
    packages = {name for package in profile.packages for name in (package.name, get_basename(package.path))} - {ROOT}
    program, *arguments = _TOKEN.findall(command.run) or [""]
    # `make test` does not name the directory `test`.
    operands = [token for token in arguments if token not in (command.kind, ".", "./...")]
    return "/" not in program and not any(
        "/" in token or token in packages or profile.repo.has_path(join_path(command.cwd, token)) for token in operands
    )


def _list_search_patterns(area: Area, agent: Agent, context: Context) -> tuple[str, ...]:
    """Return glob patterns that match the files of `area` in any repository with the same technologies."""
    domains = area.domains[:_MAX_BACKEND_DOMAINS] if area.role == BACKEND else load_roles().domains.keys() & {area.role}
    layouts = [load_layouts().get(entry.id, {}) for entry in context.profile.stack]
    names = [name for domain in domains for layout in layouts for name in layout.get(domain, ())]
    patterns = [f"**/{name}**" if name.endswith("/") else f"**/{name}" for name in names]
    patterns += [pattern for domain in domains for pattern in load_roles().domains[domain].search_patterns]
    if not patterns:
        languages = {entry.name for entry in agent.brief.stack}
        patterns = sorted(
            {
                f"**/*{file.suffix}"
                for file in context.work[area.role].files
                if file.language in languages and file.suffix
            }
        )
    return tuple(dict.fromkeys(patterns))[:_MAX_SEARCH_PATTERNS]
