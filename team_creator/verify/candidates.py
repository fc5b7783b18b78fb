"""List the lines that can replace a failing command."""

import re
import shutil
from collections.abc import Iterator

from msgspec.structs import replace

from team_creator.model.commands import Command
from team_creator.model.paths import is_within
from team_creator.profile.build import Profile
from team_creator.profile.commands.find import list_alternatives
from team_creator.profile.commands.secrets import remove_secrets
from team_creator.profile.commands.variants import ENVIRONMENT_LAUNCHERS
from team_creator.profile.commands.verified import PLACEHOLDER, CommandInspector, get_command_key
from team_creator.verify.diagnosis import diagnose_program
from team_creator.verify.records import RecordSet

_NAME_FILTER = re.compile(r' -[\w-]+ "<test>"')
_TASK_PROGRAMS = ("make", "just", "task", "bash", "sh")  # they add nothing to PATH
_PROJECT_ENVIRONMENT_RUNNERS = ("pdm", "pipenv")  # unlike tox or Hatch, they give a task no environment of its own


def iter_candidates(profile: Profile, records: RecordSet, command: Command, is_wrong: bool) -> Iterator[Command]:
    """Yield the possible replacements for `command` that have no side effect, best first.

    Unless `is_wrong` is true, yield only `command` prefixed with a launcher, because a different tool could pass by
    chance and replace a correct command.
    """
    is_form = bool(PLACEHOLDER.search(command.run))
    is_per_file = is_form and command.kind != "test-one"
    lines = [(f"{launcher} {command.run}", command.cwd) for launcher in list_launchers(profile, command)]
    if is_wrong:
        lines += [(_NAME_FILTER.sub("", command.run), command.cwd)] * ("<file>" in command.run)
        for other in list_alternatives(profile, command):
            lines.append((other.per_file if is_per_file else other.run, other.cwd))
        lines.append(records.get_detected_key(command)[1:])
    for run, cwd in dict.fromkeys(lines):
        candidate = remove_secrets(replace(command, run=run, cwd=cwd))
        is_new = (
            run and get_command_key(candidate) != get_command_key(command) and bool(PLACEHOLDER.search(run)) == is_form
        )
        is_usable = is_new and run.isprintable() and (cwd == command.cwd or not is_per_file)
        if is_usable and not records.inspector.classify_command(candidate).writes:
            yield candidate


def list_launchers(profile: Profile, command: Command) -> list[str]:
    """Return the launcher prefixes, such as `uv run`, for `command` from the packages that contain `command.cwd`."""
    managers = (package.manager for package in profile.packages if is_within(command.cwd, package.path))
    prefixes = dict.fromkeys(filter(None, map(ENVIRONMENT_LAUNCHERS.get, managers)))
    program = command.run.partition(" ")[0]
    is_bare = program in (*_TASK_PROGRAMS, "python", "python3") or diagnose_program(program) == "missing-program"
    return list(prefixes) if is_bare and not re.search(r"^\w+=|[;&|]", command.run) else []


def get_own_launcher(command: Command) -> str:
    """Return the launcher prefix of `command`, such as `uv run`, or "" if there is none or an option follows it."""
    return next((text for text in ENVIRONMENT_LAUNCHERS.values() if re.match(rf"{text} \w", command.run)), "")


def find_unavailable_tool(inspector: CommandInspector, command: Command) -> str:
    """Return a program that `command` runs, directly or through a task, and that is not on PATH, or "" if none."""
    effect, launcher = inspector.resolve_effect(command.run, command.cwd), get_own_launcher(command)
    runners = {target.runner for target in effect.targets}
    if not runners <= set(_PROJECT_ENVIRONMENT_RUNNERS if launcher else ("", *_TASK_PROGRAMS)):
        return ""
    program = command.run.partition(" ")[0]
    tools = (action.head[0] for action in effect.actions if " ".join(action.context.launcher) in ("", launcher))
    names = (tool for tool in tools if "/" not in tool and (launcher or program in (tool, *_TASK_PROGRAMS)))
    return next((tool for tool in names if diagnose_program(tool) == "missing-program" and not shutil.which(tool)), "")
