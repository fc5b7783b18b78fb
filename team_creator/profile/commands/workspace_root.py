"""Rewrite the commands of workspace members where a guide requires running them from the root."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from team_creator.extract.shell import is_portable_token
from team_creator.model.commands import MEMBER_PATH_REMARK, Command
from team_creator.model.paths import ROOT
from team_creator.profile.commands.package_index import PackageIndex

_GUIDES = ("AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md", ".github/CONTRIBUTING.md")
_ROOT_RULE = re.compile(
    r"(?i)\b(?:always run|all) (?:`?(?:yarn|pnpm|npm)`? )?commands (?:(?:must|should) be run )?from the (?:\w+ )?root"
)
_MANAGER = re.compile(r"(?:\w+=\S+ )*(yarn|pnpm|npm) ")
_MEMBER_SELECTORS = frozendict({"yarn": "workspace", "pnpm": "--filter", "npm": "--workspace"})


def move_to_workspace_root(index: PackageIndex, commands: Sequence[Command]) -> Iterator[Command]:
    """Yield `commands`. If a guide requires the root, a member's package manager command selects the member by name."""
    names = {member.path: member.name for member in index.list_members(ROOT, "npm") if member.name}
    if not names or not any(_ROOT_RULE.search(index.repo.read_text(path)) for path in _GUIDES):
        yield from commands
        return
    for command in commands:
        yield _select_member(command, names)


def _select_member(command: Command, names: dict[str, str]) -> Command:
    command = replace(command, build_steps=tuple(_select_member(step, names) for step in command.build_steps))
    name, match = names.get(command.cwd), _MANAGER.match(command.run)
    if not name or not match or not is_portable_token(name) or command.kind == "install" or command.cwd == ROOT:
        return command
    return replace(
        command,
        run=f"{match[0]}{_MEMBER_SELECTORS[match[1]]} {name} {command.run[match.end() :]}",
        cwd=ROOT,
        scope=command.scope or (command.cwd,),
        remark=command.remark or (MEMBER_PATH_REMARK if "<file>" in command.run else ""),
        per_file="",  # its paths would be relative to the root, but the tool runs in the member
    )
