import pytest

from benchmarks.impact import Outcome, list_mutants, list_new_failures, parse_failed_tests

MUTANT_CASES = {
    "Python branch": ("a.py", "def f():\n    if x or y:\n", [(2, "def f():\n    if not (x or y):\n")]),
    "statement after the condition": ("a.ts", "\tif (f(x)) return g(y)\n", [(1, "\tif (!(f(x))) return g(y)\n")]),
    "module level": ("a.py", "if x:\n", []),
    "condition on several lines": ("a.js", "  if (\n    x\n  ) {\n", []),
    "test file": ("tests/a.py", "    if x:\n", []),
    "other language": ("a.rb", "    if x:\n", []),
}


@pytest.mark.parametrize(("path", "text", "expected"), MUTANT_CASES.values(), ids=MUTANT_CASES.keys())
def test_list_mutants_negates_one_condition(path, text, expected):
    assert list_mutants(path, text) == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("FAILED t/a.py::test_b[1] - assert 0\nERROR t/c.py\nERROR in a log", {"t/a.py::test_b[1]", "t/c.py"}),
        ("(pass) a\n(fail) b > c [1.20ms]", {"b > c"}),
        (" FAIL  a.test.ts > b", {"a.test.ts > b"}),
        ("  \u2716 a (0.5ms)\n\u2716 failing tests:", {"a"}),
    ],
)
def test_parse_failed_tests_omits_durations_and_messages(output, expected):
    assert parse_failed_tests(output) == expected


@pytest.mark.parametrize(
    ("exit_code", "failed_tests", "expected"),
    [(1, "a", set()), (0, "", set()), (1, "b", {"b"}), (137, "", {"exit code 137"})],
)
def test_list_new_failures_ignores_baseline_failures(exit_code, failed_tests, expected):
    before, after = (
        Outcome(None, code, frozenset(tests), True, 1) for code, tests in ((1, "a"), (exit_code, failed_tests))
    )
    assert list_new_failures(before, after) == expected
