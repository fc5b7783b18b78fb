"""Look up a directory's packages, tasks and file counts, and the launcher that starts a tool in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import reduce
from itertools import islice
from operator import getitem

from team_creator.ecosystems.tasks import RUNNERS, read_tasks
from team_creator.extract.documents import load_json, load_yaml
from team_creator.extract.shell import UNKNOWN, is_portable_token
from team_creator.extract.tasks.values import Task
from team_creator.model.packages import Package
from team_creator.model.paths import get_basename, join_path, list_ancestors
from team_creator.profile.commands.resolved import Context
from team_creator.profile.commands.tables import FAMILIES, PLAIN_PROGRAM, PROGRAMS, Argv
from team_creator.scan.repository import Repository
lazy from team_creator.extract.tasks.make import read_makefile

_COMPOSE_FILES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
_SHARED_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini")
_MAX_SEARCHED_TESTS, _SEARCHED_BYTES = 8, 20_000


class PackageIndex:
    def __init__(self, repo: Repository, packages: Sequence[Package]) -> None:
        self.repo, self.packages = repo, packages
        self._by_directory: dict[str, list[Package]] = defaultdict(list)
        self._members: dict[tuple[str | None, str], list[Package]] = defaultdict(list)
        for package in packages:
            self._by_directory[package.path].append(package)
            if package.workspace != package.path:
                self._members[package.workspace, package.ecosystem].append(package)
        self._tasks: dict[tuple[str, str], dict[str, Task]] = {}
        self.make_variants: dict[tuple[str, Argv], dict[str, Task]] = {}
        self._declared: dict[tuple[str, str], frozenset[str]] = {}
        self._file_counts: dict[str, Counter[tuple[str, str]]] = {}

    def get_tasks(self, runner: str, directory: str) -> dict[str, Task]:
        if (runner, directory) not in self._tasks:
            self._tasks[runner, directory] = read_tasks(self.repo, runner, directory)
        return self._tasks[runner, directory]

    def read_make_tasks(self, directory: str, make_arguments: Argv) -> dict[str, Task]:
        """Return the make targets in `directory`, by name. `make_arguments` is the makefile name, then variables."""
        key = (directory, make_arguments)
        if key not in self.make_variants:
            names = make_arguments[:1] if make_arguments[0] else RUNNERS["make"]
            paths = [path for name in names if (path := join_path(directory, name)) in self.repo.files]
            self.make_variants[key] = {}
            for path in paths[:1]:
                with self.repo.catch_reader_errors(path):
                    tasks = read_makefile(self.repo, path, directory, make_arguments[1:])
                    self.make_variants[key] = {task.name: task for task in tasks}
        return self.make_variants[key]

    def resolve_directory(self, cwd: str, path: str) -> str | None:
        """Return `path` resolved against `cwd`, or None if the result is not a directory of the repository."""
        directory = join_path(cwd, path)
        return directory if UNKNOWN not in path and directory in self.repo.directories else None

    def list_enclosing_packages(self, directory: str, ecosystems: Argv) -> Iterator[Package]:
        """Yield the packages of `ecosystems` that contain `directory`, nearest first."""
        packages = (package for path in list_ancestors(directory) for package in self._by_directory.get(path, ()))
        return (package for package in packages if package.ecosystem in ecosystems)

    def find_package(self, directory: str, family: str) -> Package | None:
        return next(self.list_enclosing_packages(directory, FAMILIES[family].ecosystems), None)

    def list_members(self, directory: str, ecosystem: str) -> list[Package]:
        return self._members.get((directory, ecosystem), [])

    def filter_members(self, directory: str, filters: list[str]) -> list[str]:
        """Return the directories of the npm workspace members that match `filters`: names, paths or globs."""
        package = self.find_package(directory, "js")
        requested = [text.strip(".^{}/") for text in filters if not text.startswith("!")] or ["*"]
        return [
            member.path
            for member in self.list_members((package and package.workspace) or directory, "npm")
            for names in [(member.name, member.name.rpartition("/")[2], member.path)]
            if any(fnmatchcase(name, text) for name in names for text in requested)
        ]

    def _count_code_files(self, directory: str) -> Counter[tuple[str, str]]:
        """Return the number of code files under `directory`, by kind and language."""
        if directory not in self._file_counts:
            self._file_counts[directory] = Counter(
                (file.kind, file.language) for file in self.repo.list_files_under(directory) if file.is_code
            )
        return self._file_counts[directory]

    def count_files(self, directory: str, languages: Argv = (), kinds: Argv = ("source", "test")) -> int:
        counts = self._count_code_files(directory).items()
        return sum(
            count for (kind, language), count in counts if kind in kinds and (not languages or language in languages)
        )

    def is_program_declared(self, directory: str, family: str, program: str, *, is_exact: bool = False) -> bool:
        """Return whether the package containing `directory`, or its workspace, declares `program` as a dependency.

        Unless `is_exact` is true, a plugin dependency also counts, such as `pytest-cov` for `pytest`.
        """
        package = self.find_package(directory, FAMILIES[family].launches_as or family)
        if not package:
            return False
        if (key := (package.path, package.ecosystem)) not in self._declared:
            workspace = package.workspace or package.path
            related = [
                package,
                *self._by_directory.get(workspace, ()),
                *self.list_members(workspace, package.ecosystem),
            ]
            names = {
                dependency.name.partition(":")[2]
                for other in related
                if other.ecosystem == package.ecosystem
                for dependency in other.dependencies
            }
            prefixes = (name[: match.end()] for name in names for match in re.finditer("-", name))
            self._declared[key] = frozenset((*map(get_basename, names), *prefixes))
        name = PROGRAMS.programs.get(program, PLAIN_PROGRAM).package or program
        return name in self._declared[key] or (not is_exact and f"{name}-" in self._declared[key])

    def is_program_used(self, directory: str, family: str, program: str) -> bool:
        """Return whether `directory` has a dependency, `bin/` stub, configuration or test import for `program`."""
        if (
            self.is_program_declared(directory, family, program)
            or join_path(directory, f"bin/{program}") in self.repo.files
        ):
            return True
        if any(program in file.name.lower() for file in self.repo.by_directory.get(directory, ())):
            return True
        tests = (file.path for file in self.repo.list_files_under(directory) if file.kind == "test" and file.is_code)
        paths = (*(join_path(directory, name) for name in _SHARED_SETTINGS), *islice(tests, _MAX_SEARCHED_TESTS))
        pattern = re.compile(rf"(?m)^(?:import |from |\[(?:tool[.:])?){re.escape(program)}\b")
        return any(pattern.search(self.repo.read_head(path, _SEARCHED_BYTES)) for path in paths)

    def get_launcher(self, directory: str, family: str) -> Argv:
        family = FAMILIES[family].launches_as or family
        package = self.find_package(directory, family)
        return tuple(FAMILIES[family].launchers.get(package.manager, "").split()) if package else ()

    def find_standalone_launcher(self, directory: str, family: str, program: str) -> Argv:
        """Return the launcher, such as `uvx`, for the standalone tool `program`, or () if it is a dependency."""
        package = self.find_package(directory, family)
        if (
            not package
            or program not in FAMILIES[family].standalone_tools
            or self.is_program_declared(directory, family, program)
        ):
            return ()
        return tuple(FAMILIES[family].standalone_launchers.get(package.manager, "").split())

    def build_program_argv(self, directory: str, family: str, program: str, seen: Argv = ()) -> Argv:
        """Return the argv prefix that runs `program` in `directory`, with its launcher or installation path.

        `seen` is the launcher that the repository's command uses; it is kept if no other launcher is required.
        """
        settings = FAMILIES[FAMILIES[family].launches_as or family]
        if settings.installed_in:
            file, *keys = settings.installed_in_setting
            setting = reduce(getitem, keys, load_json(self.repo, join_path(directory, file))).text
            path = join_path(setting if is_portable_token(setting) and setting else settings.installed_in, program)
            return (path if "/" in path else f"./{path}",)
        if settings.stubs and join_path(directory, settings.stubs + program) in self.repo.files:
            return (settings.stubs + program,)
        launcher = self.get_launcher(directory, family)
        if program in settings.standalone_tools and not self.is_program_declared(directory, family, program):
            aliases = (alias for alias, name in PROGRAMS.aliases.items() if name == program)  # `prek` for `pre-commit`
            program = next((alias for alias in aliases if self.is_program_declared(directory, family, alias)), program)
        if launcher == ("yarn",) and program in self.get_tasks(
            "npm", directory
        ):  # yarn would run the script of that name
            return ("npx", program)
        if (
            launcher
            and seen[: len(launcher)] != launcher
            and (settings.launched or self.is_program_declared(directory, family, program))
        ):
            return (*launcher, program)
        return (*seen, program)

    def find_wrapper(self, directory: str, program: str) -> str:
        """Return the wrapper script for `program` in `directory`, such as `./gradlew`, or "" if there is none."""
        stub = PROGRAMS.programs.get(program, PLAIN_PROGRAM).stub
        return f"./{stub}" if stub and join_path(directory, stub) in self.repo.files else ""

    def has_compose_service(self, context: Context) -> bool:
        """Return whether `context.container` has only portable tokens and names a service defined in a Compose file."""
        paths = [join_path(context.cwd, name) for name in (*context.container, *_COMPOSE_FILES)]
        documents = (load_yaml(self.repo, path) for path in paths if path.endswith((".yml", ".yaml")))
        is_defined = any(document["services"][context.container[-1]] for document in documents)
        return is_defined and all(map(is_portable_token, context.container))

    def is_first_party(self, directory: str) -> bool:
        return self.repo.classify_directory(directory) in ("source", "test", "docs")
