"""Split a shell command line into its simple commands, without running any of it."""

from __future__ import annotations

import re
from collections.abc import Mapping

# Placeholders for values known only at run time: a file or revision name, and arbitrary text.
UNKNOWN_NAME, UNKNOWN_TEXT = "\ue000", "\ue001"

_MAX_LINE_LENGTH = 50_000
_MAX_ALTERNATIVES = 64
_MAX_FORWARDED_INPUTS = 256  # passed on by each pipeline stage; without a limit, memory use is quadratic
_KEYWORDS = frozenset({"!", "{", "}", "do", "done", "elif", "else", "fi", "if", "then", "until", "while"})
_NAME_PRINTING_PROGRAMS = frozenset(
    {"basename", "dirname", "fd", "find", "git", "grep", "ls", "realpath", "rg", "wc", "go", "nproc"}
)
_WORD_DELIMITERS = frozenset(" \t\n;&|()<>")
_REDIRECT = r"&>>?|\d*(<<<|<<-?|<>|[<>]&|>[>|]?|<)(?!\()"
_WHITESPACE_AND_COMMENT = r"(?:[ \t]|\\\n)*(?:#.*)?"
_ASSIGNMENT = r"[A-Za-z_]\w*="


class SimpleCommand:
    """A program with its arguments. `scope` identifies the enclosing subshells, which limit the effect of `cd`."""

    def __init__(self, scope: tuple[int, ...], argv: list[str] | None = None) -> None:
        self.scope, self.argv = scope, argv or []
        self.assignments: list[str] = []
        self.outputs: list[str] = []
        self.inputs: list[str] = []  # here-documents, redirected file names and the arguments of a piped command
        self.is_background = False


def parse_line(line: str, known_values: Mapping[str, str]) -> list[SimpleCommand]:
    """Return the commands of `line` in execution order. Unsupported syntax yields a command named UNKNOWN_TEXT.

    `known_values` maps variable names and `$(...)` source texts to their values.
    """
    text = line[:_MAX_LINE_LENGTH].replace("\0", UNKNOWN_TEXT).encode(errors="replace").decode()  # valid in a path
    parser = _Parser(text, {name: [value] for name, value in known_values.items()}, [], ())
    try:
        parser.parse_commands()
    except RecursionError:
        parser.mark_unsupported()
    if len(line) > _MAX_LINE_LENGTH:
        parser.mark_unsupported()
    return parser.commands


class _Parser:
    def __init__(
        self, text: str, values: dict[str, list[str]], commands: list[SimpleCommand], scope: tuple[int, ...]
    ) -> None:
        self.text, self.position, self.values, self.commands, self.scope = text, 0, values, commands, scope
        # The here-documents that start on the next line: delimiter, whether the body is expanded, and the command.
        self.pending_documents: list[tuple[str, bool, SimpleCommand]] = []

    def mark_unsupported(self) -> None:
        self.commands.append(SimpleCommand(self.scope, [UNKNOWN_TEXT]))

    def consume_pattern(self, expression: str) -> str:
        match = re.compile(expression).match(self.text, self.position)
        self.position = match.end() if match else self.position
        return match[0] if match else ""

    def consume_literal(self, literal: str) -> bool:
        is_next = self.text.startswith(literal, self.position)
        self.position += len(literal) if is_next else 0
        return is_next

    def consume_until(self, terminator: str) -> str:
        start, end = self.position, self.text.find(terminator, self.position)
        if end < 0:
            self.mark_unsupported()
            end = len(self.text)
        self.position = min(end + len(terminator), len(self.text))
        return self.text[start:end]

    def parse_commands(self, *, nested: bool = False) -> None:
        list_start = len(self.commands)
        while self.position < len(self.text):
            self.parse_simple_command()
            char = self.text[self.position : self.position + 1]
            if char == "&" and not re.search("&&|[|]&", self.text[max(self.position - 1, 0) : self.position + 2]):
                for command in self.commands[list_start:]:
                    command.is_background = True
                list_start = len(self.commands)
            elif char in (";", "\n"):
                list_start = len(self.commands)
            if self.consume_literal(")"):
                if nested:
                    return
                self.mark_unsupported()
            elif self.consume_literal("\n"):
                self.parse_here_documents()
            elif self.consume_literal("("):
                self.parse_subshell()
            else:
                self.position += 1
        if nested:
            self.mark_unsupported()

    def parse_subshell(self) -> list[str]:
        """Parse up to the closing parenthesis, and return the subshell's possible output."""
        start, outer = self.position, self.scope
        if self.consume_literal("("):
            self.parse_substitutions(self.consume_until("))"))
            return [UNKNOWN_NAME]
        self.scope = (*outer, start)
        self.parse_commands(nested=True)
        self.scope = outer
        return self.get_substitution_output(self.text[start : self.position - 1])

    def get_substitution_output(self, source: str) -> list[str]:
        source = re.sub(r"^mktemp(?: -d)?(?: -t \S+| --suffix\S+)?$", "mktemp", source.strip())
        return self.values.get(f"$({source})") or [
            UNKNOWN_NAME if source.split(" ")[0] in _NAME_PRINTING_PROGRAMS else UNKNOWN_TEXT
        ]

    def parse_simple_command(self) -> None:
        command = SimpleCommand(self.scope)
        if (
            self.commands
            and self.text.endswith("|", 0, self.position)
            and not self.text.endswith("||", 0, self.position)
        ):
            command.inputs += self.commands[-1].argv[1:] + self.commands[-1].inputs[:_MAX_FORWARDED_INPUTS]
        while True:
            self.consume_pattern(_WHITESPACE_AND_COMMENT)
            start, char = self.position, self.text[self.position : self.position + 1]
            if char and char in "<>&|()" and command.argv[:1] == ["[["] and command.argv[-1] != "]]":
                self.position += 1  # a comparison or a group, not an operator
            elif char in "<>&0123456789" and (operator := self.consume_pattern(_REDIRECT)):
                self.parse_redirect(command, operator.lstrip("0123456789"))
            elif not command.argv and (name := self.consume_pattern(_ASSIGNMENT)):
                command.assignments += [name + value for value in self.parse_word(split=False) or [""]]
            else:
                tokens = self.parse_word()
                if self.position == start:
                    break
                if command.argv or self.text[start : self.position] not in _KEYWORDS:
                    command.argv += tokens
        if char == "(" and (command.argv or command.assignments):
            self.mark_unsupported()  # a function or an array
        self.record_variables(command)
        if command.argv or command.assignments or command.outputs:
            self.commands.append(command)

    def record_variables(self, command: SimpleCommand) -> None:
        argv = command.argv
        if argv[:1] == ["export"]:
            command.assignments += [word for word in argv[1:] if "=" in word]
            command.argv = []
        elif argv[:1] == ["for"] and argv[2:3] == ["in"]:
            self.values[argv[1]], command.argv = argv[3:], []
        elif argv[:1] == ["read"]:
            self.values.update({name: [UNKNOWN_NAME] for name in argv[1:]})
        elif argv[:1] in (["cd"], ["pushd"]):
            self.values["PWD"] = self.values["$(pwd)"] = ["."]
        if not command.argv:
            self.values.update({name: [value] for name, _, value in (a.partition("=") for a in command.assignments)})

    def parse_redirect(self, command: SimpleCommand, operator: str) -> None:
        self.consume_pattern(_WHITESPACE_AND_COMMENT)
        start, targets = self.position, self.parse_word()
        if not targets:
            self.mark_unsupported()
        elif operator in ("<<", "<<-"):
            self.pending_documents.append((targets[0], self.text[start : self.position] == targets[0], command))
        elif operator in ("<", "<<<"):
            command.inputs += targets
        elif ">" in operator and not (operator == ">&" and (targets[0].isdigit() or targets[0] == "-")):
            command.outputs += targets

    def parse_here_documents(self) -> None:
        for delimiter, expands, command in self.pending_documents:
            body = []
            while self.position < len(self.text):
                line = self.consume_pattern(r".*\n?")
                if line.strip("\t\n") == delimiter:
                    break
                body.append(line)
            command.inputs.append("".join(body))
            if expands:
                self.parse_substitutions("".join(body))
        self.pending_documents = []

    def create_subparser(self, text: str) -> _Parser:
        return _Parser(text, self.values, self.commands, (*self.scope, self.position))

    def parse_substitutions(self, text: str) -> None:
        """Parse the command substitutions in `text`, and treat the rest of `text` as literal."""
        parser = self.create_subparser(text)
        while parser.position < len(text):
            parser.parse_quoted_fragment()

    def parse_word(self, *, split: bool = True) -> list[str]:
        """Parse the next shell word and return its expansions.

        With `split`, variable values are split at whitespace.
        """
        start = self.position
        expansions = self.values.get("HOME", [UNKNOWN_TEXT]) if self.consume_literal("~") else [""]
        while fragments := self.parse_fragment(split=split):
            expansions = _concatenate_alternatives(expansions, fragments)
        return expansions if self.position > start else []

    def parse_fragment(self, *, split: bool) -> list[str]:
        if self.consume_literal("<(") or self.consume_literal(">("):
            self.parse_subshell()
            return ["/dev/fd/63"]
        char = self.text[self.position : self.position + 1]
        if not char or char in _WORD_DELIMITERS:
            return []
        if self.consume_literal("'"):
            return [self.consume_until("'")]
        if self.consume_literal('"') or self.consume_literal('$"'):
            return self.parse_double_quoted()
        if self.consume_literal("$'"):
            text = self.consume_pattern(r"(?s)(?:[^'\\]|\\.)*")
            self.consume_until("'")
            return [re.sub(r"\\.", UNKNOWN_TEXT, text.replace("\\t", "\t").replace("\\n", "\n"))]
        if char in "$`":
            values = self.parse_expansion()
            return [part for value in values for part in value.split() or [""]] if split else values
        if self.consume_literal("\\"):
            return [self.consume_pattern(r"(?s).").strip("\n")]
        if char == "{" and (choices := self.consume_pattern(r"\{[\w./*-]*(?:,[\w./*-]*)+\}")):
            return choices[1:-1].split(",")
        return [self.consume_pattern(r""".[^ \t\n;&|()<>'"$`\\{]*""")]

    def parse_double_quoted(self) -> list[str]:
        expansions = [""]
        while not self.consume_literal('"'):
            if self.position >= len(self.text):
                self.mark_unsupported()
                break
            expansions = _concatenate_alternatives(expansions, self.parse_quoted_fragment())
        return expansions

    def parse_quoted_fragment(self) -> list[str]:
        if self.text[self.position] in "$`":
            return self.parse_expansion()
        if self.consume_literal("\\"):
            return [
                self.consume_pattern(r'["$`\\\n]').strip("\n")
                if self.text[self.position : self.position + 1] in '"$`\\\n'
                else "\\"
            ]
        return [self.consume_pattern(r'(?s).[^"$`\\]*')]

    def parse_expansion(self) -> list[str]:
        if self.consume_literal("`"):
            source = self.consume_until("`")
            self.create_subparser(source).parse_commands()
            if "\\" in source:
                self.mark_unsupported()  # backquotes may nest
            return self.get_substitution_output(source)
        self.position += 1
        if self.consume_literal("("):
            return self.parse_subshell()
        if self.consume_literal("{"):
            name = self.consume_until("}")
            self.parse_substitutions(name)
            name = name.partition(":-")[0] if name.startswith("TMPDIR:-") else name
            if "=" in name or "@P" in name:
                self.mark_unsupported()  # it assigns or evaluates
        else:
            name = self.consume_pattern(r"\w+|[-?$!#@*]")
        return self.values.get(name) or [UNKNOWN_TEXT if name else "$"]


def _concatenate_alternatives(prefixes: list[str], suffixes: list[str]) -> list[str]:
    if len(prefixes) * len(suffixes) > _MAX_ALTERNATIVES or len(prefixes[0]) + len(suffixes[0]) > _MAX_LINE_LENGTH:
        return [UNKNOWN_TEXT]
    return [prefix + suffix for prefix in prefixes for suffix in suffixes]
