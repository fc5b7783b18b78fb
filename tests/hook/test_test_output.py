import tomllib
from pathlib import Path

import pytest

from team_creator.hook.test_output import has_collected_no_test, has_executed_test

OUTPUTS = tomllib.loads(Path(__file__).with_name("runner_outputs.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", OUTPUTS["empty"])
def test_run_without_tests_is_recognized(name):
    output = OUTPUTS["empty"][name]
    assert has_collected_no_test(output)
    assert has_collected_no_test("".join(f"\x1b[33m{line}\x1b[0m\r\n" for line in output.splitlines()))


@pytest.mark.parametrize("name", OUTPUTS["executed"])
def test_run_with_executed_test_and_empty_module_is_not_empty(name):
    output = OUTPUTS["executed"][name]
    assert has_executed_test(output)
    assert not has_collected_no_test(OUTPUTS["empty"][name] + output)


def test_progress_counts_as_an_executed_test():
    assert has_executed_test(" \u2713 tests/a.test.ts (3 tests) 4ms")
    assert not has_executed_test(" \u2713 tests/a.test.ts (3 tests | 3 skipped)")


def test_unknown_output_is_not_an_empty_run():
    assert not has_collected_no_test("")
    assert not has_collected_no_test("all good\n")
