"""Vary the launcher of a command that failed, for `verify` to try."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from team_creator.model.commands import Command
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.tables import FAMILIES

_FAMILIES = {name: family for name, family in FAMILIES.items() if family.interpreter}
# By package manager, the prefix that runs a program in its environment.
ENVIRONMENT_LAUNCHERS = frozendict(item for family in _FAMILIES.values() for item in family.launchers.items())
_LAUNCHERS = [
    *ENVIRONMENT_LAUNCHERS.values(),
    *(text for family in _FAMILIES.values() for text in family.standalone_launchers.values()),
    *("mise exec --", "fvm exec", "fvm"),
]
_PARTS = re.compile(rf"((?:\w+=\S* )*)(?:(?:{'|'.join(_LAUNCHERS)}) (?!-))?(.*)")


def list_launcher_variants(index: PackageIndex, command: Command) -> Iterator[Command]:
    """Yield variants of `command`: one per Python or Ruby launcher of its package, then one without a launcher."""
    match = _PARTS.fullmatch(command.run)
    if not match or command.kind == "install" or "&&" in command.run:
        return
    settings, body = match.groups()
    program, launchers = body.partition(" ")[0], []
    for name, family in _FAMILIES.items():
        is_relevant = not command.languages or not set(command.languages).isdisjoint(family.languages)
        if is_relevant and (package := index.find_package(command.cwd, name)):
            launchers.append(family.launchers.get(package.manager, ""))
            if program in family.standalone_tools:  # only these names are known to be the right package's
                launchers += family.standalone_launchers.values()
    old_prefix = command.run.removesuffix(body)
    for launcher in dict.fromkeys((*filter(None, launchers), "")):
        prefix = f"{settings}{launcher} ".lstrip() if launcher else settings
        if launcher.partition(" ")[0] != program:
            has_prefix = command.per_file and command.per_file.startswith(old_prefix + program)
            per_file = prefix + command.per_file.removeprefix(old_prefix) if has_prefix else ""
            yield replace(command, run=prefix + body, per_file=per_file, is_verified=False, duration="")
