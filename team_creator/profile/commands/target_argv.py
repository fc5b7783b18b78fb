"""Build the argv that runs a task or script."""

import re

from msgspec.structs import replace

from team_creator.extract.shell import UNKNOWN, is_portable_token
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.purpose import Purpose
from team_creator.profile.commands.references import DOCUMENT_SOURCES, Reference
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.resolved import Context, ResolvedCommand, Target
from team_creator.profile.commands.tables import FAMILIES, PROGRAMS, Argv, Program

_USAGE_VARIABLE = re.compile(r"(?i)usage:? +(?:make|task) +[\w:-]+ +(\w+)=")
_NAME = re.compile(r"\w[\w:./@+-]*")


def get_runner(index: PackageIndex, target: Target) -> tuple[str, Program]:
    """Return the name and Program entry of the task runner of `target`. For npm scripts, use the package manager."""
    package = index.find_package(target.directory, "js") if target.runner == "npm" else None
    name = package.manager if package and package.manager in FAMILIES["js"].launchers else target.runner
    return name, PROGRAMS.programs[name]


def format_placeholders(resolver: Resolver, target: Target, purpose: Purpose, resolved: ResolvedCommand) -> str:
    """Return the placeholder arguments to append to `target`, such as a migration name, or "" if none is needed."""
    action = purpose.actions[0] if len(purpose.actions) == 1 else None
    if not action or not resolved.task or "<" not in action.tool.trailing_args:
        return ""
    if UNKNOWN in action.args and (usage := _USAGE_VARIABLE.search(resolved.task.body)):
        return f" {usage[1]}=<name>"
    if action.arguments.operands or resolver.list_argument_receivers(target, resolved.task, ()) != [action.tool]:
        return ""
    missing = [token for token in action.tool.trailing_args.split() if not action.has_flag((token,))]
    if any(token.startswith(f"{flag}=") for token in action.args for flag in action.tool.trailing_args.split()):
        return ""
    return " ".join(("", *filter(None, (get_runner(resolver.index, target)[1].separator, *missing))))


def build_invocation(
    resolver: Resolver, target: Target, subcommand: str, seen: ResolvedCommand, references: list[Reference]
) -> ResolvedCommand:
    """Return `target` as a ResolvedCommand whose `head` is the full argv to invoke it, or () if no argv is valid."""
    arguments: Argv = (subcommand,) if subcommand else ()
    if not seen.task:
        return _build_script_invocation(arguments, [reference.resolved for reference in references] or [seen])
    effect = resolver.resolve_task(target.runner, target.directory, seen.task, arguments)
    name, program = get_runner(resolver.index, target)
    if watcher := next((action for action in effect.actions if action.watches), None):
        arguments += watcher.tool.no_watch[:1]
        effect = resolver.resolve_task(target.runner, target.directory, seen.task, arguments)
    form = program.form.split()
    if target.name in program.shortcuts or not target.name:
        form = [name]
    elif target.name in program.reserved:
        form = [name, program.verbs[0]]
    first = resolver.index.build_program_argv(target.directory, program.family, name) if program.launched else (name,)
    separator = (program.separator,) if program.separator and arguments else ()
    head = (*first, *form[1:], *filter(None, [target.name]), *separator, *arguments)
    is_valid = not any(action.watches for action in effect.actions) and (
        not target.name or _NAME.fullmatch(target.name)
    )
    context = Context(target.directory)
    documented = [item for item in references if item.source in DOCUMENT_SOURCES]
    if documented and all(item.requires_container for item in documented):
        context = documented[0].resolved.context
        head = (*context.container[0].split(), *context.container[1:], *head)
    return ResolvedCommand(effect, context, target, seen.task, head if is_valid else (), arguments)


def _build_script_invocation(arguments: Argv, seen: list[ResolvedCommand]) -> ResolvedCommand:
    """Return the first script call in `seen` whose arguments equal `arguments`, with `head` set to its full argv.

    `head` is () if no call qualifies.
    """
    usable = [item for item in seen if item.args == arguments and not item.context.opaque]
    if not usable:
        return replace(seen[0], head=())
    resolved = usable[0]
    launcher = resolved.context.launcher
    head = (*launcher, *resolved.head, *arguments)
    is_valid = all(is_portable_token(token) and not token.startswith("-") for token in resolved.head) and all(
        map(is_portable_token, launcher)
    )
    return replace(
        resolved, head=head if is_valid and not any(item.watches for item in resolved.effect.actions) else ()
    )
