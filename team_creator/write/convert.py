"""Convert between internal values and lock file records. No line numbers of commands are stored, to keep it stable."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from team_creator.model.base import Location
from team_creator.model.code import AreaConventions, Helper, Registry
from team_creator.model.conventions import Convention, HistoryRule
from team_creator.model.packages import Package
from team_creator.model.plan_state import Area, OwnershipRule, PlanState, SavedOptions
from team_creator.model.team import Agent, Link, Team
from team_creator.schemas import lock as schema
from team_creator.schemas.common import LocationRecord, OwnershipRecord


def record_team(lock: schema.Lock, team: Team, packages: Iterable[Package]) -> schema.Lock:
    """Return `lock` updated with the data from `team` and `packages` that commands such as `check` and `route` need."""
    return replace(
        lock,
        ownership=tuple(OwnershipRecord(rule.pattern, rule.agent) for rule in team.ownership),
        agents=tuple(map(_dump_agent, team.agents)),
        packages=tuple(schema.PackageRecord(item.path, item.ecosystem, item.manager) for item in packages),
        generated=tuple(
            schema.GeneratedRecord(item.pattern, item.run, item.run and item.cwd) for item in team.generated
        ),
        paths=tuple(sorted({path for agent in team.agents for path in _iter_named_paths(agent)})),
    )


def _iter_named_paths(agent: Agent) -> Iterator[str]:
    """Yield the paths and patterns that the prompt of `agent` cites, except those stored elsewhere in the lock file."""
    brief = agent.brief
    yield from (*brief.guides, *brief.directory_guides, *(item.source for item in brief.instructions))
    yield from (fixture.path for fixture in brief.knowledge.fixtures)
    yield from (path for item in brief.knowledge.registries for path in (f"{item.folder}/", item.where.path))
    yield from (pattern for rule in brief.rules for pattern in (rule.trigger, rule.partner))
    yield from (pattern for command in (*agent.commands, *brief.follow_ups) for pattern in command.triggers)


def _dump_agent(agent: Agent) -> schema.AgentRecord:
    return schema.AgentRecord(
        name=agent.name,
        role=agent.role,
        role_class=agent.role_class,
        description=agent.description,
        domains=agent.domains,
        shares=agent.shares,
        watches=agent.watches,
        depends_on=agent.depends_on,
        commands=tuple(schema.CommandRecord(item.kind, item.run, item.cwd, item.writes) for item in agent.commands),
        stack=tuple(schema.StackRecord(item.id, item.name, item.version) for item in agent.brief.stack),
    )


def dump_options(saved: SavedOptions) -> schema.OptionsRecord:
    return schema.OptionsRecord(
        saved.generic, saved.read_only, saved.max_agents, saved.hosts, saved.guard, saved.debugger
    )


def load_options(record: schema.OptionsRecord) -> SavedOptions:
    return SavedOptions(
        record.generic, record.read_only, record.max_agents, record.hosts, record.guard, record.debugger
    )


def dump_plan_state(state: PlanState) -> schema.PlanRecord:
    return schema.PlanRecord(
        project=state.project,
        seats=state.max_builders,
        areas=tuple(
            schema.AreaRecord(area.role, area.domains, area.subject, area.keywords, area.reason, area.is_for_domain)
            for area in state.areas
        ),
        claims=tuple(schema.ClaimRecord(rule.pattern, rule.role) for rule in state.ownership_rules),
        rules=tuple(schema.RuleRecord(rule.trigger, rule.partner, rule.on_add) for rule in state.rules),
        conventions=tuple(
            schema.ConventionRecord(item.topic, item.text, _dump_location(item.evidence) if item.evidence else None)
            for item in state.conventions
        ),
        knowledge={role: _dump_conventions(item) for role, item in state.area_conventions.items()},
        concerns=tuple(schema.LinkRecord(link.subject, link.items) for link in state.concerns),
    )


def load_plan_state(record: schema.PlanRecord) -> PlanState:
    return PlanState(
        project=record.project,
        max_builders=record.seats,
        areas=tuple(
            Area(area.role, area.domains, area.subject, area.nouns, area.reason, area.is_for_domain)
            for area in record.areas
        ),
        ownership_rules=tuple(OwnershipRule(rule.pattern, rule.role) for rule in record.claims),
        rules=tuple(HistoryRule(rule.trigger, rule.partner, rule.on_add) for rule in record.rules),
        conventions=tuple(
            Convention(item.topic, item.text, _load_location(item.evidence) if item.evidence else None)
            for item in record.conventions
        ),
        area_conventions={role: _load_conventions(item) for role, item in record.knowledge.items()},
        concerns=tuple(Link(link.subject, link.items) for link in record.concerns),
    )


def _dump_conventions(conventions: AreaConventions) -> schema.KnowledgeRecord:
    return schema.KnowledgeRecord(
        tuple(schema.HelperRecord(fixture.path, fixture.names) for fixture in conventions.fixtures),
        tuple(
            schema.RegistryRecord(item.folder, _dump_location(item.where), item.trait, item.of_folders)
            for item in conventions.registries
        ),
    )


def _load_conventions(record: schema.KnowledgeRecord) -> AreaConventions:
    return AreaConventions(
        tuple(Helper(fixture.path, fixture.names) for fixture in record.fixtures),
        tuple(
            Registry(item.folder, _load_location(item.where), item.trait, item.of_folders) for item in record.registries
        ),
    )


def _dump_location(location: Location) -> LocationRecord:
    return LocationRecord(location.path, location.line)


def _load_location(record: LocationRecord) -> Location:
    return Location(record.path, record.line)
