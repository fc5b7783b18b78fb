"""Collect the valid task owner names."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from team_creator.errors import InputError
from team_creator.hook.ownership import build_ownership_map
from team_creator.model.base import Value
from team_creator.scan.git import find_work_tree
from team_creator.scan.reading import read_text
from team_creator.tasks.files import get_claude_directory
from team_creator.util import frontmatter
from team_creator.write.lock import read_lock

BUILT_IN_OWNERS = frozenset({"team-lead", "general-purpose", "Explore", "Plan"})


class TeamOwnership(Value, frozen=True):
    rules: dict[str, str]  # pattern to agent, in order
    shares: dict[str, tuple[str, ...]]  # for each builder, the patterns of other areas that go with its work
    root_prefix: str


class _Member(Value, frozen=True, rename="camel"):
    name: str = ""
    agent_id: str = ""
    agent_type: str = ""


class _TeamConfig(Value, frozen=True):
    members: tuple[_Member, ...] = ()


def _read_team_members(task_directory: Path) -> Iterator[str]:
    """Yield the member names, IDs and types from `teams/NAME/config.json`, for the `task_directory` `tasks/NAME`."""
    with suppress(OSError, msgspec.DecodeError):
        text = read_text(task_directory.parent.parent, f"teams/{task_directory.name}/config.json")
        for member in msgspec.json.decode(text, type=_TeamConfig).members:
            yield from msgspec.structs.astuple(member)


def _read_agent_names(directory: Path) -> Iterator[str]:
    """Yield the agent names in `directory`/agents, skipping the files that Claude Code cannot load."""
    for path in directory.glob("agents/**/*.md"):
        with suppress(OSError, frontmatter.FrontmatterError):
            real = path.resolve()
            yield str(frontmatter.parse_keys_leniently(read_text(real.parent, real.name)).get("name", ""))


def _read_lock_agents(directory: Path) -> Iterator[str]:
    """Yield the agent names in the lock file of `directory`, which covers teams generated for other hosts."""
    with suppress(InputError):
        if lock := read_lock(directory).lock:
            yield from {agent.name for agent in lock.agents} - lock.deleted_agents


def _list_project_directories(project: Path) -> list[Path]:
    """Return `project` and its ancestors in the same git checkout, innermost first."""
    project = project.resolve()
    root = find_work_tree(project)
    return [path for path in (project, *project.parents) if root is None or path.is_relative_to(root)]


def read_ownership(project: Path) -> TeamOwnership:
    """Return the ownership rules of the nearest team at or above `project`, or none without a readable lock file."""
    for directory in _list_project_directories(project):
        with suppress(InputError):
            if lock := read_lock(directory).lock:
                shares = {agent.name: agent.shares for agent in lock.agents if agent.role_class == "builder"}
                rules = build_ownership_map((rule.pattern, rule.agent) for rule in lock.ownership)
                return TeamOwnership(rules, shares, f"{directory.as_posix()}/")
    return TeamOwnership({}, {}, "")


def find_known_owners(task_directory: Path, project: Path) -> frozenset[str]:
    """Return the names of the team's members and of the agents defined for the user, `project` or its ancestors."""
    ancestors = _list_project_directories(project)
    directories = {get_claude_directory(), *(directory / ".claude" for directory in ancestors)}
    names = set(_read_team_members(task_directory.resolve())).union(*map(_read_agent_names, directories))
    return frozenset(names.union(*map(_read_lock_agents, ancestors)) - {""})
