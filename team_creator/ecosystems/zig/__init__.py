"""Zig: build.zig and build.zig.zon."""

from team_creator.ecosystems import Argv, Manifest, PackageContext, Plugin, make_dependency
from team_creator.extract.build_script import SLASH_COMMENTS, BuildScript
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository


def read_build(repo: Repository, path: str) -> Manifest:
    script = BuildScript(repo, path + ".zon", SLASH_COMMENTS)
    dependencies = [
        make_dependency(match[1], location)
        for block in script.find_blocks(r"\.dependencies\s*=\s*\.\{")
        for match, location in script.find_matches(r'\.(?:@")?([\w-]++)"?\s*=\s*\.\{', block)
    ]
    name = script.find_first_capture(r'\.name\s*=\s*[".]([\w-]+)')
    return Manifest(name=name, dependencies=dependencies, entry_points=[join_path(get_parent(path), "src/main.zig")])


def find_test_filter(context: PackageContext) -> Argv | None:
    """Return the `zig build` arguments that select a single test, or None if build.zig defines no test filter."""
    script = BuildScript(context.repo, join_path(context.package.path, "build.zig"), SLASH_COMMENTS)
    if option := script.find_first_capture(r'\.option\([^;"()]*u8\s*,\s*"(test[-_]filters?)"'):
        return (f"-D{option}=<test>",)
    if script.find_first_capture(r"\.filters\s*=\s*(\w+\.args)\b"):
        return ("--", "<test>")
    # A plain `filter` option can belong to another step, so its description must mention tests.
    option = script.find_first_capture(r'\.option\([^;"()]*u8\s*,\s*"(filters?)"\s*,\s*"[^"]*\b[Tt]est')
    return (f"-D{option}=<test>",) if option else None


PLUGIN = Plugin({"build": read_build}, placeholders={"test_filter": find_test_filter})
