"""Apply the user's `[roles]` and notes."""

import re
from collections import Counter
from collections.abc import Collection, Container, Mapping, Sequence
from itertools import chain, zip_longest
lazy from difflib import get_close_matches

from msgspec.structs import replace

from team_creator.config.roles import list_configured_roles, list_merge_targets
from team_creator.config.validate import format_suggestion
from team_creator.errors import InputError
from team_creator.model.output import CLAUDE_AGENTS, CONFIG_FILE
from team_creator.model.paths import get_pattern_directory, list_ancestors
from team_creator.model.plan_state import Area, OwnershipRule
from team_creator.model.team import Agent, Rejection, UserAgent
from team_creator.plan.layout import Layout
from team_creator.plan.ownership_index import OwnershipIndex
from team_creator.plan.roles import SUPPORT_ROLES, load_roles
from team_creator.scan.repository import Repository
from team_creator.schemas.config import ALL_ROLES, Config, RoleConfig
from team_creator.util.redact import redact_command, redact_text

DROPPED = f"{CONFIG_FILE} drops it"
_MERGED = f"{CONFIG_FILE} merges it into another role"
MIN_DESCRIBED_SHARE = 1 / 3  # of an area's files, for a user-defined agent to be offered that area

_PATH_IN_TEXT = re.compile(r"(?<=`)[\w.-]+(?=`)|(?<![\w.@/-])[\w.@-]*/[\w.@/-]*")


def customise_layout(layout: Layout, config: Config) -> Layout:
    """Return `layout` with the role drops, additions, merges and paths of `config` applied.

    The former paths of a dropped or redefined role go to the role with the nearest directory.
    """
    roles = {key: role for key, role in config.roles.items() if key != ALL_ROLES and key not in load_roles().roles}
    planned = {area.role for area in layout.areas}
    dropped = {key for key in planned if key in roles and roles[key].drop}
    released = dropped | {key for key in planned if key in roles and roles[key].paths}
    kept = [rule for rule in layout.rules if rule.role not in released]
    rules = [
        rule if rule.role not in released else OwnershipRule(rule.pattern, fallback)
        for rule in layout.rules
        if rule.role not in released or (fallback := _find_fallback_role(rule, kept))
    ]
    rules += [OwnershipRule(path, key) for key, role in roles.items() if not role.drop for path in role.paths]
    added = [key for key, role in roles.items() if key not in planned and not role.drop and _is_role_definition(role)]
    areas = [area for area in layout.areas if area.role not in dropped]
    areas += [
        Area(key, (key,) if key in load_roles().domains else (), f"the {key} code", (), f"{CONFIG_FILE} adds it")
        for key in added
    ]
    targets = {merged: target for merged, target in list_merge_targets(config).items() if target in roles}
    groups: dict[str, list[Area]] = {}
    for area in areas:
        groups.setdefault(targets.get(area.role, area.role), []).append(area)
    rejected = [entry for entry in layout.rejected if entry.role not in groups]
    rejected += [Rejection(key, DROPPED) for key in sorted(dropped)]
    rejected += [Rejection(area.role, _MERGED) for area in areas if area.role in targets]
    return replace(
        layout,
        areas=tuple(_merge_areas(key, group) for key, group in groups.items()),
        rules=tuple(OwnershipRule(rule.pattern, targets.get(rule.role, rule.role)) for rule in rules),
        rejected=tuple(rejected),
    )


def _is_role_definition(role: RoleConfig) -> bool:
    return bool(role.paths or (role.role_class and role.description))


def _find_fallback_role(rule: OwnershipRule, kept: Sequence[OwnershipRule]) -> str:
    """Return the role of the rule in `kept` with the directory nearest to `rule`, or "" if there is none.

    Support roles neither get nor serve as a fallback, because only source code needs an owner.
    """
    candidates = [other for other in kept if other.role not in SUPPORT_ROLES]
    if rule.role in SUPPORT_ROLES or not candidates:
        return ""
    ancestors = set(list_ancestors(get_pattern_directory(rule.pattern)))
    return max(
        candidates, key=lambda other: len(ancestors & set(list_ancestors(get_pattern_directory(other.pattern))))
    ).role


def _merge_areas(role: str, areas: Sequence[Area]) -> Area:
    if [area.role for area in areas] == [role]:
        return areas[0]
    areas = sorted(areas, key=lambda area: area.role != role)
    return Area(
        role,
        domains=tuple(dict.fromkeys(domain for area in areas for domain in area.domains)),
        subject=" and ".join(dict.fromkeys(area.subject for area in areas if area.subject)),
        keywords=tuple(dict.fromkeys(filter(None, chain(*zip_longest(*(area.keywords for area in areas)))))),
        reason=f"{CONFIG_FILE} merges {', '.join(area.role for area in areas)}",
    )


def customise_agent(agent: Agent, config: Config) -> Agent:
    """Return `agent` with its role's settings and notes from `config` applied. `config` comes from `resolve_roles`."""
    role = config.roles.get(agent.role, RoleConfig())
    role_class = role.role_class or agent.role_class
    tools = load_roles().tools[role_class]
    extra_tools = tuple(tool for tool in dict.fromkeys(role.tools) if tool not in tools)
    frontmatter = {
        "model": role.model,
        "effort": role.effort,
        "maxTurns": role.max_turns,
        "skills": list(role.skills),
        "memory": role.memory,
        "isolation": role.isolation,
    }
    notes = (*role.notes, *(note.text for note in config.notes if note.role == agent.role))
    return replace(
        agent,
        role_class=role_class,
        tools=tools + extra_tools,
        extra_tools=extra_tools,
        description=" ".join(redact_text(role.description).split()) or agent.description,
        referral=None if role.description.split() else agent.referral,
        shares=agent.shares + role.allow_paths,
        allowed_commands=tuple(redact_command(run)[0] for run in role.allow_commands),
        frontmatter={key: value for key, value in frontmatter.items() if value},
        brief=replace(agent.brief, notes=tuple(map(redact_text, notes))),
    )


def find_assigned_agents(
    config: Config, roles: Collection[str], user_agents: Sequence[UserAgent]
) -> dict[str, UserAgent]:
    """Map each of `roles` with an `agent` setting in `config` to the named agent in `user_agents`.

    Raise InputError if the name is unknown, invalid or assigned to two roles.
    """
    by_name = {agent.name: agent for agent in user_agents}
    names = {key: role.agent for key, role in config.roles.items() if role.agent and key in roles and not role.drop}
    for key, name in names.items():
        if name not in by_name:
            hint = format_suggestion(name, by_name) if by_name else "create it, or remove the setting"
            raise InputError(
                f"{CONFIG_FILE}: `roles.{key}.agent`: no agent of yours in {CLAUDE_AGENTS} is named `{name}`; {hint}"
            )
        # The name reaches file names and the text of other agents.
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise InputError(f"{CONFIG_FILE}: `roles.{key}.agent`: rename `{name}` to letters, digits and hyphens")
        if list(names.values()).count(name) > 1:
            raise InputError(f'{CONFIG_FILE}: two roles have `agent = "{name}"`; join their areas with `merge`')
    return {key: by_name[name] for key, name in names.items()}


def assign_user_agent(agent: Agent, user_agent: UserAgent | None) -> Agent:
    """Return `agent` with the file and description of `user_agent`, or `agent` unchanged if `user_agent` is None."""
    if not user_agent:
        return agent
    description = redact_text(user_agent.description) or agent.description
    return replace(
        agent, user_file=user_agent.path, description=description, referral=None, extra_tools=(), frontmatter={}
    )


def find_described_role(user_agent: UserAgent, ownership: OwnershipIndex, excluded: Container[str]) -> str:
    """Return the role that owns the directories named in `user_agent.description`, or "" if none or in `excluded`."""
    directories = {
        path.removeprefix("./").rstrip("./").lstrip("/") for path in _PATH_IN_TEXT.findall(user_agent.description)
    }
    paths = {file.path for directory in directories if directory for file in ownership.repo.list_files_under(directory)}
    for role, count in Counter(filter(None, map(ownership.get_owner, sorted(paths)))).most_common(1):
        total = sum(len(files) for rule, files in ownership.runs if rule.role == role)
        if role not in excluded and count >= MIN_DESCRIBED_SHARE * total:
            return role
    return ""


def report_unused_settings(
    config: Config, roles: Sequence[str], rejected: Sequence[Rejection], successors: Mapping[str, str], repo: Repository
) -> None:
    """Add a diagnostic to `repo` for each unknown role in `config` and each `paths` pattern that matches no file."""
    dropped = {entry.role for entry in rejected if config.roles.get(entry.role, RoleConfig()).drop}
    for key in sorted(list_configured_roles(config).difference(roles, dropped, successors)):
        matches = get_close_matches(key, roles, n=1)
        hint = f"did you mean `{matches[0]}`?" if matches else "give it `paths` to add it"
        repo.add_diagnostic(CONFIG_FILE, f"the team has no role `{key}`: {hint}")
    merged_roles = {entry.role for entry in rejected if entry.reason == _MERGED}
    for key, role in config.roles.items():
        for merged in (merged for merged in role.merge if merged not in merged_roles):
            areas = [other for other in roles if other != key and other not in load_roles().roles]
            hint = f"; {format_suggestion(merged, areas)}" if areas else ""
            repo.add_diagnostic(CONFIG_FILE, f"roles.{key}.merge: `{merged}` is no area that `{key}` can take{hint}")
        for path in (path for path in role.paths if not repo.find_files_by_pattern(path)):
            repo.add_diagnostic(CONFIG_FILE, f"roles.{key}.paths: `{path}` matches no file")
