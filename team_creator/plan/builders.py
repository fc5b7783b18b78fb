"""Plan one builder for each area: its commands, prompt context, shared paths and dependencies."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from os.path import splitext

from msgspec.structs import replace

from team_creator.ecosystem_specs import SPECS
from team_creator.model.base import Location
from team_creator.model.code import AreaConventions
from team_creator.model.commands import Command, Generated
from team_creator.model.paths import (
    ROOT,
    find_nearest_ancestor,
    get_basename,
    get_pattern_directory,
    join_path,
    make_directory_pattern,
    make_file_pattern,
)
from team_creator.model.plan_state import Area
from team_creator.model.team import Agent, Link, PromptContext, StackItem
from team_creator.plan.area_commands import deduplicate_commands, select_area_commands
from team_creator.plan.context import Context
from team_creator.plan.describe import BuilderSummary, describe_builder
from team_creator.plan.instructions import select_guides, select_instructions
from team_creator.plan.roles import SUPPORT_ROLES, load_roles
from team_creator.plan.technologies import select_technologies
from team_creator.profile.knowledge.code_index import CodeIndex
from team_creator.profile.knowledge.fixtures import find_fixtures
from team_creator.profile.knowledge.registries import find_registries
from team_creator.scan.classify import File

_MAX_RULES, _MAX_GENERATORS, _PRINTED_INPUTS = 4, 4, 3
_MAX_GENERATED, _MAX_GENERATED_CANDIDATES = 30, 100
_TEST_DIRECTORIES = ("test", "tests", "spec", "__tests__", "src/test")
_MAX_EVIDENCE = 4
# An area needs this many test files or documents to count `tests` or `docs` among its domains.
_MIN_DOMAIN_FILES = 5
_MAX_LANGUAGES, _MIN_LANGUAGE_SHARE = 2, 0.25
_MAIN_DOMAIN_COUNT = 2  # a client depends on an area if `api` is among this many of its first domains
_COLORS = ("green", "blue", "cyan", "orange", "yellow", "pink")


def plan_builders(context: Context, is_read_only: bool) -> list[Agent]:
    order, index = _sort_roles_by_dependency(context), CodeIndex(context.profile)
    agents = [
        _plan_builder(area, context, _find_area_conventions(area.role, context, index), order, is_read_only)
        for area in context.areas.values()
    ]
    return list(deduplicate_commands(agents))


def _find_area_conventions(role: str, context: Context, index: CodeIndex) -> AreaConventions:
    work, saved = context.work[role], context.memory.area_conventions.get(role, AreaConventions())
    return AreaConventions(
        fixtures=find_fixtures(context.profile.repo, work.owned, saved.fixtures),
        registries=() if role in SUPPORT_ROLES else find_registries(index, work.files, saved.registries),
    )


def _plan_builder(
    area: Area, context: Context, conventions: AreaConventions, order: list[str], is_read_only: bool
) -> Agent:
    role, profile = area.role, context.profile
    work = context.work[role]
    files, patterns, packages = work.files, work.patterns, work.packages
    domains = _list_domains(area, work.owned)
    stack, version_notes = select_technologies(profile.stack, work, area.domains)
    commands = select_area_commands(area, context)
    commands += tuple(command for command in _list_generators(role, context) if command not in commands)
    # Triggers in another area do not concern this builder.
    commands = tuple(
        command if _is_generator_for_role(role, command, context) else replace(command, triggers=())
        for command in commands
    )
    guides, directory_guides = select_guides(profile.repo, profile.conventions.guides, work.owned)
    handovers = _list_nested_areas(role, context)
    main_domain = load_roles().domains.get(area.domains[0]) if area.domains else None
    description, referral = describe_builder(
        _create_builder_summary(role, context), _find_most_similar_builder(role, context), is_read_only
    )
    return Agent(
        role=role,
        name=context.names[role],
        role_class="builder",
        tools=load_roles().tools["builder"],
        description=description,
        referral=referral,
        reason=area.reason,
        color=main_domain.color if main_domain else _COLORS[sum(role.encode()) % len(_COLORS)],
        domains=domains,
        evidence=_collect_evidence(area, files, packages, context),
        owns=patterns,
        shares=_list_shared_patterns(role, packages, context),
        depends_on=tuple(
            context.names[other] for other in order[: order.index(role)] if _depends_on_role(role, other, context)
        ),
        commands=commands,
        brief=PromptContext(
            subject=area.subject,
            stack=_list_main_languages(role, files) + stack,
            knowledge=conventions,
            rules=context.select_rules(conventions.registries, role)[:_MAX_RULES],
            generated=_select_generated_files(role, commands, context),
            traps=version_notes,
            guides=guides,
            directory_guides=directory_guides,
            instructions=select_instructions(profile.repo, profile.conventions.instructions, work.owned),
            handovers=handovers,
        ),
    )


def _list_domains(area: Area, owned: Sequence[File]) -> tuple[str, ...]:
    """Return the domains of `area`, plus `tests` and `docs` if `owned` has at least _MIN_DOMAIN_FILES of that kind."""
    kinds = Counter([(file.kind, file.is_code) for file in owned if file.kind != "source"])
    counts = {"tests": kinds["test", True], "docs": kinds["docs", False]}
    extra_domains = [domain for domain, count in counts.items() if count >= _MIN_DOMAIN_FILES]
    return tuple(dict.fromkeys([*area.domains, *extra_domains]))


def _list_main_languages(role: str, files: Sequence[File]) -> tuple[StackItem, ...]:
    counts = Counter([file.language for file in files if file.is_code and "/migrat" not in file.path])
    names = [
        name for name, count in counts.most_common(_MAX_LANGUAGES) if count >= _MIN_LANGUAGE_SHARE * counts.total()
    ]
    names = [name for name in names if name not in load_roles().names.auxiliary_languages] or names
    return tuple(StackItem("", name) for name in sorted(names)) if role not in ("docs", "infrastructure") else ()


def _is_generator_for_role(role: str, command: Command, context: Context) -> bool:
    """Return whether `command` is a codegen or migrate command whose first input pattern matches files of `role`."""
    is_generator = command.kind in ("codegen", "migrate")
    scripts = {*command.run.split(), *(script.lstrip("/") for script in command.scripts)}
    inputs = [trigger for trigger in command.triggers if trigger.lstrip("/") not in scripts]
    # The first few of many files of one type would read as the complete list.
    if any(splitext(other)[1] == splitext(inputs[0])[1] for other in inputs[_PRINTED_INPUTS:]):
        return False
    return is_generator and any(context.owns_min_file_share(role, trigger) for trigger in inputs[:1])


def _list_generators(role: str, context: Context) -> list[Command]:
    generators = [command for command in context.profile.commands if _is_generator_for_role(role, command, context)]
    return generators[:_MAX_GENERATORS]


def _select_generated_files(role: str, commands: Sequence[Command], context: Context) -> tuple[Generated, ...]:
    """Return the generated-file entries that `role` owns or that are written by any of `commands` with triggers."""
    runs = {(command.run, command.cwd) for command in commands if command.triggers}
    entries = [
        entry
        for entry in context.generated
        if context.count_owners(entry.pattern)[role] or (entry.run, entry.cwd) in runs
    ]
    # Prefer distinct file names: one package's README represents those of the others.
    repeat_counts = {
        entry: sum(get_basename(other.pattern) == get_basename(entry.pattern) != "**" for other in entries[:index])
        for index, entry in enumerate(entries[:_MAX_GENERATED_CANDIDATES])
    }
    return tuple(sorted(repeat_counts, key=repeat_counts.__getitem__)[:_MAX_GENERATED])


def _list_nested_areas(role: str, context: Context) -> tuple[Link, ...]:
    patterns = defaultdict(list)
    for rule in context.ownership.rules:
        if rule in context.ownership.overrides.get(role, ()):
            patterns[context.names[rule.role]].append(rule.pattern)
    return tuple(Link(name, tuple(items)) for name, items in patterns.items())


def _create_builder_summary(role: str, context: Context) -> BuilderSummary:
    return BuilderSummary(context.areas[role], context.names[role], context.work[role].main_paths)


def _find_most_similar_builder(role: str, context: Context) -> BuilderSummary | None:
    """Return the builder most similar to `role` by nesting, packages and imports, or None if there is no other."""
    overrides = context.ownership.overrides
    package_paths = context.work[role].packages.keys()

    def get_similarity(other: str) -> tuple[bool, ...]:
        nested = any(
            rule.role == inner for outer, inner in ((role, other), (other, role)) for rule in overrides.get(outer, ())
        )
        return (
            other not in SUPPORT_ROLES,
            role in SUPPORT_ROLES and other == "core",
            role in SUPPORT_ROLES and other == next(iter(context.areas)),
            nested,
            not package_paths.isdisjoint(context.work[other].packages),
            (role, other) in context.imports,
            (other, role) in context.imports,
        )

    other = max((other for other in context.areas if other != role), key=get_similarity, default=None)
    return _create_builder_summary(other, context) if other else None


def _list_shared_patterns(role: str, packages: Counter[str], context: Context) -> tuple[str, ...]:
    """Return the test, changelog and manifest patterns of `packages` that match files not owned by `role`."""
    profile = context.profile
    suites = [join_path(package, name) for package in packages for name in _TEST_DIRECTORIES]
    test_patterns = [make_directory_pattern(suite) for suite in suites if suite in profile.repo.directories]
    test_patterns += context.work["tests"].patterns if "tests" in context.areas else ()
    manifests = _list_manifests(role, packages, context) if role not in SUPPORT_ROLES else []
    # A package's changelog is shared only with the builders of that package.
    package_paths = {package.path for package in profile.packages}
    changelogs = [
        pattern
        for pattern in profile.conventions.changelogs
        if (find_nearest_ancestor(get_pattern_directory(pattern), package_paths) or ROOT) in (ROOT, *packages)
    ]
    patterns = [*(() if role in SUPPORT_ROLES else test_patterns), *changelogs, *map(make_file_pattern, manifests)]
    return tuple(pattern for pattern in dict.fromkeys(patterns) if context.count_owners(pattern).keys() - {role})


def _list_manifests(role: str, packages: Counter[str], context: Context) -> list[str]:
    """Return the manifest paths of `packages` and their workspaces, preferring the languages of `role`."""
    all_packages = context.profile.packages
    # A flake beside another manifest only packages it.
    area_packages = [package for package in all_packages if package.path in packages and package.ecosystem != "nix"]
    languages = context.work[role].files.language_counts.keys()
    matching = [package for package in area_packages if not languages.isdisjoint(SPECS[package.ecosystem].languages)]
    locations = {
        (path, package.ecosystem) for package in matching or area_packages for path in (package.path, package.workspace)
    }
    return [
        path for package in all_packages if (package.path, package.ecosystem) in locations for path in package.manifests
    ]


def _collect_evidence(
    area: Area, files: Sequence[File], packages: Counter[str], context: Context
) -> tuple[Location, ...]:
    kinds = {kind for domain in area.domains[:1] for kind in load_roles().domains[domain].definition_kinds}
    get_owner = context.ownership.get_owner
    defined = {entry.location.path: entry.location for entry in context.profile.definitions if entry.kind in kinds}
    locations = [location for path, location in defined.items() if get_owner(path) == area.role]
    manifests = [package.manifests[0] for package in context.profile.packages if package.path in packages]
    locations += [Location(path) for path in manifests if get_owner(path) == area.role]
    return tuple(locations[:_MAX_EVIDENCE] or [Location(file.path) for file in files[:1]])


def _sort_roles_by_dependency(context: Context) -> list[str]:
    """Return the roles of `context` sorted by domain. Within a domain, imported roles precede importing roles."""
    ranks = {domain: rank for rank, domain in enumerate(load_roles().domains)}
    balance: Counter[str] = Counter()
    for source, target in context.imports:
        if context.imports[source, target] > context.imports[target, source]:
            balance.update({source: 1, target: -1})
    # A role that is not a domain ranks between the data layer and the interfaces.
    return sorted(context.areas, key=lambda role: (ranks.get(role, ranks["jobs"] - 0.5), balance[role], role))


def _depends_on_role(role: str, earlier: str, context: Context) -> bool:
    """Return whether `role` depends on the role `earlier`: by imports, as an API client, or as a database user."""
    domains, earlier_domains = context.areas[role].domains[:1], context.areas[earlier].domains
    is_client = bool(set(domains) & {"frontend", "mobile", "desktop"}) and "api" in earlier_domains[:_MAIN_DOMAIN_COUNT]
    uses_schema = "api" in domains and earlier == "database"
    return is_client or uses_schema or context.imports[role, earlier] > context.imports[earlier, role]
