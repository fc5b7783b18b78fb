"""Read CMake scripts. The tree-sitter grammar has no Linux wheel, and the syntax is only a list of commands."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

from team_creator.ecosystems import Argv, PackageContext
from team_creator.extract.build_script import MAX_SCRIPT_BYTES
from team_creator.model.base import Location
from team_creator.model.paths import join_path
from team_creator.scan.repository import Repository

# A named group captures a command's name or an argument's value. An unclosed token extends to the end of the file.
_TOKEN = re.compile(
    r"""(?sx)
    \#\[(=*)\[ .*? (?:\]\1\]|\Z) | \#[^\n]*
    | \[(=*)\[ (?P<bracketed>.*?) (?:\]\2\]|\Z)
    | " (?P<quoted>(?:[^"\\]|\\.)*+) "?
    | (?P<unquoted>(?:[^\s()\#"\\]|\\.)++)
    | [()]
    """
)
_DEPENDENCY_COMMANDS = "find_package|fetchcontent_declare|externalproject_add|cpm(?:add|find)package|pkg_check_modules"
_KEYWORDS = ("NAME", "REQUIRED", "QUIET", "IMPORTED_TARGET", "GLOBAL")
# A name that a variable completes is unknown, except for Qt's major version.
_REQUIREMENT = re.compile(r"(?i)(?:gh:[\w-]+/)?(Qt(?=\$)|[a-z][\w+-]*+(?!\$))(?:[ @#]v?(\d[\d.]*))?")


def find_commands(repo: Repository, path: str, name_pattern: str) -> Iterator[tuple[str, list[str], Location]]:
    """Yield `(name, arguments, location)` for each command in `path` whose lower-case name matches `name_pattern`."""
    text = repo.read_text(path, MAX_SCRIPT_BYTES)
    if not re.search(rf"(?:{name_pattern})\s*\(", text.lower()):
        return
    name, line_number, offset, depth = "", 1, 0, 0
    arguments: list[str] = []
    for token in _TOKEN.finditer(text):
        depth = max(0, depth + (token[0] == "(") - (token[0] == ")"))
        if token[0] == ")" and not depth:
            if re.fullmatch(name_pattern, name):
                yield name, arguments, Location(path, line_number)
            name = ""
        elif token.lastgroup and depth:
            arguments.append(token[token.lastgroup])
        elif token.lastgroup:
            line_number += text.count("\n", offset, token.start())
            name, arguments, offset = token[0].lower(), [], token.start()


def read_project(repo: Repository, path: str) -> tuple[str, str] | None:
    """Return `(name, description)` from the first `project()` call in `path`, or None if there is no such call.

    A value that contains a CMake variable is returned as "".
    """
    for _, arguments, _ in find_commands(repo, path, "project"):
        name = "".join(arguments[:1])
        description = dict(pairwise(arguments)).get("DESCRIPTION", "")
        return "" if "$" in name else name, "" if "$" in description else description
    return None


def find_requirements(repo: Repository, path: str) -> Iterator[tuple[str, str, Location]]:
    """Yield `(name, version, location)` for each package that the CMake script `path` declares as a dependency."""
    for command, arguments, location in find_commands(repo, path, _DEPENDENCY_COMMANDS):
        operands = arguments[1:] if command == "pkg_check_modules" else arguments  # skip the variable prefix
        if match := _REQUIREMENT.match(" ".join(dropwhile(_KEYWORDS.__contains__, operands))):
            yield match[1], match[2] or "", location


def require_tests(context: PackageContext) -> Argv | None:
    commands = find_commands(context.repo, context.package.manifests[0], "enable_testing|include")
    return () if any(name != "include" or arguments[:1] == ["CTest"] for name, arguments, _ in commands) else None


def find_format_target(context: PackageContext) -> Argv | None:
    modules = context.repo.by_directory.get(join_path(context.package.path, "cmake"), ())
    for path in (*context.package.manifests, *(file.path for file in modules if file.language == "CMake")):
        for _, arguments, _ in find_commands(context.repo, path, "add_custom_target"):
            if arguments and arguments[0] in ("format", "clang-format", "fix-format"):
                return (arguments[0],)
    return None
