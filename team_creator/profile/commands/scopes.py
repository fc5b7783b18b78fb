"""Narrow the scope of a command to the directories that its configuration covers."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from team_creator.extract.documents import load_json, load_toml
from team_creator.model.paths import get_parent, get_pattern_directory, is_within, join_path
from team_creator.profile.commands.candidate import Candidate
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.resolved import Action
from team_creator.profile.commands.tables import Argv

_PYTEST_FILES = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")
_PYTEST_EXCLUSIONS = re.compile(r"(?m)^norecursedirs *= *(\[[^]]*|.*(?:\n +.*)*)|--ignore[= ](\S+)")


def add_configured_scope(index: PackageIndex, candidate: Candidate) -> Candidate:
    """Return `candidate` with the scope that the configuration of its only tool gives it, if any."""
    command, actions = candidate.command, candidate.effect.actions
    if len(actions) != 1 or command.scope or command.label:
        return candidate
    if actions[0].program == "pytest" and candidate.resolved and (suite := _find_excluded_suite(index, actions[0])):
        # The path filters of its CI job name the code that it tests.
        filters = (pattern for item in candidate.references if item.job for pattern in item.job.path_filters)
        tested = (path for path in map(get_pattern_directory, filters) if path.endswith(f"/{suite.rpartition('/')[2]}"))
        return replace(
            candidate, directory=suite, command=replace(command, scope=tuple(dict.fromkeys((suite, *tested))))
        )
    scope = (*_list_pyright_directories(index, actions[0]), *_list_filtered_projects(index, actions[0]))
    return replace(candidate, command=replace(command, scope=scope)) if scope else candidate


def _find_excluded_suite(index: PackageIndex, action: Action) -> str:
    """Return the directory that the pytest `action` names, if the configuration excludes it from other runs, or ""."""
    cwd, operands = action.context.cwd, action.arguments.operands
    suite = index.resolve_directory(cwd, operands[0]) if len(operands) == 1 else None
    text = "\n".join(index.repo.read_text(join_path(cwd, name)) for name in _PYTEST_FILES) if suite else ""
    names = re.findall(r"[\w./-]+", " ".join(map(" ".join, _PYTEST_EXCLUSIONS.findall(text))))
    return suite if suite and suite in {join_path(cwd, name) for name in names} else ""


def _list_pyright_directories(index: PackageIndex, action: Action) -> Iterator[str]:
    """Yield the directories that the pyright `action` includes, without the children that it ignores."""
    if action.program not in ("pyright", "basedpyright") or action.arguments.operands:
        return
    cwd = action.context.cwd
    name = next(iter(action.arguments.get_values(("-p=",))), "pyrightconfig.json")
    settings = (
        load_json(index.repo, join_path(cwd, name))
        or load_toml(index.repo, join_path(cwd, "pyproject.toml"))["tool"][action.program]
    )
    included = [index.resolve_directory(cwd, text) for text in settings["include"].texts]
    ignored = {index.resolve_directory(cwd, text) for text in (*settings["ignore"].texts, *settings["exclude"].texts)}
    for directory in filter(None, included) if None not in included else ():
        # A scope has no exclusions, so a directory with files of its own stays whole.
        has_code = any(file.is_code for file in index.repo.by_directory.get(directory, ()))
        if has_code or not any(path and get_parent(path) == directory for path in ignored):
            yield directory
        else:
            children = (path for path in index.repo.directories if get_parent(path) == directory != path)
            yield from sorted(path for path in children if path not in ignored)


def _list_filtered_projects(index: PackageIndex, action: Action) -> Argv:
    """Return the project directories of the .NET solution filter that `action` names, or ()."""
    path = next((join_path(action.context.cwd, token) for token in action.args if token.endswith(".slnf")), "")
    if not path:
        return ()
    solution = load_json(index.repo, path)["solution"]
    base = get_parent(join_path(get_parent(path), solution["path"].text.replace("\\", "/")))
    projects = (get_parent(join_path(base, text.replace("\\", "/"))) for text in solution["projects"].texts)
    return tuple(dict.fromkeys(directory for directory in projects if directory in index.repo.directories))


def describe_subset(test: Candidate, candidates: Sequence[Candidate]) -> str:
    """Return a remark that names the directory of `test`, if a wider suite of its language starts in the same `cwd`."""
    command = test.command
    has_wider_suite = not command.label and any(
        (other.command.kind, other.command.label, other.directory) == ("test", "", command.cwd)
        and other.families == test.families
        and other.command.cwd == command.cwd
        for other in candidates
    )
    is_subset = test.directory != command.cwd and is_within(test.directory, command.cwd)
    return f"only `{test.directory}/`" if has_wider_suite and is_subset else ""
