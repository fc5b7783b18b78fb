"""Assign and expand the variables of a Makefile. No function is executed."""

import re

from team_creator.extract.tasks.values import OPAQUE

MAX_DEPTH = 12
MAX_REFERENCES = 200  # per call of `expand_references`
MAX_LINE = 4_000
UNKNOWN_VALUE = "${" + OPAQUE[1:] + "}"

_BUILT_IN = frozendict(MAKE="make", CURDIR=".", PWD=".", CC="cc", CXX="c++", RM="rm")
_PROGRAM_LOOKUP = re.compile(r"(?:command -v|which) ([\w.-]+)[^()]*")
_BRACKET_OR_COMMA = re.compile(r"[(){},]")
_COMPARISON = re.compile(r"""\((.*),(.*)\)|["'](.*)["'] +["'](.*)["']""")
_PLAIN_REFERENCE = re.compile(r"\$[({](\w+)[)}]")


class Variables:
    """The variables of one Makefile. `overrides` are those of the command line, which no assignment changes."""

    def __init__(self, overrides: dict[str, str]) -> None:
        self.values = dict(_BUILT_IN) | overrides
        self.alternatives: dict[str, str] = {}  # values from branches whose condition cannot be evaluated
        self.shell_commands: list[str] = []  # the arguments of each `$(shell ...)` that was expanded
        self._overrides = overrides
        self._reference_count = 0

    def assign_variable(self, name: str, operator: str, value: str, is_certain: bool) -> None:
        if name in self._overrides or (operator == "?" and name in self.values):
            return
        table = self.values if is_certain or name not in self.values else self.alternatives
        previous = table.get(name, self.values.get(name, ""))
        value = f"{previous} {value}" if operator == "+" else value.replace(f"$({name})", previous)
        table[name] = (f"$(shell {value})" if operator == "!" else value).strip()[:MAX_LINE]

    def evaluate_condition(self, directive: str, argument: str) -> bool | None:
        """Return the value of the make conditional `directive` on `argument`, or None if unknown statically."""
        names = [argument] if directive.endswith("def") else _PLAIN_REFERENCE.findall(argument)
        if any(name in ("CI", "OS") or name in self.alternatives for name in names):
            return None
        if directive.endswith("def"):
            return bool(self.values.get(argument)) == (directive == "ifdef")
        text = _PLAIN_REFERENCE.sub(lambda match: self.values.get(match[1], ""), argument[:MAX_LINE])[:MAX_LINE]
        if "$" in text or not (match := _COMPARISON.fullmatch(text)):
            return None
        left, right = (side.strip() for side in match.groups() if side is not None)
        return (left == right) == (directive == "ifeq")

    def expand_references(self, text: str, local: dict[str, str]) -> str:
        """Return `text` with make references expanded. `local` holds the automatic and target-specific variables."""
        self._reference_count = 0
        return self._expand_text(text, local, 0)

    def _expand_text(self, text: str, local: dict[str, str], depth: int) -> str:
        parts, offset = [], 0
        while (start := text.find("$", offset)) >= 0:
            parts.append(text[offset:start])
            marker = text[start + 1 : start + 2]
            arguments, offset = _split_reference(text, start + 2) if marker in ("(", "{") else ([marker], start + 2)
            self._reference_count += 1
            if marker == "$":
                parts.append("$")
            elif depth > MAX_DEPTH or self._reference_count > MAX_REFERENCES:
                parts.append(UNKNOWN_VALUE)
            else:
                parts.append(self._expand_reference(arguments, local, depth + 1))
        return "".join((*parts, text[offset:]))[:MAX_LINE]

    def _expand_reference(self, arguments: list[str], local: dict[str, str], depth: int) -> str:
        def expand(text: str, bindings: dict[str, str] = local) -> str:
            return self._expand_text(text, bindings, depth)

        function, space, first = arguments[0].partition(" ")
        if not space:
            name = expand(function)
            value = local.get(name, self.values.get(name))
            return UNKNOWN_VALUE if value is None else expand(value)
        match function, arguments[1:]:
            case "shell", rest:
                command = expand(",".join((first, *rest)))
                self.shell_commands.append(command)
                return match[1] if (match := _PROGRAM_LOOKUP.fullmatch(command)) else UNKNOWN_VALUE
            case "call", rest if first.strip() in self.values:
                bindings = {str(index): expand(text).replace("$", "$$") for index, text in enumerate(rest, start=1)}
                return expand(self.values[first.strip()], local | bindings)
            case "foreach", [items, body]:
                return " ".join(expand(body, local | {first: item}) for item in expand(items).split()[:MAX_DEPTH])
            case "if", [when_true, *when_false] if reference := _PLAIN_REFERENCE.fullmatch(first.strip()):
                is_set = local.get(reference[1], self.values.get(reference[1]))
                return expand(when_true if is_set else ",".join(when_false))
            case "strip" | "wildcard", []:
                return expand(first).strip()
        return UNKNOWN_VALUE


def _split_reference(text: str, start: int) -> tuple[list[str], int]:
    """Return the comma-separated parts and the end offset of the `$(...)` reference at offset `start` of `text`."""
    parts, depth = [], 0
    for match in _BRACKET_OR_COMMA.finditer(text, start):
        if match[0] in "({":
            depth += 1
        elif depth:
            depth -= match[0] != ","
        else:
            parts.append(text[start : match.start()])
            start = match.end()
            if match[0] != ",":
                return parts, start
    return [""], len(text)
