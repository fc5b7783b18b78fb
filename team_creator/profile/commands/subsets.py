"""Derive the forms of a command that run one test, or that work on given files only."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from team_creator.extract.documents import load_toml
from team_creator.extract.shell import UNKNOWN, format_command_line, is_portable_token
from team_creator.model.commands import Command
from team_creator.model.packages import Package
from team_creator.model.paths import get_parent, join_path
from team_creator.profile.commands.candidate import Candidate, list_languages, select_settings
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.resolved import Action
from team_creator.profile.commands.tables import FAMILIES, NAMES, Argv, Tool
from team_creator.profile.commands.target_argv import get_runner
from team_creator.profile.commands.tool_argv import build_tool_prefix, format_baseline_filter, list_required_flags

MIN_MEMBERS_SHARE = 0.2  # of the code; a build whose modules contain less is tested as one module
SAMPLED_TEST_FILES, _HEAD_BYTES = 12, 2048

_CARGO_SELECTOR = "-p <package> <test>"
_GATED_MODULE = re.compile(r'#\[cfg\(feature = "([\w-]+)"\)\]\s*(?:pub\S* )?mod (\w+);')
_LOADER_FLAG = r"loader|--import|--require|vm-modules"  # without it, the tests' imports fail
_WORKSPACE_FLAGS = ("--workspace", "--all")
_CONFIGURATION_FLAGS = ("--config=", "-c=")
_INCLUDED_PATHS = re.compile(r"""\b(?:include|roots|testMatch|testDir)["']?:\s*(\[[^\n]*\]|\[[^]]*|["'][^\n,]*)""")
_LITERAL_DIRECTORY = re.compile(r"""["'](?:\./|<rootDir>/)?([\w.@/-]*?)(?:/[^/"']*[*{]|/?["'])""")


def list_test_forms(
    resolver: Resolver, candidate: Candidate, competitors: Sequence[Candidate], forbidden_tools: frozenset[str]
) -> Iterator[Command]:
    """Yield the test command of `candidate` with `per_file` set, then its `test-one` command if one exists.

    If `candidate` cannot select tests, derive both forms from the first of `competitors` that can. Also yield both
    commands for each nested suite that its configuration file restricts to specific directories.
    """
    tests = _list_test_actions(candidate)
    scopes = {action: _read_suite_scope(resolver.index, action) for action in tests} if len(tests) > 1 else {}
    main = next((action for action in tests if not scopes.get(action)), tests[0] if tests else None)
    options = [
        (candidate, main),
        *((other, action) for other in competitors for action in _list_test_actions(other)[:1]),
    ]
    if main and main.context.has_connection and candidate.resolved:
        options = options[:1]
    elif main and len(tests) > 1:  # prefer a task that runs only this suite
        options = [*((other, main) for other in competitors if other.effect.actions == (main,)), *options]
    forms = (
        _build_single_test_command(resolver, other, action, forbidden_tools) for other, action in options if action
    )
    single = next(filter(None, forms), None)
    is_local = single is not None and single.cwd == candidate.command.cwd
    yield replace(candidate.command, per_file=single.per_file if single and is_local else "")
    if single:
        # In another directory, it is not on the line that has the remark on the suite's services.
        yield replace(single, remark=candidate.command.remark) if single.label and not is_local else single
        yield from _list_feature_tests(resolver.index, single, main) if main else ()
    main_scope = scopes.get(main) if main else ()
    first_by_scope = {scope: action for action, scope in reversed(scopes.items()) if scope and scope != main_scope}
    for scope, action in first_by_scope.items():
        suite = next((other for other in competitors if other.effect.actions == (action,)), None)
        if single := _build_single_test_command(resolver, suite or candidate, action, forbidden_tools):
            single = replace(single, scope=scope, remark="for " + ", ".join(f"`{path}/`" for path in scope))
            yield single
            run = suite.command.run if suite else single.run.removesuffix(f" {action.tool.single_test}")
            yield replace(single, kind="test", run=run, label=candidate.command.label)


def _list_test_actions(candidate: Candidate) -> list[Action]:
    labels = ("", candidate.command.label)
    return [action for action in candidate.effect.actions if action.kind == "test" and action.tool.label in labels]


def _read_suite_scope(index: PackageIndex, action: Action) -> Argv:
    """Return the test directories listed in the configuration file that `action` names, or () if unrestricted."""
    for name in action.arguments.get_values(_CONFIGURATION_FLAGS):
        path = join_path(action.context.cwd, name)
        if match := _INCLUDED_PATHS.search(index.repo.read_text(path)):
            directories = [
                index.resolve_directory(get_parent(path), text) for text in _LITERAL_DIRECTORY.findall(match[1])
            ]
            if None not in directories and action.context.cwd not in directories:
                return tuple(dict.fromkeys(filter(None, directories)))
    return ()


def _build_single_test_command(
    resolver: Resolver, candidate: Candidate, action: Action, forbidden_tools: frozenset[str]
) -> Command | None:
    """Return the command that runs a single test with the tool of `action`, or None if there is no such command.

    Use the task of `candidate` if the task forwards arguments; otherwise run the tool directly.
    """
    index, command, tool = resolver.index, candidate.command, action.tool
    if not tool.single_test or action.has_flag(tool.single_test_unless) or command.label not in ("", tool.label):
        return None
    if condition := tool.single_test_unless_file:
        path, regex = condition
        if re.search(regex, index.repo.read_text(join_path(action.context.cwd, path))):
            return None
    prefix, cwd = candidate.prefix, command.cwd
    if (
        not prefix
        and len(_list_test_actions(candidate)) == 1
        and not (tool.single_test_runner or tool.single_test_in_module)
    ):
        prefix = _find_forwarding_prefix(
            resolver, candidate, action, selects_paths=tool.single_test.startswith(("<", "."))
        )
    if not prefix:
        # Without the task's connection variables, tests could reach the development database.
        has_loader = any(
            item.startswith("NODE_OPTIONS=") and re.search(_LOADER_FLAG, item) for item in action.context.env
        )
        needs_task = action.context.opaque or action.context.has_connection or has_loader
        if needs_task or tool.key in forbidden_tools or not _is_tool_installed(index, candidate, action):
            return None
        flags = tuple(token for flag in list_required_flags(index, action) for token in flag)
        prefix = _build_direct_prefix(index, action) + tool.no_watch[:1] + flags
        cwd = action.context.cwd
    if tool.single_test_runner:
        program, *arguments = tool.single_test_runner.split()
        prefix = (*index.build_program_argv(action.context.cwd, tool.family, program), *arguments)
    selector, members = _get_test_selector(index, action), _list_selectable_members(index, action, prefix)
    # Without a module selector, Gradle fails in each module that lacks the test.
    per_file = (
        ""
        if members and ":<module>" in tool.single_test_in_module
        else format_per_file_command(prefix, tool, members=members)
    )
    if members:
        goal = action.head[-1]
        omitted = (*_WORKSPACE_FLAGS, goal if "{goal}" in tool.single_test_in_module else "")
        prefix = tuple(token for token in prefix if token not in omitted)
        selector = tool.single_test_in_module.replace("{goal}", re.sub(r"(?<=Debug)$", "UnitTest", goal))
    return replace(
        command, kind="test-one", run=f"{format_command_line(prefix)} {selector}", cwd=cwd, writes=False, remark="",
        label=NAMES.single_test_labels.get(command.label, ""), scope=command.scope * (cwd == command.cwd),
        per_file=per_file,
    )  # fmt: skip


def _list_feature_tests(index: PackageIndex, single: Command, action: Action) -> Iterator[Command]:
    """Yield a form of `single` for each module directory of a Cargo workspace that needs a non-default feature.

    Without the feature, a filter for one of the module's tests matches nothing, and the command succeeds.
    """
    if not single.run.endswith(_CARGO_SELECTOR) or "features" in single.run:
        return
    for member in index.list_members(action.context.cwd, "cargo"):
        modules = _GATED_MODULE.findall(index.repo.read_text(join_path(member.path, "src/lib.rs")))
        enabled = ["default"]
        for name in enabled if modules else ():
            enabled += set(load_toml(index.repo, member.manifests[0])["features"][name].texts).difference(enabled)
        for feature, module in modules:
            if feature not in enabled and (directory := index.resolve_directory(member.path, f"src/{module}")):
                run = f"{single.run.removesuffix(_CARGO_SELECTOR)}--features {feature} <test>"
                yield replace(single, run=run, cwd=member.path, scope=(directory,), per_file="")


def _get_test_selector(index: PackageIndex, action: Action) -> str:
    """Return the `single_test` of `action`, or its `framework_single_test` if most test files import that framework."""
    tool = action.tool
    if not tool.framework_single_test:
        return tool.single_test
    (module, selector), languages = tool.framework_single_test, FAMILIES[tool.family].languages
    files = index.repo.list_files_under(action.context.cwd)
    paths = [file.path for file in files if file.kind == "test" and file.language in languages]
    sample = paths[:: len(paths) // SAMPLED_TEST_FILES + 1]
    importer_count = sum(module in index.repo.read_head(path, _HEAD_BYTES) for path in sample)
    return selector if 2 * importer_count > len(sample) else tool.single_test


def _build_direct_prefix(index: PackageIndex, action: Action) -> Argv:
    return select_settings(action.context.env) + build_tool_prefix(index, action, action.context.launcher)


def _is_tool_installed(index: PackageIndex, candidate: Candidate, action: Action) -> bool:
    """Return whether the tool of `action` is available outside the task of `candidate`, such as a tox environment."""
    target = candidate.resolved and candidate.resolved.target
    if target and target.runner and get_runner(index, target)[1].isolated:
        return index.is_program_declared(action.context.cwd, action.tool.family, action.program)
    return True


def _find_forwarding_prefix(resolver: Resolver, candidate: Candidate, action: Action, *, selects_paths: bool) -> Argv:
    """Return the argv prefix that makes the task of `candidate` forward arguments to only `action`, or ()."""
    resolved, tool = candidate.resolved, action.tool
    if not resolved or not resolved.target or not resolved.task or action.context.cwd != resolved.context.cwd:
        return ()
    runner = get_runner(resolver.index, resolved.target)[1]
    # If the task already names paths, another path would add to them and not replace them.
    has_paths = selects_paths and any(token not in tool.no_watch for token in action.arguments.operands)
    # A variadic flag at the end of the task would take the path as a further value.
    last_flag = next((token for token in reversed(action.args) if token.startswith("-")), "")
    has_paths = has_paths or last_flag.partition("=")[0] in tool.variadic
    is_slower = runner.isolated and _is_tool_installed(resolver.index, candidate, action)
    runs_other_checks = any(
        other != action and other.kind in ("lint", "typecheck") for other in candidate.effect.actions
    )
    if (has_paths and not runner.isolated) or is_slower or runs_other_checks or (runner.goals and not runner.separator):
        return ()
    if resolver.list_argument_receivers(resolved.target, resolved.task, resolved.args) != [tool]:
        return ()
    return resolved.head + (runner.separator,) * (bool(runner.separator) and not resolved.args)


def _list_selectable_members(index: PackageIndex, action: Action, argv: Argv) -> list[Package]:
    """Return the workspace members to which the test command `argv` of `action` can be restricted, or []."""
    cwd = action.context.cwd
    package = index.find_package(cwd, action.tool.family)
    is_selectable = action.tool.single_test_in_module or "<packages>" in action.tool.files
    members = index.list_members(cwd, package.ecosystem) if package and is_selectable else []
    if sum(index.count_files(member.path) for member in members) <= MIN_MEMBERS_SHARE * index.count_files(cwd):
        return []
    # Cargo rejects a feature that the selected package lacks.
    features = [name for value in re.findall(r"--features[= ](\S+)", " ".join(argv)) for name in value.split(",")]
    manifests = (index.repo.read_text(member.manifests[0]) for member in members if features)
    return members * all(re.search(rf"(?m)^{re.escape(name)} *=", text) for text in manifests for name in features)


def format_per_file_command(argv: Argv, tool: Tool, *, members: Sequence[Package] = ()) -> str:
    """Return the command line `argv` with the file selector of `tool` added, or "" if `tool` has no selector."""
    selects_packages = "<packages>" in tool.files
    if not tool.files or (selects_packages and not members):
        return ""
    selector = [text.partition("|")[0] for text in tool.files.split() if set(text.split("|")).isdisjoint(argv)]
    argv = tuple(token for token in argv if not (selects_packages and token in _WORKSPACE_FLAGS))
    end = argv.index("--") if selects_packages and "--" in argv[2:] else len(argv)
    return " ".join(filter(None, (format_command_line(argv[:end]), *selector, format_command_line(argv[end:]))))


def add_per_file_command(resolver: Resolver, candidate: Candidate) -> Command:
    """Return the lint, format or type-check command of `candidate` with its `per_file` or `parts` field set."""
    index, command = resolver.index, candidate.command
    if candidate.prefix:
        action = candidate.effect.actions[0]
        members = _list_selectable_members(index, action, candidate.prefix)
        per_file = format_per_file_command(candidate.prefix, action.tool, members=members)
        # A baseline lists the errors of the whole project.
        return replace(command, per_file="" if format_baseline_filter(index, action) else per_file)
    actions = [action for action in candidate.effect.actions if action.kind == command.kind and action.tool.files]
    actions.sort(key=lambda action: action.tool.kind != command.kind)
    forms: dict[Argv, Command] = {}
    for action in actions:
        languages = list_languages((action.tool.family,))
        if languages not in forms and (per_file := _derive_per_file_command(resolver, candidate, action)):
            run = format_command_line((*_build_direct_prefix(index, action), *action.args))
            forms[languages] = replace(command, run=run, cwd=action.context.cwd, languages=languages, per_file=per_file)
    if (whole := forms.get(command.languages)) and whole.cwd == command.cwd:
        return replace(command, per_file=whole.per_file)
    return replace(command, parts=tuple(part for part in forms.values() if part.run.isprintable()))


def _derive_per_file_command(resolver: Resolver, candidate: Candidate, action: Action) -> str:
    """Return a command line that runs `action` on selected files, or "" if there is none.

    Use the task of `candidate` if `action` is its only step; otherwise run the tool directly.
    """
    effect, tool = candidate.effect, action.tool
    is_appendable = tool.files.startswith(("-", "<")) and tool.files.endswith("<files>") and not tool.trailing_args
    if is_appendable and len(effect.actions) == 1 and not effect.unknown_programs:
        selector = " ".join(token for token in tool.files.split() if token not in action.args)
        if prefix := _find_forwarding_prefix(resolver, candidate, action, selects_paths=True):
            return f"{format_command_line(prefix)} {selector}"
    return (
        build_direct_per_file_command(resolver.index, action)
        if _is_tool_installed(resolver.index, candidate, action)
        else ""
    )


def build_direct_per_file_command(index: PackageIndex, action: Action) -> str:
    """Return a command line that runs `action` directly, with a file selector replacing its path operands, or ""."""
    operands, arguments = action.arguments.operands, []
    for previous, token in zip(("", *action.args), action.args, strict=False):
        path = join_path(action.context.cwd, token.removesuffix("..."))
        follows_flag = (
            previous.startswith("-") and "=" not in previous and previous not in action.tool.fix + action.tool.check
        )
        is_path = "*" in token or path in index.repo.directories or (path in index.repo.files and not follows_flag)
        if token in operands and "*." in token and not _matches_family(token, action.tool.family):
            return ""
        is_operand = token in operands and (is_path or (token == UNKNOWN and not follows_flag))
        if not is_operand and token not in action.tool.trailing_args.split():
            arguments.append(token)
    argv = (*_build_direct_prefix(index, action), *arguments)
    if (
        action.context.opaque
        or action.has_flag(("-a",) * bool(action.tool.trailing_args))
        or not all(map(is_portable_token, argv))
    ):
        return ""
    return format_per_file_command(argv, action.tool, members=_list_selectable_members(index, action, argv))


def _matches_family(glob: str, family: str) -> bool:
    """Return whether `glob` matches a file suffix of the tool `family`. A family with no suffixes always matches."""
    suffixes = FAMILIES[family].suffixes
    return not suffixes or not set(re.findall(r"\w+", glob.rpartition("*")[2])).isdisjoint(suffixes)
