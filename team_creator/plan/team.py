"""Plan the whole team from a profile."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from team_creator.config.roles import resolve_roles
from team_creator.errors import InputError
from team_creator.model.output import CLAUDE_AGENTS, CONFIG_FILE
from team_creator.model.plan_state import PlanState, SavedOptions
from team_creator.model.team import Agent, Ownership, Rejection, Team, UserAgent
from team_creator.plan import crosscutting
from team_creator.plan.areas.naming import find_project_name
from team_creator.plan.areas.units import list_handwritten_code
from team_creator.plan.builders import plan_builders
from team_creator.plan.context import Context
from team_creator.plan.customise import (
    DROPPED,
    assign_user_agent,
    customise_agent,
    customise_layout,
    find_assigned_agents,
    find_described_role,
    report_unused_settings,
)
from team_creator.plan.incremental import update_layout
from team_creator.plan.layout import plan_layout
from team_creator.plan.ownership_index import build_ownership_index
from team_creator.plan.roles import load_roles
from team_creator.plan.slugs import slugify
from team_creator.plan.state import build_plan_state
from team_creator.plan.successors import PreviousRoles, find_successors, report_inherited_settings
from team_creator.profile.build import Profile
from team_creator.schemas.config import Config, RoleConfig
lazy from team_creator.plan.generic import exclude_notes_with_paths, generalise_agent, merge_areas_by_domain

# Each of these values that `max_agents` reaches reserves one agent for a cross-cutting role.
_CROSSCUTTING_TEAM_SIZES = (2, 8, 11)
# Words match if this many leading letters are equal, as in `review` and `reviewer`.
_STEM_LENGTH = 6


def plan_team(
    profile: Profile,
    options: SavedOptions,
    config: Config,
    state: PlanState,
    user_agents: Sequence[UserAgent],
    may_adopt: bool,
    previous: PreviousRoles,
) -> tuple[Team, PlanState]:
    """Return the team for `profile`, and the state to save for the next run.

    If `may_adopt` is true, treat an agent in `user_agents` at a role's default path as that role's generated file.
    """
    repository_name = slugify(state.project) or find_project_name(profile)
    project = slugify(config.prefix) or repository_name
    max_builders = options.max_agents - sum(options.max_agents >= size for size in _CROSSCUTTING_TEAM_SIZES)
    code = list_handwritten_code(profile)
    fresh = plan_layout(profile, code, repository_name, max_builders)
    planned = update_layout(fresh, state, profile, code, max_builders)
    layout = customise_layout(merge_areas_by_domain(planned) if options.generic else planned, config)
    ownership = build_ownership_index(profile.repo, layout.rules)
    roles = [*(area.role for area in layout.areas), *load_roles().roles]
    default_names = _assign_agent_names(roles, project, config, ()) if may_adopt else {}
    adoptable = {f"{CLAUDE_AGENTS}/{name}.md": role for role, name in default_names.items()}
    names = _assign_agent_names(roles, project, config, [agent for agent in user_agents if agent.path not in adoptable])
    assigned = find_assigned_agents(config, roles, user_agents)
    names |= {role: agent.name for role, agent in assigned.items()}
    successors = find_successors(previous, roles, ownership, config)
    context = Context(profile, code, layout.areas, ownership, project, names, state, options.read_only)

    builders = plan_builders(context, options.read_only)
    crosscutting_agents, rejected = _plan_crosscutting_agents(
        context, builders, config, options.max_agents - len(builders)
    )
    resolved = resolve_roles(config, roles, successors)
    agents = tuple(
        assign_user_agent(_apply_options(agent, context, options, resolved), assigned.get(agent.role))
        for agent in (*builders, *crosscutting_agents)
    )
    report_unused_settings(
        config, [agent.role for agent in agents], (*layout.rejected, *rejected), successors, profile.repo
    )
    report_inherited_settings(config, successors, profile.repo)

    user_agents = [
        replace(agent, offered_role=find_described_role(agent, ownership, assigned))
        for agent in user_agents
        if agent not in assigned.values() and adoptable.get(agent.path) not in {member.role for member in agents}
    ]
    team = Team(
        project=project,
        agents=agents,
        ownership=tuple(Ownership(rule.pattern, names[rule.role]) for rule in ownership.rules),
        successors=successors,
        generic=options.generic,
        generated=() if options.generic else profile.generated,
        conventions=() if options.generic else profile.conventions.statements,
        foreign=tuple(replace(agent, overlaps=_find_overlaps(agent, agents)) for agent in user_agents),
        rejected=(*layout.rejected, *rejected),
        command_effects=() if options.generic else profile.command_effects,
        advice=planned.advice,
    )
    return team, build_plan_state(context, planned, repository_name, max_builders, (*builders, *crosscutting_agents))


def _assign_agent_names(
    roles: Iterable[str], project: str, config: Config, user_agents: Sequence[UserAgent]
) -> dict[str, str]:
    """Map each of `roles` to its name in `config` or `<project>-<role>`. Append `-team` on a `user_agents` conflict."""
    reserved = {agent.name for agent in user_agents} | {
        agent.path.rpartition("/")[2].removesuffix(".md") for agent in user_agents
    }
    names: dict[str, str] = {}
    for role in roles:
        name = config.roles.get(role, RoleConfig()).name or f"{project}-{slugify(role)}"
        if name in names.values():
            raise InputError(f"{CONFIG_FILE}: two roles would be named {name}")
        while name in reserved:
            name += "-team"
        names[role] = name
    return names


def _plan_crosscutting_agents(
    context: Context, builders: Sequence[Agent], config: Config, max_count: int
) -> tuple[list[Agent], list[Rejection]]:
    agents: list[Agent] = []
    rejected: list[Rejection] = []
    candidates = (
        crosscutting.plan_reviewer(context, builders),
        crosscutting.plan_auditor(context, "security" in config.roles),
        crosscutting.plan_architect(context, "architect" in config.roles),
    )
    for candidate in candidates:
        if isinstance(candidate, Rejection):
            rejected.append(candidate)
        elif config.roles.get(candidate.role, RoleConfig()).drop:
            rejected.append(Rejection(candidate.role, DROPPED))
        elif len(agents) >= max_count:
            rejected.append(Rejection(candidate.role, "the team has no seat left for it"))
        else:
            agents.append(candidate)
    return agents, rejected


def _apply_options(agent: Agent, context: Context, options: SavedOptions, config: Config) -> Agent:
    if options.generic:
        agent = customise_agent(generalise_agent(agent, context, options.read_only), config)
        agent = replace(
            agent,
            shares=(),
            brief=replace(agent.brief, notes=exclude_notes_with_paths(agent.brief.notes, context.profile)),
        )
    else:
        agent = customise_agent(agent, config)
    if not options.read_only:
        return agent
    # The `memory` key would enable Write and Edit again.
    frontmatter = {key: value for key, value in agent.frontmatter.items() if key != "memory"}
    tools = load_roles().tools["advisor"]
    return replace(agent, role_class="advisor", tools=tools, extra_tools=(), frontmatter=frontmatter)


def _find_overlaps(user_agent: UserAgent, agents: Iterable[Agent]) -> tuple[str, ...]:
    """Return the names of the `agents` that overlap with `user_agent`, by role name or by main directory."""
    stems = {word[:_STEM_LENGTH] for word in re.findall("[a-z]+", user_agent.name.lower())}

    def is_overlapping_agent(agent: Agent) -> bool:
        roles = {agent.role, *agent.domains[:1]}
        role_stems = {
            word[:_STEM_LENGTH]
            for role in roles
            for word in (role, role.removesuffix("s"), *load_roles().names.synonyms.get(role, ()))
        }
        directories = [pattern.strip("/*") for pattern in agent.owns[:1]]
        return bool(stems & role_stems) or any(
            "/" in directory and directory in user_agent.description for directory in directories
        )

    return tuple(agent.name for agent in agents if is_overlapping_agent(agent))
