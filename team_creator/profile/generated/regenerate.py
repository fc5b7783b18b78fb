"""Find the files that commands and tasks write, and the command that regenerates a generated file."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, partial

from team_creator.ecosystems.tasks import RUNNERS, read_tasks
from team_creator.extract.shell import format_command_line
from team_creator.model.base import Location, Value
from team_creator.model.commands import Command
from team_creator.model.packages import Package
from team_creator.model.paths import ROOT, get_basename, get_parent, get_stem, is_within, join_path
from team_creator.profile.generated.evidence import Evidence
from team_creator.profile.generated.invocations import (
    GENERATOR_NAME,
    Invocation,
    iter_invocations,
    iter_output_evidence,
)
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

MAX_TASK_DIRECTORIES = 40
_MAX_SEARCHED_FILES = 40
_GO_GENERATE = "go generate"
_LAUNCHERS = frozendict(make="make", just="just", task="task", mise="mise run", npm="{manager} run")
_OUTPUT_SYNTAX = re.compile(r"[-_]out| -o |output:|\.css\b|json2ts|(?<![\d>&=-])> ?[\w.\"$][\w./\"$-]*\.\w")
_OUTPUT_NAME = re.compile(r"(?<![a-z])(?:css|less|s[ac]ss|styles?|update)(?![a-z])")
_SCRIPT_NAME = re.compile(r"(?!.*(?:version|changelog|deps|cert|key|secret))(?:(?:re)?gen(?:erate)?|update)[-_.]")
_SCRIPT_ARGUMENT = re.compile(r"\$\{?1\b(?!:?-)|[Uu]sage:")
# An output directory with such a name usually holds hand-written files too.
_SHARED_DIRECTORIES = frozenset(
    {"api", "app", "assets", "config", "doc", "docs", "internal", "lib", "pkg", "public", "src", "static", "types"}
)
MIN_REPEATED_NAMES = 3
# Each group is named after the ecosystem in whose packages the command works.
_STATED_COMMAND = re.compile(
    r"(?i:run\w*|with|using|by):? `(?:(?P<pub>(?:dart|flutter pub) run [\w :-]+)|(?P<cargo>cargo (?!run \w)[\w -]+)"
    r"|(?P<hex>mix [\w .-]+)|(?P<npm>pnpm --filter [\w @/:-]+))`"
)
# A task with such a name has another purpose, even if it runs a generator.
_OTHER_PURPOSE = re.compile(
    r"(?<![a-z])(?:all|bench\w*|check|ci|clean|cov\w*|deploy|dev|diff|e2e|format|fmt|init|install|lint|publish|release"
    r"|serve|setup|start|tests?|validate|verify|watch)(?![a-z])|^(?:pre|post)|^$"
)


class _Recipe(Value, frozen=True):
    command: Command
    text: str  # the shell text that `command` runs
    cwd: str  # of `text`
    is_detected: bool  # False for a task that command detection left out

    @property
    def runs_generator_script(self) -> bool:
        return ".sh" in self.text and bool(
            GENERATOR_NAME.search(self.command.run) or _OUTPUT_NAME.search(self.command.run)
        )


class GeneratorIndex:
    def __init__(
        self, repo: Repository, packages: tuple[Package, ...], commands: tuple[Command, ...], scripts: dict[File, str]
    ) -> None:
        self._repo, self._packages, self._scripts = repo, packages, scripts
        self.broken: set[Command] = set()  # those that write an output from a source file that does not exist
        self.superseded: set[Command] = set()  # those with an output that a narrower command writes
        self._commands = [command for command in commands if command.kind in ("codegen", "migrate", "build", "docs")]
        self._get_invocations = cache(self._read_invocations)
        self._get_go_directives = cache(self._read_go_directives)
        self._get_matches = cache(self._search_invocations)
        self._get_command = cache(self._choose_command)
        self._by_output: dict[str, Command] = {}
        self._separate_directories: set[str] = set()
        self._by_series: dict[tuple[str, str], Command] = {}
        self._stated: dict[tuple[str, str], Command] = {}

    def find_outputs(self) -> Iterator[tuple[str, Evidence]]:
        """Yield `(path, evidence)` for each declared output of a task or command, and index the command by path."""
        writers: dict[str, Command] = {}  # by output path: the task that writes it itself, not through another task
        for recipe in reversed(self._recipes):
            has_outputs = _OUTPUT_SYNTAX.search(recipe.text) or recipe.runs_generator_script
            for invocation in self._get_invocations(recipe) if has_outputs else ():
                for output in invocation.outputs:
                    writers[output] = self._find_wrapper(recipe).command
                    if invocation.lacks_input:
                        self.broken.add(writers[output])
                    for path, evidence in iter_output_evidence(self._repo, invocation, output):
                        self._by_output[path] = writers[output]
                        yield path, evidence
        for command in reversed(self._commands):
            for pattern in command.outputs:
                yield from self._index_output(command, pattern, writers)

    def _index_output(
        self, command: Command, pattern: str, writers: dict[str, Command]
    ) -> Iterator[tuple[str, Evidence]]:
        """Index the files in the output `pattern` of `command` by their narrowest writer, and yield evidence."""
        output = pattern.removesuffix("/**").lstrip("/")
        is_shared = pattern.endswith("/**") and (
            is_within(command.cwd, output)
            or get_basename(output) in _SHARED_DIRECTORIES
            or any(package.path == output for package in self._packages)
        )
        if not is_shared and writers.get(output, command) != command:
            self.superseded.add(command)
        is_separate = cache(partial(_is_separate_output, self._repo, output))
        for file in self._repo.find_files_by_pattern(pattern):
            if is_separate(file.directory):
                self._separate_directories.add(file.directory)
                continue
            if not is_shared:
                self._by_output[file.path] = writers.get(output, command)
            if command.kind != "migrate" and command.evidence:
                yield file.path, Evidence(command.evidence[0], command_hints=(command.run,), needs_marker=is_shared)

    def find_command(self, path: str, evidence: Evidence) -> Command | None:
        """Return the command that regenerates the file `path`, based on declared outputs and `evidence`, or None."""
        if path in self._by_output:
            return self._by_output[path]
        if get_parent(path) in self._separate_directories:
            return None
        # A framework's migration command shares its location, the dependency, with files that it does not write.
        generators = (command for command in self._commands if command.kind != "migrate" and evidence.location.line)
        if generator := next((command for command in generators if evidence.location in command.evidence), None):
            return generator
        # Only the main file of a series, such as `strings.g.dart` before `strings_de.g.dart`, states the command.
        series = get_parent(path), get_stem(path).partition("_")[0]
        if stated := self._find_stated_command(path, evidence) or self._by_series.get(series):
            self._by_series[get_parent(path), get_stem(path)] = stated
            return stated
        directive_path = self.find_go_directive(path, evidence)
        hints = evidence.command_hints + (_GO_GENERATE,) * bool(directive_path)
        return self._get_command(get_parent(path), hints, evidence.generator_path, directive_path)

    def _find_stated_command(self, path: str, evidence: Evidence) -> Command | None:
        """Return the package-manager command quoted in the header of the generated file `path`, or None."""
        if not (match := _STATED_COMMAND.search(evidence.header)):
            return None
        owners = [item for item in self._packages if item.ecosystem == match.lastgroup and is_within(path, item.path)]
        if not (package := max(owners, key=lambda item: len(item.path), default=None)):
            return None
        run, cwd = match[match.lastgroup or 0], package.path if match["pub"] else package.workspace or package.path
        commands = (command for command in self._commands if command.run == run and command.cwd == cwd)
        return self._stated.setdefault(
            (run, cwd), next(commands, Command("codegen", run, cwd, True, (evidence.location,)))
        )

    def find_go_directive(self, path: str, evidence: Evidence) -> str:
        """Return the path of the file whose `//go:generate` directive produces the Go file `path`, or "" if none."""
        names = (get_basename(path).lower(), *evidence.command_hints)
        directives = self._get_go_directives(get_parent(path)) if path.endswith(".go") else ()
        return next((source for name in names for source, line in directives if name in line and source != path), "")

    def _choose_command(
        self, directory: str, hints: tuple[str, ...], generator_path: str, directive_path: str
    ) -> Command | None:
        """Return the command nearest to `directory` that runs `generator_path` or matches one of `hints`, or None."""
        script = self._repo.files.get(generator_path)
        for hint in (script.name, *hints) if script and script.is_code else hints:
            scores: dict[tuple[_Recipe, str], tuple[bool, bool, int]] = {}
            for recipe, invocation in self._get_matches(hint.lower()):
                if directive_path and not _may_reach_directive(invocation, directive_path):
                    continue
                if score := _score_invocation(invocation, directory, generator_path):
                    scores[recipe, invocation.text] = score
            best = [key for key, score in scores.items() if score == max(scores.values())]
            # Equally near invocations may write different files, so the command must contain all of them.
            for recipe, _ in best:
                if all((recipe, text) in best for _, text in best):
                    return self._find_wrapper(recipe).command
        return None

    def _find_wrapper(self, recipe: _Recipe) -> _Recipe:
        """Return the detected generator script that invokes the task `recipe`, or `recipe` itself if there is none."""
        matches = () if recipe.is_detected else self._get_matches(recipe.command.run.rpartition(" ")[2].lower())
        runner = recipe.command.run.partition(" ")[0]
        callers = (other for other, invocation in matches if invocation.text.startswith(f"{runner} "))
        scripts = (other for other in callers if other.is_detected and other.runs_generator_script)
        return next((other for other in scripts if is_within(recipe.cwd, other.cwd)), recipe)

    def _search_invocations(self, hint: str) -> list[tuple[_Recipe, Invocation]]:
        # The first segment of a module or path, often the project's own name, is not a program.
        expression = re.compile(rf"(?<![a-z]){re.escape(hint)}(?![a-z]|[./:](?!sh\b|v\d)\w)")
        matches = []
        for recipe in self._recipes:
            command = recipe.command
            if expression.search(command.run.lower()) and (recipe.is_detected or " " in hint):
                matches.append((recipe, Invocation(command.run, command.cwd, Location(ROOT), (), ())))
            if hint in recipe.text.lower() or recipe.runs_generator_script:
                matches += [(recipe, item) for item in self._get_invocations(recipe) if expression.search(item.text)]
        return matches

    def _read_invocations(self, recipe: _Recipe) -> list[Invocation]:
        location = next(iter(recipe.command.evidence), Location(ROOT))
        return list(iter_invocations(self._repo, recipe.text, recipe.cwd, location))

    @cached_property
    def _recipes(self) -> list[_Recipe]:
        """The detected commands and the other tasks that may generate files, best first."""
        recipes = [_Recipe(command, command.run, command.cwd, True) for command in self._commands]
        detected = {(command.evidence[0], command.cwd): command for command in self._commands if command.evidence}
        managers = {package.path: package.manager for package in self._packages if package.ecosystem == "npm"}
        directories = sorted({ROOT, *(package.path for package in self._packages)}, key=lambda path: (len(path), path))
        for directory in directories[:MAX_TASK_DIRECTORIES]:
            for runner, launcher in _LAUNCHERS.items():
                if not any(join_path(directory, name) in self._repo.files for name in RUNNERS[runner]):
                    continue
                for name, task in read_tasks(self._repo, runner, directory).items():
                    is_file_target = "/" in name or (self._repo.has_path(name) and "." in name)
                    if task.is_hidden or _OTHER_PURPOSE.search(name) or is_file_target:
                        continue
                    run = f"{launcher.format(manager=managers.get(directory) or 'npm')} {format_command_line([name])}"
                    command = detected.get((task.location, directory))
                    if not (command and command.run.endswith(name)):
                        command = None
                    default = Command("codegen", run, directory, True, (task.location,))
                    recipes.append(
                        _Recipe(command or default, task.body, join_path(directory, task.cwd), bool(command))
                    )
        recipes += self._list_script_recipes(recipes)
        return sorted(recipes, key=lambda recipe: (not recipe.is_detected, recipe.command.kind != "codegen"))

    def _list_script_recipes(self, recipes: list[_Recipe]) -> list[_Recipe]:
        """Return a recipe for each generator shell script that takes no argument and that none of `recipes` runs."""
        texts = "\n".join(recipe.text for recipe in recipes)
        commands = (
            Command("codegen", format_command_line(["bash", file.path]), ROOT, True, (Location(file.path),))
            for file, text in self._scripts.items()
            if file.suffix == ".sh" and file.name not in texts and not _SCRIPT_ARGUMENT.search(text)
            if _SCRIPT_NAME.match(file.name) and not _OTHER_PURPOSE.search(file.name)
        )
        return [_Recipe(command, command.run, ROOT, False) for command in commands]

    def _read_go_directives(self, directory: str) -> list[tuple[str, str]]:
        """Return `(path, line)` for each `//go:generate` directive in `directory` and its parent directory."""
        files = [file for path in (directory, get_parent(directory)) for file in self._repo.by_directory.get(path, ())]
        sources = [file.path for file in files if file.name == "generate.go"]  # an attribute may cover it
        sources += [file.path for file in files if file.suffix == ".go" and file.kind == "source"][:_MAX_SEARCHED_FILES]
        texts = ((path, text) for path in sources if "//go:generate" in (text := self._repo.read_text(path)))
        return [(path, line.lower()) for path, text in texts for line in re.findall("(?m)^//go:generate.*", text)]


def _is_separate_output(repo: Repository, output: str, directory: str) -> bool:
    """Return whether `directory` only repeats file names of the `output` above it, as another run's output does."""
    names, parent_names = ({file.name for file in repo.by_directory.get(path, ())} for path in (directory, output))
    return directory != output and len(names) >= MIN_REPEATED_NAMES and names <= parent_names


def _may_reach_directive(invocation: Invocation, directive_path: str) -> bool:
    """Return False if `invocation` is a `go generate` whose packages and files do not include `directive_path`."""
    if not invocation.text.startswith(_GO_GENERATE):
        return True
    path, package = directive_path.lower(), get_parent(directive_path).lower()
    for operand in [token for token in invocation.text.split()[2:] if not token.startswith("-")] or ["."]:
        target = join_path(invocation.cwd.lower(), operand.removesuffix("...") or ".")
        # An import path ends in the package's directory.
        if f"/{target}".endswith((f"/{path}", f"/{package}")) or (operand.endswith("...") and is_within(path, target)):
            return True
    return False


def _score_invocation(invocation: Invocation, directory: str, generator_path: str) -> tuple[bool, bool, int] | None:
    """Return a sort key for the likelihood that `invocation` writes to `directory`, or None if that is impossible."""
    is_output = any(is_within(directory, output) or get_parent(output) == directory for output in invocation.outputs)
    names_generator = generator_path in invocation.paths or get_parent(generator_path or "-/-") == invocation.cwd
    is_near = is_within(directory, invocation.cwd) or directory in invocation.paths
    if not (is_output or names_generator) and (invocation.outputs or not is_near):
        return None
    bases = (invocation.cwd, *invocation.outputs, *invocation.paths, *map(get_parent, invocation.paths))
    return is_output, names_generator, max((len(base) for base in bases if is_within(directory, base)), default=0)
