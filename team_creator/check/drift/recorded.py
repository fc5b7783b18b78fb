"""The team recorded in the lock file, with the current content of its files."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from team_creator.check.finding import REGENERATE_FIX, Finding, Severity
from team_creator.check.markdown import find_code_spans
from team_creator.config.options import Options, load_configuration
from team_creator.errors import InputError
from team_creator.model.base import Value
from team_creator.model.output import BLOCK_END, BLOCK_START
from team_creator.model.paths import get_basename
from team_creator.scan.reading import decode_text
from team_creator.schemas.config import Config
from team_creator.schemas.lock import FileEntry, Lock
from team_creator.version import VERSION
from team_creator.write.disk import read_file
from team_creator.write.layout import PROJECT
from team_creator.write.lock import StoredLock, read_lock
from team_creator.write.target import detect_layout
lazy from team_creator.pipeline import Analysis, analyze
lazy from team_creator.write.convert import record_team


class TeamFile(Value, frozen=True):
    path: str
    entry: FileEntry
    text: str
    span_lines: dict[str, list[int]]  # the line numbers in `text` of each recorded path and command


class RecordedTeam:
    def __init__(self, root: Path, lock: Lock, config: Config, is_in_project: bool) -> None:
        self.root, self.lock, self.config = root, lock, config
        self.is_in_project = is_in_project  # False for an exported plugin, which has no repository
        self.paths = _list_recorded_paths(lock)
        runs = {command.run for agent in lock.agents for command in agent.commands}
        self.files = _read_team_files(root, lock, self.paths | runs | {entry.run for entry in lock.generated})
        self.is_from_this_version = lock.generator == VERSION

    @cached_property
    def analysis(self) -> Analysis:
        """A full analysis of the current repository.

        Computing it is slow, so use it only to confirm suspected drift.
        """
        return analyze(self.root)

    @cached_property
    def analysis_spans(self) -> frozenset[str]:
        """The paths that a new analysis would record. They may include nonexistent paths, such as ignored output."""
        return _list_recorded_paths(record_team(self.lock, self.analysis.team, ()))

    def get_agent_files(self, agent: str) -> list[TeamFile]:
        """Return the definition files of `agent`, and the path-scoped rules files that may contain its rules."""
        rules_prefixes = (f"{agent}.", f"{self.lock.memory.project}.shared.")
        return [
            file
            for file in self.files.values()
            if file.entry.agent == agent
            or (not file.entry.agent and get_basename(file.path).startswith(rules_prefixes))
        ]

    def report_span(self, span: str, code: str, message: str, severity: Severity = "failure") -> Iterator[Finding]:
        """Yield a finding for each line of the team's files that contains the generated code span `span`."""
        for file in self.files.values():
            for line in file.span_lines.get(span, ()):
                yield Finding(file.path, line, code, message, REGENERATE_FIX, severity)


def read_team(root: Path) -> tuple[StoredLock, RecordedTeam | None]:
    layout = detect_layout(root)
    stored = read_lock(root, layout)
    if stored.lock is None:
        return stored, None
    config = load_configuration(root, Options(), stored.lock.defaults).config if layout == PROJECT else Config()
    return stored, RecordedTeam(root, stored.lock, config, layout == PROJECT)


def format_pattern(pattern: str) -> str:
    """Return the gitignore `pattern` in the format used in generated prompts."""
    return (
        f".{pattern}"
        if pattern.startswith("/") and "/" not in pattern[1:] and "*" in pattern
        else pattern.removeprefix("/")
    )


def _list_recorded_paths(lock: Lock) -> frozenset[str]:
    patterns = [*lock.paths, *(rule.pattern for rule in lock.ownership), *(entry.pattern for entry in lock.generated)]
    patterns += [pattern for agent in lock.agents for pattern in (*agent.shares, *agent.watches)]
    patterns += [f"{command.cwd}/" for agent in lock.agents for command in agent.commands]
    return frozenset(map(format_pattern, patterns))


def _read_team_files(root: Path, lock: Lock, recorded_spans: frozenset[str]) -> dict[str, TeamFile]:
    """Read the files listed in `lock`, omitting those that are missing, deleted or not generated."""
    files = {}
    for path, entry in lock.files.items():
        try:
            data = read_file(root, path) if entry.base is not None or entry.digest else None
        except InputError:
            continue
        if data is not None:
            text = decode_text(data)
            files[path] = TeamFile(path, entry, text, _locate_spans(entry, text, recorded_spans))
    return files


def _locate_spans(entry: FileEntry, text: str, recorded_spans: frozenset[str]) -> dict[str, list[int]]:
    span_lines: dict[str, list[int]] = {}
    # In a shared file, only the lines of the managed block are generated.
    if entry.mode == "block":
        before, _, rest = text.partition(BLOCK_START)
        text = "\n" * before.count("\n") + rest.partition(BLOCK_END)[0]
    for line_number, line in enumerate(text.split("\n") if entry.base else (), start=1):
        for span in find_code_spans(line):
            if span in recorded_spans:
                span_lines.setdefault(span, []).append(line_number)
    return span_lines
