"""Find the builder that takes over from each role that has left the team."""

from collections import Counter
from collections.abc import Collection, Mapping

from msgspec import field
from msgspec.structs import asdict

from team_creator.config.roles import list_configured_roles, list_merge_targets
from team_creator.model.base import Value
from team_creator.model.output import CONFIG_FILE
from team_creator.model.plan_state import OwnershipRule
from team_creator.plan.ownership_index import OwnershipIndex, build_ownership_index
from team_creator.scan.repository import Repository
from team_creator.schemas.config import IDENTITY_FIELDS, Config, RoleConfig


class PreviousRoles(Value, frozen=True):
    """What the lock file records about roles. Unlike `PlanState`, it outlives `--replan`."""

    ownership_rules: tuple[OwnershipRule, ...] = ()
    successors: dict[str, str] = field(default_factory=dict)


def find_successors(
    previous: PreviousRoles, roles: Collection[str], ownership: OwnershipIndex, config: Config
) -> dict[str, str]:
    """Map each removed role of `previous` to its successor in `roles`: its merge target, or its files' new owner."""
    vanished = {rule.role for rule in previous.ownership_rules}.difference(roles)
    counts: Counter[tuple[str, str]] = Counter()
    if vanished:
        old_rules = build_ownership_index(ownership.repo, previous.ownership_rules).file_rules
        pairs = zip(old_rules, ownership.file_rules, strict=True)
        counts.update((old.role, new.role) for old, new in pairs if old and new and old.role in vanished)
    successors = dict(pair for pair, _ in reversed(counts.most_common()))
    successors |= {merged: target for merged, target in list_merge_targets(config).items() if target in roles}
    successors = {former: successors.get(role, role) for former, role in previous.successors.items()} | successors
    return {
        former: role
        for former, role in sorted(successors.items())
        if former not in roles and role in roles and not config.roles.get(former, RoleConfig()).drop
    }


def report_inherited_settings(config: Config, successors: Mapping[str, str], repo: Repository) -> None:
    """Add a diagnostic for each role in `config` that was replaced by a role in `successors` without a `merge`."""
    for former in sorted(list_configured_roles(config).intersection(successors).difference(list_merge_targets(config))):
        table = asdict(config.roles.get(former, RoleConfig()))
        unused = ", ".join(f"`{name.removeprefix('role_')}`" for name in IDENTITY_FIELDS if table[name])
        message = f"the role `{former}` is gone: its notes and settings now apply to `{successors[former]}`"
        repo.add_diagnostic(CONFIG_FILE, f"{message}{unused and f', except {unused}'}; move them there")
