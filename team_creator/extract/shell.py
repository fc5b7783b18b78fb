"""Parse shell text into simple commands, and format tokens as shell text."""

import re
import shlex
from collections.abc import Iterable
from functools import lru_cache

from team_creator.extract.shell_call import ARGUMENTS as ARGUMENTS
from team_creator.extract.shell_call import UNKNOWN as UNKNOWN
from team_creator.extract.shell_call import Call as Call
lazy from team_creator.extract import shell_tree

ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
# Assignments followed by one command without expansions, which needs no tree-sitter parse.
_SIMPLE_COMMAND = re.compile(
    r"""((?:[A-Z_]+=[\w./:-]+ )*+)([\w./@](?:[\w ./:@=,+-]|'[ -&(-~]*+'|"[\w ./:@=,+-]++")*+)"""
)
_STATEFUL_BUILTINS = frozenset({"cd", "declare", "export", "local", "popd", "pushd", "readonly", "typeset", "unset"})
_NON_PORTABLE = re.compile(r"[`$]|^[/~]|^[A-Za-z]:[\\/]|[=,][/~]|://")


@lru_cache(maxsize=2048)
def read_calls(text: str) -> tuple[Call, ...]:
    match = _SIMPLE_COMMAND.fullmatch(text)
    if match and "=" not in (program := match[2].partition(" ")[0]) and program not in _STATEFUL_BUILTINS:
        command_text = match[2]
        words = shlex.split(command_text) if "'" in command_text or '"' in command_text else command_text.split()
        return (Call(tuple(words), env=tuple(match[1].split())),)
    return shell_tree.parse_calls(text)


@lru_cache(maxsize=512)
def read_possible_calls(text: str, assignments: tuple[str, ...]) -> tuple[Call, ...]:
    """Return the calls in the shell script `text`, assuming that every conditional assignment executes.

    `assignments` holds the initial variables as `NAME=value` strings.
    """
    return shell_tree.parse_calls(text, dict(assignment.split("=", 1) for assignment in assignments))


def is_portable_token(word: str) -> bool:
    """Return whether the shell token `word` is printable and contains no unresolved variable, absolute path or URL."""
    return word.isprintable() and not _NON_PORTABLE.search(word)


def format_command_line(words: Iterable[str]) -> str:
    """Return `words` as one command line, quoting each token that contains shell syntax."""
    return " ".join(map(_quote_token, words))


def _quote_token(word: str) -> str:
    name, equals, value = word.partition("=")
    is_variable = equals and name.isupper() and name.isidentifier()
    return f"{name}={shlex.quote(value)}" if is_variable else shlex.quote(word)
