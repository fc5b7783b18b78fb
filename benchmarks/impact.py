"""Run the commands that `impact` gives for real commits, and count the seeded faults that they detect.

This runs the repositories' code.
"""

import argparse
import fcntl
import itertools
import json
import math
import random
import re
import resource
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import msgspec

from benchmarks.common import DEFAULT_EXECUTABLE, print_table, resolve_executable
from benchmarks.executed.checkouts import list_sources, restore_copy, run_git
from benchmarks.executed.processes import run_script
from benchmarks.executed.runner import Options, Workspace
from benchmarks.executed.teams import generate_team
from benchmarks.executed.verdicts import Verdict, has_passed_tests, judge_execution

_MAX_COMMIT_FILES = 30
_CPU_LIMIT_FACTOR = 2  # of a command's CPU time without the fault, which can cause an infinite loop
_TIMEOUT_FACTOR = 8  # likewise, for wall time: a fault can cause a deadlock
_SHORT_RUN_SECONDS = 5  # a shorter test command is timed twice, because cold caches distort its first run
_MAX_PRINTED_FAILURES = 5
_TIMEOUT = 1200
_POLICY_FILE = ".claude/hooks/team-creator-impact.json"
_NON_SOURCE_PATH = re.compile(
    r"(^|/)(_*tests?_*|playground|examples?|docs?|scripts?|benchmarks?)/|[._](test|spec)\.|\.d\.ts$"
)
_PYTHON_CONDITION = re.compile(r"(?m)^[ \t]+(?:el)?if (?!.*TYPE_CHECKING)([^#\n]+):$")
_JAVASCRIPT_CONDITION = re.compile(r"(?m)^[ \t]+(?:\} else )?if \(((?:[^()\n]|\([^()\n]*\))+)\)(?=\s)")
_NEGATIONS = frozendict(
    {".py": (_PYTHON_CONDITION, "not ({})")} | dict.fromkeys((".js", ".ts", ".tsx"), (_JAVASCRIPT_CONDITION, "!({})"))
)
# Vite's browser tests are too slow to run for each fault, so only its unit tests are measured.
_SUITE_SUBSTITUTES = frozendict({("vitejs/vite", "pnpm test"): "pnpm run test-unit"})
_BROWSER_SUITE = re.compile(r"config\.e2e\.")
_PREREQUISITE = re.compile(r"\bafter `([^`]+)`")
# The name of a failed test, as pytest, Bun, Vitest and `node --test` print it.
_FAILED_TEST = re.compile(
    r"(?m)^(?:(?:FAILED|ERROR) (?=\S+\.py)|\(fail\) | FAIL +|\s*\u2716 (?!failing tests:))"
    r"(.+?)(?: - .*| [\[(][\d.]+m?s[\])])?$"
)


class Command(NamedTuple):
    kind: str
    run: str
    cwd: str


class Outcome(NamedTuple):
    verdict: Verdict
    exit_code: int | None
    failed_tests: frozenset[str]
    has_passed_tests: bool
    cpu_seconds: float


class Trial(NamedTuple):
    detected_by: str  # "impact", "suite" (only the full suite) or "none"
    cost_ratio: float  # CPU time of the selected tests, divided by that of the full suite


def list_mutants(path: str, text: str) -> list[tuple[int, str]]:
    """Return (line number, mutated `text`) for each indented `if` condition in the file `path`, negated."""
    if Path(path).suffix not in _NEGATIONS or _NON_SOURCE_PATH.search(path):
        return []
    pattern, negation = _NEGATIONS[Path(path).suffix]
    return [
        (
            text.count("\n", 0, match.end()) + 1,
            text[: match.start(1)] + negation.format(match[1]) + text[match.end(1) :],
        )
        for match in pattern.finditer(text)
    ]


def parse_failed_tests(output: str) -> frozenset[str]:
    return frozenset(_FAILED_TEST.findall(output))


def list_new_failures(before: Outcome, after: Outcome) -> frozenset[str]:
    """Return the tests that fail only in `after`. A crash or timeout that names no test yields its exit code."""
    has_crashed = after.exit_code not in (0, before.exit_code)
    return after.failed_tests - before.failed_tests or frozenset([f"exit code {after.exit_code}"] * has_crashed)


def iter_commits(root: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield (hash, changed paths that still exist, those with a mutant) for main-line commits, newest first."""
    log = run_git(root, "log", "-z", "-1000", "--first-parent", "-m", "--no-renames", "--name-only", "--format=%x01%H")
    for record in "\0".join(log).split("\x01")[1:]:
        commit, *names = filter(None, re.split(r"\0\n?", record))
        paths = [name for name in names if (root / name).is_file()] if len(names) <= _MAX_COMMIT_FILES else []
        if sources := [path for path in paths if list_mutants(path, (root / path).read_text("latin-1"))]:
            yield commit, paths, sources


class Experiment:
    """Runs `impact` and its commands in an installed copy of one repository."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.root = workspace, workspace.root
        with tempfile.TemporaryDirectory() as temporary:
            analyzed = Workspace(workspace.source, Path(temporary), workspace.options)
            analyzed.create_checkout()
            team = generate_team(workspace.options.tool, analyzed.root, analyzed.environment)
        restore_copy(self.root, workspace.install_dependencies(team).paths, team.files)
        forms = json.loads(team.files[_POLICY_FILE])["commands"]
        forms = [form for form in forms if not (form["label"] or _BROWSER_SUITE.search(form["run"]))]
        steps = {(run, form["cwd"]) for form in forms for run in _PREREQUISITE.findall(form["remark"])}
        for run, cwd in sorted(steps):
            self._run_command(Command("setup", run, cwd))
        self.commands: dict[Command, None] = {}  # the distinct required commands that `impact` gave
        self._baseline_file = workspace.directory / "baselines.json"
        saved = self._baseline_file.read_bytes() if self._baseline_file.exists() else b"[]"
        self._baselines = dict(msgspec.json.decode(saved, type=list[tuple[Command, Outcome]]))
        self._per_file_forms = {self._create_command(form): form["per_file"] for form in forms}
        self.suite = self._select_runnable_tests(self._per_file_forms)

    def _create_command(self, entry: Mapping[str, str]) -> Command:
        run = _SUITE_SUBSTITUTES.get((self.workspace.source.name, entry["run"]), entry["run"])
        return Command(entry["kind"], run, entry["cwd"])

    def _select_runnable_tests(self, commands: Iterable[Command]) -> list[Command]:
        """Return the test commands that pass a test here, unlike those that need a missing toolchain or browser."""
        return [test for test in commands if test.kind == "test" and self.get_baseline(test).has_passed_tests]

    def _run_command(self, command: Command, baseline: Outcome | None = None) -> Outcome:
        """Run `command`, with CPU and wall time limits relative to its `baseline` if there is one."""
        script, timeout = command.run, self.workspace.options.timeout
        if baseline:
            seconds = math.ceil(baseline.cpu_seconds)
            script, timeout = f"ulimit -t {_CPU_LIMIT_FACTOR * seconds}; {script}", _TIMEOUT_FACTOR * seconds
        start_seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        execution = run_script(script, self.root / command.cwd, self.workspace.environment, timeout)
        cpu_seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start_seconds
        verdict = judge_execution(command.kind, execution)
        failed_tests, has_passed = parse_failed_tests(execution.output), has_passed_tests(execution.output)
        return Outcome(verdict, execution.exit_code, failed_tests, has_passed, cpu_seconds)

    def get_baseline(self, command: Command) -> Outcome:
        """Return the outcome of `command` on the unmodified copy. It is saved with the copy for later runs."""
        if command not in self._baselines:
            outcome = self._run_command(command)
            if command.kind == "test" and outcome.cpu_seconds < _SHORT_RUN_SECONDS:
                outcome = self._run_command(command)
            self._baselines[command] = outcome
            self._baseline_file.write_bytes(msgspec.json.encode(list(self._baselines.items())))
            line = (
                f"  {outcome.verdict.status:10} {outcome.cpu_seconds:5.1f} s  {command.run}  {outcome.verdict.reason}"
            )
            print(line, file=sys.stderr)
        return self._baselines[command]

    def _find_failures(self, commands: Sequence[Command]) -> frozenset[str]:
        """Return the new failures of the first of `commands` that has any. A second run filters out flaky tests."""
        for command in commands:
            before = self._baselines[command]
            if failures := list_new_failures(before, self._run_command(command, before)):
                repeated = self._run_command(self._narrow_suite(command, failures), before)
                if failures := failures & list_new_failures(before, repeated):
                    return failures
        return frozenset()

    def _narrow_suite(self, command: Command, failures: Iterable[str]) -> Command:
        """Limit `command` to the files that `failures` start with, if it is a whole suite with a per-file form."""
        names = sorted({re.split(r"::| ", failure)[0] for failure in failures})
        files = shlex.join(name for name in names if (self.root / command.cwd / name).is_file())
        form = self._per_file_forms.get(command, "")
        return command._replace(run=form.replace("<files>", files)) if files and "<files>" in form else command

    def run_trial(self, commit: str, paths: list[str], sources: list[str]) -> Trial:
        """Run the tests that `impact` selects for `paths`, without and with a fault in one of `sources`."""
        output = subprocess.check_output([self.workspace.options.tool, "impact", "--json", "--", *paths], cwd=self.root)
        entries = [entry for entry in json.loads(output)["commands"] if entry["required"] and not entry["writes"]]
        commands = [self._create_command(entry) for entry in entries if not _BROWSER_SUITE.search(entry["run"])]
        self.commands |= dict.fromkeys(commands)
        tests = self._select_runnable_tests(commands)
        suite_seconds, test_seconds = (
            sum(self.get_baseline(command).cpu_seconds for command in group) for group in (self.suite, tests)
        )
        generator = random.Random(commit)
        source = generator.choice(sources)
        original = (self.root / source).read_bytes()
        line_number, mutant = generator.choice(list_mutants(source, original.decode("latin-1")))
        try:
            (self.root / source).write_bytes(mutant.encode("latin-1"))
            if failures := self._find_failures(tests):
                detected_by = "impact"
            else:
                failures = self._find_failures([command for command in self.suite if command not in tests])
                detected_by = "suite" if failures else "none"
        finally:
            (self.root / source).write_bytes(original)
        trial = Trial(detected_by, test_seconds / suite_seconds)
        summary = f"{commit[:10]} {source}:{line_number} {detected_by} {trial.cost_ratio:.2f}"
        print(summary, *sorted(failures)[:_MAX_PRINTED_FAILURES], sep="\n    ", file=sys.stderr)
        return trial


def format_row(name: str, trials: Sequence[Trial], statuses: Counter[str]) -> list[object]:
    counts = Counter(trial.detected_by for trial in trials)
    detected = f"{counts['impact']} of {counts['impact'] + counts['suite']}"
    ratio = f"{median(trial.cost_ratio for trial in trials):.2f}" if trials else ""
    return [name, len(trials), statuses["working"], statuses["failing"], statuses["not-judged"], detected, ratio]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.impact", description=__doc__)
    add = parser.add_argument
    add("checkouts", nargs="+", type=Path, metavar="DIRECTORY", help="holds clones named owner+name")
    add("--only", action="append", required=True, metavar="NAME", help="run names that contain NAME; repeatable")
    add("--keep", type=Path, required=True, metavar="DIRECTORY", help="keep the installed copies here, and reuse them")
    add("--cache", type=Path, metavar="DIRECTORY", help="download cache to share between runs")
    add("--commits", type=int, default=30, metavar="N", help="commits for each repository")
    add("--skip", type=int, default=0, metavar="N", help="first skip this many commits of each repository")
    add("--tool", type=resolve_executable, default=DEFAULT_EXECUTABLE, help="the team-creator to measure")
    arguments = parser.parse_args()
    options = Options(arguments.tool, (arguments.cache or arguments.keep / "cache").resolve(), _TIMEOUT)
    sources = [source for source in list_sources(arguments.checkouts) if source.commit]
    if not (sources := [source for source in sources if any(name in source.name for name in arguments.only)]):
        parser.error(f"--only {', '.join(arguments.only)} matches no repository in repositories.toml")
    rows, all_trials, all_statuses = [], [], Counter[str]()
    for source in sources:
        directory = arguments.keep.resolve() / source.name.replace("/", "+")
        directory.mkdir(parents=True, exist_ok=True)
        with (directory / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            experiment = Experiment(Workspace(source, directory, options))
            commits = itertools.islice(
                iter_commits(experiment.root), arguments.skip, arguments.skip + arguments.commits
            )
            trials = list(itertools.starmap(experiment.run_trial, commits))
            statuses = Counter(str(experiment.get_baseline(command).verdict.status) for command in experiment.commands)
        rows.append(format_row(source.name, trials, statuses))
        all_trials += trials
        all_statuses += statuses
    header = ["Repository", "Commits", "Working", "Failing", "Not judged", "Faults detected", "Median cost ratio"]
    print_table(header, [*rows, format_row("Total", all_trials, all_statuses)])


if __name__ == "__main__":
    main()
