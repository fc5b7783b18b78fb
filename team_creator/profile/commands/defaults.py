"""Find the default commands of each package's ecosystem."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from team_creator.ecosystems import PackageContext
from team_creator.ecosystems.registry import load_plugin
from team_creator.model.base import Location
from team_creator.model.commands import Command
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT, get_parent, join_path
from team_creator.profile.commands.candidate import MINOR_PENALTY, WEIGHTS, Candidate, list_languages
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.references import Reference
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.resolved import Context, ResolvedCommand
from team_creator.profile.commands.tables import DEFAULTS, FAMILIES, ROOT_DEFAULTS, Argv, Default
from team_creator.scan.repository import Repository

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@cache
def load_defaults(ecosystem: str) -> tuple[Default, ...]:
    """Return the default commands of `ecosystem`. Raise ValueError if their placeholders differ from the plugin's."""
    defaults = DEFAULTS.get(ecosystem, ())
    used = {
        match[1] for default in defaults for token in default.run.split() if (match := _PLACEHOLDER.fullmatch(token))
    }
    if mismatched := used ^ load_plugin(ecosystem).placeholders.keys():
        raise ValueError(f"ecosystem {ecosystem!r}: placeholders {sorted(mismatched)} are not both used and registered")
    return defaults


def _list_applicable_defaults(
    index: PackageIndex, packages: Sequence[Package]
) -> Iterator[tuple[Default, Argv, str, Location]]:
    """Yield `(default, argv, directory, evidence)` for each default command that applies to the root or `packages`."""
    for default in ROOT_DEFAULTS:
        if location := _find_file_evidence(index.repo, default, ROOT, ()):
            yield default, tuple(default.run.split()), ROOT, location
    package_counts = Counter(package.path for package in packages)
    for package in packages:
        installed = _map_installed_dependencies([package])
        peers = [other for other in index.packages if other.ecosystem == package.ecosystem]
        context = PackageContext(index.repo, package, peers)
        for default in load_defaults(package.ecosystem):
            if not _is_default_applicable(index, package, default) or (
                default.only_package and package_counts[package.path] > 1
            ):
                continue
            declared = (
                _map_installed_dependencies(index.list_members(package.path, package.ecosystem)) | installed
                if default.in_members
                else installed
            )
            causes = [declared[name] for name in default.dependency if name in declared]
            if (default.dependency and not causes) or not installed.keys().isdisjoint(default.excluded_dependency):
                continue
            location = _find_file_evidence(index.repo, default, package.path, package.manifests)
            if location and (argv := _expand_placeholders(context, default.run)):
                yield default, argv, package.path, causes[0] if causes else location


def resolve_defaults(resolver: Resolver, directories: Sequence[str]) -> tuple[list[Candidate], list[Reference]]:
    """Resolve the default commands for `directories`. Return candidates (defaults with a `kind`) and references."""
    candidates, references = [], list[Reference]()
    packages = [package for package in resolver.index.packages if package.path in directories]
    for default, argv, directory, location in _list_applicable_defaults(resolver.index, packages):
        if not default.kind:
            for resolved in resolver.resolve_argv(argv, Context(directory)):
                if not (default.unless_scripted and _is_omitted_by_scripts(resolver, resolved)):
                    references.append(Reference(resolved, "default", location, minor=default.minor))
        elif not (effect := resolver.resolve_shell(run := " ".join(argv), Context(directory))).is_unbounded:
            families = tuple(action.tool.family for action in effect.actions[:1]) or ("any",)
            command = Command(
                default.kind, run, directory, default.kind == "format", (location,), list_languages(families),
                per_file=run.replace("<file>", "<files>") * run.endswith("<file>"),
            )  # fmt: skip
            prefix = argv if default.kind == "test" and effect.actions and not effect.targets else ()
            score = WEIGHTS["default"] - MINOR_PENALTY * default.minor
            candidates.append(Candidate(command, score, directory, families, effect, prefix=prefix))
    return candidates, references


def _is_omitted_by_scripts(resolver: Resolver, default: ResolvedCommand) -> bool:
    """Return whether the directory of `default` has npm scripts and none of those scripts runs a tool of `default`."""
    cwd, tools = default.context.cwd, {action.tool for action in default.effect.actions}
    tasks = resolver.index.get_tasks("npm", cwd).values()
    relevant = (task for task in tasks if any(action.program in task.body for action in default.effect.actions))
    actions = (action for task in relevant for action in resolver.resolve_task("npm", cwd, task).actions)
    return bool(tasks) and not any(action.tool in tools and action.context.cwd == cwd for action in actions)


def _map_installed_dependencies(packages: Sequence[Package]) -> dict[str, Location]:
    """Map each dependency name of `packages` to its location.

    Omit requirements files if the package manager has a launcher (`uv run`), as such managers do not install them.
    """
    launching = {manager for family in FAMILIES.values() for manager in family.launchers}
    return {
        dependency.name.partition(":")[2]: dependency.location
        for package in packages
        for dependency in package.dependencies
        if package.manager not in launching or not dependency.location.path.endswith((".txt", ".in"))
    }


def _is_default_applicable(index: PackageIndex, package: Package, default: Default) -> bool:
    if default.manager and package.manager not in default.manager:
        return False
    is_member = package.workspace not in (None, package.path)
    if (default.workspace_root_only and is_member) or (
        default.no_members and index.list_members(package.path, package.ecosystem)
    ):
        return False
    if (
        default.outermost
        and package.path != ROOT
        and any(index.list_enclosing_packages(get_parent(package.path), (package.ecosystem,)))
    ):
        return False
    if default.unless_directory:
        pattern = re.compile(re.escape(f"{package.path}/") * (package.path != ROOT) + default.unless_directory)
        if any(map(pattern.fullmatch, index.repo.directories)):
            return False
    if not default.has_tests:
        return True
    languages = [
        name for family in FAMILIES.values() if package.ecosystem in family.ecosystems for name in family.languages
    ]
    return index.count_files(package.path, tuple(languages), ("test",)) > 0


def _find_file_evidence(repo: Repository, default: Default, directory: str, manifests: Argv) -> Location | None:
    if default.requires_path and not repo.has_path(join_path(directory, default.requires_path)):
        return None
    for path in [join_path(directory, name) for name in default.file] or manifests:
        if path in repo.files:
            text = repo.read_text(path) if default.text or default.without else ""
            if default.text in text and not (default.without and default.without in text):
                return Location(path, text.count("\n", 0, text.find(default.text)) + 1)
    return None


def _expand_placeholders(context: PackageContext, command: str) -> Argv:
    """Return the tokens of `command` with each `{placeholder}` expanded, or () if a placeholder has no value."""
    argv: list[str] = []
    for token in command.split():
        match = _PLACEHOLDER.fullmatch(token)
        expansion = load_plugin(context.package.ecosystem).placeholders[match[1]](context) if match else (token,)
        if expansion is None:
            return ()
        argv += expansion
    return tuple(argv)
