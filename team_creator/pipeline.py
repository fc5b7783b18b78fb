"""Run each stage once. This is the Python API: `analyze` decides every change, and `apply` writes them."""

from __future__ import annotations  # msgspec would otherwise resolve the lazy imports that annotate `Analysis`

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from team_creator.config.options import Configuration, Options, load_configuration, resolve_choices, validate_options
from team_creator.config.validate import format_suggestion
from team_creator.errors import InputError
from team_creator.history.log import prefetch_log
from team_creator.hook.paths import find_git_prefix
from team_creator.model.base import Value
from team_creator.model.output import DEBUGGER_FILE, LOCK_FILE, Output
from team_creator.model.paths import get_stem, make_directory_pattern, make_file_pattern
from team_creator.model.plan_state import OwnershipRule, PlanState, SavedOptions
from team_creator.scan.listing import start_listing
from team_creator.version import VERSION
lazy from team_creator.config.overrides import read_overrides
lazy from team_creator.config.plugin_name import derive_plugin_name
lazy from team_creator.config.roles import list_configured_roles, resolve_roles
lazy from team_creator.impact.policy import build_impact_policy
lazy from team_creator.model.team import Team
lazy from team_creator.plan.areas.naming import find_project_name
lazy from team_creator.plan.slugs import slugify
lazy from team_creator.plan.successors import PreviousRoles
lazy from team_creator.plan.team import plan_team
lazy from team_creator.profile.build import Profile, build_profile
lazy from team_creator.profile.inputs import find_parse_errors, list_inputs
lazy from team_creator.render.context import RenderContext, remove_agents
lazy from team_creator.render.outputs import HOSTS, preload_renderers, render_guard_files, render_team
lazy from team_creator.render.plugin import format_manifest
lazy from team_creator.render.report import build_report
lazy from team_creator.scan.repository import scan_repository
lazy from team_creator.schemas.config import Config
lazy from team_creator.schemas.lock import LOCK_VERSION, Lock
lazy from team_creator.write.baseline import Baseline, find_deleted_paths, load_baseline
lazy from team_creator.write.carry import transfer_local_edits
lazy from team_creator.write.convert import dump_options, dump_plan_state, load_options, load_plan_state, record_team
lazy from team_creator.write.decide import ResolutionPolicy
lazy from team_creator.write.diff import serialize_change
lazy from team_creator.write.disk import MUTEX_FILE, acquire_write_lock, preload_write_lock, write_files
lazy from team_creator.write.ignored import warn_of_ignored_files
lazy from team_creator.write.instructions import list_generated_instructions, list_user_instructions
lazy from team_creator.write.layout import PLUGIN, PLUGIN_MANIFEST, PROJECT
lazy from team_creator.write.lock import StoredLock, read_lock
lazy from team_creator.write.regressions import find_regressions
lazy from team_creator.write.release import compute_release, read_last_version
lazy from team_creator.write.retained import find_retained_agents, restore_agent, warn_of_missing_guard
lazy from team_creator.write.target import resolve_target
lazy from team_creator.write.update import Update, block_update, build_update, decide_outputs, is_update_current
lazy from team_creator.write.user_agents import find_user_agents

__all__ = ["Analysis", "Options", "analyze", "apply"]


class Analysis(Value, frozen=True):
    """A repository's team, and the changes that write it to disk."""

    options: Options
    target: Path  # the output directory
    config: Config
    choices: SavedOptions
    profile: Profile
    team: Team
    outputs: tuple[Output, ...]
    update: Update  # the changes and the new lock file
    withheld: tuple[str, ...]  # the repository's settings that `trust_repository=False` left out
    warnings: tuple[str, ...]

    @property
    def report(self) -> dict[str, Any]:
        """The dictionary that `analyze --json` prints."""
        changes = [serialize_change(change) for change in (*self.update.changes, self.update.lock_change)]
        return build_report(self.profile, self.team, self.outputs, changes, self.warnings)


class _Inputs(Value, frozen=True):
    """The options, settings and stored state of one run."""

    options: Options
    root: Path
    target: Path
    stored: StoredLock
    previous: Lock  # empty if no lock file could be read
    configuration: Configuration
    config: Config  # that of `configuration`, adapted for a plugin
    choices: SavedOptions
    state: PlanState

    @property
    def is_plugin(self) -> bool:
        return bool(self.options.plugin)


def analyze(path: str | os.PathLike[str] = ".", options: Options | None = None, *, may_fork: bool = False) -> Analysis:
    """Plan the team of the repository at `path` without writing anything. Raise InputError for bad input.

    With `may_fork`, a forked process does part of the work in parallel. The result is the same.
    """
    options, root = options or Options(), Path(os.path.realpath(path))
    # Git runs while the lazy imports below are resolved.
    listing = start_listing(root) if root.is_dir() else None
    with prefetch_log(root) as log:
        inputs = _load_inputs(root, options)
        repo = scan_repository(Path(path), _list_excluded_patterns(inputs), listing)
        overrides = read_overrides(root, inputs.config.templates)
        profile = build_profile(
            repo,
            inputs.config,
            inputs.state,
            inputs.previous.verifications,
            prefetched_log=log,
            may_fork=may_fork,
            preload=partial(_preload_later_stages, inputs.choices.hosts),
        )
    config = _name_plugin(inputs, profile) if inputs.is_plugin else inputs.config
    team, state = _plan_team(inputs, config, profile)
    policy = ResolutionPolicy(options.force, options.accept, options.only)
    layout = PLUGIN if inputs.is_plugin else PROJECT
    baseline = load_baseline(inputs.target, layout, policy, inputs.stored, _map_roles_to_names(team))
    context = _build_render_context(inputs, config, profile, team, baseline, overrides)
    lock, errors = _build_lock(inputs, profile, team, state)
    regressions = find_regressions(errors, inputs.previous, record_team(lock, team, profile.packages))
    team, outputs, update, carry_messages = _plan_update(baseline, context, lock, profile)

    _validate_only_names((name for name in options.only if name not in errors), team, update)
    # A plain --accept or --force is about edits, so it must not also discard a manifest's commands.
    if blockers := {file: reason for file, reason in regressions.items() if file not in options.only}:
        update, carry_messages = block_update(inputs.stored, blockers), []
    warnings = (*inputs.stored.warnings, *carry_messages, *_list_warnings(inputs, team, outputs, update))
    withheld = inputs.configuration.withheld
    return Analysis(options, inputs.target, config, inputs.choices, profile, team, outputs, update, withheld, warnings)


def apply(analysis: Analysis) -> Analysis:
    """Write `analysis.update` and return `analysis`.

    If the files have changed since, re-analyze and apply that result.
    """
    if not analysis.update.steps and not (analysis.target / MUTEX_FILE).exists():  # a killed run leaves that file
        return analysis
    with acquire_write_lock(analysis.target):
        if not is_update_current(analysis.target, analysis.update):
            options, target = analysis.options, analysis.target
            options = replace(options, out=options.out and target, plugin=options.plugin and target)
            analysis = analyze(analysis.profile.repo.root, options)
        write_files(analysis.target, analysis.update.steps)
    return analysis


def _load_inputs(root: Path, options: Options) -> _Inputs:
    target = resolve_target(root, options.plugin or options.out, bool(options.plugin))
    stored = read_lock(target, PLUGIN if options.plugin else PROJECT)
    previous = stored.lock or Lock(LOCK_VERSION)
    validate_options(options, HOSTS, previous.choices.hosts)
    configuration = load_configuration(root, options, previous.defaults)
    config = configuration.config
    if options.plugin:  # a plugin cannot include the repository's own agents
        config = replace(config, roles={key: replace(role, agent="") for key, role in config.roles.items()})
    saved = load_options(previous.choices) if previous.generator else None
    choices = resolve_choices(options, config, saved, previous.guard_setting)
    if unknown := set(choices.hosts).difference(HOSTS):
        raise InputError(f"{LOCK_FILE} names the unknown host {min(unknown)!r}: upgrade, or remove it with --no-host")
    state = PlanState() if options.replan else load_plan_state(previous.memory)
    return _Inputs(options, root, target, stored, previous, configuration, config, choices, state)


def _preload_later_stages(hosts: Iterable[str]) -> None:
    """Resolve the lazy imports of planning, rendering and writing, while a child process is still running."""
    _ = plan_team, find_user_agents, build_impact_policy, list_inputs, find_regressions, transfer_local_edits
    _ = find_retained_agents, build_update, warn_of_ignored_files
    preload_write_lock()
    preload_renderers(hosts)


def _name_plugin(inputs: _Inputs, profile: Profile) -> Config:
    """Return the config with the plugin's name as its prefix. Installations refer to that name, so it is stable."""
    default_name = derive_plugin_name(slugify(inputs.config.prefix) or find_project_name(profile))
    return replace(inputs.config, prefix=inputs.options.name or inputs.previous.memory.project or default_name)


def _plan_team(inputs: _Inputs, config: Config, profile: Profile) -> tuple[Team, PlanState]:
    choices, lock = inputs.choices, inputs.stored.lock
    # If the lock file was lost, files at the team's default paths are adopted. Avoiding them would duplicate the team.
    may_adopt = lock is None and "claude" in choices.hosts
    adopted = (DEBUGGER_FILE,) if may_adopt and choices.debugger else ()
    user_agents = () if inputs.is_plugin else find_user_agents(inputs.root, inputs.target, lock, adopted)
    previous_roles = _load_previous_roles(inputs.previous)
    team, state = plan_team(profile, choices, config, inputs.state, user_agents, may_adopt, previous_roles)
    return replace(team, asks_cross_area=config.guard.asks_cross_area), state


def _map_roles_to_names(team: Team) -> dict[str, str]:
    return {agent.role: agent.name for agent in team.agents}


def _build_render_context(
    inputs: _Inputs, config: Config, profile: Profile, team: Team, baseline: Baseline, overrides: Mapping[str, str]
) -> RenderContext:
    choices, files = inputs.choices, profile.repo.files
    # The policy names paths, which a generic team must not. Whoever declined the guard gets no other hook unasked.
    is_project_team = "claude" in choices.hosts and not (inputs.is_plugin or team.generic)
    has_impact = is_project_team and (choices.guard or config.checks.enabled)
    return RenderContext(
        team,
        choices,
        resolve_roles(config, _map_roles_to_names(team), team.successors),
        overrides,
        instructions=tuple(file for file in list_user_instructions(inputs.root) if file in files),
        deleted_paths=find_deleted_paths(baseline),
        is_plugin=inputs.is_plugin,
        git_prefix=find_git_prefix(inputs.root),
        impact_policy=build_impact_policy(profile, team) if has_impact else None,
        uses_markdownlint=any(path.startswith(".markdownlint") for path in files),
    )


def _build_lock(inputs: _Inputs, profile: Profile, team: Team, state: PlanState) -> tuple[Lock, dict[str, str]]:
    """Return the new lock without its agents and files, and the parse error of each unreadable input file."""
    paths = list_inputs(profile)
    errors = find_parse_errors(profile.repo, paths.union(inputs.previous.inputs or ()))
    configured = list_configured_roles(inputs.config)
    lock = Lock(
        LOCK_VERSION,
        VERSION,
        dump_options(inputs.choices),
        inputs.config.guard.enabled,
        inputs.configuration.defaults,
        memory=dump_plan_state(state),
        inputs=tuple(sorted(paths - errors.keys())),
        verifications=profile.verifications,
        successors={key: role for key, role in team.successors.items() if key in configured},
    )
    return lock, errors


def _list_warnings(inputs: _Inputs, team: Team, outputs: Iterable[Output], update: Update) -> list[str]:
    paths = [*(output.path for output in outputs), LOCK_FILE] if inputs.target == inputs.root else []
    advice = [team.advice] if team.advice else []
    return [*warn_of_missing_guard(update), *warn_of_ignored_files(inputs.root, paths), *advice]


def _plan_update(
    baseline: Baseline, context: RenderContext, lock: Lock, profile: Profile
) -> tuple[Team, tuple[Output, ...], Update, list[str]]:
    """Render the files and compute their changes, in dependency order: agents and skills, guard, plugin manifest."""
    outputs = render_team(context)
    names, roles = _map_roles_to_names(context.team), context.team.successors
    successors = {agent.name: names[roles[agent.role]] for agent in baseline.previous.agents if agent.role in roles}
    changes, carry_messages = transfer_local_edits(baseline, decide_outputs(baseline, outputs), successors)
    retained = find_retained_agents(baseline, changes)
    user_paths = [change.path for change in changes if change.is_user_defined]
    guard = render_guard_files(
        context, user_paths, [restore_agent(record, context.config) for record in retained.values()]
    )
    changes += decide_outputs(baseline, guard)
    release: tuple[Output, ...] = ()
    if context.is_plugin:
        current = Output(PLUGIN_MANIFEST, format_manifest(context.team.project, read_last_version(baseline.root)))
        version, release_file = compute_release(baseline, [*changes, *decide_outputs(baseline, [current])])
        release = Output(PLUGIN_MANIFEST, format_manifest(context.team.project, version)), release_file
        changes += decide_outputs(baseline, release)

    lock = replace(lock, retained=retained, files={change.path: change.entry for change in changes if change.entry})
    team = _unlink_deleted_agents(context.team, lock.deleted_agents)
    lock = record_team(lock, team, profile.packages)
    if context.is_plugin:  # a plugin is distributed, so its lock file must hold no path of this repository
        lock = replace(lock, memory=dump_plan_state(PlanState(team.project)), ownership=(), packages=(), inputs=None)
    return team, (*outputs, *guard, *release), build_update(baseline, changes, lock), carry_messages


def _load_previous_roles(lock: Lock) -> PreviousRoles:
    roles = {agent.name: agent.role for agent in lock.agents}
    rules = (OwnershipRule(rule.pattern, roles[rule.agent]) for rule in lock.ownership if rule.agent in roles)
    return PreviousRoles(tuple(rules), lock.successors)


def _unlink_deleted_agents(team: Team, names: frozenset[str]) -> Team:
    """Return `team` without the ownership rules of, and references to, the agents in `names`, which stay listed."""
    reduced = remove_agents(team, names)
    present = {agent.name: agent for agent in reduced.agents}
    return replace(reduced, agents=tuple(present.get(agent.name, agent) for agent in team.agents))


def _list_excluded_patterns(inputs: _Inputs) -> list[str]:
    """Return the patterns that the analysis skips: the configured ones, and those of the generated content."""
    root, target = inputs.root, inputs.target
    is_nested = target != root and target.is_relative_to(root)
    directories = [make_directory_pattern(target.relative_to(root).as_posix())] if is_nested else []
    return [*inputs.config.exclude, *directories, *map(make_file_pattern, list_generated_instructions(root))]


def _validate_only_names(names: Iterable[str], team: Team, update: Update) -> None:
    """Raise InputError if one of the `--only` arguments in `names` matches no agent and no managed file."""
    valid_names = [*(agent.name for agent in team.agents), *(change.path for change in update.changes)]
    valid_names += [get_stem(change.path) for change in update.changes]
    for name in names:
        if name not in valid_names:
            raise InputError(
                f"--only: no agent or managed file is named {name!r}; {format_suggestion(name, valid_names)}"
            )
