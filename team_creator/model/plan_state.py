"""The state that one run passes to the next through the lock file, which keeps the team stable."""

from msgspec import field

from team_creator.model.base import Value
from team_creator.model.code import AreaConventions
from team_creator.model.conventions import Convention, HistoryRule
from team_creator.model.team import Link

MAX_AGENTS = 12


class SavedOptions(Value, frozen=True):
    """The flags that are saved for later runs."""

    generic: bool = False
    read_only: bool = False
    max_agents: int = MAX_AGENTS
    hosts: tuple[str, ...] = ("claude",)
    guard: bool = True
    debugger: bool = False


class Area(Value, frozen=True):
    """The portion of the repository that one builder owns."""

    role: str
    domains: tuple[str, ...]
    subject: str = ""
    keywords: tuple[str, ...] = ()
    reason: str = ""
    is_for_domain: bool = False  # the area mainly serves its first domain


class OwnershipRule(Value, frozen=True):
    """Assigns the files that match the gitignore `pattern` to `role`."""

    pattern: str
    role: str


class PlanState(Value, frozen=True):
    """The previous plan. It is empty on a first run and with `--replan`."""

    project: str = ""
    max_builders: int = 0  # the maximum number of builders that the areas were planned for
    areas: tuple[Area, ...] = ()
    ownership_rules: tuple[OwnershipRule, ...] = ()
    rules: tuple[HistoryRule, ...] = ()
    conventions: tuple[Convention, ...] = ()
    area_conventions: dict[str, AreaConventions] = field(default_factory=dict)  # by role
    concerns: tuple[Link, ...] = ()
