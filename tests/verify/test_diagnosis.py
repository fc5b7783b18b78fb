import pytest

from team_creator.verify.diagnosis import diagnose_failure
from team_creator.verify.run import Outcome, classify_duration

CASES = [
    ("test", 0, "3 passed in 0.1s", ""),
    ("lint", 0, "no tests ran", ""),
    ("test", 0, "?   x/a\t[no test files]", "no-tests"),
    ("test", 5, "no tests ran in 0.1s", "no-tests"),
    ("test", None, "", "timeout"),
    ("test", 1, "sh: 1: ruff: not found\nMissing script\n1 failed, 2 passed in 1s", "failing-tests"),
    ("test", 1, "Connection refused\n1 failed in 1s", "missing-service"),
    ("test", 2, "ModuleNotFoundError: No module named 'x'", "missing-module"),
    ("test", 1, "error[E0308]: mismatched types", "unknown"),
    ("lint", 1, "Found 3 errors.", "failing-check"),
    ("lint", 127, "/usr/bin/bash: line 1: ruff: command not found", "missing-program"),
    ("lint", 127, "scripts/lint.sh: line 4: ruff: command not found", "missing-program"),
    ("lint", 127, "bash: line 1: vendor/bin/phpcs: No such file or directory", "missing-program"),
    ("lint", 2, "make: ruff: No such file or directory", "missing-program"),
    ("lint", 127, "/bin/sh: 1: cargo: not found", "missing-toolchain"),
    ("lint", 127, "bash: line 1: python3.12: command not found", "missing-toolchain"),
    ("lint", 101, "error: no such command: `clippy`", "missing-toolchain"),
    ("lint", 1, "'ruff' is not recognized as an internal or external command,", "missing-program"),
    ("lint", 1, "'npm' is not recognized as an internal or external command,", "missing-toolchain"),
    ("lint", 9009, "Der Befehl ist entweder falsch geschrieben", "missing-toolchain"),
    ("lint", 2, "make: *** No rule to make target 'lint'.  Stop.", "wrong-command"),
    ("lint", 2, "make: *** No rule to make target 'a.o', needed by 'lint'.  Stop.", "failing-check"),
    ("build", 1, "directory prefix . does not contain main module", "wrong-command"),
    ("install", 1, "getaddrinfo EAI_AGAIN", "no-network"),
]


@pytest.mark.parametrize(("kind", "exit_code", "output", "expected"), CASES)
def test_diagnose_failure_returns_expected_cause(kind, exit_code, output, expected):
    assert diagnose_failure(kind, exit_code, output) == expected


@pytest.mark.parametrize(
    ("status", "seconds", "expected"),
    [
        ("passed", 59.9, "seconds"),
        ("passed", 60, "minutes"),
        ("passed", 599.9, "minutes"),
        ("timed-out", 600, "long"),
        ("timed-out", 5, ""),
    ],
)
def test_classify_duration_returns_expected_category(status, seconds, expected):
    assert classify_duration(Outcome("test", "x", ".", status, seconds=seconds)) == expected
