"""Translate a PowerShell line into a POSIX one with the same programs and written paths, without running it."""

from __future__ import annotations

import re

from team_creator.hook.shell import UNKNOWN_TEXT

_POWERSHELL_TOKEN = (
    r"""(?s)@'.*?\n'@|@".*?\n"@|#[^\n]*|`\r?\n|[\d*]?>>?(?:&\d)?|[;|&\n{}()]"""
    r"""|(?:'[^']*'|"(?:`.|[^"`])*"|`.|[^\s;|&{}()>,'"`])+"""
)
_STATEMENT_SEPARATORS = frozenset(";|&\n{}()")
# Cmdlets with their aliases, the equivalent program, and the number of positional parameters that are paths.
_CMDLETS = {
    "remove-item ri rm del erase rd rmdir rename-item ren rni": ("rm", None),
    "set-content add-content ac clear-content clc out-file tee-object tee new-item ni export-csv": ("tee", 1),
    "copy-item cpi copy cp": ("cp", None),
    "move-item mi move mv": ("mv", None),
    "mkdir md": ("mkdir", None),
    "set-location sl cd chdir": ("cd", 1),
    "push-location pushd": ("pushd", 1),
    "pop-location popd": ("popd", 0),
    "get-content gc type get-childitem gci dir get-item get-location test-path select-string sls select-object "
    "sort-object measure-object write-output write-host out-null out-string": (":", 0),
}
_PATH_PARAMETERS = ("-path", "-literalpath", "-filepath")
_SWITCH_PARAMETERS = ("-force", "-recurse", "-append", "-nonewline", "-passthru", "-noclobber", "-confirm", "-verbose")


def _translate_word(word: str) -> str:
    """Convert the PowerShell `word` to a POSIX shell word. Variables other than the temp directory become unknown."""
    text = re.sub(r"""['"`]""", "", word).replace("\\", "/")
    prefix = ""
    if not word.startswith("'"):
        text, count = re.subn(r"(?i)^\$env:te?mp\b", "", text)
        text, prefix = re.sub(r"\$[\w:]+", UNKNOWN_TEXT, text), '"$TMPDIR"' * count
    return f"{prefix}'{text}'"


def _list_cmdlet_paths(arguments: list[str], positional_count: int | None) -> list[str]:
    """Return the paths among a cmdlet's `arguments`, the destination last. Parameter names may be abbreviated."""
    named, positional, destinations, remaining = [], [], [], iter(arguments)
    for argument in remaining:
        name, separator, value = argument.partition(":")
        name = name.lower()
        if not name.startswith("-"):
            positional.append(argument)
        elif name != "-rf" and not any(switch.startswith(name) for switch in _SWITCH_PARAMETERS):
            value = value if separator else next(remaining, "")
            named += [value] * any(parameter.startswith(name) for parameter in _PATH_PARAMETERS)
            destinations += [value] * "-destination".startswith(name)
    return (named + positional)[:positional_count] + destinations


def _translate_statement(tokens: list[str]) -> str:
    words, redirects, remaining = [], [], iter(tokens)
    for token in remaining:
        if token.lstrip("0123456789*").startswith(">"):
            target = "$null" if "&" in token else next(remaining, "$null")
            redirects += [] if target.lower() == "$null" else [">", _translate_word(target)]
        else:
            words.append(token)
    words = words[2:] if words[1:2] == ["="] else words  # an assignment runs its right side
    name = words[0].lower() if words else ""
    cmdlet = next((cmdlet for names, cmdlet in _CMDLETS.items() if name in names.split()), None)
    if cmdlet:
        is_rename = name.startswith(("ren", "rni"))  # the second parameter is a name, not a path
        words = [cmdlet[0], *_list_cmdlet_paths(words[1:], 1 if is_rename else cmdlet[1])]
    elif words:
        words[0] = re.sub(r"""(?i)\.(?:exe|cmd|bat)(?=['"]?$)""", "", words[0])
    return " ".join([*map(_translate_word, words), *redirects])


def translate_powershell(line: str) -> str:
    statements: list[list[str]] = [[]]
    for token in re.findall(_POWERSHELL_TOKEN, line):
        if token in _STATEMENT_SEPARATORS:
            statements.append([])
        elif not token.startswith(("#", "`\n", "`\r")):
            statements[-1].append(token)
    return "\n".join(map(_translate_statement, statements))
