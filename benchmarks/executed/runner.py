"""Follows one repository's agent text in a fresh copy."""

import fcntl
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from benchmarks.executed.checkouts import Source, create_copy, list_untracked, restore_copy, run_git
from benchmarks.executed.instructions import TEST_KINDS, Instruction
from benchmarks.executed.placeholders import PLACEHOLDER, Sample, detect_language, fill_placeholders, select_samples
from benchmarks.executed.processes import Execution, create_environment, run_script
from benchmarks.executed.teams import Team, generate_team
from benchmarks.executed.verdicts import Status, Verdict, has_passed_tests, judge_execution

_INSTALL_TIMEOUT = 1200
_VERIFY_TIMEOUT = 3600
_OUTPUT_TAIL_LENGTH = 3000
_START_MARKER = "--- prerequisites finished ---\n"


@dataclass(frozen=True)
class Options:
    tool: str
    cache_directory: Path
    timeout: float = 300
    suite_seconds: float = 20  # a suite runs at least this long before it is stopped
    after_verify: bool = False
    kinds: Sequence[str] = ()


@dataclass(frozen=True)
class Result:
    instruction: Instruction
    status: Status
    reason: str = ""
    executed: str = ""  # the command with its placeholders filled
    seconds: float = 0
    output: str = ""


@dataclass(frozen=True)
class Installation:
    commit: str | None
    results: list[Result]
    paths: frozenset[str]  # the untracked paths that the install commands created


def run_repository(
    source: Source, directory: Path, options: Options, earlier: Sequence[Result] = ()
) -> Iterator[Result]:
    """Run the team's commands for the repository `source` in `directory`, and yield the result of each.

    An existing copy in `directory` is reused if it was installed with the same commands. A line that has a result
    in `earlier` is not run again.
    """
    with tempfile.TemporaryDirectory() as temporary:
        analyzed = Workspace(source, Path(temporary), options)
        analyzed.create_checkout()
        team = generate_team(options.tool, analyzed.root, analyzed.environment)
        if options.after_verify:
            team = analyzed.verify_team(team)
    directory.mkdir(parents=True, exist_ok=True)
    with (directory / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # concurrent runs would reset each other's copy
        yield from Session(Workspace(source, directory, options), team).run_instructions(earlier)


class Workspace:
    """A copy of a repository with its own HOME."""

    def __init__(self, source: Source, directory: Path, options: Options) -> None:
        self.source, self.directory, self.options = source, directory, options
        self.root = directory / "copy" / source.name.rpartition("/")[2]
        self.environment = create_environment(directory / "home", options.cache_directory)

    def create_checkout(self) -> None:
        (self.directory / "installation.json").unlink(missing_ok=True)
        for name in ("copy", "home"):
            shutil.rmtree(self.directory / name, ignore_errors=True)
        (self.directory / "home").mkdir(parents=True)
        create_copy(self.source, self.root)

    def install_dependencies(self, team: Team) -> Installation:
        instructions = [instruction for instruction in team.instructions if instruction.kind == "install"]
        record = self.directory / "installation.json"
        # A bundled project has no commit that would show a change to it.
        if record.exists() and self.source.commit:
            saved = msgspec.json.decode(record.read_bytes(), type=Installation)
            saved_lines = {(result.instruction.run, result.instruction.cwd) for result in saved.results}
            if saved.commit == self.source.commit and saved_lines == {(step.run, step.cwd) for step in instructions}:
                return saved
        self.create_checkout()
        if any(re.search(r"\bpip3? install", instruction.run) for instruction in instructions):
            run_script('python3 -m venv "$HOME/venv"', self.root, self.environment, _INSTALL_TIMEOUT)
        results = [self.run_command(instruction, instruction.run) for instruction in instructions]
        run_git(self.root, "add", "--update")
        installation = Installation(self.source.commit, results, frozenset(list_untracked(self.root)))
        record.write_bytes(msgspec.json.encode(installation))
        return installation

    def verify_team(self, team: Team) -> Team:
        """Run `verify --save` without network access, installing only from the cache, and return the updated `team`."""
        restore_copy(self.root, self.install_dependencies(team).paths, team.files)
        script = shlex.join(
            [self.options.tool, "verify", "--save", "--install", "--yes", f"--timeout={self.options.timeout:.0f}"]
        )
        execution = run_script(script, self.root, self.environment, _VERIFY_TIMEOUT)
        if execution.exit_code not in (0, 1):  # 1 reports failing commands
            raise RuntimeError(f"{script} exited with {execution.exit_code}: {execution.output[-_OUTPUT_TAIL_LENGTH:]}")
        return generate_team(self.options.tool, self.root, self.environment, team.files)

    def run_command(self, instruction: Instruction, command: str, steps: Sequence[Instruction] = ()) -> Result:
        """Run `steps`, then `command`, in one network namespace so that a service started by a step is reachable."""
        if reason := _get_skip_reason(instruction):
            return Result(instruction, "not-judged", reason)
        lines = [f"(cd {shlex.quote(step.cwd)} && eval {shlex.quote(step.run)}) || exit" for step in steps]
        lines += [f"printf %s {shlex.quote(_START_MARKER)}", f"cd {shlex.quote(instruction.cwd)} || exit", command]
        prerequisite_seconds = 0.0

        def should_stop(output: str, seconds: float) -> bool:
            nonlocal prerequisite_seconds
            if _START_MARKER not in output:
                prerequisite_seconds = seconds
            is_long = instruction.kind == "test" and seconds - prerequisite_seconds > self.options.suite_seconds
            return is_long and has_passed_tests(output.partition(_START_MARKER)[2])

        is_install = instruction.kind == "install"
        timeout = _INSTALL_TIMEOUT if is_install else self.options.timeout * (1 + len(steps))
        execution = run_script(
            "\n".join(lines), self.root, self.environment, timeout, has_network=is_install, should_stop=should_stop
        )
        output = execution.output.split(_START_MARKER, 1)[-1]
        verdict = judge_execution(instruction.kind, Execution(execution.exit_code, output))
        return Result(
            instruction, verdict.status, verdict.reason, command, execution.seconds, output[-_OUTPUT_TAIL_LENGTH:]
        )


def _get_skip_reason(instruction: Instruction) -> str | None:
    if instruction.side_effect in ("destroys-data", "ships"):
        return f"not run: {instruction.side_effect}"
    return "missing service: container engine" if re.match(r"(docker|podman)\b", instruction.run) else None


def _get_line_key(instruction: Instruction) -> tuple[object, ...]:
    return instruction.run, instruction.cwd, tuple((step.run, step.cwd) for step in instruction.prerequisites)


class Session:
    """Runs a team's instructions in an installed workspace."""

    def __init__(self, workspace: Workspace, team: Team) -> None:
        self.workspace, self.team = workspace, team
        self.installation = workspace.install_dependencies(team)
        self.setup_results: dict[tuple[str, str], Result] = {}

    def run_instructions(self, earlier: Sequence[Result]) -> Iterator[Result]:
        yield from self.installation.results
        known = {_get_line_key(result.instruction): result for result in earlier}
        kinds = self.workspace.options.kinds
        for instruction in self.team.instructions:
            if instruction.kind == "install" or (kinds and instruction.kind not in kinds):
                continue
            if result := known.get(_get_line_key(instruction)):
                yield result
            elif instruction.kind == "setup":
                yield self._run_setup(instruction)
            elif PLACEHOLDER.search(instruction.run):
                yield self._run_samples(instruction)
            else:
                yield self._run_command(instruction, instruction.run)

    def _run_setup(self, step: Instruction) -> Result:
        if (step.run, step.cwd) not in self.setup_results:
            self.setup_results[step.run, step.cwd] = self._run_command(step, step.run)
        return replace(self.setup_results[step.run, step.cwd], instruction=step)

    def _run_command(self, instruction: Instruction, command: str) -> Result:
        setups = [self._run_setup(step) for step in instruction.prerequisites]
        restore_copy(self.workspace.root, self.installation.paths, self.team.files)
        steps = [setup.instruction for setup in setups if setup.status == "working"]
        result = self.workspace.run_command(instruction, command, steps)
        if result.status == "failing" and (verdict := self._find_external_cause(instruction, setups)):
            return replace(result, status=verdict.status, reason=verdict.reason)
        return result

    def _find_external_cause(self, instruction: Instruction, setups: Sequence[Result]) -> Verdict | None:
        """Return a `not-judged` verdict if an install or setup step of `instruction` has that status, else None."""
        language = detect_language(instruction.run)
        installs = [
            result
            for result in self.installation.results
            if language is None or detect_language(result.instruction.run) in (language, None)
        ]
        for result in (*installs, *setups):
            if result.status == "not-judged":
                return Verdict("not-judged", f"{result.reason} (in `{result.instruction.run}`)")
        return None

    def _run_samples(self, instruction: Instruction) -> Result:
        """Run `instruction` on each sample file, and return the combined result.

        A failing sample is ignored if another test command of the same agents succeeds on it.
        """
        restore_copy(self.workspace.root, self.installation.paths, self.team.files)
        alternatives = [
            other
            for other in self.team.instructions
            if other != instruction
            and other.kind == instruction.kind in TEST_KINDS
            and set(other.agents) & set(instruction.agents)
        ]
        results = []
        for sample in select_samples(instruction, self.workspace.root, self.team.owners):
            result = self._run_sample(instruction, sample)
            if result.status != "failing":
                results.append(result)
            elif not any(self._run_sample(other, sample).status == "working" for other in alternatives):
                return replace(result, reason=f"{result.reason} (for {sample.path})")
        default = Result(instruction, "not-judged", "no file for the placeholders")
        return min(results, key=lambda result: result.status != "working", default=default)

    def _run_sample(self, instruction: Instruction, sample: Sample) -> Result:
        has_language = detect_language(instruction.run) in (sample.language, None)
        is_applicable = has_language and Path(sample.path).is_relative_to(instruction.cwd)
        if is_applicable and (command := fill_placeholders(instruction, sample, self.workspace.root)):
            return self._run_command(instruction, command)
        return Result(instruction, "not-judged", "no value for a placeholder")
