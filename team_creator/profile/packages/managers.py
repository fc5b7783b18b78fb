"""Choose a unit's package manager from its workspace, declarations and lockfiles."""

from team_creator.ecosystem_specs import SPECS
from team_creator.ecosystems import Manager
from team_creator.model.base import Location
from team_creator.model.paths import join_path
from team_creator.profile.packages.units import Unit
from team_creator.scan.repository import Repository


def choose_manager(repo: Repository, unit: Unit, workspace_root: Unit | None) -> Manager:
    """Return the package manager of `unit`. A manager declared by `workspace_root` takes precedence."""
    fallbacks = [
        manifest.fallback_manager for owner in (workspace_root, unit) if owner for manifest in owner.manifests.values()
    ]
    default = Manager(unit.tool, Location(next(iter(unit.manifests))))
    return (
        (workspace_root and _find_explicit_manager(repo, workspace_root))
        or _find_explicit_manager(repo, unit)
        or next(filter(None, fallbacks), default)
    )


def _find_explicit_manager(repo: Repository, unit: Unit) -> Manager | None:
    declared = [manager for manifest in unit.manifests.values() for manager in manifest.managers]
    locked = [
        Manager(manager, Location(path))
        for name, manager in SPECS[unit.ecosystem].lockfile_managers.items()
        if (path := join_path(unit.directory, name)) in repo.files
    ]
    confirmed = [manager for manager in declared if any(lock.id == manager.id for lock in locked)]
    if len(locked) > 1:
        workflows = "".join(repo.read_text(file.path) for file in repo.by_directory.get(".github/workflows", ()))
        locked.sort(key=lambda lock: -workflows.count(f"{lock.id} run "))
    chosen = next(iter(confirmed + declared + locked), None)
    for lock in locked:
        if chosen and lock.id != chosen.id:
            repo.add_diagnostic(
                lock.location.path, f"a lockfile of {lock.id}, but {chosen.location.path} chooses {chosen.id}"
            )
    return chosen
