"""Match a command against a table of command patterns.

Each line of a table is `PROGRAM ...: PATTERN; PATTERN`, and an indented line continues the previous one. A pattern is a
list of terms, and a term is a list of alternatives separated by `|`:

    drop|reset    the next operand; `*` is a wildcard
    ..            any number of operands
    -v|--volumes  an option, at any position
    !--check      an option or operand that must be absent

The pattern `+` matches every invocation. An operand that follows an option may be that option's value, and is skipped.
"""

from __future__ import annotations

import functools

_FALSE_VALUES = ("", "0", "false", "no", "none", "off")


@functools.lru_cache(maxsize=4096)
def find_patterns(table: str, program: str) -> list[str]:
    """Return the patterns that `table` lists for `program`."""
    rows = (line.partition(": ") for line in table.replace("\n  ", " ").splitlines() if program in line)
    return [pattern for programs, _, patterns in rows if program in programs.split() for pattern in patterns.split(";")]


def matches_table(table: str, program: str, arguments: list[str]) -> bool:
    return any(_matches_pattern(pattern.split(), arguments) for pattern in find_patterns(table, program))


def list_enabled_options(arguments: list[str]) -> list[str]:
    """Return the options in `arguments`, both with and without their values.

    Combined flags are split (`-ab` gives `-a` and `-b`), and disabled options such as `--fix=false` are omitted.
    """
    options = []
    for token, following in zip(arguments, [*arguments[1:], ""]):
        name, equals, value = token.partition("=")
        if token.startswith("-") and not (equals and value.lower() in _FALSE_VALUES):
            options += [name, token if equals else f"{name}={following}"]
            if name[1:].isalpha() and len(name) <= len("-abc"):
                options += [f"-{letter}" for letter in name[1:]]
    return options


def matches_term(term: str, token: str) -> bool:
    """Return whether `token` matches one of the alternatives in `term`, each of which may contain one `*`."""
    for alternative in term.split("|"):
        prefix, wildcard, suffix = alternative.partition("*")
        if token.startswith(prefix) and token.endswith(suffix) if wildcard else token == prefix:
            return True
    return False


def _matches_pattern(terms: list[str], arguments: list[str]) -> bool:
    tokens = [*list_enabled_options(arguments), *(token for token in arguments if not token.startswith("-"))]
    for term in terms:
        if term[0] in "-!" and any(matches_term(term.lstrip("!"), token) for token in tokens) == (term[0] == "!"):
            return False
    return _matches_operands([term for term in terms if term[0] not in "-!+"], arguments)


def _matches_operands(terms: list[str], arguments: list[str]) -> bool:
    if not terms:
        return True
    allows_gap = terms[0] == ".."
    term, *remaining = terms[allows_gap:]
    for index, (previous, token) in enumerate(zip(["", *arguments], arguments)):
        if token.startswith(("-", "+")):
            continue
        if matches_term(term, token) and _matches_operands(remaining, arguments[index + 1 :]):
            return True
        if not (allows_gap or (previous.startswith("-") and "=" not in previous)):
            break
    return False
