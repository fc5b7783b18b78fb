"""Render hook scripts, the launcher and loader that run them, and the shell commands that call the launcher.

A hook script runs as `__main__`, reads the event from standard input, and prints at least an empty line.
"""

import re
import shlex
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from team_creator.hook.host_input import AGENT_VARIABLE
from team_creator.hook.loader import SCRIPT_FAILED, SCRIPT_SUCCEEDED
from team_creator.model.output import GUARD_FILE, LAUNCHER_FILE, LOADER_FILE, Output
from team_creator.model.paths import get_basename

_SOURCE_DIRECTORY = Path(__file__).parents[1] / "hook"
# A literal first character makes the search much faster than `^`. Every module begins with a docstring.
_IMPORT = re.compile(r"\n(import \S+|from \S+ import (?:\([^)]*\)|.*))(?=\n)")
# Importing `typing` alone would take a fifth of a decision's time budget.
_OMITTED_IMPORTS = ("from team_creator.", "from typing ", "from collections.abc ")
_NOTICE = "Written by team-creator, which replaces it."
# For the repository's formatters, linters and type checkers. They must precede the docstring to cover the whole file.
_IGNORE_MARKERS = """\
# type: ignore
# fmt: off
# ruff: noqa
# flake8: noqa
# isort: skip_file
# pylint: skip-file
"""
# On Windows, `python3` may be a Store stub that fails without reading its input.
LAUNCHER_SCRIPT = f"""\
# Runs the hook script $1, by default the guard, with the first Python that works. {_NOTICE}
# shellcheck shell=sh disable=SC2086
# Each line ends in a comment, so that a checkout with CRLF line endings can run it.
[ "$TEAM_CREATOR_GUARD" = off ] && exit 0 #
script=${{1:-${{0%/*}}/{get_basename(GUARD_FILE)}}} #
for python in python3 python py; do #
  "$python" -I -S "${{script%/*}}/{get_basename(LOADER_FILE)}" "$script" $2 #
  case $? in {SCRIPT_SUCCEEDED}) exit 0 ;; {SCRIPT_FAILED}) break ;; esac #
done #
echo "The team-creator guard could not run. It needs Python 3.9 or later on PATH, and its files:" >&2 #
echo "restore them with git or team-creator analyze, or install the plugin again." >&2 #
echo "To opt out, the user can set TEAM_CREATOR_GUARD=off under env in .claude/settings.local.json." >&2 #
exit 1 #
"""
# The client may have started in a subdirectory, and the project need not be the root of a git checkout.
_FIND_LAUNCHER = (
    f'f={LAUNCHER_FILE}; cd "$CLAUDE_PROJECT_DIR"; until [ -s $f ] || [ . -ef .. ]; do cd .. || break; done'
)
# Copilot CLI runs these entries through PowerShell on Windows, and denies the call if one fails. A backslash escapes
# nothing there, so PowerShell sets a variable, exits and takes the rest for a comment; sh only sets its parameters.
_EXIT_IN_POWERSHELL = r'set sh "\"; exit 0 #"'


@cache
def build_script(module_names: tuple[str, ...], docstring: str = _NOTICE) -> str:
    """Return one script that concatenates the `team_creator.hook` modules `module_names`, given in dependency order."""
    sources = [(_SOURCE_DIRECTORY / f"{name}.py").read_text(encoding="utf-8") for name in module_names]
    imports = {line for source in sources for line in _IMPORT.findall(source) if not line.startswith(_OMITTED_IMPORTS)}
    bodies = (re.sub(r"\n\n\n\n+", "\n\n\n", _IMPORT.sub("", source)) for source in sources)
    header = f'{_IGNORE_MARKERS}"""{docstring}"""\n'
    return header + "".join(sorted(f"{line}\n" for line in imports)) + "".join(f"\n\n{body}" for body in bodies)


def build_loader_script() -> str:
    return build_script(("storage", "loader"), f"Runs a hook script from cached bytecode. {_NOTICE}")


def render_launcher(*, is_plugin: bool = False) -> Iterator[Output]:
    """Yield the shell launcher and the Python loader through which every hook script is run."""
    for path, text in ((LAUNCHER_FILE, LAUNCHER_SCRIPT), (LOADER_FILE, build_loader_script())):
        yield Output(get_plugin_path(path) if is_plugin else path, text, "replace")


def get_plugin_path(project_path: str) -> str:
    return project_path.removeprefix(".claude/")


def build_hook_entry(command: str, matcher: str = "") -> dict[str, Any]:
    return ({"matcher": matcher} if matcher else {}) | {"hooks": [{"type": "command", "command": command}]}


def format_agent_command(agent_name: str = "") -> str:
    """Return the hook command for an agent's frontmatter. If the guard fails, the command blocks the tool call.

    The guard treats `agent_name` as the caller if the event has no `agent_type`.
    """
    assignment = f"{AGENT_VARIABLE}={shlex.quote(agent_name)} " if agent_name else ""
    return f"{_EXIT_IN_POWERSHELL}; {_FIND_LAUNCHER}; {assignment}sh $f || exit 2"


def format_settings_command(script_file: str, *, agents_only: bool = True) -> str:
    """Return the hook command that runs `script_file` from the project's settings file.

    The command applies to every agent, so it always exits with 0. With `agents_only`, it skips the main conversation.
    """
    run = f"(set -- {script_file}; . ./$f)"  # a subshell starts faster than another `sh`
    steps = (_format_agent_filter(""), _FIND_LAUNCHER, f'printf %s "$call" | {run}')
    return "; ".join((_EXIT_IN_POWERSHELL, *(steps if agents_only else (_FIND_LAUNCHER, run)), "exit 0"))


def format_plugin_command(script_file: str, plugin: str, *, fails_closed: bool = True) -> str:
    """Return the hook command that runs `script_file` (a project-relative path) for the agents of `plugin`."""
    paths = " ".join(f'"${{CLAUDE_PLUGIN_ROOT}}/{get_plugin_path(path)}"' for path in (LAUNCHER_FILE, script_file))
    run = f'printf %s "$call" | sh {paths} || exit {2 if fails_closed else 0}'
    return "; ".join((_EXIT_IN_POWERSHELL, _format_agent_filter(f"{plugin}:"), run))


def _format_agent_filter(agent_prefix: str) -> str:
    """Return shell code that reads the hook event into `$call`, and exits unless its agent starts with `agent_prefix`.

    Text in the tool's input cannot cause a false match, because JSON escapes its quotes.
    """
    patterns = "|".join(f"""*'"agent_type":{space}"{agent_prefix}'*""" for space in ("", " "))
    return f"call=$(cat); case $call in {patterns}) ;; *) exit 0;; esac"
