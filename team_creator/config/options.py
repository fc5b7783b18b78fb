"""The options of a run, and the configuration and choices that follow from them."""

from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from team_creator.config.load import (
    Settings,
    merge_settings,
    read_defaults,
    read_repository_settings,
    redact_settings,
    remove_privileged_settings,
)
from team_creator.config.validate import format_suggestion, validate_settings
from team_creator.errors import InputError
from team_creator.model.base import Value
from team_creator.model.output import CONFIG_FILE, LOCK_FILE
from team_creator.model.plan_state import MAX_AGENTS, SavedOptions
from team_creator.schemas.config import Config
lazy from team_creator.config.plugin_name import validate_plugin_name


class Options(Value, frozen=True, kw_only=True):
    """The flags of `analyze`. A value of None defers to the configuration or to the last run."""

    out: Path | None = None  # the output directory, instead of the repository
    plugin: Path | None = None  # write the team here as a plugin, and nothing in the repository
    name: str | None = None  # the plugin's name
    config: Path | None = None  # an organisation's defaults
    generic: bool | None = None
    read_only: bool | None = None
    max_agents: int | None = None
    hosts: tuple[str, ...] | None = None  # added to an existing team's hosts; a new team has only these
    no_hosts: tuple[str, ...] = ()  # removed from the team's hosts
    guard: bool | None = None
    debugger: bool | None = None
    replan: bool = False
    force: bool = False
    accept: bool = False
    only: tuple[str, ...] = ()  # the agents or files that `force` or `accept` applies to
    trust_repository: bool = True  # False leaves out the repository's own template overrides and extra tools


class Configuration(Value, frozen=True):
    config: Config
    defaults: Settings  # the organisation's settings, for the lock file
    withheld: tuple[str, ...]  # the keys that were left out because the repository is not trusted


def validate_options(options: Options, known_hosts: Collection[str], team_hosts: Collection[str] = ()) -> None:
    """Raise InputError if `options` are invalid or contradictory.

    Host names must be in `known_hosts`, except that `options.no_hosts` may also name hosts in `team_hosts`.
    """
    if options.force and options.accept:
        raise InputError("--force takes the generated text and --accept keeps yours: give one of them")
    if options.only and not (options.force or options.accept):
        raise InputError("--only goes with --force or --accept")
    if options.max_agents is not None and not 0 < options.max_agents <= MAX_AGENTS:
        raise InputError(f"--max-agents must be from 1 to {MAX_AGENTS}, not {options.max_agents}")
    _validate_plugin_options(options)
    if contradictory := set(options.hosts or ()).intersection(options.no_hosts):
        raise InputError(f"--host and --no-host both name {min(contradictory)!r}: give one of them")
    for host in (*(options.hosts or ()), *(host for host in options.no_hosts if host not in team_hosts)):
        if host not in known_hosts:
            raise InputError(f"unknown host {host!r}; {format_suggestion(host, known_hosts)}")


def _validate_plugin_options(options: Options) -> None:
    if options.name is not None and not options.plugin:
        raise InputError(f"--name goes with --plugin; a project's agents take their `prefix` from {CONFIG_FILE}")
    if options.name is not None:
        validate_plugin_name(options.name)
    incompatible = {
        "--out": options.out,
        "--host": set(options.hosts or ()) - {"claude"},
        "--no-host": options.no_hosts,
        "--no-generic": options.generic is False,
        "--debugger": options.debugger,
    }
    if options.plugin and (flag := next((flag for flag, is_set in incompatible.items() if is_set), None)):
        raise InputError(f"--plugin writes a generic team for Claude Code into its own directory: leave out {flag}")


def load_configuration(root: Path, options: Options, recorded: Settings) -> Configuration:
    """Overlay the config in `root` on the defaults from `options.config`, or else on the `recorded` defaults."""
    local = read_repository_settings(root)
    if options.config:
        defaults = read_defaults(options.config)
    else:
        defaults = recorded
        validate_settings(recorded, f"the defaults in {LOCK_FILE} (replace them with --config)")
    defaults = redact_settings(defaults)  # the lock file stores them
    # The lock file comes with the repository, so its defaults are untrusted too.
    trusted, untrusted = (defaults, local) if options.config else ({}, merge_settings(defaults, local))
    untrusted, withheld = (untrusted, []) if options.trust_repository else remove_privileged_settings(untrusted)
    return Configuration(
        validate_settings(merge_settings(trusted, untrusted), "the configuration"), defaults, tuple(withheld)
    )


def resolve_choices(
    options: Options, config: Config, saved: SavedOptions | None, saved_guard: bool | None
) -> SavedOptions:
    """Return the options saved by the last run (`saved`, None for a new team), overridden by `options`.

    `config.guard.enabled` also overrides `saved.guard` if it differs from `saved_guard`, its value in the last run.
    """
    hosts = {*(saved.hosts if saved else ()), *(options.hosts or ())} or set(SavedOptions().hosts)
    saved = saved or SavedOptions()
    guard = saved.guard if config.guard.enabled == saved_guard else config.guard.enabled is not False
    chosen = SavedOptions(
        generic=_get_or_default(options.generic, saved.generic),
        read_only=_get_or_default(options.read_only, saved.read_only),
        max_agents=_get_or_default(options.max_agents, saved.max_agents),
        hosts=tuple(sorted(hosts.difference(options.no_hosts))),
        guard=_get_or_default(options.guard, guard),
        debugger=_get_or_default(options.debugger, saved.debugger),
    )
    if options.plugin:
        return replace(chosen, generic=True, hosts=("claude",), debugger=False)
    if not chosen.hosts:
        raise InputError("--no-host leaves no host: add one with --host, or delete the team with `team-creator remove`")
    if options.debugger and "claude" not in chosen.hosts:
        raise InputError("the debugger is for Claude Code only: add --host claude to the team's hosts")
    return chosen


def _get_or_default[T](value: T | None, default: T) -> T:
    return default if value is None else value
