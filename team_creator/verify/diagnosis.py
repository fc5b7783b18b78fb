"""Tell from a command's exit code and output why it failed."""

import re
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Literal

import msgspec

from team_creator.hook.test_output import has_collected_no_test, has_executed_test
from team_creator.model.base import Table
from team_creator.model.commands import CommandKind

Cause = Literal[
    "", "wrong-command", "no-tests", "missing-program", "missing-module", "failing-tests", "failing-check",
    "missing-service", "missing-toolchain", "no-network", "timeout", "side-effect", "unknown",
]  # fmt: skip

TEST_KINDS = ("test", "test-one")
MACHINE_CAUSES = ("missing-service", "missing-toolchain", "no-network")

_NOT_FOUND_CODES = (127, 9009)  # of a POSIX shell and of cmd.exe; cmd.exe also uses 1


class Rules(Table, frozen=True):
    missing_program: tuple[str, ...]
    toolchains: str
    causes: dict[Cause, tuple[str, ...]]


@cache
def load_rules() -> Rules:
    return msgspec.toml.decode(Path(__file__).with_name("diagnosis.toml").read_bytes(), type=Rules)


def diagnose_program(program: str) -> Cause:
    """Return the failure cause to report when the executable `program` is missing."""
    name = re.sub(r"(?<=python)[\d.]+$|\.exe$", "", PureWindowsPath(program).name)
    return "missing-toolchain" if name in load_rules().toolchains.split() else "missing-program"


def diagnose_failure(kind: CommandKind, exit_code: int | None, output: str) -> Cause:
    """Return the failure cause of a command of `kind`, or "" if it succeeded.

    An `exit_code` of None means a timeout.
    """
    is_test, rules = kind in TEST_KINDS, load_rules()
    if exit_code is None:
        return "timeout"
    if exit_code == 0:
        return "no-tests" if is_test and has_collected_no_test(output) else ""
    has_run_tests = is_test and has_executed_test(output)
    for pattern in () if has_run_tests else rules.missing_program:
        if match := re.search(pattern, output, re.MULTILINE):
            return diagnose_program(match[1])
    for cause, patterns in rules.causes.items():
        # A test can print the message of a wrong command.
        if not (has_run_tests and cause == "wrong-command") and re.search("|".join(patterns), output, re.MULTILINE):
            return cause
    if has_run_tests:
        return "failing-tests"
    if exit_code in _NOT_FOUND_CODES:
        return "missing-toolchain"  # the message is in another language, so the command may well be right
    if is_test:
        return "no-tests" if has_collected_no_test(output) and not re.search("(?i)error", output) else "unknown"
    return "unknown" if kind in ("install", "setup") else "failing-check"
