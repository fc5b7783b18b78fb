"""Combine a role's own settings with those of its predecessors and of `[roles."*"]`."""

from collections.abc import Iterable, Mapping

from msgspec.structs import asdict, replace

from team_creator.schemas.config import ALL_ROLES, IDENTITY_FIELDS, Config, RoleConfig


def list_merge_targets(config: Config) -> dict[str, str]:
    """Map each role in a `merge` list of `config` to the role that it is merged into."""
    return {merged: key for key, role in config.roles.items() for merged in role.merge}


def _inherit_settings(role: RoleConfig, parent: RoleConfig) -> RoleConfig:
    """Return the settings `role` with the lists of `parent` appended, and unset values taken from `parent`."""
    local = asdict(role)
    inherited = {
        field: tuple(dict.fromkeys((*local[field], *value))) if isinstance(value, tuple) else local[field] or value
        for field, value in asdict(parent).items()
        if value and field not in IDENTITY_FIELDS
    }
    return replace(role, **inherited)


def resolve_roles(config: Config, keys: Iterable[str], successors: Mapping[str, str]) -> Config:
    """Return `config` with inherited settings applied to each role in `keys`.

    A role inherits the settings for all roles, and those of its former roles. `successors` maps each former role to its
    current role.
    """
    roles = dict(config.roles)
    for key in keys:
        for parent in (*(former for former in successors if successors[former] == key), ALL_ROLES):
            if parent in config.roles:
                roles[key] = _inherit_settings(roles.get(key, RoleConfig()), config.roles[parent])
    notes = tuple(replace(note, role=successors.get(note.role, note.role)) for note in config.notes)
    return replace(config, roles=roles, notes=notes)


def list_configured_roles(config: Config) -> set[str]:
    """Return the keys of the roles that have a settings table or a note in `config`."""
    return {*config.roles, *(note.role for note in config.notes)} - {ALL_ROLES}
