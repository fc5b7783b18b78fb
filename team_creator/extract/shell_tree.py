"""Collect the simple commands of a shell script from its syntax tree."""

import posixpath
import re

from msgspec.structs import replace
from tree_sitter import Node

from team_creator.extract.grammars import parse_text
from team_creator.extract.shell_call import ARGUMENTS, UNKNOWN, Call

MAX_SCRIPT_CHARACTERS = 64_000
MAX_NESTING = 60
MAX_LOOP_DEPTH = 10  # of a loop that is unrolled; a loop inside it is not
MAX_LOOP_VALUES = 12
MAX_VALUE_CHARACTERS = 500

_FORWARDING = re.compile(r'"?\$(?:[@*]|\{[@*][^}]*\})"?')
_EXPANSION = re.compile(r"\$\{?(\w+)(?:\[[@*]\])?(?::?[-=]([\w ./=-]*))?\}?")
_SUBSTITUTION = re.compile(rb"[$<]\(|`")
_LEAF_NODE_TYPES = frozenset({"comment", "word", "raw_string", "variable_name", "string_content", "simple_expansion"})
_CONDITIONAL_NODE_TYPES = frozenset(
    {"if_statement", "case_item", "for_statement", "while_statement", "function_definition", "command_substitution"}
)


def parse_calls(text: str, variables: dict[str, str] | None = None) -> tuple[Call, ...]:
    """Return the simple commands in the shell script `text`.

    If initial `variables` are given, assume that conditional assignments execute.
    """
    text = text[:MAX_SCRIPT_CHARACTERS].replace(UNKNOWN, "").replace(ARGUMENTS, "")
    collector = _CallCollector(text, variables)
    collector.visit_node(parse_text("bash", text).root_node)
    return tuple(collector.calls)


class _CallCollector:
    def __init__(self, text: str, variables: dict[str, str] | None) -> None:
        self.source = text.encode(errors="replace")
        self.calls: list[Call] = []
        self.variables = variables or {}
        self.takes_branches = variables is not None
        self.exported: tuple[str, ...] = ()
        self.directory = "."
        self.function = ""

    def _get_text(self, node: Node) -> str:
        """Return the source text of `node`. This is faster than `Node.text`, which calls back into Python."""
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def visit_node(self, node: Node, depth: int = 0, is_unconditional: bool = True, is_piped: bool = False) -> None:
        if depth > MAX_NESTING:
            return
        node_type, outer_directory, function, children = node.type, self.directory, self.function, node.named_children
        call_count = len(self.calls)
        if node_type == "command":
            self._collect_command(node, is_unconditional, is_piped)
            self._apply_redirections(children, call_count)
            children = [
                child for child in children if _SUBSTITUTION.search(self.source, child.start_byte, child.end_byte)
            ]
        elif node_type == "variable_assignment":
            self._assign_variable(node, is_unconditional)
        elif node_type == "for_statement" and self.takes_branches and depth < MAX_LOOP_DEPTH:
            self._unroll_loop(node, depth)
        elif node_type == "function_definition":
            self.function = self._get_text(children[0])
        is_unconditional = is_unconditional and node_type not in _CONDITIONAL_NODE_TYPES
        for index, child in enumerate(children):
            if child.type not in _LEAF_NODE_TYPES:
                self.visit_node(child, depth + 1, is_unconditional, is_piped or (node_type == "pipeline" and index > 0))
            if node_type == "redirected_statement" and index == 0:
                self._apply_redirections(children, call_count)
        if node_type == "subshell" or node_type in _CONDITIONAL_NODE_TYPES:
            self.directory, self.function = outer_directory, function

    def _unroll_loop(self, loop: Node, depth: int) -> None:
        """Collect the calls of the `for` statement `loop` once for each of its literal values."""
        name, body = self._get_text(loop.named_children[0]), loop.named_children[-1]
        values = " ".join(map(self._expand_node, loop.children_by_field_name("value"))).split()
        for value in values[:MAX_LOOP_VALUES]:
            self.variables[name] = value
            directory = self.directory
            self.visit_node(body, depth + MAX_LOOP_DEPTH, is_unconditional=False)
            self.directory = directory

    def _apply_redirections(self, nodes: list[Node], call_count: int) -> None:
        """Apply the redirections in `nodes` to the last call. If there are only `call_count` calls, add a `:` call."""
        for node in (node for node in nodes if node.type.endswith("redirect")):
            if len(self.calls) == call_count:
                self.calls.append(Call((":",), node.start_point[0], directory=self.directory, function=self.function))
            call, text = self.calls[-1], self._get_text(node)
            destination = node.child_by_field_name("destination")
            path = self._expand_node(destination) if destination else ""
            if node.type == "heredoc_redirect":
                self.calls[-1] = replace(call, input_text=text.partition("\n")[2].rpartition("\n")[0])
                self._apply_redirections(node.named_children, call_count)
            elif node.type == "herestring_redirect":
                self.calls[-1] = replace(call, input_text="".join(map(self._expand_node, node.named_children)))
            elif text.startswith("<"):
                self.calls[-1] = replace(call, input_path=path)
            else:
                output = call.output_path or (path if text.startswith(">") else "")
                self.calls[-1] = replace(call, output_path=output, written_paths=(*call.written_paths, path))

    def _assign_variable(self, node: Node, is_unconditional: bool) -> None:
        name, _, value = self._expand_node(node).partition("=")
        if self.takes_branches and (not is_unconditional or self._get_text(node).startswith(f"{name}+=")):
            # The flags of every branch are kept.
            previous = self.variables.get(name, "")
            value = f"{previous} {value}" if previous.startswith("-") or value.startswith("-") else value or previous
        is_applied = is_unconditional or self.takes_branches
        self.variables[name] = value if is_applied and len(value) < MAX_VALUE_CHARACTERS else UNKNOWN
        if is_applied and node.parent and self._get_text(node.parent).startswith("export"):
            self.exported = (*self.exported[-MAX_NESTING:], f"{name}={value}")

    def _collect_command(self, node: Node, is_unconditional: bool, is_piped: bool) -> None:
        env, argv = list(self.exported), list[str]()
        for child in node.named_children:
            if child.type == "variable_assignment":
                env.append(self._expand_node(child))
            elif _FORWARDING.fullmatch(source := self._get_text(child)):
                argv.append(ARGUMENTS)
            elif not child.type.endswith("redirect"):
                value = self._expand_node(child)
                argv += value.split() if source.startswith("$") or "[@]" in source else [value]
        if argv[:1] in (["cd"], ["pushd"]):
            self.directory = posixpath.join(self.directory, argv[-1] if argv[1:] else UNKNOWN)
        elif argv[:1] == ["popd"]:
            self.directory = "."
        elif argv:
            call = Call(
                tuple(argv),
                node.start_point[0],
                tuple(env),
                self.directory,
                "",
                is_piped,
                is_unconditional,
                self.function,
            )
            program, *arguments = self.calls[-1].argv if is_piped and self.calls else ("",)
            if program in ("echo", "printf"):
                call = replace(call, input_text=" ".join(arguments))
            elif program == "cat":
                call = replace(call, input_path="".join(arguments[:1]))
            self.calls.append(call)

    def _expand_node(self, node: Node) -> str:
        text = self._get_text(node)
        match node.type:
            case "word" | "number" | "variable_name":
                return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text
            case "string_content":
                return text.replace('\\"', '"')
            case "raw_string":
                return text[1:-1]
            case "variable_assignment":
                return "=".join(map(self._expand_node, node.named_children)) + "=" * (node.named_child_count == 1)
            case "command_substitution" if self.takes_branches and "--show-toplevel" in text:
                return "."
            case "array" if self.takes_branches:
                return " ".join(map(self._expand_node, node.named_children))
            case "string" | "concatenation" | "command_name":
                return "".join(map(self._expand_node, node.named_children))
            case "simple_expansion" | "expansion" if expansion := _EXPANSION.fullmatch(text.strip()):
                return self.variables.get(expansion[1], UNKNOWN if expansion[2] is None else expansion[2])
        return UNKNOWN
