"""Parse an argv into its program, flags and operands, and find the tool that they name."""

import re
from collections.abc import Iterator
from functools import lru_cache

from team_creator.extract.shell import UNKNOWN
from team_creator.model.base import Value
from team_creator.model.paths import get_basename
from team_creator.profile.commands.tables import (
    NONTERMINATING_INDEX,
    PLAIN_PROGRAM,
    PROGRAMS,
    TOOL_INDEX,
    TOOLS,
    Argv,
    Tool,
    matches_expression,
)

_cached = lru_cache(maxsize=4096)
_DECORATION = re.compile(r"(?<=.)@[^/]*$|(?<=^python)3\.\d+$|(?<=^clang-format)-\d+$|\.(?:exe|cmd|bat)$")


class Flag(Value, frozen=True):
    name: str
    value: str
    tokens: Argv  # as written


class Arguments(Value, frozen=True):
    flags: tuple[Flag, ...]
    operands: Argv

    def get_values(self, names: Argv) -> list[str]:
        return [flag.value for flag in self.flags if f"{flag.name}=" in names]


@_cached
def get_program_name(token: str) -> str:
    """Return the canonical program name of `token`: `pytest` for `.venv/bin/pytest`, `gradle` for `./gradlew`."""
    module = token.partition("node_modules/")[2].partition("/")[0]
    name = module if module[:1].isalpha() else _DECORATION.sub("", get_basename(token.rpartition(UNKNOWN)[2]))
    return PROGRAMS.get_canonical_name(name)


def split_leading_flags(argv: Argv, valued: Argv) -> tuple[list[Flag], Argv]:
    """Split `argv` into its leading flags and the remaining tokens. The flags in `valued` take a value."""
    flags, offset = [], 0
    while offset < len(argv) and (argv[offset].startswith(("-", "+")) or f"{argv[offset]}=" in valued):
        name, equals, value = argv[offset].partition("=")
        size = 2 if not equals and f"{name}=" in valued else 1
        flags.append(
            Flag(name, value if size == 1 else "".join(argv[offset + 1 : offset + 2]), argv[offset : offset + size])
        )
        offset += size
    return flags, argv[offset:]


@_cached
def split_arguments(argv: Argv, valued: Argv) -> Arguments:
    flags, operands = [], list[str]()
    while argv:
        taken, argv = split_leading_flags(argv, valued)
        flags += taken
        operands += argv[:1]
        argv = argv[1:]
    return Arguments(tuple(flags), tuple(operands))


@_cached
def get_valued_flags(program: str) -> Argv:
    entry = PROGRAMS.programs.get(program, PLAIN_PROGRAM)
    return entry.flags + entry.directory + entry.member


@_cached
def find_tool(program: str, argv: Argv) -> tuple[Tool, Argv] | None:
    """Return the known Tool that matches `program` and its arguments `argv`, with the matched tokens, or None."""
    return next(((TOOLS[position], named) for position, named in _find_matches(TOOL_INDEX, program, argv)), None)


def is_nonterminating(program: str, arguments: Argv) -> bool:
    """Return whether `program` with `arguments` runs indefinitely, as a server, watcher or interactive prompt does."""
    return not PROGRAMS.nonterminating_flags.isdisjoint(arguments) or any(
        _find_matches(NONTERMINATING_INDEX, program, arguments)
    )


def _find_matches(index: dict[str, list[tuple[Argv, int]]], program: str, argv: Argv) -> Iterator[tuple[int, Argv]]:
    """Yield `(position, matched_tokens)` for each entry of `index[program]` that matches the arguments `argv`.

    Flags match at any position. Operands must match in order, starting with the first operand.
    """
    operands = split_arguments(argv, get_valued_flags(program)).operands if program in index else ()
    for expressions, position in index.get(program, ()):
        remaining, named = iter(operands), []
        for expression in expressions:
            choices = argv if expression.startswith("-") else [next(remaining, "")]
            named.append(next((token for token in choices if matches_expression(expression, token)), ""))
        if all(named):
            yield position, tuple(named)


@_cached
def split_name(name: str) -> Argv:
    """Split `name` into lower-case words: `test:e2e`, `test_e2e` and `testE2e` all give `("test", "e2e")`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return tuple(re.findall(r"[a-z0-9]+", spaced.replace("type-check", "typecheck").replace("pre-commit", "precommit")))
