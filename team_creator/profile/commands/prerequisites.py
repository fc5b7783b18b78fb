"""Find what must run before a check: services, migrations, and build or generate steps."""

import re
from collections.abc import Iterator, Mapping, Sequence

from team_creator.extract.shell import format_command_line, is_portable_token, read_calls
from team_creator.model.commands import BEFORE_CHECKS, Command
from team_creator.model.packages import Package
from team_creator.model.paths import is_within
from team_creator.profile.commands.candidate import Candidate, select_settings
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.references import Reference
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.resolved import Action, Context
from team_creator.profile.commands.tables import FAMILIES, PROGRAMS

MAX_SERVICE_STEPS = 4
MAX_NAMED_REQUIREMENTS = 3
MAX_DOCUMENTED_STEPS = 3  # a code block with more commands before the check is a list of options, not a sequence
MAX_TESTS_READ, _HEAD_BYTES = 40, 4096

_BASE_URL = re.compile(r"(?i)\bbaseURL\b")
_INCIDENTAL_VARIABLE = re.compile(r"CI|\w*(?:COLOR|COV|DEBUG|OPTIONS|FLAGS|LOG|WARN|PROXY)\w*")
_DATABASE_FLAGS = ("--env", "--database")


def find_ci_runs(candidate: Candidate, references: Sequence[Reference]) -> list[Reference]:
    """Return the CI references to `candidate`. If there are none, return the CI `references` that run its tools."""
    kind = candidate.command.kind
    tools = {(action.tool.key, action.context.cwd) for action in candidate.effect.actions if action.kind == kind}
    return [reference for reference in candidate.references if reference.source == "ci"] or [
        reference
        for reference in references
        if reference.source == "ci"
        if any((action.tool.key, action.context.cwd) in tools for action in reference.resolved.effect.actions)
    ]


def list_service_steps(test: Command, runs: list[Reference], candidates: Sequence[Candidate]) -> Iterator[Command]:
    """Yield setup commands for the Compose and migration steps that CI runs before `test`.

    If the CI `runs` differ, use the run with the fewest such steps.
    """
    sequences = ([step for step in run.preceding if _is_service_step(step)] for run in runs)
    for step in min(sequences, key=len, default=[])[-MAX_SERVICE_STEPS:]:
        run, cwd = _format_step(step, candidates)
        if run and not step.resolved.effect.is_unbounded:
            settings = [variable for variable in select_settings(step.resolved.context.env) if variable not in run]
            scope = test.scope or (test.cwd,) * (test.cwd != cwd)
            run = f"{format_command_line(settings)} {run}".lstrip()
            yield Command("setup", run, cwd, False, (step.location,), test.languages, scope, domains=test.domains)


def _is_service_step(step: Reference) -> bool:
    actions = step.resolved.effect.actions
    # Laravel's tests migrate their own database. Outside CI, a plain `migrate` reaches the development database.
    if any(
        action.program == "artisan" and action.kind == "migrate" and not action.has_flag(_DATABASE_FLAGS)
        for action in actions
    ):
        return False
    kinds = {action.kind for action in actions}
    return bool(kinds - {"install"}) and kinds <= {"setup", "migrate", "install"}


def _find_candidate(step: Reference, candidates: Sequence[Candidate]) -> Candidate | None:
    return next((item for item in candidates if any(other is step for other in item.references)), None)


def _format_step(step: Reference, candidates: Sequence[Candidate]) -> tuple[str, str]:
    """Return `(run, cwd)` for the CI `step`. `run` is "" if the step rewrites files or cannot run outside CI."""
    if candidate := _find_candidate(step, candidates):
        return "" if candidate.command.writes else candidate.command.run, candidate.command.cwd
    resolved = step.resolved
    argv = (*resolved.context.launcher, *resolved.head)
    is_plain = resolved.head and not resolved.args and not resolved.context.opaque and all(map(is_portable_token, argv))
    return format_command_line(argv) if is_plain else "", resolved.context.cwd


def list_build_steps(
    index: PackageIndex, check: Candidate, runs: list[Reference], candidates: Sequence[Candidate]
) -> Iterator[Command]:
    """Yield setup commands for the build and codegen steps that precede `check` in every one of the CI `runs`.

    If `runs` is empty, use the steps that precede `check` in the documentation.
    """
    sequences = [run.preceding for run in runs] or [
        reference.preceding
        for reference in check.references
        if 0 < len(reference.preceding) <= MAX_DOCUMENTED_STEPS
        and any(action.kind == "install" for action in reference.preceding[0].resolved.effect.actions)
    ]
    producers = [candidate for candidate in candidates if candidate.command.kind in ("build", "codegen")]
    steps_by_sequence = [
        {
            (producer.command.run, producer.command.cwd): (step, producer)
            for step in sequence
            if (producer := _find_candidate(step, producers))
            and not (step.is_diffed and producer.command.kind == "codegen")
        }
        for sequence in sequences
    ]
    for (run, cwd), (step, producer) in steps_by_sequence[0].items() if sequences else ():
        if all((run, cwd) in steps for steps in steps_by_sequence) and _needs_output(index, check, producer):
            command = check.command
            scope = command.scope or (command.cwd,) * (command.cwd != cwd)
            yield Command(
                "setup", run, cwd, False, (step.location,), command.languages, scope, BEFORE_CHECKS,
                domains=command.domains,
            )  # fmt: skip


def _needs_output(index: PackageIndex, check: Candidate, producer: Candidate) -> bool:
    """Return whether the command `check` may require untracked files written by the command `producer`."""
    if producer.command.outputs or producer.command.label or "<" in producer.command.run:
        return False
    if producer.resolved and producer.resolved.target in check.effect.targets:
        return False
    family = FAMILIES[check.families[0]]
    has_tracked_output = index.count_files(producer.directory, producer.command.languages, ("generated",)) > 0
    if producer.command.kind == "codegen" and producer.command.writes and has_tracked_output:
        return False
    is_other_family = not {"any", *check.families}.intersection(producer.families)
    if is_other_family and check.command.kind == "typecheck" and producer.command.kind == "build":
        return False
    if producer.command.kind == "codegen" or is_other_family:
        return is_within(producer.directory, check.command.cwd) or is_within(check.command.cwd, producer.directory)
    if not family.build_output:
        return not family.compiles_on_demand
    package = index.find_package(check.command.cwd, check.families[0])
    packages = [package, *index.list_members(package.workspace or package.path, package.ecosystem)] if package else []
    if len(packages) == 1 and _imports_only_sources(index, check, packages[0]):
        return False
    return any(re.search(family.build_output, index.repo.read_text(item.manifests[0])) for item in packages)


def _imports_only_sources(index: PackageIndex, check: Candidate, package: Package) -> bool:
    """Return whether `check` runs tests that import from `src`, and never `package` itself or its build output."""
    paths = [file.path for file in index.repo.list_files_under(package.path) if file.kind == "test" and file.is_code]
    if check.command.kind != "test" or check.effect.unknown_programs or len(paths) > MAX_TESTS_READ:
        return False
    text = "\n".join(index.repo.read_head(path, _HEAD_BYTES) for path in paths)
    built = rf"""(?:from |import\(|require\()["'](?:{re.escape(package.name)}["'/]|[./]+["'])|\b(?:dist|build|out)/"""
    return "../src" in text and not re.search(built, text)


def describe_requirements(runs: list[Reference]) -> str:
    """Return a remark that names the services and connection variables common to all CI `runs`, or "" if none."""
    per_run = [_list_requirements(run) for run in runs]
    shared = [name for name in per_run[0] if all(name in names for names in per_run)] if per_run else []
    return f"CI runs it with {', '.join(shared[:MAX_NAMED_REQUIREMENTS])}" if shared else ""


def describe_script_setup(test: Candidate, scripts: Mapping[str, Sequence[Action]]) -> str:
    """Return a remark that names the first of `scripts` that runs the tool of `test` with more variables, or ""."""
    tools = {(action.tool.key, action.context.cwd) for action in test.effect.actions if not test.resolved}
    for path, actions in scripts.items():
        envs = (action.context.env for action in actions if (action.tool.key, action.context.cwd) in tools)
        if any(variable not in test.command.run for env in envs for variable in env):
            return f"see `{path}` for its variables and set-up"
    return ""


def describe_suite_setup(index: PackageIndex, test: Candidate, runs: list[Reference]) -> str:
    """Return a remark on the services of the labelled suite `test`, or "" if it has no known need for any."""
    if not test.command.label:
        return ""
    if runs and all(any(map(_is_service_step, run.preceding)) for run in runs):
        return f"needs the set-up in `{runs[0].location.path}`"
    drivers = [action for action in test.effect.actions if action.tool.server_setting]
    is_self_contained = test.effect.unknown_programs or any(action.kind == "setup" for action in test.effect.actions)
    configurations = (
        (action.tool.server_setting, index.repo.read_text(file.path))
        for action in drivers
        for file in index.repo.by_directory.get(action.context.cwd, ())
        if file.name.startswith(action.program) and "config" in file.name
    )
    # Only a configuration with a fixed address shows that the suite connects to a server.
    needs_server = [setting not in text and bool(_BASE_URL.search(text)) for setting, text in configurations]
    return "needs the application running" if needs_server and all(needs_server) and not is_self_contained else ""


def describe_wrapper_task(resolver: Resolver, test: Candidate, runs: list[Reference]) -> str:
    """Return a remark that names the task through which the CI `runs` start `test` with more variables, or ""."""
    if any(reference.source != "default" for reference in test.references):
        return ""
    tools = {(action.tool.key, action.context.cwd) for action in test.effect.actions if action.kind == "test"}
    targets = (target for run in runs for target in run.resolved.effect.targets if target not in test.effect.targets)
    for target in dict.fromkeys(target for target in targets if target.runner):
        task = resolver.index.get_tasks(target.runner, target.directory).get(target.name)
        for call in read_calls(task.body) if task else ():
            names = [item.partition("=")[0] for item in call.env if item not in test.command.run]
            names = [name for name in names if not _INCIDENTAL_VARIABLE.fullmatch(name)]
            resolutions = resolver.resolve_call(call, Context(target.directory)) if names else ()
            actions = (action for resolved in resolutions for action in resolved.effect.actions)
            if task and any((action.tool.key, action.context.cwd) in tools for action in actions):
                return f"CI sets `{names[0]}` for it: see `{task.location.path}`"
    return ""


def _list_requirements(run: Reference) -> list[str]:
    images = run.job.services if run.job else ()
    services = [name for name in PROGRAMS.services if any(name in image for image in images)]
    names = dict.fromkeys(variable.partition("=")[0] for variable in run.resolved.context.env)
    return services + [f"`{name}`" for name in names if re.fullmatch(PROGRAMS.connections, name)]
