import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from team_creator.extract.shell import ARGUMENTS, UNKNOWN, format_command_line, read_calls

CALLS = {
    "quotes": ("""go test -run 'A B' "c d" e\\ f""", [("go", "test", "-run", "A B", "c d", "e f")]),
    "lists and comments": ("a && b; c | d # e", [("a",), ("b",), ("c",), ("d",)]),
    "continued line": ("a \\\n  -b", [("a", "-b")]),
    "known variable": ('T="go test"\n$T ./...', [("go", "test", "./...")]),
    "default of a variable": ("${PYTHON:-python} x.py", [("python", "x.py")]),
    "unknown variable": ('a "$B/c"', [("a", f"{UNKNOWN}/c")]),
    "arguments": ('a "$@"', [("a", ARGUMENTS)]),
    "substitution": ('test -z "$(gofmt -l .)"', [("test", "-z", UNKNOWN), ("gofmt", "-l", ".")]),
    "here-document is not code": ("cat <<EOF\nnpm publish\nEOF\n", [("cat",)]),
}


@pytest.mark.parametrize(("text", "expected"), CALLS.values(), ids=CALLS.keys())
def test_read_calls_extracts_commands_from_script(text, expected):
    assert [call.argv for call in read_calls(text)] == expected


def test_call_has_directory_env_line_and_output():
    first, second = read_calls("export A=1\n(cd web && B=2 gen > out.ts)\ncheck")
    assert (first.directory, first.env, first.line, first.output_path) == ("./web", ("A=1", "B=2"), 1, "out.ts")
    assert (second.directory, second.env, second.line) == (".", ("A=1",), 2)


def test_read_calls_limits_nesting_depth():
    assert read_calls("( " * 5000 + "a" + " )" * 5000) == ()


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("aA=$`'\" ;&|<>*\\#(){}", max_size=6), min_size=1, max_size=4))
def test_format_command_line_round_trips(tokens):
    assert shlex.split(format_command_line(tokens)) == tokens
    assert all(call.argv for call in read_calls(" ".join(tokens)))
