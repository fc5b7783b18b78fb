import pytest

from tests.support import profile_files

CABAL_FILES = {"shop.cabal": "name: shop\n", "src/Shop.hs": "", "test/Spec.hs": ""}
DUNE_FILES = {"dune-project": "(lang dune 3.0)\n", "lib/shop.ml": "", "test/test_shop.ml": ""}


def list_one_test_commands(tmp_path, files):
    return [command.run for command in profile_files(tmp_path, files).commands if command.kind == "test-one"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (DUNE_FILES, "dune test <directory>"),
        (CABAL_FILES, "cabal test <test-suite>"),
        (CABAL_FILES | {"Makefile": "test:\n\tcabal test all\n"}, "cabal test <test-suite>"),
        (CABAL_FILES | {"stack.yaml": "resolver: lts-22.0\n"}, "stack test <package>:test:<test-suite>"),
    ],
)
def test_tool_has_a_one_test_command(tmp_path, files, expected):
    assert list_one_test_commands(tmp_path, files) == [expected]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ('b.option([]const u8, "test-filter", "Substring");', ["zig build test -Dtest-filter=<test>"]),
        ('b.option(\n[]const []const u8,\n"test_filters", "");', ["zig build test -Dtest_filters=<test>"]),
        ('b.option([]const u8, "filter", "Run matching tests");', ["zig build test -Dfilter=<test>"]),
        ("b.addTest(.{ .filters = b.args orelse &.{} });", ["zig build test -- <test>"]),
        ('b.option([]const u8, "filter", "Image filter");', []),
        ('// b.option([]const u8, "test-filter", "");', []),
        ("", []),
    ],
)
def test_zig_one_test_command_uses_the_declared_filter(tmp_path, statement, expected):
    files = {"build.zig": f'b.step("test", "Run tests");\n{statement}\n', "src/main.zig": ""}
    assert list_one_test_commands(tmp_path, files) == expected
