"""Recognise a Python script that wraps a test runner, or that needs the project's environment."""

import re
import sys

from team_creator.model.paths import get_basename, make_relative
from team_creator.profile.commands.resolved import Action, Context, Effect
from team_creator.profile.commands.tables import TOOLS, Argv
from team_creator.scan.repository import Repository

MAX_SCRIPT_BYTES = 8_000

_IMPORT = re.compile(r"(?m)^(?:from|import) (\w+)")
_FORWARDS_ARGUMENTS = re.compile(r"sys\.argv\[1:\]|parse_known_args|REMAINDER|nargs=[\"']\*")
_EMBEDDABLE_TOOLS = tuple(tool for tool in TOOLS if tool.embedded)


def resolve_python_script(repo: Repository, path: str, arguments: Argv, context: Context) -> Effect:
    """Return the effect of the Python script `path`, including any test runner that receives its `arguments`."""
    source, name = repo.read_head(path, MAX_SCRIPT_BYTES), get_basename(path)
    has_dependencies = not sys.stdlib_module_names.issuperset(_IMPORT.findall(source)) and "# /// script" not in source
    is_wrapper = "test" in name and _FORWARDS_ARGUMENTS.search(source)
    head = ("python", make_relative(path, context.cwd))
    tools = [tool for tool in _EMBEDDABLE_TOOLS if is_wrapper and re.search(tool.embedded, source)]
    actions = tuple(Action(tool, name, head, arguments, context) for tool in tools[:1])
    return Effect(actions, bare_programs=("python",) * (has_dependencies and context.is_bare))
