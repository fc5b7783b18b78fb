import pytest

from team_creator.hook.placeholders import expand_per_file_command, get_placeholder
from team_creator.model.commands import PER_FILE_PLACEHOLDERS

PACKAGES = {".": "root", "a": "core", "a/b": "cli"}
CASES = {
    "files relative to cwd": ("pytest -q <files>", ["api/t/a.py", "api/t/b.py"], "api", "pytest -q t/a.py t/b.py"),
    "quoted": ("jest <files> --ci", ["a b/$(x)'.js"], ".", """jest 'a b/$(x)'"'"'.js' --ci"""),
    "leading hyphen": ("ruff check <files>", ["--fix"], ".", "ruff check ./--fix"),
    "directories": ("go test <directories>", ["a/x.go", "a/y.go", "z.go"], ".", "go test ./a ."),
    "modules": ("manage.py test <modules>", ["s/t/test_a.py"], "s", "manage.py test t.test_a"),
    "module outside cwd": ("manage.py test <modules>", ["t/test_a.py"], "s", ""),
    "classes": ("mvn test -Dtest=<classes>", ["s/ATest.java", "BTest.kt"], ".", "mvn test -Dtest=ATest,BTest"),
    "names": ("gradle test --tests <names>", ["A.kt", "B.kt"], ".", "gradle test --tests A --tests B"),
    "names after a separator": ("run -- <names>", ["A.kt", "B.kt"], ".", "run -- A B"),
    "packages": ("cargo test -p <packages>", ["a/x", "a/b/y", "ab/z"], ".", "cargo test -p core -p cli -p root"),
    "no paths": ("pytest <files>", [], ".", ""),
    "no placeholder": ("pytest", ["a.py"], ".", ""),
}


@pytest.mark.parametrize(("form", "paths", "cwd", "expected"), CASES.values(), ids=CASES.keys())
def test_expand_per_file_substitutes_placeholder_values(form, paths, cwd, expected):
    assert expand_per_file_command(form, paths, cwd, PACKAGES) == expected


def test_expand_per_file_rejects_path_outside_every_package():
    assert expand_per_file_command("cargo test -p <packages>", ["a/x.rs", "b/y.rs"], ".", {"a": "core"}) == ""


@pytest.mark.parametrize("placeholder", PER_FILE_PLACEHOLDERS)
def test_get_placeholder_recognizes_each_placeholder(placeholder):
    assert get_placeholder(f"run {placeholder}") == placeholder[1:-1]
