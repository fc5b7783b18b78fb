"""Select the commands for one agent."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import get_args

from msgspec.structs import replace

from team_creator.extract.tasks.hooks import HOOKS_FILE
from team_creator.model.base import Value
from team_creator.model.commands import BEFORE_CHECKS, MEMBER_PATH_REMARK, Command, CommandKind
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT, find_nearest_ancestor, get_pattern_directory, is_within
from team_creator.scan.classify import File
from team_creator.scan.file_set import FileSet

MAX_COMMANDS = 12
MAX_CHARACTERS = 1_300
LINE_OVERHEAD = 20  # the characters of a line besides its command and remark
MAX_CHECKS = 8
MAX_VARIANTS = 3  # commands of one kind for the reviewer, and of one job for a builder
MAX_CI_CHECKS = 2  # for a builder; `impact` lists all that a change triggers
MIN_SHARE = 0.08  # of an area's files, that a command must work on
MAX_PACKAGES, MAIN_PACKAGE_SHARE = 5, 0.25  # more packages, each below this share of an area, get the root's command
MIN_INSTALL_SHARE = 0.25  # of an area's files, for the install command of a language whose tests it does not run

# If not all commands fit, the later kinds are dropped first.
_KIND_PRIORITY = (
    "test", "test-one", "lint", "migrate", "setup", "typecheck", "format", "codegen", "install", "build", "check",
    "docs",
)  # fmt: skip
_CHECK_KINDS = ("test", "lint", "typecheck")

FileCounts = Counter[tuple[str, str]]  # by the nearest directory that any command works on, and by language


class _Selection(Value, frozen=True):
    command: Command
    rank: int  # 0 for the main variant of its job
    other_directories: tuple[str, ...]  # in which the same command line does the same job


def select_commands(
    commands: Sequence[Command], packages: Sequence[Package], files: FileSet, domains: Sequence[str]
) -> tuple[Command, ...]:
    """Return the highest-ranked `commands` of each kind that apply to `files` and `domains`, in display order."""
    counts = _count_files(commands, files)
    jobs: dict[tuple[object, ...], list[Command]] = defaultdict(list)
    for command in commands:
        # A CI check that says nothing about its inputs would go to every builder.
        if command.kind != "check" or command.triggers or command.languages or command.cwd != ROOT:
            jobs[_get_competition_key(command)].append(command)
    members = {package.path for package in packages if package.workspace == ROOT}
    options = [
        option for competitors in jobs.values() for option in _select_variants(competitors, counts, domains, members)
    ]
    offered = [option.command for option in options]
    options = [option for option in options if not _is_unrelated_command(option.command, offered, files)]
    options.sort(key=lambda option: (option.rank, _KIND_PRIORITY.index(option.command.kind)))
    selected, size = list[_Selection](), 0
    for option in options:
        length = len(option.command.run) + len(option.command.remark) + LINE_OVERHEAD
        fits = len(selected) < MAX_COMMANDS and size + length <= MAX_CHARACTERS
        if fits and not _is_redundant_command(option.command, options, selected):
            selected.append(option)
            size += length
    order = get_args(CommandKind)
    positions = {(command.kind, command.run, command.cwd): index for index, command in enumerate(commands)}
    selected.sort(key=lambda item: (order.index(item.command.kind), positions[_get_identity(item.command)]))
    results = [_add_package_remark(_add_directory_remark(item, selected), packages, files) for item in selected]
    return tuple(add_build_remark(command, results) for command in results)


def select_checks(commands: Sequence[Command]) -> tuple[Command, ...]:
    """Return up to MAX_CHECKS read-only test, lint and type-check commands from `commands` and their alternatives."""
    read_only = [check for command in commands for check in (command.alternatives if command.writes else (command,))]
    firsts: dict[str, Command] = {}
    for command in read_only:
        is_subset = command.scope and any(
            _get_coverage_key(other) == _get_coverage_key(command) for other in firsts.values() if not other.scope
        )
        if command.kind in _CHECK_KINDS and (not command.label or command.kind == "lint") and not is_subset:
            firsts.setdefault(command.run, command)
    kind_counts: Counter[str] = Counter()
    ranks = {}
    for command in firsts.values():
        ranks[command] = kind_counts[command.kind]
        kind_counts[command.kind] += 1
    best = [command for command in sorted(ranks, key=ranks.__getitem__) if ranks[command] < MAX_VARIANTS][:MAX_CHECKS]
    return tuple(add_build_remark(_add_repeat_remark(command, read_only)) for command in ranks if command in best)


def _add_repeat_remark(command: Command, commands: Sequence[Command]) -> Command:
    """Return `command` with a remark if `commands` has the same command line in directories that it does not cover."""
    others = dict.fromkeys(
        other.cwd for other in commands if other.run == command.run and not is_within(other.cwd, command.cwd)
    )
    remarks = (_describe_repeats(others) if others else "", command.remark)
    return replace(command, remark="; ".join(filter(None, remarks)))


def _describe_repeats(directories: Collection[str]) -> str:
    if len(directories) > MAX_VARIANTS:
        return "likewise in the other packages that have it"
    return "likewise in " + ", ".join(map(_format_directory, directories))


def add_build_remark(command: Command, listed: Sequence[Command] = ()) -> Command:
    """Return `command` with a remark that lists its `build_steps`, except the setup commands already in `listed`."""
    setups = {(other.run, other.cwd) for other in listed if other.kind == "setup"}
    texts = [
        f"after `{step.run}`" + ("" if step.cwd == command.cwd else f" from {_format_directory(step.cwd, '/')}")
        for step in command.build_steps
        if (step.run, step.cwd) not in setups
    ]
    return replace(command, remark="; ".join(filter(None, (*texts, command.remark)))) if texts else command


def _format_directory(directory: str, suffix: str = "") -> str:
    return "the root" if directory == ROOT else f"`{directory}{suffix}`"


def _get_coverage_key(command: Command) -> tuple[object, ...]:
    return command.kind, command.cwd, command.languages


def _get_identity(command: Command) -> tuple[CommandKind, str, str]:
    return command.kind, command.run, command.cwd


def _get_competition_key(command: Command) -> tuple[object, ...]:
    """Return a key for `command` that is equal for interchangeable commands.

    The key of a codegen, setup or check command includes its command line, so those commands do not compete.
    """
    run = command.run if command.kind in ("codegen", "setup", "check") else ""
    run = re.sub(r"^(?:make|just|task) ", "", run)  # two task files may define the same task
    is_language_neutral = command.kind == "lint" and not command.languages and not command.domains
    return command.kind, command.label, command.domains, run, is_language_neutral


def _get_directories(command: Command) -> tuple[str, ...]:
    if command.kind in ("codegen", "check") and command.triggers + command.outputs:
        return tuple(map(get_pattern_directory, command.triggers + command.outputs))
    return command.scope or (command.cwd,)


def _count_files(commands: Sequence[Command], files: FileSet) -> FileCounts:
    directories = {ROOT} | {directory for command in commands for directory in _get_directories(command)}
    grouped: dict[str, list[File]] = defaultdict(list)
    for directory, children in files.by_directory.items():
        grouped[find_nearest_ancestor(directory, directories) or ROOT] += children
    counts: FileCounts = Counter()
    for directory, group in grouped.items():
        counts.update({(directory, language): count for language, count in FileSet(group).language_counts.items()})
    return counts


def _select_variants(
    competitors: list[Command], counts: FileCounts, domains: Sequence[str], members: set[str]
) -> list[_Selection]:
    """Return ranked selections of the `competitors` that are nearest to at least MIN_SHARE of the files in `counts`.

    A command with domains is instead selected by whether it shares one of `domains` and by its directory. `members` are
    the directories of the root workspace's packages.
    """
    shares: Counter[Command] = Counter()
    for (directory, language), count in counts.items():
        depths = {command: depth for command in competitors if (depth := _get_depth(command, directory, language)) >= 0}
        if depths:
            shares[max(depths, key=depths.__getitem__)] += count
    first, total = competitors[0], counts.total()
    if first.domains and not set(first.domains).isdisjoint(domains):
        # If several packages have this command, such as their own migrations, another package's is of no use.
        if not shares and len({command.cwd for command in competitors}) == 1:
            shares = Counter({first: total})
    elif first.domains:
        # Outside its domains, it goes only to an area that is mostly in its directory.
        local = (command for command in shares if ROOT not in _get_directories(command))
        shares = Counter({command: shares[command] for command in local if 2 * shares[command] > total})
    if root := _find_root_replacement(competitors, shares, total, members):
        shares = Counter({root: total})
    # The test command runs the scoped suites too, and the main single-test command finds nothing in them.
    shares.update({command: 0 for command in competitors if shares[first] and _is_scoped_suite(command, first)})
    by_run: dict[str, list[Command]] = defaultdict(list)
    for command, _ in shares.most_common():
        by_run[command.run].append(command)
    sizes = {run: sum(shares[command] for command in group) for run, group in by_run.items()}
    min_size = 0 if first.domains else MIN_SHARE * total
    is_kept = {run: sizes[run] >= min_size or _is_scoped_suite(group[0], first) for run, group in by_run.items()}
    runs = sorted(filter(is_kept.__getitem__, by_run), key=lambda run: -sizes[run])[:MAX_VARIANTS]
    # A small package beside the main one is seldom used in the same way.
    for group in by_run.values():
        if sum(shares[other] for other in group[1:]) < MIN_SHARE * total:
            del group[1:]
    offset = bool(first.label and not first.domains and first.kind != "setup")
    return [
        _Selection(
            main,
            rank * (main.kind != "install") + offset,
            tuple(other.cwd for other in others if other.cwd != main.cwd and other.languages == main.languages),
        )
        for rank, (main, *others) in enumerate(by_run[run] for run in runs)
    ]


def _find_root_replacement(
    competitors: list[Command], shares: Counter[Command], total: int, members: set[str]
) -> Command | None:
    """Return the root command among `competitors` that replaces the packages' commands in `shares`, or None.

    It replaces their migrations, which it calls, and the commands of `members` that are too many to list.
    """
    nested = [command for command in shares if _get_directories(command) != (ROOT,)]
    roots = (command for command in competitors if _get_directories(command) == (ROOT,) and not command.triggers)
    root = next((command for command in roots if all(_covers_languages(command, other) for other in nested)), None)
    if not (nested and root):
        return None
    are_small_members = all(item.cwd in members and shares[item] < MAIN_PACKAGE_SHARE * total for item in nested)
    is_scattered = len(nested) > MAX_PACKAGES and are_small_members
    return root if is_scattered or (root.kind == "migrate" and root in shares) else None


def _is_scoped_suite(command: Command, main: Command) -> bool:
    is_scoped = command.kind == "test-one" and bool(command.scope) and not main.scope
    return is_scoped and command.remark != MEMBER_PATH_REMARK and _get_coverage_key(command) == _get_coverage_key(main)


def _get_depth(command: Command, directory: str, language: str) -> int:
    """Return the path length of the deepest directory of `command` that contains `directory`.

    Return -1 if `command` does not apply to `directory` or to `language`.
    """
    is_language_specific = command.kind != "migrate" and (command.kind == "check" or not command.triggers)
    if command.languages and language not in command.languages and is_language_specific:
        return -1
    enclosing = (path for path in _get_directories(command) if is_within(directory, path))
    return max((len(path) * (path != ROOT) for path in enclosing), default=-1)


def _is_unrelated_command(command: Command, offered: Sequence[Command], files: FileSet) -> bool:
    """Return whether `command` serves another language or suite than the main checks among `offered`."""
    main = [other for other in offered if other.kind in _CHECK_KINDS and not other.label and other is not command]
    if command.label == BEFORE_CHECKS:  # a step of a labelled suite becomes a remark on that suite
        return all((step.run, step.cwd) != (command.run, command.cwd) for other in main for step in other.build_steps)
    if command.kind == "install" and command.languages:
        tests = [other for other in main if other.kind == "test"]
        is_tested = any(not other.languages or set(other.languages) & set(command.languages) for other in tests)
        file_count = sum(files.language_counts[language] for language in command.languages)
        return bool(tests) and not is_tested and file_count < MIN_INSTALL_SHARE * len(files)
    if command.kind == "build":  # an area that lies within a docs site is built by that site's command
        sites = (other.cwd for other in offered if other.kind == "docs" and other.cwd not in (ROOT, command.cwd))
        return any(all(is_within(directory, site) for directory in files.by_directory) for site in sites)
    # Root hooks that neither documents nor CI run, and that run none of a package's tools, do not lint that package.
    is_unused = command.kind == "lint" and {location.path for location in command.evidence} == {HOOKS_FILE}
    linter_directories = {other.cwd for other in main if other.kind == "lint"}
    tools = (other for other in offered if other.languages and other.kind in ("lint", "format", "typecheck"))
    has_hook = any(location.path == HOOKS_FILE for other in tools for location in other.evidence)
    has_own_linter = bool(linter_directories) and ROOT not in linter_directories
    return is_unused and not command.languages and has_own_linter and not has_hook


def _is_redundant_command(command: Command, options: list[_Selection], selected: list[_Selection]) -> bool:
    """Return whether `command` should be omitted from the selection.

    Omit a check beyond MAX_CI_CHECKS, a build already in `selected`, and a labelled lint command if `options` has both
    a linter and a formatter for its languages.
    """
    earlier = [item.command for item in selected]
    if command.kind == "check":
        return sum(other.kind == "check" for other in earlier) >= MAX_CI_CHECKS
    if command.kind == "build":
        return any((other.run, other.cwd) == (command.run, command.cwd) for other in earlier)
    others = (option.command for option in options)
    kinds = {other.kind for other in others if not other.label and _covers_languages(other, command)}
    return command.kind == "lint" and bool(command.label) and {"lint", "format"} <= kinds


def _covers_languages(other: Command, command: Command) -> bool:
    return other.languages == command.languages or set() < set(command.languages) <= set(other.languages)


def _add_directory_remark(item: _Selection, selected: list[_Selection]) -> Command:
    """Return `item.command` with a remark that it also applies in `item.other_directories`.

    If all `selected` commands with the same `cwd` would get that remark, only the first gets it.
    """
    if not item.other_directories:
        return item.command
    group = [other for other in selected if other.command.cwd == item.command.cwd]
    directories = item.other_directories
    remark = _describe_repeats(directories)
    is_shared = len(group) > 1 and all(set(other.other_directories) == set(directories) for other in group)
    previous = group[max(group.index(item) - 1, 0)]
    if is_shared:
        remark = f"all of these {remark}" if item is group[0] else ""
    elif len(directories) > 1 and previous is not item and previous.other_directories == directories:
        remark = "in the same packages"
    return replace(item.command, remark=remark)


def _add_package_remark(command: Command, packages: Sequence[Package], files: FileSet) -> Command:
    """Return `command` with a remark that gives the value of `<package>`, if `files` belong to a single package."""
    if "<package>" not in command.run or command.remark:
        return command
    names = {package.path: package.name for package in packages if package.workspace == command.cwd}
    directories = {file.directory for file in files if file.language in command.languages}
    matches = {names.get(find_nearest_ancestor(directory, names) or "", "") for directory in directories}
    name = matches.pop() if len(matches) == 1 else ""
    return replace(command, remark=f"here `{name}`") if re.fullmatch(r"[\w.-]+", name) else command
