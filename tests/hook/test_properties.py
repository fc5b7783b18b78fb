"""Seeded property tests of the command parser and the pattern matcher."""

import re
import shlex

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from team_creator.hook.effects import SHIPS, classify_argv
from team_creator.hook.ownership import build_ownership_map, find_owner
from team_creator.hook.patterns import matches_pattern, matches_pattern_list
from team_creator.hook.shell import parse_line
from tests.hook.shop import API, REVIEWER, get_verdict
from tests.support import commit_files, run_git

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

TEXT = st.text(" \t\n'\"\\$`;&|<>(){}#*~=,-a1é", max_size=12)
TOKENS = "' \" \\ $ ` $( ${ $(( ) )) ( { } ; & | < > << <<- >& # ~ [[ ]] = - -c -i -C -exec {} \n \0 a . for in"
PROGRAMS = "cd rm cp mv ln sed awk find git xargs env bash eval make uv run pnpm timeout export read popd"
RANDOM_FRAGMENTS = st.lists(
    st.tuples(st.sampled_from(f"{TOKENS} {PROGRAMS}".split(" ")), st.sampled_from([" ", " ", ""]))
)
NESTINGS = [
    "ls; {}", "ls && {}", "{} || ls", "ls | {}", "ls\n{}", "ls & {}", "( {} )", "{{ {}; }}", "echo $( {} )",
    'echo "a $( {} ) b"', "cat <( {} )", "if ls; then {}; fi", "for x in 1; do {}; done", "x=$( {} )", "ls # '\n{}",
]  # fmt: skip


@seeded
@given(st.lists(TEXT, max_size=5))
def test_parse_line_round_trips_quoted_arguments(argv):
    double_quoted = ['"' + "".join("\\" * (char in '"\\$`') + char for char in word) + '"' for word in argv]
    for quoted in (map(shlex.quote, argv), double_quoted):
        (command,) = parse_line(" ".join(["echo", *quoted]), {})
        assert (command.argv, command.outputs) == (["echo", *argv], [])


@seeded
@given(st.lists(st.sampled_from(NESTINGS), max_size=4))
def test_decision_is_independent_of_nesting(shop, nestings):
    write, read = "rm web/app.ts", "cat web/app.ts"
    for nesting in nestings:
        write, read = nesting.format(write), nesting.format(read)
    assert get_verdict(shop, API, write)[0] == "ask"
    assert get_verdict(shop, REVIEWER, write)[0] == "deny"
    assert get_verdict(shop, REVIEWER, read)[0] == "none"


@seeded
@given(RANDOM_FRAGMENTS)
def test_arbitrary_text_preserves_earlier_denial(shop, fragments):
    text = "".join(token + space for token, space in fragments)
    assert get_verdict(shop, REVIEWER, text)[0] in ("none", "deny")
    assert get_verdict(shop, API, f"rm web/client/sdk.ts\n{text}")[0] == "deny"


@pytest.mark.parametrize("line", ["$(" * 5000, "ls " * 100_000, "eval " * 500 + "ls", "x " + "{a,b}" * 50], ids=len)
def test_line_exceeding_parser_limits_is_denied(shop, line):
    assert get_verdict(shop, REVIEWER, line)[0] == "deny"


def test_pattern_matches_agrees_with_git(tmp_path):
    paths = ["x.py", "a/x.py", "a/b/x.py", "a/b/c/y.ts", "b/a/x.py", "b/[id]/x.py", "b/i/x.py", "c/a", "c/d e.py"]
    patterns = (
        r"/** /a/** a a/ /a *.py /*.py a/*.py /a/* **/b/** /a/**/x.py /b/\[id\]/** /b/[a-j]/ [^x].ts ?.ts /c/d\ e.py"
    )
    commit_files(tmp_path, dict.fromkeys(paths, ""))
    for pattern in patterns.replace("\\ ", "\0").split():
        pattern = pattern.replace("\0", "\\ ")
        expected = run_git(tmp_path, "ls-files", "--cached", "--ignored", f"--exclude={pattern}").splitlines()
        assert sorted(path for path in paths if matches_pattern(pattern, path)) == expected, pattern


PATTERN_TOKENS = [*"ab1x.//**?[\\- ", "**", "[ab]", "[!a]", "[^b-x]", "[[:digit:]]", "[]]", "[a-]", "[[:alpha:]", "\\*"]
NAMES = ["a", "b", "ab", "a.b", "x1", "*", "]", "a b", "a ", "-"]


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    paths = [f"{directory}{name}" for directory in ("ba/", "ba/aa/", "aa/", "aa/x/ba/", "x/") for name in NAMES] + NAMES
    return commit_files(tmp_path_factory.mktemp("tree"), dict.fromkeys(paths, "")), sorted(paths)


@seeded
@given(st.lists(st.sampled_from(PATTERN_TOKENS), min_size=1, max_size=6).map("".join))
def test_pattern_matches_agrees_with_git_on_random_patterns(tree, pattern):
    assume(not re.search(r"[^/*]\*\*+(/|\\/| *$)", pattern))  # some git versions let these match `/`
    root, paths = tree
    (root / ".git/pattern").write_text(pattern + "\n")
    expected = run_git(root, "ls-files", "-z", "--cached", "--ignored", "--exclude-from=.git/pattern").split("\0")[:-1]
    assert [path for path in paths if matches_pattern(pattern, path)] == expected


def test_pattern_matches_avoids_exponential_backtracking():
    assert not matches_pattern("/" + "**/a/" * 40 + "*a" * 40 + "b", "a/" * 200 + "a" * 200)
    assert matches_pattern("/" + "**/a/" * 40 + "*a" * 40 + "b", "a/" * 200 + "a" * 200 + "b")


def test_last_matching_pattern_takes_precedence():
    ownership = build_ownership_map([("/a/**", "one"), ("*.py", "two"), ("/a/**", "three")])
    assert [find_owner(ownership, path) for path in ("a/x.py", "b/x.py", "b/x.ts")] == ["three", "two", None]
    assert [matches_pattern_list(["/a/**", "!/a/b/**"], path) for path in ("a/x", "a/b/x", "x")] == [True, False, False]


@pytest.mark.parametrize("name", ["\ud800", "a\0b", "a/" * 1100 + "b"], ids=["surrogate", "NUL", "deep"])
def test_unusual_path_gets_ordinary_decision(shop, name):
    assert [get_verdict(shop, API, write=f"{directory}/{name}")[0] for directory in ("api", "web/client")] == [
        "none",
        "deny",
    ]


@pytest.mark.parametrize(("count", "expected"), [(256, 256), (257, 256)])
def test_pipeline_forwards_limited_number_of_inputs(count, expected):
    assert [len(command.inputs) for command in parse_line(f"echo {'a ' * count}| cat | sh", {})] == [0, count, expected]


@settings(seeded, max_examples=60)
@given(RANDOM_FRAGMENTS)
def test_arbitrary_text_preserves_earlier_effect(fragments):
    text = "".join(token + space for token, space in fragments)
    assert classify_argv(["sh", "-c", f"git push\n{text}"]) == SHIPS
