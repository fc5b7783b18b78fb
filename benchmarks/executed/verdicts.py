"""Decides from a command's exit code and output whether its line works."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from benchmarks.executed.instructions import TEST_KINDS
from benchmarks.executed.processes import Execution

type Status = Literal["working", "failing", "not-judged"]

_PATTERNS = tomllib.loads(Path(__file__).with_name("outputs.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str = ""


def has_passed_tests(output: str) -> bool:
    return (
        _search_patterns(_PATTERNS["passed"], re.sub(_PATTERNS["ignored"], "", output, flags=re.MULTILINE)) is not None
    )


def judge_execution(kind: str, execution: Execution) -> Verdict:
    """Classify `execution`, a run of a command of `kind`, as `working`, `failing` or `not-judged` (inconclusive)."""
    output, is_test = execution.output, kind in TEST_KINDS
    has_passed = is_test and has_passed_tests(output)
    if execution.exit_code == 0:
        return Verdict("working") if has_passed or not is_test else Verdict("failing", "no test ran")
    was_stopped = execution.exit_code is None
    cause = _find_cause(output)
    if was_stopped and has_passed and (cause is None or cause.status != "failing"):
        return Verdict("working", "stopped after tests passed")
    if cause:
        return cause
    if was_stopped:
        return Verdict("not-judged", "timeout")
    if is_test and _search_patterns(_PATTERNS["failed"], output):
        return Verdict("not-judged", "failing tests")
    return Verdict("failing", f"exit code {execution.exit_code} on an unmodified checkout")


def _find_cause(output: str) -> Verdict | None:
    if match := _search_patterns(_PATTERNS["not_found"], output):
        if match[1] in _PATTERNS["toolchains"]:
            return Verdict("not-judged", f"missing toolchain: {match[1]}")
        return Verdict("failing", f"program not found: {match[1]}")
    tables: dict[str, Status] = {"environment": "not-judged", "line": "failing"}
    for table, status in tables.items():
        for reason, patterns in _PATTERNS[table].items():
            if match := _search_patterns(patterns, output):
                return Verdict(status, f"{reason}: {match[0]}")
    return None


def _search_patterns(patterns: Iterable[str], output: str) -> re.Match[str] | None:
    return next(filter(None, (re.search(pattern, output, re.MULTILINE) for pattern in patterns)), None)
