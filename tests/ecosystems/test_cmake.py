import pytest

from team_creator.profile.packages.find import find_packages
from tests.support import profile_files, scan_files

CASES = {
    "line comment": ("# find_package(A)\nfind_package(B)", ["b"]),
    "bracket comment": ("#[==[\nfind_package(A)\n]==]\nfind_package(B)", ["b"]),
    "quoted argument": ('message("call find_package(A)")', []),
    "multi-line quoted argument": ('file(WRITE a "\nfind_package(A)\n")', []),
    "bracket argument": ("file(WRITE a [[\nfind_package(A)\n]])", []),
    "apostrophe before a comment": ("message(it's) # find_package(A)", []),
    "comment between arguments": ("find_package( # why\n  A\n  1.2)", ["a 1.2"]),
    "nested upper-case command": ('if(X)\n  FIND_PACKAGE("A")\nendif()', ["a"]),
    "pkg-config": ("pkg_check_modules(PREFIX REQUIRED IMPORTED_TARGET zlib)", ["zlib"]),
    "CPM": ('CPMAddPackage("gh:fmtlib/fmt#7.1")\nCPMAddPackage(NAME json)', ["fmt 7.1", "json"]),
    "nested parentheses": ("if((A) AND find_package(B))\nfind_package(C)\nendif()", ["c"]),
    "escaped quote": ('message("a \\" find_package(A)")\nfind_package([=[B]=])', ["b"]),
    "stray parenthesis": ("find_package(A))\nfind_package(B)", ["a", "b"]),
    "unclosed comment": ("find_package(A)\n#[[ find_package(B)", ["a"]),
    "computed name": ("find_package(${A})\nfind_package(B${V})\nfind_package()", []),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES.keys())
def test_read_cmake_finds_dependencies(tmp_path, text, expected):
    [package] = find_packages(scan_files(tmp_path, {"CMakeLists.txt": f"project(p)\n{text}\n"}))
    actual = [f"{entry.name.partition(':')[2]} {entry.requirement}".strip() for entry in package.dependencies]
    assert actual == expected


def test_read_cmake_reports_line_of_command(tmp_path):
    text = 'project(p)\nmessage("a\nb")\n\nfind_package(\n  A)\n'
    [package] = find_packages(scan_files(tmp_path, {"CMakeLists.txt": text}))
    assert package.dependencies[0].location.line == 5


def test_read_cmake_ignores_project_call_in_a_string(tmp_path):
    text = 'message("project(wrong)")\nproject(right DESCRIPTION "A tool (small)")\n'
    [package] = find_packages(scan_files(tmp_path, {"CMakeLists.txt": text}))
    assert (package.name, package.description) == ("right", "A tool (small)")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("enable_testing()", True), ("include(CTest)", True), ("# enable_testing()", False), ("include(Other)", False)],
)
def test_ctest_default_requires_a_command_that_enables_testing(tmp_path, text, expected):
    profile = profile_files(tmp_path, {"CMakeLists.txt": f"project(p)\n{text}\n", "a.c": ""})
    assert any(command.run.startswith("ctest") for command in profile.commands) == expected
