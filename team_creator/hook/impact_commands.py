"""Select the commands that a change requires, narrowed to its files where the command's form allows."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from team_creator.hook.impact_policy import CommandForm
from team_creator.hook.impact_project import Project, get_suffix
from team_creator.hook.impact_ranking import MAX_TESTS_PER_FILE, Ranking
from team_creator.hook.patterns import matches_pattern
from team_creator.hook.placeholders import expand_per_file_command, get_placeholder, list_placeholder_values

MAX_COMMAND_OPERANDS = 60  # with more, the whole command is shorter and hardly slower
MAX_SMALL_SUITE_TESTS = 50  # a file without a direct test gets the whole suite, if that has at most this many files
MAX_FALLBACK_TESTS = 8  # otherwise it gets this many of the best-ranked tests
GENERATOR_KINDS = ("codegen", "migrate")

_KIND_ORDER = (*GENERATOR_KINDS, "lint", "typecheck", "test", "check")
_DURATION_ORDER = ("seconds", "", "minutes", "long")
_END_TO_END_PATH = r"(?i)(?:^|[/._-])(?:e2e|end-to-end|cypress|playwright|cy)[/._ -]"
_TYPE_TEST_PATH = r"\.(?:test|spec)-d\.\w+$"  # a type checker reads such a file, and a test runner cannot execute it
# A runner loads such a file for every test, although no test imports it.
_SUITE_SETUP_NAME = (
    r"(?:vitest|jest|karma)\.(?:[\w.]+\.)?(?:conf|config|setup|workspace)\.|setupTests\.|conftest\.py"
    r"|(?:test|spec|rails)_helper\."
)
_EXAMPLE_DIRECTORIES = ("example", "examples", "docs", "benchmarks")  # the tested code does not import them


class PlannedCommand:
    """A command form with the changed `inputs` that require it, and the `targets` that a run must cover."""

    def __init__(self, form: CommandForm) -> None:
        self.form = form
        self.inputs: list[str] = []
        self.targets: list[str] = []
        self.needs_whole_run = False

    @property
    def run(self) -> str:
        form = self.form
        arguments = self.targets, form["cwd"], form["packages"]
        operand_count = len(list_placeholder_values(get_placeholder(form["per_file"]), *arguments))
        is_narrowed = not self.needs_whole_run and operand_count <= MAX_COMMAND_OPERANDS
        return (is_narrowed and expand_per_file_command(form["per_file"], *arguments)) or form["run"]

    @property
    def duration(self) -> str:
        """The command's recorded duration. It applies only to a full run, not to a run on selected files."""
        return self.form["duration"] if self.run == self.form["run"] else ""

    @property
    def is_required(self) -> bool:
        """Whether the command is mandatory.

        Migrations, long commands and labelled test suites are optional. Labelled suites need services, and few changes
        need a migration.
        """
        is_special_suite = self.form["kind"] == "test" and bool(self.form["label"])
        return not (is_special_suite or self.form["kind"] == "migrate" or self.duration == "long")

    @property
    def writes(self) -> bool:
        return self.form["writes"] or self.form["kind"] in GENERATOR_KINDS


def is_within_directory(path: str, directory: str) -> bool:
    return directory in (".", path) or path.startswith(f"{directory}/")


def _get_scope_depth(form: CommandForm, path: str) -> int:
    """Return the length of the longest scope directory of the command `form` that contains `path`, or -1 if none."""
    if form["suffixes"] and get_suffix(path) not in form["suffixes"].split():
        return -1
    directories = (directory for directory in form["scope"] or [form["cwd"]] if is_within_directory(path, directory))
    return max((0 if directory == "." else len(directory) for directory in directories), default=-1)


def _select_nearest_command_forms(forms: Iterable[CommandForm], path: str) -> list[CommandForm]:
    depths = [(_get_scope_depth(form, path), form) for form in forms]
    deepest = max([0, *(depth for depth, _ in depths)])
    return [form for depth, form in depths if depth == deepest]


def _find_test_command_form(project: Project, path: str) -> CommandForm | None:
    """Return the test command for the test file or source file `path`, or None if no command covers `path`."""
    if re.search(_TYPE_TEST_PATH, path):
        return None
    is_test = project.is_test(path)
    forms = [form for form in project.policy["commands"] if form["kind"] == "test" and (is_test or not form["label"])]
    if is_test and re.search(_END_TO_END_PATH, path):  # an ordinary suite usually excludes it
        forms = [form for form in forms if re.search(_END_TO_END_PATH, "/".join([form["label"], form["cwd"], ""]))]
    # A special suite runs the test only if its directory is more specific than that of every ordinary suite.
    matches = _select_nearest_command_forms(sorted(forms, key=lambda form: bool(form["label"])), path)
    return matches[0] if matches else None


def _select_tests(project: Project, ranking: Ranking, source: str) -> tuple[list[str], CommandForm | None]:
    """Return (test files, suite command) to run after a change to `source`, choosing the tests by `ranking`.

    The suite command runs a whole test suite. It is None if only the test files need to run.
    """
    form = _find_test_command_form(project, source) if project.is_code(source) else None
    co_changed = ranking.list_co_changed_tests(source)
    if not form:
        return co_changed[:MAX_TESTS_PER_FILE], None
    # A namesake in another language or package is a coincidence, unless that package consists of tests.
    suffixes = form["suffixes"].split()
    direct = [test for test in ranking.list_direct_tests(source) if not suffixes or get_suffix(test) in suffixes]
    direct = [test for test in direct if not re.search(_TYPE_TEST_PATH, test)]
    tests = list(dict.fromkeys(direct + co_changed))[:MAX_TESTS_PER_FILE]
    if get_placeholder(form["per_file"]) == "packages":  # such a package has tests inside its source files
        return [source, *tests], None
    if any(is_within_directory(source, posixpath.normpath(f"{form['cwd']}/{name}")) for name in _EXAMPLE_DIRECTORIES):
        return tests, None
    if re.match(_SUITE_SETUP_NAME, posixpath.basename(source)):
        return tests, form
    if direct:
        indirect = [
            test for test in ranking.list_likely_tests(source) if _find_test_command_form(project, test) is form
        ]
        return list(dict.fromkeys(tests + indirect))[:MAX_TESTS_PER_FILE], None
    suite = {test for test in project.tests if _get_scope_depth(form, test) >= 0}
    related = [test for test in ranking.list_related_tests(source) if test in suite][:MAX_FALLBACK_TESTS]
    is_small = form["duration"] == "seconds" or (not form["duration"] and len(suite) <= MAX_SMALL_SUITE_TESTS)
    return (tests, form) if is_small or not related else (tests + related, None)


def _iter_test_requirements(
    project: Project, ranking: Ranking, path: str
) -> Iterator[tuple[CommandForm | None, str | None]]:
    """Yield (test command, test file) for each test run that a change to `path` requires.

    A test file of None means the whole suite. The command is None if no suite applies.
    """
    tests, whole_suite = ([path], None) if project.is_test(path) else _select_tests(project, ranking, path)
    yield from ((_find_test_command_form(project, test), test) for test in tests if project.has_file(test))
    yield whole_suite, None


def _iter_check_requirements(project: Project, path: str) -> Iterator[tuple[CommandForm | None, str | None]]:
    """Yield (command, file argument or None) for each linter, type checker, generator and CI check for `path`."""
    groups: dict[tuple[str, str], list[CommandForm]] = {}
    for form in project.policy["commands"]:
        if form["kind"] != "test" and form["triggers"]:
            is_input = not any(matches_pattern(pattern, path) for pattern in form["outputs"])
            if is_input and any(matches_pattern(pattern, path) for pattern in form["triggers"]):
                yield form, None
        elif form["kind"] != "test" and project.is_code(path) and not project.is_generated(path):
            groups.setdefault((form["kind"], form["label"]), []).append(form)
    for form in (form for forms in groups.values() for form in _select_nearest_command_forms(forms, path)):
        if project.has_file(path):
            # A type checker's configuration often leaves out the tests, but a path argument overrides it.
            yield form, None if form["kind"] == "typecheck" and project.is_test(path) else path
        elif form["kind"] != "lint":  # a deletion can break the remaining files
            yield form, None


def plan_commands(project: Project, ranking: Ranking, paths: Sequence[str]) -> list[PlannedCommand]:
    """Return the commands for the changed `paths`: generators first, as they modify files, then by ascending cost."""
    planned: dict[int, PlannedCommand] = {}
    for path in paths:
        for form, target in (
            *_iter_check_requirements(project, path),
            *_iter_test_requirements(project, ranking, path),
        ):
            if form:
                command = planned.setdefault(id(form), PlannedCommand(form))
                command.inputs.append(path)
                command.targets += [target] if target else []
                command.needs_whole_run |= not target
    for command in planned.values():
        command.targets = list(dict.fromkeys(command.targets))
    return sorted(planned.values(), key=_get_cost_sort_key)


def _get_cost_sort_key(command: PlannedCommand) -> tuple[bool, bool, int, int]:
    form = command.form
    cost = _DURATION_ORDER.index(form["duration"]) if command.run == form["run"] else 0
    return form["kind"] not in GENERATOR_KINDS, not command.is_required, cost, _KIND_ORDER.index(form["kind"])
