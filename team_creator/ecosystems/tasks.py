"""Read tasks with the runners that the ecosystems declare, and with the language-neutral ones."""

from collections.abc import Iterable

from team_creator.ecosystem_specs import SPECS
from team_creator.ecosystems.registry import load_plugin
from team_creator.extract.tasks.values import Task
from team_creator.model.paths import ROOT, join_path
from team_creator.scan.repository import Repository
lazy from team_creator.extract.tasks.just import read_justfile
lazy from team_creator.extract.tasks.make import read_makefile
lazy from team_creator.extract.tasks.tables import read_mise_tasks
lazy from team_creator.extract.tasks.taskfile import read_taskfile

_NEUTRAL_FILES = {
    "just": ("justfile", "Justfile", ".justfile"),
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "mise": (
        "mise.toml",
        ".mise.toml",
        ".config/mise.toml",
        ".mise/config.toml",
        "mise/config.toml",
        ".config/mise/config.toml",
    ),
    "task": (
        "Taskfile.yml",
        "Taskfile.yaml",
        "taskfile.yml",
        "taskfile.yaml",
        "Taskfile.dist.yml",
        "Taskfile.dist.yaml",
    ),
}
_ECOSYSTEM_BY_RUNNER = frozendict({runner: name for name, spec in SPECS.items() for runner in spec.task_runners})
_ECOSYSTEM_FILES = {runner: files for spec in SPECS.values() for runner, files in spec.task_runners.items()}
# The task files of each runner, in order of precedence: relative paths, or `directory/*.suffix`.
RUNNERS = frozendict(sorted((_NEUTRAL_FILES | _ECOSYSTEM_FILES).items()))


def _read_task_file(repo: Repository, runner: str, path: str) -> Iterable[Task]:
    match runner:
        case "just":
            return read_justfile(repo, path)
        case "make":
            return read_makefile(repo, path)
        case "mise":
            return read_mise_tasks(repo, path)
        case "task":
            return read_taskfile(repo, path)
    return load_plugin(_ECOSYSTEM_BY_RUNNER[runner]).task_readers[runner](repo, path)


def read_tasks(repo: Repository, runner: str, directory: str) -> dict[str, Task]:
    """Return the tasks defined for the task runner `runner` in `directory`, keyed by task name."""
    prefix = "" if directory == ROOT else f"{directory}/"
    if not any(repo.has_path(prefix + pattern.partition("/*")[0]) for pattern in RUNNERS[runner]):
        return {}
    key = directory, f"{runner} tasks"
    if key not in repo.documents:
        repo.documents[key] = _read_directory_tasks(repo, runner, directory)
    return dict(repo.documents[key])


def _read_directory_tasks(repo: Repository, runner: str, directory: str) -> dict[str, Task]:
    tasks: dict[str, Task] = {}
    for pattern in RUNNERS[runner]:
        name, _, suffix = pattern.partition("/*")
        path = join_path(directory, name)
        paths = [file.path for file in repo.by_directory.get(path, ()) if file.suffix == suffix] if suffix else [path]
        pattern_tasks: dict[str, Task] = {}
        for path in filter(repo.files.__contains__, paths):
            with repo.catch_reader_errors(path):
                pattern_tasks |= {task.name: task for task in _read_task_file(repo, runner, path)}
        tasks = pattern_tasks | tasks
    return tasks
