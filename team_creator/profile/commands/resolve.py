"""Expand a command through launchers, tasks and scripts, down to the tools that it runs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from team_creator.extract.documents import load_json
from team_creator.extract.shell import (
    ARGUMENTS,
    ASSIGNMENT,
    UNKNOWN,
    Call,
    format_command_line,
    read_calls,
    read_possible_calls,
)
from team_creator.extract.tasks.values import Task
from team_creator.hook.effects import (
    DESTROYS_DATA,
    NONE,
    REWRITES_FILES,
    classify_argv,
    classify_task_name,
    get_most_severe,
    is_artifact,
)
from team_creator.model.paths import ROOT, get_basename, get_parent, join_path
from team_creator.profile.commands.argv import (
    find_tool,
    get_program_name,
    get_valued_flags,
    is_nonterminating,
    split_arguments,
    split_leading_flags,
)
from team_creator.profile.commands.invocations import (
    find_task_directory,
    find_tasks,
    parse_outputs,
    parse_task_request,
    unwrap_launcher,
)
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.resolved import (
    APPLIES_UNSAFE_FIXES,
    DELETES_FILES,
    RESETS_DATABASE,
    UPDATES_SNAPSHOTS,
    Action,
    Context,
    Effect,
    ResolvedCommand,
    Target,
    combine_effects,
)
from team_creator.profile.commands.tables import HOOK_TOOLS, KNOWN_PROGRAMS, PLAIN_PROGRAM, PROGRAMS, Argv, Tool
lazy from team_creator.extract.tasks.hooks import read_hooks
lazy from team_creator.profile.commands.file_effects import (
    FILE_PROGRAMS,
    MAX_INPUT_CHARACTERS,
    REMOVERS,
    classify_file_writes,
    classify_redirections,
    classify_subprocesses,
    has_path_dependent_effect,
)
lazy from team_creator.profile.commands.python_scripts import resolve_python_script
lazy from team_creator.profile.commands.tool_configuration import ToolConfiguration

MAX_DEPTH = 24  # of launchers, tasks and scripts within each other
MAX_CALLS = 30_000  # in one repository
MAX_TOKENS = 200
MAX_MEMBERS = 12  # whose tools determine the purpose of a workspace-wide task; all count for side effects
MAX_MAKE_VARIANTS = 40
MAX_SOURCED_FILES = 12

_SHEBANG = re.compile(r"#!.*\b(ba|z|da)?sh\b")
_VARIABLE_OR_SOURCE = re.compile(
    r"\$\{?(?!_\b)\w|(?:^|[;&|(]|then)\s*(?:source|\.) |\w *\(\)|\bfunction ", re.MULTILINE
)
_PLACEHOLDER = re.compile(r"<[A-Za-z][\w ./:|-]*>")
_PLAIN_PATH = re.compile(r"\w[\w./-]*")
_INERT_BUILTINS = frozenset({":", "[", "echo", "exit", "false", "printf", "return", "set", "shift", "test", "true"})
ROOT_CONTEXT = Context(ROOT)
_PROBE = "<probe>"
_UNBOUNDED = Effect(is_unbounded=True)
_MISSING = Effect(is_missing=True)
_UNSAFE_FIX_FLAGS = ("--unsafe", "--unsafe-fixes", "--apply-unsafe", "--fix-dangerously", "-A", "--autocorrect-all")
_classify_cached = lru_cache(maxsize=4096)(classify_argv)


def _combine_side_effects(effects: Iterable[Effect]) -> Effect:
    """Return one Effect that combines only the `side_effect` and `details` fields of `effects`."""
    return combine_effects(Effect(side_effect=effect.side_effect, details=effect.details) for effect in effects)


def _add_effect(resolutions: list[ResolvedCommand], effect: Effect, context: Context) -> list[ResolvedCommand]:
    if effect.side_effect == NONE:
        return resolutions
    combined = [replace(resolved, effect=combine_effects([resolved.effect, effect])) for resolved in resolutions]
    return combined or [ResolvedCommand(effect, context)]


def _select_reachable_calls(calls: Sequence[Call]) -> list[Call]:
    """Return the `calls` that are at the top level of a script or in a function reachable from the top level."""
    reachable, count = {""}, 0
    while count != len(reachable):
        count = len(reachable)
        reachable |= {name for call in calls if call.function in reachable for name in " ".join(call.argv).split()}
    return [call for call in calls if call.function in reachable]


class Resolver:
    """Expands commands. Side effects triple the cost, so they are complete only with `finds_side_effects`."""

    def __init__(self, index: PackageIndex, *, finds_side_effects: bool = False) -> None:
        self._finds_side_effects = finds_side_effects
        self.index, self.repo = index, index.repo
        self._cache: dict[tuple[Target, Argv, Context], Effect] = {}
        self._commands: dict[tuple[str, str], Effect] = {}
        self._stack: list[tuple[Target, Argv]] = []  # the targets being expanded, each with its `make_arguments`
        self._depth = self._calls = 0

    @cached_property
    def configuration(self) -> ToolConfiguration:
        return ToolConfiguration(self.repo)

    def resolve_call(self, call: Call, context: Context) -> list[ResolvedCommand]:
        """Return the resolved commands that the simple shell command `call` runs in `context`."""
        is_shell = any(
            get_program_name(token) in PROGRAMS.shells for token in call.argv[: 1 + 2 * ("sudo" in call.argv)]
        )
        cwd = self.index.resolve_directory(context.cwd, call.directory) or context.cwd
        inner = replace(context, cwd=cwd, env=context.env + call.env)
        argv = (*call.argv, "-c", call.input_text) if is_shell and call.input_text else call.argv
        resolutions = self.resolve_argv(argv, inner)
        if call.is_piped and is_shell:
            resolutions = [
                ResolvedCommand(combine_effects([_UNBOUNDED, *(resolved.effect for resolved in resolutions)]), context)
            ]
        return resolutions

    def resolve_argv(self, argv: Argv, context: Context) -> list[ResolvedCommand]:
        self._calls += 1
        if self._depth >= MAX_DEPTH or self._calls > MAX_CALLS:
            return [ResolvedCommand(_UNBOUNDED, context)]  # an incomplete expansion is not known to be safe
        self._depth += 1
        resolutions = self._dispatch_command(argv[:MAX_TOKENS], context) if argv else []
        self._depth -= 1
        return resolutions

    def resolve_shell(self, text: str, context: Context, arguments: Argv = ()) -> Effect:
        calls = read_calls(text)
        effects = list(self._resolve_calls(calls, context, arguments))
        if self._finds_side_effects and _VARIABLE_OR_SOURCE.search(text):
            effects.append(_combine_side_effects(self._resolve_possible_calls(text, context, arguments, calls)))
        return combine_effects(effects)

    def resolve_command(self, run: str, cwd: str) -> Effect:
        """Return the effect of running the command line `run` in `cwd`. `run` may contain `<placeholders>`."""
        if (run, cwd) not in self._commands:
            self._commands[run, cwd] = self.resolve_shell(_PLACEHOLDER.sub("placeholder", run), Context(cwd))
        return self._commands[run, cwd]

    def _resolve_calls(self, calls: Iterable[Call], context: Context, arguments: Argv) -> Iterator[Effect]:
        for call in calls:
            argv = tuple(part for token in call.argv for part in (arguments if token == ARGUMENTS else (token,)))
            if not argv:
                continue
            call = replace(call, argv=argv)
            yield from (resolved.effect for resolved in self.resolve_call(call, context))
            # After `cd "$(dirname "$0")/.."`, paths are those of the initial directory.
            directory = (
                context.cwd if call.directory.endswith(f"{UNKNOWN}/..") else join_path(context.cwd, call.directory)
            )
            if call.output_path and argv[0] not in ("echo", "printf", ":"):
                yield Effect(outputs=(join_path(directory, call.output_path),))
            if not self._finds_side_effects:
                continue
            side_effect = classify_redirections(self.repo, call, directory)
            argv = argv[argv[0] in ("sudo", "npx", "shx") :]
            if argv and get_program_name(argv[0]) in FILE_PROGRAMS:
                side_effect = get_most_severe([side_effect, classify_file_writes(self.repo, argv, directory)])
            if side_effect != NONE:
                yield Effect(side_effect=side_effect, details=(DELETES_FILES,) * (argv[0] in REMOVERS))

    def _resolve_possible_calls(
        self, text: str, context: Context, arguments: Argv, resolved: Sequence[Call]
    ) -> Iterator[Effect]:
        """Yield the effects of the calls that the script `text` may make in addition to the calls in `resolved`.

        These calls come from sourced files, conditional and inherited variables, and function arguments.
        """
        text = "\n".join((*self._read_sourced_files(resolved, context.cwd, set()), text))
        positional = (f"{index}={value}" for index, value in enumerate(arguments, start=1) if value != _PROBE)
        assignments = tuple(
            item for item in (*context.env, *positional) if "=" in item and item.partition("=")[0] in text
        )
        calls = _select_reachable_calls(read_possible_calls(text, assignments))
        known = {(call.argv, call.env, call.written_paths) for call in resolved}
        remaining = (call for call in calls if (call.argv, call.env, call.written_paths) not in known)
        yield from self._resolve_calls(remaining, context, arguments)
        forwarding = [call for call in calls if call.function and ARGUMENTS in call.argv]
        for caller in calls if forwarding else ():
            body = [call for call in forwarding if call.function == caller.argv[0]]
            yield from self._resolve_calls(body, context, caller.argv[1:])

    def _read_sourced_files(self, calls: Sequence[Call], cwd: str, seen: set[str]) -> Iterator[str]:
        for call in calls:
            if call.argv[0] in (".", "source") and call.argv[1:] and len(seen) < MAX_SOURCED_FILES:
                path = self._find_file(call.argv[1], self.index.resolve_directory(cwd, call.directory) or cwd)
                if path and path not in seen:
                    seen.add(path)
                    yield from self._read_sourced_files(read_calls(self.repo.read_text(path)), cwd, seen)
                    yield self.repo.read_text(path)

    def resolve_task(
        self, runner: str, directory: str, task: Task, arguments: Argv = (), caller: Context = ROOT_CONTEXT
    ) -> Effect:
        """Return the effect of `task` with `arguments`, using the `opaque` and `make_arguments` values of `caller`."""
        target = Target(runner, directory, task.name)
        cwd = self.index.resolve_directory(directory, task.cwd) or directory
        context = Context(cwd, opaque=caller.opaque, make_arguments=caller.make_arguments)
        effect = self._expand_target(target, task.body, context, arguments, task)
        # The checks of a task whose directory was deleted fail, and so does every task that depends on it.
        path = join_path(directory, task.cwd)
        is_stale = path != cwd and _PLAIN_PATH.fullmatch(path) and not is_artifact(path)
        has_check = is_stale and any(action.kind in ("test", "lint", "typecheck") for action in effect.actions)
        return combine_effects([effect, _UNBOUNDED]) if has_check else effect

    def list_argument_receivers(self, target: Target, task: Task, arguments: Argv) -> list[Tool]:
        """Return the tools to which `task` would forward an extra argument placed after `arguments`."""
        effect = self.resolve_task(target.runner, target.directory, task, (*arguments, _PROBE))
        return [action.tool for action in effect.actions if _PROBE in action.args]

    def resolve_script(self, path: str, context: Context, arguments: Argv = ()) -> Effect:
        target = Target("", ROOT, path)
        if not self.is_shell_script(path):
            source = self.repo.read_head(path, MAX_INPUT_CHARACTERS) if self._finds_side_effects else ""
            side_effect = get_most_severe([classify_task_name(path), classify_subprocesses(source)])
            return Effect(targets=(target,), unknown_programs=(get_basename(path),), side_effect=side_effect)
        return self._expand_target(target, self.repo.read_text(path), context, arguments, None)

    def is_shell_script(self, path: str) -> bool:
        name = get_basename(path)
        return name.endswith((".sh", ".bash")) or (
            "." not in name and bool(_SHEBANG.match(self.repo.read_head(path, 80)))
        )

    def _expand_target(self, target: Target, text: str, context: Context, arguments: Argv, task: Task | None) -> Effect:
        if (target, context.make_arguments) in self._stack:
            return Effect()
        key = (target, arguments, context)
        if key not in self._cache:
            self._stack.append((target, context.make_arguments))
            self._depth += 1
            effects = [
                Effect(targets=(target,)),
                *self._resolve_prerequisites(target, task.prerequisites if task else (), context),
            ]
            effects.append(self.resolve_shell(text, context, arguments))
            if task and task.variants and self._finds_side_effects:
                effects.append(
                    _combine_side_effects(self.resolve_shell(variant, context, arguments) for variant in task.variants)
                )
            # The name may tell what an unknown program does.
            if self._finds_side_effects and any(effect.unknown_programs for effect in effects):
                effects.append(Effect(side_effect=classify_task_name(target.name)))
            self._depth -= 1
            self._stack.pop()
            self._cache[key] = combine_effects(effects)
        return self._cache[key]

    def _resolve_prerequisites(self, target: Target, prerequisites: Argv, context: Context) -> Iterator[Effect]:
        if not prerequisites:
            return
        if target.runner == "make" and context.make_arguments:
            tasks = self.index.read_make_tasks(target.directory, context.make_arguments)
        else:
            tasks = self.index.get_tasks(target.runner, target.directory)
        caller = Context(ROOT, make_arguments=context.make_arguments)
        if target.runner == "rake" and self._finds_side_effects:  # a framework defines tasks such as `db:reset`
            yield Effect(side_effect=classify_argv(["rake", *(name for name in prerequisites if name not in tasks)]))
        for name in (name for name in prerequisites if name in tasks):
            is_too_deep = self._depth >= MAX_DEPTH
            yield (
                _UNBOUNDED
                if is_too_deep
                else self.resolve_task(target.runner, target.directory, tasks[name], (), caller)
            )

    def _dispatch_command(self, argv: Argv, context: Context) -> list[ResolvedCommand]:
        if ASSIGNMENT.match(argv[0]):
            return self.resolve_argv(argv[1:], replace(context, env=(*context.env, argv[0])))
        if argv[0] in _INERT_BUILTINS:
            return []
        if argv[0] in ("trap", "eval"):
            text = " ".join(argv[1:2] if argv[0] == "trap" else argv[1:])
            return _add_effect([], _combine_side_effects([self.resolve_shell(text, context)]), context)
        original = argv
        if argv[1:2] == ("compose",):
            argv = (f"{argv[0]} compose", *argv[2:])
        program = "docker-compose" if argv[0].endswith(" compose") else get_program_name(argv[0])
        path = self._find_file(argv[0], context.cwd) if "/" in argv[0] else None
        if path and (
            program not in KNOWN_PROGRAMS
            or (get_parent(path).endswith(("script", "scripts")) and self.is_shell_script(path))
        ):
            resolutions = [self._resolve_script_call(path, argv[:1], argv[1:], context)]
            return resolutions if self.is_shell_script(path) else self._classify_leaf(original, resolutions, context)
        if not PROGRAMS.informational_flags.isdisjoint(argv[1:] if len(argv) == 3 else argv[1:2]):
            return []
        if is_nonterminating(program, argv[1:]):
            return self._classify_leaf(original, [ResolvedCommand(_UNBOUNDED, context)], context)
        if self._lacks_target(program, argv[1:], context):
            return [ResolvedCommand(_MISSING, context)]
        if tasks := self._resolve_task_call(program, argv, context):
            # A task does not inherit `env`, and may stand beside or extend a runner's built-in goals.
            is_extended = context.env or PROGRAMS.programs[program].runner in ("rake", "mix")
            return self._classify_leaf(original, tasks, context) if is_extended else tasks
        context = self._enter_member(program, argv, context)
        if launched := self._resolve_launcher(program, argv, context):
            return launched
        resolutions = (
            self._resolve_tool_call(program, argv, context)
            or self._resolve_interpreter(program, argv, context)
            or self._resolve_unknown_program(program, argv, context)
        )
        is_expanded = program in PROGRAMS.shells and not any(
            resolved.effect.unknown_programs for resolved in resolutions
        )
        return resolutions if is_expanded else self._classify_leaf(original, resolutions, context)

    def _classify_leaf(self, argv: Argv, resolutions: list[ResolvedCommand], context: Context) -> list[ResolvedCommand]:
        """Return `resolutions` with the side effects of the command `argv` and of its tool's configuration added."""
        if not self._finds_side_effects:
            return resolutions
        program = get_program_name(argv[0])
        actions = [
            action for resolved in resolutions if not resolved.effect.targets for action in resolved.effect.actions
        ]
        if program == "pre-commit" and actions:
            return _add_effect(resolutions, _combine_side_effects(self._resolve_hooks(actions[0])), context)
        # Projects commonly choose between the spellings of Compose with a variable.
        name = (program or "docker-compose" * ("down" in argv)) if UNKNOWN in argv[0] else argv[0]
        arguments = [token.replace(UNKNOWN, "$_") for token in argv[1:] if not (program in REMOVERS and token == "*")]
        side_effect = _classify_cached((name, *arguments), context.env)
        if side_effect == REWRITES_FILES and has_path_dependent_effect(program, argv):
            side_effect = NONE
        details = [UPDATES_SNAPSHOTS for action in actions if action.kind == "test" and side_effect == REWRITES_FILES]
        details += [APPLIES_UNSAFE_FIXES for action in actions if action.writes and action.has_flag(_UNSAFE_FIX_FLAGS)]
        configured = [effect.side_effect for action in actions for effect in self.configuration.find_effects(action)]
        details += [RESETS_DATABASE] * (DESTROYS_DATA in configured)
        side_effects = [side_effect, *configured, *(REWRITES_FILES for action in actions if action.writes)]
        return _add_effect(resolutions, Effect(side_effect=get_most_severe(side_effects), details=(*details,)), context)

    def _resolve_hooks(self, action: Action) -> Iterator[Effect]:
        """Yield the effects of the hooks that the `pre-commit run` `action` selects. Unknown hooks count as writing."""
        selected = action.arguments.operands[:1]
        hooks = [hook for hook in read_hooks(self.repo) if not selected or hook.id in selected]
        for hook in hooks:
            tool = HOOK_TOOLS.get(hook.id)
            entry = hook.entry or (tool.key if tool and "|" not in tool.key else "")
            effect = (
                self.resolve_shell(f"{entry} {format_command_line(hook.arguments)}", Context(ROOT))
                if entry
                else Effect()
            )
            yield effect
            if (
                effect.unknown_programs
                or not effect.actions
                or any(inner.tool.kind == "format" for inner in effect.actions)
            ):
                yield Effect(side_effect=REWRITES_FILES)
        if not hooks:
            yield Effect(side_effect=REWRITES_FILES)

    def _enter_member(self, name: str, argv: Argv, context: Context) -> Context:
        """Return `context` with `cwd` set to the workspace member that `argv` selects, as in `yarn workspace web`."""
        program = PROGRAMS.programs.get(name, PLAIN_PROGRAM)
        flags = split_leading_flags(argv[1:], get_valued_flags(name))[0] if program.launches else ()
        filters = [flag.value for flag in flags if f"{flag.name}=" in program.member]
        if not filters:
            return context
        directories = self.index.filter_members(context.cwd, filters)
        return replace(context, cwd=directories[0]) if len(directories) == 1 else replace(context, opaque=True)

    def _lacks_target(self, program: str, argv: Argv, context: Context) -> bool:
        targets = PROGRAMS.targets_in.get(program)
        if not targets or not argv or argv[0] not in targets.names:
            return False
        path = join_path(context.cwd, targets.file)
        return path in self.repo.files and f'"{argv[0]}"' not in self.repo.read_text(path)

    def _find_file(self, token: str, cwd: str) -> str | None:
        """Return the repository file that `token` names, relative to `cwd` or the current script, or None.

        If `token` contains an unresolved variable, also search the repository root.
        """
        tail = token.rpartition(UNKNOWN)[2].lstrip("/")
        script_directories = [get_parent(target.name) for target, _ in self._stack[-1:] if not target.runner]
        directories = (*script_directories, cwd, ROOT) if UNKNOWN in token else (cwd, *script_directories)
        paths = (join_path(directory, tail if UNKNOWN in token else token) for directory in directories)
        return next((path for path in paths if path in self.repo.files), None)

    def _resolve_script_call(self, path: str, head: Argv, arguments: Argv, context: Context) -> ResolvedCommand:
        effects = [self.resolve_script(path, context, arguments), parse_outputs(arguments, context)]
        if path.endswith(".py"):
            effects.append(resolve_python_script(self.repo, path, arguments, context))
        return ResolvedCommand(combine_effects(effects), context, Target("", ROOT, path), head=head, args=arguments)

    def _resolve_task_call(self, name: str, argv: Argv, context: Context) -> list[ResolvedCommand]:
        program = PROGRAMS.programs.get(name, PLAIN_PROGRAM)
        request = parse_task_request(name, program, argv[1:]) if program.runner else None
        if request is None:
            return []
        names, arguments = request
        runner_arguments = argv[1 : argv.index("--")] if "--" in argv else argv[1:]
        parsed = split_arguments(runner_arguments, get_valued_flags(name))
        cwd = self.index.resolve_directory(context.cwd, "".join(parsed.get_values(program.directory)[:1]))
        if cwd is None:
            return [ResolvedCommand(Effect(unknown_programs=(name,)), context)]
        side_effects = []
        if program.runner == "make":
            makefile = "".join(parsed.get_values(("-f=", "--file=", "--makefile="))[:1])
            variables = (*context.make_arguments[1:], *filter(ASSIGNMENT.match, parsed.operands))
            if self._finds_side_effects and (makefile or variables):
                side_effects.append(self._resolve_make_variant(cwd, names, (makefile, *dict.fromkeys(variables))))
            if makefile:
                return [ResolvedCommand(combine_effects([Effect(unknown_programs=(name,)), *side_effects]), context)]
        elif name == "turbo" and self._finds_side_effects:
            side_effects.append(_combine_side_effects(self._resolve_turbo_dependencies(cwd, names)))
        filters = parsed.get_values(program.member)
        runs_in_members = (
            bool(filters) or program.runs_in_members or not set(program.all_members).isdisjoint(runner_arguments)
        )
        directories = (
            self.index.filter_members(cwd, filters)
            if runs_in_members
            else [find_task_directory(self.index, program, cwd)]
        )
        caller = Context(ROOT, opaque=context.opaque)
        resolutions = [
            ResolvedCommand(
                self.resolve_task(program.runner, directory, task, arguments, caller),
                context,
                target,
                task,
                args=arguments,
            )
            for requested in names
            for directory, task in find_tasks(self.index, program.runner, directories, requested)
            if (target := Target(program.runner, directory, task.name), ()) not in self._stack
        ]
        if runs_in_members and len(directories) != 1 and resolutions:
            effects, count = [resolved.effect for resolved in resolutions], MAX_MEMBERS * len(names)
            resolutions = [
                ResolvedCommand(combine_effects([*effects[:count], _combine_side_effects(effects[count:])]), context)
            ]
        return _add_effect(resolutions, combine_effects(side_effects), context)

    def _resolve_make_variant(self, directory: str, goals: Argv, make_arguments: Argv) -> Effect:
        """Return the side effect of making `goals` in `directory` with the makefile and variables `make_arguments`."""
        variants = self.index.make_variants
        if len(variants) >= MAX_MAKE_VARIANTS and (directory, make_arguments) not in variants:
            return _UNBOUNDED
        tasks = self.index.read_make_tasks(directory, make_arguments)
        caller = Context(ROOT, make_arguments=make_arguments)
        return _combine_side_effects(
            self.resolve_task("make", directory, tasks[goal], (), caller) for goal in goals if goal in tasks
        )

    def _resolve_turbo_dependencies(self, directory: str, names: Argv) -> Iterator[Effect]:
        document = load_json(self.repo, join_path(directory, "turbo.json"))
        pending = list(names)
        for name in pending:
            dependencies = (document["tasks"] or document["pipeline"])[name]["dependsOn"].texts
            pending += {re.sub(r".*[#^]", "", text) for text in dependencies}.difference(pending)
        for name in sorted(pending[len(names) :]):
            for member, task in find_tasks(self.index, "npm", self.index.filter_members(directory, []), name):
                yield self.resolve_task("npm", member, task)

    def _resolve_launcher(self, program: str, argv: Argv, context: Context) -> list[ResolvedCommand]:
        if program in PROGRAMS.spawners:
            lines = [
                re.sub(r"^(p?npm|yarn|bun):", r"\1 run ", token) for token in argv[1:] if not token.startswith("-")
            ]
            return [
                ResolvedCommand(
                    combine_effects(self.resolve_shell(line, context) for line in lines if " " in line or "/" in line),
                    context,
                )
            ]
        launched = unwrap_launcher(self.index, program, argv, context)
        return self.resolve_argv(*launched) if launched else []

    def _resolve_tool_call(self, name: str, argv: Argv, context: Context, head: Argv = ()) -> list[ResolvedCommand]:
        program = PROGRAMS.programs.get(name, PLAIN_PROGRAM)
        parsed = split_arguments(argv[1:], get_valued_flags(name))
        cwd = self.index.resolve_directory(context.cwd, "".join(parsed.get_values(program.directory)[:1]))
        context = replace(context, cwd=cwd) if cwd else replace(context, opaque=True)
        flags = tuple(token for flag in parsed.flags for token in flag.tokens)
        whole = find_tool(name, argv[1:])
        lines = [argv[1:]]
        if program.goals and not (whole and len(whole[1]) > 1):
            lines = [(goal, *flags) for goal in parsed.operands]
        resolutions = []
        for line in lines:
            if match := find_tool(name, line):
                tool, named = match
                others = tuple(token for token in line if token not in named)
                action = Action(tool, name, (*head, argv[0], *named), others, context)
                effect = Effect(unknown_programs=(name,)) if action.has_flag(tool.unless) else Effect((action,))
                outputs = parse_outputs(others, context) if tool.kind == "codegen" else Effect()
                resolutions.append(ResolvedCommand(combine_effects([effect, outputs]), context))
        return resolutions

    def _resolve_interpreter(self, program: str, argv: Argv, context: Context) -> list[ResolvedCommand]:
        size = 2 if argv[1:2] == ("run",) and program in ("go", "deno", "bun") else 1
        if size == 1 and program not in PROGRAMS.shells + PROGRAMS.interpreters:
            return []
        flags, rest = split_leading_flags(argv[size:], (*get_valued_flags(program), "-o=", "-c="))
        inline = [flag.value for flag in flags if flag.name == "-c"]
        inline += rest[:1] if any(re.fullmatch(r"-[a-z]+c|-c[a-z]+", flag.name) for flag in flags) else ()
        if inline and program in PROGRAMS.shells:
            return [
                ResolvedCommand(_UNBOUNDED if inline[0] == UNKNOWN else self.resolve_shell(inline[0], context), context)
            ]
        if not rest:
            return []
        path = self._find_file(rest[0], context.cwd) or (
            self.index.resolve_directory(context.cwd, rest[0]) if size == 2 else None
        )
        inner = get_program_name(re.sub(r"/v\d+(@.*)?$", "", rest[0]))
        if program not in PROGRAMS.shells and is_nonterminating(inner, rest[1:]):
            return [ResolvedCommand(_UNBOUNDED, context)]
        if program not in PROGRAMS.shells and find_tool(inner, rest[1:]):
            return self._resolve_tool_call(
                inner, rest, replace(context, opaque=context.opaque or size == 2), (program,)
            )
        return [self._resolve_script_call(path, (*argv[:size], rest[0]), rest[1:], context)] if path else []

    def _resolve_unknown_program(self, name: str, argv: Argv, context: Context) -> list[ResolvedCommand]:
        program = PROGRAMS.programs.get(name, PLAIN_PROGRAM)
        rest = split_leading_flags(argv[1:], get_valued_flags(name))[1]
        rest = rest[1:] if rest and rest[0] in program.verbs else rest
        if program.launches and rest and get_program_name(rest[0]) in KNOWN_PROGRAMS:
            return self.resolve_argv(rest, replace(context, launcher=(*context.launcher, name)))
        if name == "yarn" and not rest:
            return self._resolve_tool_call(name, (name, "install"), context)
        if name in PROGRAMS.ignored:
            return []
        if name == "npm" and "".join(argv[1:2]) in program.verbs + program.shortcuts:
            return [ResolvedCommand(_MISSING, context)]
        wrapped = _combine_side_effects(resolved.effect for resolved in self._resolve_wrapped_command(argv, context))
        is_bare = context.is_bare and "/" not in argv[0] and UNKNOWN not in argv[0]
        unknown = Effect(unknown_programs=(name,), bare_programs=("python" if context.launcher else name,) * is_bare)
        return [ResolvedCommand(combine_effects([unknown, wrapped, parse_outputs(argv, context)]), context)]

    def _resolve_wrapped_command(self, argv: Argv, context: Context) -> list[ResolvedCommand]:
        """Resolve the task runner or shell command nested in `argv`, as in `docker run IMAGE make`, or return []."""
        for index, token in enumerate(argv[1:] if self._finds_side_effects else (), start=1):
            is_runner = bool(PROGRAMS.programs.get(token, PLAIN_PROGRAM).runner) and index + 1 < len(argv)
            if (
                is_runner
                or get_basename(token) in PROGRAMS.shells
                or (token.startswith("./") and token.endswith(".sh"))
            ):
                return self.resolve_argv(argv[index:], replace(context, opaque=True))
        return []
