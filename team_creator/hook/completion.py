"""The completion check: send a builder back once if its change is unchecked or incomplete."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from team_creator.hook.arguments import parse_git_arguments
from team_creator.hook.completion_coverage import CoverageChecker, Execution
from team_creator.hook.completion_scripts import read_modification_times, select_written_paths
from team_creator.hook.completion_transcript import ToolCall, read_tool_calls
from team_creator.hook.git import GitError, run_git
from team_creator.hook.impact_changes import ChangeSet, list_changes
from team_creator.hook.impact_cli import escape_nonprinting, format_shell_line
from team_creator.hook.impact_commands import PlannedCommand, is_within_directory
from team_creator.hook.impact_policy import ImpactPolicy
from team_creator.hook.impact_project import Project
from team_creator.hook.impact_query import Impact
from team_creator.hook.operations import Operation, parse_operations
from team_creator.hook.paths import locate_in_worktree, make_project_relative, sanitize_path
from team_creator.hook.test_output import has_collected_no_test

MAX_SHELL_OPERATIONS = 5000  # older shell calls are not parsed once the newer ones have this many simple commands
MAX_REASON_CHARACTERS = 8000

# A pipe, such as one to `tail`, hides a runner's exit status but not its summary.
_FAILURE_SUMMARY = (
    r"(?m)^(?:=+ |[ \t]*Tests?:? +|test result: |[ \t]*)(?:\d+ \w+, )*[1-9]\d* (?:failed|failing|errors? in)\b"
    r"|^(?:FAIL\b|FAILED \(|FAILURES!|test result: FAILED|BUILD FAILED|Found [1-9]\d* errors?\b(?!.* 0 remaining))"
    r"|^\d+ (?:examples?|tests?|runs, \d+ assertions), [1-9]\d* failures?|\bBUILD FAILURE\b"
)
_NO_RESULT = "started in the background, with no result yet"
_PROBLEMS = ("failed", "collected no test", _NO_RESULT, "not run since your last edit")  # in order of precedence


def _parse_newest_shell_calls(calls: Sequence[ToolCall]) -> dict[int, list[Operation]]:
    """Return the operations of the newest shell calls by their index in `calls`, up to MAX_SHELL_OPERATIONS."""
    operations: dict[int, list[Operation]] = {}
    operation_count = 0
    for index, call in reversed(list(enumerate(calls))):
        if call.command and operation_count < MAX_SHELL_OPERATIONS:
            operations[index] = list(parse_operations(call.command.replace("\0", ""), sanitize_path(call.cwd)))
            operation_count += len(operations[index]) or 1
    return operations


class Activity:
    """What an agent did in the project at `root`. Edits and executions are numbered in one sequence."""

    def __init__(self, root: str, calls: Sequence[ToolCall]) -> None:
        self._root, self._step = root, 1
        self.edits: dict[str, int] = {}  # the last step that wrote each file or directory
        self.executions: list[tuple[int, Execution, ToolCall]] = []
        self.opaque_operations: list[tuple[int, Operation, ToolCall]] = []  # these can write any file
        self.commit_count = 0
        self._written_files: set[str] = set()  # resolved, also outside the project
        operations = _parse_newest_shell_calls(calls)
        for index, call in enumerate(calls):
            if call.path:
                self._record_edit(os.path.join(call.cwd, call.path))
            else:
                self._record_shell_call(call, operations.get(index, ()))

    def _record_edit(self, absolute_path: str) -> None:
        self._step += 1
        self._written_files.add(resolved := os.path.realpath(sanitize_path(absolute_path)))
        if path := make_project_relative(self._root, resolved):
            self.edits[path] = self._step

    def _record_shell_call(self, call: ToolCall, operations: Sequence[Operation]) -> None:
        wait_index = max((index for index, op in enumerate(operations) if op.program == "wait"), default=0)
        for index, operation in enumerate(operations):
            operation.is_background &= index >= wait_index
            for target in operation.targets:
                # Any other write to a directory would claim the files that others changed in it.
                if os.path.isabs(target.path) and not os.path.isdir(target.path):
                    self._record_edit(target.path)
            self._step += 1
            if not operation.is_transparent:
                self.opaque_operations.append((self._step, operation, call))
            if operation.program == "git":
                self.commit_count += parse_git_arguments(operation.arguments).operands[:1] == ["commit"]
            elif not operation.is_transparent or operation.program == "team-creator":
                self.executions.append((self._step, Execution(self._root, operation), call))

    def record_script_edits(self, changes: ChangeSet, *, is_isolated: bool) -> None:
        """Record an edit for each of `changes` that was modified during an opaque operation that names it as written.

        With `is_isolated`, nobody else writes to the project, so the modification time suffices.
        """
        entries = read_modification_times(self._root, changes)
        for step, operation, call in self.opaque_operations:
            start, end = (bisect_left(entries, key) for key in ((call.start_time,), (f"{call.end_time}~",)))
            if call.start_time and call.end_time and (paths := [path for _, path in entries[start:end]]):
                # The edit precedes `step`, so that a command does not outdate its own result.
                for path in select_written_paths(self._root, operation, call.output, self._written_files, paths):
                    self.edits[path] = max(self.edits.get(path, 0), step - 1)
                for path in paths if is_isolated else ():
                    self.edits.setdefault(path, step - 1)

    def find_last_edit(self, path: str) -> int:
        """Return the number of the last step that wrote `path` or removed a parent directory, or 0 if none did."""
        segments = path.split("/")
        return max(self.edits.get("/".join(segments[:count]), 0) for count in range(1, len(segments) + 1))


def _describe_outcome(execution: Execution, call: ToolCall, kind: str) -> str:
    if call.status == "background" or execution.is_background:
        return _NO_RESULT
    if kind == "test" and has_collected_no_test(call.output):
        return "collected no test"
    is_masked = re.search(r"[|;\n]|& *wait\b", call.command) and re.search(_FAILURE_SUMMARY, call.output)
    return "failed" if call.status == "failed" or is_masked else ""


def _find_problem(command: PlannedCommand, activity: Activity, checker: CoverageChecker) -> str:
    """Return the entry of _PROBLEMS for `command`, or "" if it passed for every target after its inputs' last edit."""
    last_edit = max(map(activity.find_last_edit, command.inputs))
    pending = {*command.targets, *[None] * command.needs_whole_run}
    outcomes = set()
    for step, execution, call in reversed(activity.executions):  # the last run of each target decides
        if step <= last_edit or not pending:
            break
        if covered := checker.list_covered_targets(execution, call.output, command) & pending:
            pending -= covered
            outcomes.add(_describe_outcome(execution, call, command.form["kind"]))
    outcomes.add(_PROBLEMS[-1] if pending else "")
    return next((problem for problem in _PROBLEMS if problem in outcomes), "")


def _list_changes_since_start(root: str, activity: Activity) -> ChangeSet:
    """Return the uncommitted changes in `root`, plus the changes of the last `activity.commit_count` commits."""
    if activity.commit_count:
        with suppress(GitError):  # there is no commit
            limit = f"--max-count={activity.commit_count + 1}"  # the history may be shorter
            return list_changes(root, run_git(root, "rev-list", "--first-parent", limit, "HEAD", "--").split()[-1])
    return list_changes(root)


def check_completion(project_root: str, policy: ImpactPolicy, event: Mapping[str, Any]) -> str:
    """Return a message that makes the agent continue after the Stop or SubagentStop `event`, or "" to let it stop."""
    is_main = event["hook_event_name"] == "Stop"
    if event.get("stop_hook_active") or not (is_main or event.get("agent_type") in policy["builders"]):
        return ""
    root = locate_in_worktree(project_root, os.path.realpath(event["cwd"]))
    transcript_path = event["transcript_path" if is_main else "agent_transcript_path"]
    activity = Activity(root, read_tool_calls(transcript_path, event["cwd"], is_main=is_main))
    all_changes = _list_changes_since_start(root, activity) if activity.edits or activity.opaque_operations else {}
    activity.record_script_edits(all_changes, is_isolated=f"/worktrees/agent-{event.get('agent_id')}/" in f"{root}/")
    changes = {path: is_added for path, is_added in all_changes.items() if activity.find_last_edit(path)}
    if not changes:
        return ""
    project = Project(root, policy)
    impact, checker = Impact(project, changes), CoverageChecker(project)
    lines = [
        f"- Change {companion['path']}: it {companion['reason']}."
        for companion in impact.companions
        if not any(is_within_directory(path, companion["path"].rstrip("/")) for path in all_changes)
    ]
    for command in impact.commands:
        if command.is_required and (problem := _find_problem(command, activity, checker)):
            remark = f"; {command.form['remark']}" if command.form["remark"] else ""
            lines.append(f"- Run `{format_shell_line(command.run, command.form['cwd'])}` ({problem}{remark}).")
    return _format_reason(lines) if lines else ""


def _format_reason(lines: Sequence[str]) -> str:
    items = "\n".join(map(escape_nonprinting, lines))
    if len(items) > MAX_REASON_CHARACTERS:
        items = items[:MAX_REASON_CHARACTERS].rpartition("\n")[0] + "\n- More items are omitted."
    return (
        f"Your change is not fully checked. From the project root:\n{items}\n"
        "Fix the failures that your change causes. If an item cannot be done here or does not apply, say so and why. "
        "Then give your whole summary again, because only your last message is passed on."
    )
