"""Reduce a profile to the test conventions, companion rules and command forms that an impact query needs."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from team_creator.ecosystem_specs import ECOSYSTEM_BY_LANGUAGE, SPECS
from team_creator.hook.impact_commands import GENERATOR_KINDS
from team_creator.hook.impact_policy import CommandForm, CompanionRule, ImpactPolicy
from team_creator.hook.ownership import build_ownership_map
from team_creator.hook.placeholders import get_placeholder
from team_creator.model.commands import Command
from team_creator.model.team import Team
from team_creator.profile.build import Profile
from team_creator.profile.commands.select import add_build_remark
from team_creator.scan.classify import load_kind_rules, load_languages

_CHECK_KINDS = ("test", "lint", "typecheck", "check")
# Names of files in a suite that define no test, and of tests that only their directory distinguishes from features.
_SUPPORT_NAME = r"conftest\.py"
# Gradle appends a build variant to the directory's name, as in `testDebug`.
_CLASS_TEST_PATH = r"(?:(?i:tests?|specs?)\b|\btest[A-Z]).*/[^/]*[a-zA-Z\d](?:Tests?|Spec|IT)\.\w+$"
# A directory of this name is data to the analysis, but may hold a real suite.
_SUITE_DIRECTORY_PATTERN = "playgrounds"


def _list_suffixes(languages: Sequence[str]) -> list[str]:
    table = load_languages()
    entries = (entry for name in languages for entry in table.code.get(name) or table.other.get(name, []))
    return sorted({entry.lower() for entry in entries if entry.startswith(".")})


@cache
def build_test_conventions() -> tuple[str, str, str]:
    """Return the regular expressions for test names, test paths and data directories."""
    rules = load_kind_rules()
    names = [pattern for pattern in rules.names["test"] if pattern != _SUPPORT_NAME]
    unmarked = [rf"(?:^|/)tests/.*\{suffix}$" for spec in SPECS.values() for suffix in spec.unmarked_tests]
    directories = [*rules.directories["vendored"], *rules.directories["fixture"]]
    return (
        "|".join(names),
        "|".join([_CLASS_TEST_PATH, *unmarked]),
        "|".join(name.replace(".+", "[^/]+") for name in directories if name != _SUITE_DIRECTORY_PATTERN),
    )


def _iter_usable_commands(commands: Sequence[Command]) -> Iterator[Command]:
    """Yield the checks in `commands`, and the generators whose inputs are known.

    A check that writes files is replaced by its alternatives.
    """
    for command in commands:
        if command.kind in GENERATOR_KINDS and command.triggers:
            yield command
        elif command.kind in _CHECK_KINDS and command.writes and command.alternatives:
            alternatives = (other for other in command.alternatives if other.kind in _CHECK_KINDS)
            yield from (replace(other, scope=other.scope or command.scope) for other in alternatives)
        elif command.kind in _CHECK_KINDS and command.parts and not command.writes:
            yield from command.parts
        elif (command.kind in _CHECK_KINDS and not command.writes) or (
            command.kind in ("test", "check") and command.side_effect in ("none", "rewrites-files")
        ):
            yield command


def _map_package_names(profile: Profile, command: Command) -> Mapping[str, str]:
    ecosystems = {ECOSYSTEM_BY_LANGUAGE.get(language) for language in command.languages}
    packages = profile.packages if get_placeholder(command.per_file) == "packages" else ()
    return {package.path: package.name for package in packages if package.ecosystem in ecosystems}


def _build_command_form(profile: Profile, command: Command) -> CommandForm:
    single_tests = (other for other in profile.commands if other.kind == "test-one" and command.kind == "test")
    return CommandForm(
        kind=command.kind,
        run=command.run,
        cwd=command.cwd,
        per_file=command.per_file,
        equivalents=[
            other.run
            for other in single_tests
            if (other.cwd, other.languages, bool(other.label)) == (command.cwd, command.languages, bool(command.label))
        ]
        + [other.run for other in profile.commands if command in other.parts],
        suffixes=" ".join(_list_suffixes(command.languages)),
        scope=list(command.scope),
        triggers=list(command.triggers),
        outputs=list(command.outputs),
        packages=dict(_map_package_names(profile, command)),
        label=command.label,
        remark=add_build_remark(command).remark,
        writes=command.writes,
        duration=command.duration,
    )


def build_impact_policy(profile: Profile, team: Team) -> ImpactPolicy:
    """Return the impact policy for `team`. It lists no individual files, so ordinary source edits do not change it."""
    test_name, test_path, data_directory = build_test_conventions()
    commands: dict[tuple[str, str], Command] = {}
    for command in _iter_usable_commands(profile.commands):
        commands.setdefault((command.run, command.cwd), command)
    return ImpactPolicy(
        builders=[agent.name for agent in team.agents if agent.role_class == "builder"],
        ownership=build_ownership_map((rule.pattern, rule.agent) for rule in team.ownership),
        code_suffixes=" ".join(_list_suffixes(list(load_languages().code))),
        test_name=test_name,
        test_path=test_path,
        data_directory=data_directory,
        generated=[entry.pattern for entry in team.generated if entry.declared],
        rules=[
            CompanionRule(trigger=rule.trigger, partner=rule.partner, on_add=rule.on_add)
            for rule in profile.conventions.rules
        ],
        commands=[_build_command_form(profile, command) for command in commands.values()],
    )
