"""Recognize the output of a test run that executed no test. Many runners exit with 0 in that case."""

import re

# A run can cover several modules, of which some have no test. The patterns compile on first use.
_NO_TEST_PATTERNS = (
    r"\bno tests ran\b|^=* ?\d+ deselected(, \d+ warnings?)? in \d",  # pytest
    r"^Ran 0 tests\b|^Found 0 test\(s\)",  # unittest, Django, Bun
    r"\bNo tests? (files )?found\b|^ *Tests:? +(\d+ (skipped|todo)\W+)+(\d+ total|\d+\))$",  # Jest, Vitest
    r"^ *0 passing\b|^\S tests 0$|\bmatched 0 tests\b|did not match any test files",  # Mocha, Node.js, Bun
    r"\[no test files\]|^no packages to test|^running 0 tests$|\b[Nn]o tests to run\b",  # Go, Cargo, Maven, Mix
    r"\bNo tests (were executed|matching pattern)\b|\bTests run: 0,|\bTests are skipped\b",  # Maven
    r"surefire\S*:test\b[\s\S]*BUILD SUCCESS",  # Surefire prints nothing if its filter matches no class
    r"^0 (examples|runs), |\bNo tests executed\b",  # RSpec, Minitest, PHPUnit
    r"^0 (tests, 0 )?failures|^All tests have been excluded|no test was executed",  # ExUnit
    r"\bNo test (is available|matches the given)\b",  # .NET
)
_EXECUTED_TEST_PATTERNS = (
    r"^(?! *Test (Files|Suites)).*\b[1-9]\d* (passed|failed|xfailed|xpassed|passing|failing)\b",
    r"^Ran [1-9]\d* tests?\b|^\S (pass|fail) [1-9]|^running [1-9]\d* tests?$",
    r"^ok\s+\S+\s+(\d|\(cached)(?!.*no tests to run)|^ *--- (PASS|FAIL)",
    r"\bTests run: [1-9]|^[1-9]\d* (examples?|runs), |^OK \([1-9]|^Tests: [1-9]\d*, Assertions|\b(Passed|Failed)!",
    r"^[1-9]\d* (doctests?|propert\w+|tests?), .*failures?(?!s|, \d+ excluded)",
    r"^(\S+\.py )?[sxFE]*\.[.sxFE]*( +\[ *\d+%\])?$",  # progress dots
    r"^ *(\u2713|PASS) (?!.*skipped).*\.(test|spec)\.",  # a finished file in Vitest or Jest
)


def has_collected_no_test(output: str) -> bool:
    """Return whether the test runner's `output` reports that no tests were found, and reports no executed test."""
    text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r", "", output)
    return _matches_output(_NO_TEST_PATTERNS, text) and not has_executed_test(text)


def has_executed_test(output: str) -> bool:
    """Return whether `output`, which has no escape sequences, reports a test that passed or failed."""
    return _matches_output(_EXECUTED_TEST_PATTERNS, output)


def _matches_output(patterns: tuple[str, ...], output: str) -> bool:
    return any(re.search(pattern, output, re.MULTILINE) for pattern in patterns)
