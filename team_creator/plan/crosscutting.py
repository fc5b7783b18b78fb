"""The roles that span the areas: the reviewer, the architecture guide and the security auditor."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from team_creator.model.base import Location
from team_creator.model.code import AreaConventions
from team_creator.model.paths import ROOT, is_within
from team_creator.model.team import Agent, Link, PromptContext, Rejection
from team_creator.plan.concerns import find_concerns
from team_creator.plan.context import Context
from team_creator.plan.describe import describe_role
from team_creator.plan.instructions import limit_instructions
from team_creator.plan.roles import load_roles
from team_creator.plan.technologies import create_stack_item
from team_creator.profile.commands.select import MIN_SHARE, select_checks

MIN_FILES_FOR_AUDITOR = 30
MIN_FILES_FOR_ARCHITECT = 150
_MAX_RULES = 3
_MAX_LISTED = 5
_MAX_GUIDES = 2
_REVIEWED_KINDS = ("requirement", "boundary", "prohibition")
_REQUESTED = "team-creator.toml has a table for it"


def plan_reviewer(context: Context, builders: Sequence[Agent]) -> Agent:
    """Return the reviewer agent, which checks changes against the rules and instructions of `builders`."""
    # The checks of a minor package are left to `impact`, which prints them when that package changes.
    counts = context.code.directory_counts
    main_directories = {ROOT} | {
        cwd
        for cwd in {command.cwd for command in context.profile.commands}
        if sum(count for path, count in counts.items() if is_within(path, cwd)) >= MIN_SHARE * len(context.code)
    }
    used = {command.run for agent in builders for command in agent.commands}
    checks = select_checks(
        [
            command
            for command in context.commands
            if command.run in used or (command.cwd in main_directories and not command.scope)
        ]
    )
    follow_ups = [command for agent in builders for command in agent.commands if command.triggers]
    registries = tuple(registry for agent in builders for registry in agent.brief.knowledge.registries[:1])
    instructions = (item for agent in builders for item in agent.brief.instructions)
    brief = PromptContext(
        knowledge=AreaConventions(registries=registries[:_MAX_RULES]),
        rules=context.select_rules(registries)[:_MAX_RULES],
        follow_ups=tuple(dict.fromkeys(follow_ups))[:_MAX_RULES],
        generated=tuple(entry for entry in context.generated[:_MAX_LISTED] if entry.run),
        instructions=limit_instructions(item for item in instructions if item.kind in _REVIEWED_KINDS),
        guides=_list_guides(context, "review", "style", "agents"),
    )
    reason = "every change needs a reader who did not write it" + (", and it has checks to run" if checks else "")
    evidence = [command.evidence[0] for command in checks if command.evidence]
    topics = list(dict.fromkeys(_list_review_topics(brief)))
    return replace(_create_agent("reviewer", context, brief, reason, evidence, topics), commands=checks)


def _list_review_topics(brief: PromptContext) -> Iterator[str]:
    """Yield a phrase for each kind of omission that `brief` lets the reviewer find."""
    yield from [f"regenerating {entry.pattern.lstrip('/').removesuffix('/**')}" for entry in brief.generated[:1]]
    yield from ("migrations" for command in brief.follow_ups if command.kind == "migrate")
    partners = [*(item.where.path for item in brief.knowledge.registries), *(rule.partner for rule in brief.rules)]
    yield from (f"updating {path.lstrip('/')}" for path in partners[:1])
    sources = [*(item.source for item in brief.instructions if item.kind != "requirement"), *brief.guides]
    yield from (f"the rules in {path}" for path in sources[:1])


def plan_architect(context: Context, is_requested: bool = False) -> Agent | Rejection:
    """Return the architect agent, or a Rejection if the repository declares no import boundary.

    Code with fewer than MIN_FILES_FOR_ARCHITECT files is also rejected. If `is_requested` is true, always return the
    agent.
    """
    if len(context.code) < MIN_FILES_FOR_ARCHITECT and not is_requested:
        return Rejection("architect", "the code is too small to need a guide")
    guides = _list_guides(context, "architecture")
    boundaries = limit_instructions(
        item for item in context.profile.conventions.instructions if item.kind == "boundary"
    )
    if not (boundaries or is_requested):
        return Rejection("architect", "no import contract was found")
    evidence = [Location(path) for path in dict.fromkeys((*guides, *(item.source for item in boundaries)))]
    brief = PromptContext(guides=guides, instructions=boundaries)
    reason = "the repository states its import boundaries" if boundaries else _REQUESTED
    topics = [f"the import boundaries in {item.source}" for item in boundaries[:1]]
    return _create_agent("architect", context, brief, reason, evidence, topics)


def plan_auditor(context: Context, is_requested: bool = False) -> Agent | Rejection:
    """Return the security agent, or a Rejection if the repository has no security guide.

    Code with fewer than MIN_FILES_FOR_AUDITOR files is also rejected. If `is_requested` is true, always return the
    agent.
    """
    profile, entries = context.profile, load_roles().concerns
    if len(context.code) < MIN_FILES_FOR_AUDITOR and not is_requested:
        return Rejection("security", "in a project this small, the reviewer covers it")
    guides = _list_guides(context, "security")
    if not (guides or is_requested):
        return Rejection("security", "no threat model or security guide was found")
    concerns = find_concerns(profile, context.code)
    # Importers come from a sample that any commit can shift, so saved patterns stay while they match.
    saved = {
        link.subject: link
        for link in context.memory.concerns
        if all(map(profile.repo.find_files_by_pattern, link.items))
    }
    links = [Link(entries[concern.capability].topic, concern.patterns) for concern in concerns]
    links = [saved.get(link.subject, link) for link in links]
    is_server = any(entry.capabilities[0] == "api" for entry in profile.stack) or any(
        "api" in area.domains for area in context.areas.values()
    )
    technologies = [entry for concern in concerns for entry in concern.technologies]
    brief = PromptContext(
        stack=tuple(create_stack_item(entry, entry.uses) for entry in technologies[:_MAX_LISTED]),
        concerns=tuple(links),
        questions=tuple(
            ("" if is_server else entries[concern.capability].client_question) or entries[concern.capability].question
            for concern in concerns
        ),
        guides=guides,
    )
    topics = [link.subject for link in links]
    evidence = [*(concern.technologies[0].uses[0].location for concern in concerns), *map(Location, guides)]
    reason = "it has a threat model or security guide" if guides else _REQUESTED
    topics += [f"the scope in {path}" for path in guides[:1]]
    agent = _create_agent("security", context, brief, reason, evidence, topics)
    return replace(agent, watches=tuple(pattern for link in links for pattern in link.items))


def _create_agent(
    role: str,
    context: Context,
    brief: PromptContext,
    reason: str,
    evidence: Sequence[Location],
    topics: Sequence[str] = (),
) -> Agent:
    entry = load_roles().roles[role]
    return Agent(
        role=role,
        name=context.names[role],
        role_class=entry.role_class,
        tools=load_roles().tools[entry.role_class],
        description=describe_role(role, context.project, topics, context.read_only),
        reason=reason,
        template=entry.template,
        color=entry.color,
        evidence=tuple(evidence[:_MAX_LISTED]),
        brief=brief,
    )


def _list_guides(context: Context, *topics: str) -> tuple[str, ...]:
    guides = [guide for guide in context.profile.conventions.guides if guide.directory == ROOT]
    return tuple(guide.path for topic in topics for guide in guides if guide.topic == topic)[:_MAX_GUIDES]
