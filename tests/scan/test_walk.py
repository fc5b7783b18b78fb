"""The file system walk lists the same files as git."""

import fnmatch
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from team_creator.hook.patterns import matches_pattern
from team_creator.scan.repository import scan_repository
from tests.support import run_git, write_files

PATHS = ["a.log", "keep.log", "build/keep.log", "build/x/y.c", "d/keep.txt", "d/z.txt", "d/e/z.txt", "web/build"]
PATHS += ["web/a.js", "web/d/a.js", "#a", "!a", "a b", "A.LOG"]
RULES = {
    "negation inside an ignored directory": {".gitignore": "build\n!keep.log"},
    "negation below a glob": {".gitignore": "d/**\n!d/keep.txt"},
    "directories only": {".gitignore": "build/"},
    "anchored": {".gitignore": "/d\n/*.log"},
    "nested": {".gitignore": "*.js", "web/.gitignore": "!/a.js\nbuild"},
    "allowlist": {".gitignore": "*\n!*/\n!*.txt"},
    "escapes and spaces": {".gitignore": "\\#a\n\\!a\na b  \n# a.log"},
    "character classes and wildcards": {".gitignore": "[a-k]*.l?g\n**/e/**\nweb/**/a.js\n*e*p*"},
    "BOM and CRLF": {".gitignore": "\ufeff*.log\r\nbuild/\r\n"},
    "malformed": {".gitignore": "[\n!\n\\\n/\n*.c"},
}


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES.keys())
def test_walk_matches_git_ls_files(tmp_path, rules):
    run_git(write_files(tmp_path, dict.fromkeys(PATHS, "") | rules), "-c", "init.defaultBranch=main", "init", "-q")
    run_git(tmp_path, "config", "core.ignoreCase", "false")
    expected = sorted(run_git(tmp_path, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1])
    shutil.rmtree(tmp_path / ".git")
    assert list(scan_repository(tmp_path).files) == expected


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(
    st.lists(st.sampled_from(["a", "b", "*", "?", ".", "[ab]", "[!a]"]), min_size=1, max_size=7),
    st.text("ab.", min_size=1),
)
def test_pattern_wildcards_match_like_fnmatch(tokens, name):
    glob = "".join(tokens)
    assert matches_pattern(f"/x{glob}", f"x{name}") == fnmatch.fnmatchcase(name, glob)


def test_pattern_matching_avoids_catastrophic_backtracking():
    assert not matches_pattern("*a" * 30 + "*b", "a" * 250)
    assert not matches_pattern("**/a/" * 30 + "b", "a/" * 100 + "c")
