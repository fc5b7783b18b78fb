"""Remove the candidates that the repository's own evidence contradicts."""

import re
from collections.abc import Iterator, Sequence

from team_creator.extract.tasks.hooks import HOOKS_FILE
from team_creator.model.paths import is_within, join_path
from team_creator.profile.commands.candidate import Candidate
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.references import Reference
from team_creator.profile.commands.resolved import Action, Target
from team_creator.profile.commands.tables import FAMILIES

MAX_NEW_PACKAGE_FILES = 20  # a package of this size may simply have no test yet
MIN_LANGUAGE_SHARE = 0.5  # of the source files; the main language keeps its runner, as CI may be incompletely read

_STATIC_KINDS = ("lint", "typecheck", "format")
_RUNNER_CONFIGS = frozendict(vitest=("vitest.config.", "vite.config.", "vitest.workspace."), jest=("jest.config.",))
_TEST_PATH = re.compile(r"(?i)(?<![a-z])(?:tests?|specs?|e2e|cy|stories)(?![a-z])")


def remove_unsupported_candidates(
    index: PackageIndex, candidates: Sequence[Candidate], references: Sequence[Reference]
) -> Iterator[Candidate]:
    ci_actions = [action for item in references if item.source == "ci" for action in item.resolved.effect.actions]
    explicit = [action for item in references if item.source != "default" for action in item.resolved.effect.actions]
    used_tools = {action.tool.key for action in explicit}
    used_tools.update(action.tool.key for item in candidates if item.resolved for action in item.effect.actions)
    for candidate in candidates:
        sources = {reference.source for reference in candidate.references}
        is_default = bool(candidate.prefix) and sources == {"default"}
        is_unused = is_default and candidate.effect.actions[0].tool.key not in used_tools
        if _has_fixing_variant(candidate, candidates):
            continue
        if "ci" in sources or not (
            _has_no_tests(index, candidate)
            or _is_wrapped_script(candidate, candidates)
            or _is_container_script(index, candidate)
            or _lacks_eslint_config(index, candidate)
            or (is_default and _has_unreachable_hooks(index, candidate.effect.actions[0]))
            or _formats_more_than_ci(index, candidate, ci_actions)
            or (is_unused and _is_omitted_check(candidate.effect.actions[0], ci_actions))
            or (is_unused and _is_secondary_test_runner(index, candidate, ci_actions))
            or (is_default and _is_configured_only_in_members(index, candidate.effect.actions[0]))
            or (is_default and _is_superseded_install(candidate.effect.actions[0], explicit))
        ):
            yield candidate


def _has_fixing_variant(candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    """Return whether `candidate` is a format task of unknown effect beside a `:fix` task, so that it only checks."""
    command = candidate.command
    if command.kind != "format" or any(action.writes for action in candidate.effect.actions):
        return False
    variants = {(f"{command.run}:{suffix}", command.cwd) for suffix in ("fix", "write")}
    return any((other.command.run, other.command.cwd) in variants for other in candidates)


def _get_uncited_script(candidate: Candidate) -> Target | None:
    """Return the script file that `candidate` runs, or None if it is a task or a document or CI job cites it."""
    target = candidate.resolved.target if candidate.resolved else None
    return target if target and not target.runner and not candidate.references else None


def _is_wrapped_script(candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    """Return whether `candidate` is a script that nothing but a package script calls, which sets its PATH."""
    if not (target := _get_uncited_script(candidate)):
        return False
    tasks = (other.resolved for other in candidates if other.resolved)
    return any(task.target and task.target.runner == "npm" and target in task.effect.targets for task in tasks)


def _is_container_script(index: PackageIndex, candidate: Candidate) -> bool:
    """Return whether `candidate` is a script that nothing cites but a Make recipe, which runs it in a container."""
    if not (target := _get_uncited_script(candidate)):
        return False
    lines = (line.split() for line in index.repo.read_text("Makefile").splitlines())
    return any("run" in tokens and target.name in tokens and tokens[0].lstrip("@") == "docker" for tokens in lines)


def _lacks_eslint_config(index: PackageIndex, candidate: Candidate) -> bool:
    """Return whether `candidate` runs ESLint directly, and its only configuration is in another directory."""
    action = candidate.effect.actions[0] if candidate.prefix else None
    if not action or action.program != "eslint" or action.has_flag(("--config", "-c")):
        return False
    files = index.repo.find_files_by_name(*index.repo.find_names_containing("eslint.config.", ".eslintrc"))
    return bool(files) and not any(is_within(action.context.cwd, file.directory) for file in files)


def _has_unreachable_hooks(index: PackageIndex, action: Action) -> bool:
    """Return whether `action` is pre-commit, and clones a hook over a protocol that GitHub has disabled."""
    return action.program == "pre-commit" and "git://github.com" in index.repo.read_text(HOOKS_FILE)


def _has_no_tests(index: PackageIndex, candidate: Candidate) -> bool:
    """Return whether `candidate` runs tests in an established package that has no test file."""
    if candidate.command.kind != "test" or not all(FAMILIES[name].separate_tests for name in candidate.families):
        return False
    is_new = index.count_files(candidate.directory) <= MAX_NEW_PACKAGE_FILES
    if is_new or not candidate.effect.actions or candidate.effect.unknown_programs:
        return False
    files = index.repo.list_files_under(candidate.directory)
    return not any(file.kind == "test" or (file.is_code and _TEST_PATH.search(file.path)) for file in files)


def _formats_more_than_ci(index: PackageIndex, candidate: Candidate, ci_actions: Sequence[Action]) -> bool:
    """Return whether `candidate` is a bare formatter that CI runs below its directory, and only on subdirectories."""
    if candidate.command.kind != "format" or not candidate.prefix:
        return False
    action = candidate.effect.actions[0]
    runs = [run for run in ci_actions if run.tool == action.tool and is_within(run.context.cwd, action.context.cwd)]
    return bool(runs) and all(_names_subdirectory(index, run) for run in runs)


def _names_subdirectory(index: PackageIndex, action: Action) -> bool:
    cwd = action.context.cwd
    return any(index.resolve_directory(cwd, name) not in (None, cwd) for name in action.arguments.operands)


def _is_omitted_check(action: Action, ci_actions: Sequence[Action]) -> bool:
    """Return whether `action` is an optional static check, and CI runs other static checks of its family."""
    tool = action.tool
    if tool.kind not in _STATIC_KINDS or tool.conventional:
        return False
    return any(other.tool.family == tool.family and other.tool.kind in _STATIC_KINDS for other in ci_actions)


def _is_secondary_test_runner(index: PackageIndex, candidate: Candidate, ci_actions: Sequence[Action]) -> bool:
    """Return whether `candidate` tests a secondary language of its directory, where CI tests only other languages."""
    command = candidate.command
    families = {
        action.tool.family for action in ci_actions if (action.kind, action.context.cwd) == ("test", command.cwd)
    }
    if command.kind != "test" or command.label or not families or candidate.families[0] in families:
        return False
    source_count = index.count_files(command.cwd, command.languages, ("source",))
    return source_count < MIN_LANGUAGE_SHARE * index.count_files(command.cwd, (), ("source",))


def _is_configured_only_in_members(index: PackageIndex, action: Action) -> bool:
    """Return whether the test runner of `action` has configuration files in several subdirectories, but not its own."""
    names = index.repo.find_names_containing(*_RUNNER_CONFIGS.get(action.program, ()))
    directories = {file.directory for file in index.repo.find_files_by_name(*names) if file.kind == "source"}
    cwd = action.context.cwd
    return cwd not in directories and sum(is_within(directory, cwd) for directory in directories) > 1


def _is_superseded_install(action: Action, explicit: Sequence[Action]) -> bool:
    """Return whether one of `explicit` installs the package of `action` by its path, or builds a part of it."""
    if action.tool.kind != "install":
        return False
    cwd = action.context.cwd
    for other in (other for other in explicit if other.tool.family == action.tool.family):
        # A solution filter leaves out the projects that need further SDKs, and its build restores the others.
        if other.context.cwd == cwd and any(token.endswith(".slnf") for token in other.args):
            return True
        paths = (join_path(other.context.cwd, token.partition("[")[0]) for token in other.args)
        if other.tool == action.tool and other.context.cwd != cwd and cwd in paths:
            return True
    return False
