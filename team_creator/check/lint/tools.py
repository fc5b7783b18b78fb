"""Compare the tools that an agent lists with those that Claude Code grants and that its prompt needs."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from team_creator.check.finding import Finding
from team_creator.check.lint.document import Document, format_scalar
from team_creator.check.lint.keys import suggest_key
from team_creator.check.lint.spelling import find_close_match
from team_creator.check.lint.tables import HEURISTICS, HOST
from team_creator.check.markdown import find_code_spans

_ALL_TOOLS = "*"
_ENTRY = re.compile(r"(?:[^\s,(]|\([^()]*\)?)+")
_NAMED_TOOL = re.compile(r"\b(?:[Uu]se|[Uu]sing|[Cc]all|with|via) the [`*]{0,2}([A-Z]\w+)[`*]{0,2} tool\b")
_RUN_INSTRUCTION = re.compile(r"[\s*\d.)-]*(?:(?:Always|Then|First),? [Rr]un|Run|Execute):? `")


def get_list_entries(document: Document, key: str) -> list[str]:
    """Return the entries of `key` in `document`, given as a list or a comma- or space-separated string."""
    value = document.keys.get(key)
    items = value if isinstance(value, list) else [value]
    return [entry for item in items for entry in _ENTRY.findall(format_scalar(item))]


def _get_tool_name(entry: str) -> str:
    return entry.partition("(")[0]


def check_tools(agent: Document) -> Iterator[Finding]:
    intended_keys = (suggest_key(key, HOST.agent_keys) for key in agent.keys)  # `check_keys` reports misspellings
    if "tools" not in agent.keys and {"tools", "disallowedTools"}.isdisjoint(intended_keys):
        fix = 'list the tools that it needs, or write `tools: "*"` if it needs all'
        yield agent.make_finding("name", "missing-tools", "there is no `tools`, so this agent has every tool", fix)
    for key in ("tools", "disallowedTools"):
        yield from _check_tool_names(agent, key)
        yield from _check_tool_patterns(agent, key)
    yield from _check_memory(agent)
    yield from _check_required_tools(agent)


def _check_tool_names(agent: Document, key: str) -> Iterator[Finding]:
    names = dict.fromkeys(map(_get_tool_name, get_list_entries(agent, key)))
    unavailable = [name for name in names if name not in (*HOST.tools, _ALL_TOOLS) and not name.startswith("mcp__")]
    for name in (name for name in unavailable if name not in HOST.dropped_tools):
        suggestion = find_close_match(name, HOST.tools)
        fix = f"write `{suggestion}`" if suggestion else "remove it; an MCP tool is written mcp__SERVER__TOOL"
        yield agent.make_finding(key, "unknown-tool", f"Claude Code has no tool `{name}`, and ignores the entry", fix)
    if key == "tools" and (dropped := [name for name in unavailable if name in HOST.dropped_tools]):
        message = f"a subagent does not get {', '.join(dropped)}"
        yield agent.make_finding(key, "dropped-tool", message, "shorten the list", "notice")


def _check_tool_patterns(agent: Document, key: str) -> Iterator[Finding]:
    make_finding = partial(agent.make_finding, key, "tool-pattern")
    for name in dict.fromkeys(_get_tool_name(entry) for entry in get_list_entries(agent, key) if "(" in entry):
        fix = f"write `{name}`, and limit it with a PreToolUse hook"
        if key == "disallowedTools":
            yield make_finding(f"`{name}(...)` denies all of {name}", "use a PreToolUse hook")
        elif name in ("Agent", "Task"):
            message = f"`{name}(...)` limits nothing, unless this is the main agent (`--agent`)"
            yield make_finding(message, fix, "notice")
        elif name in HOST.tools:
            yield make_finding(f"`{name}(...)` restricts nothing: it grants all of {name}", fix)


def _get_granted_tools(agent: Document) -> set[str]:
    names = set(map(_get_tool_name, get_list_entries(agent, "tools")))
    return _remove_denied_tools(agent, HOST.tools if "tools" not in agent.keys or _ALL_TOOLS in names else names)


def _remove_denied_tools(agent: Document, tools: Iterable[str]) -> set[str]:
    return set(tools).difference(map(_get_tool_name, get_list_entries(agent, "disallowedTools")))


def _has_memory(agent: Document) -> bool:
    return agent.get_scalar("memory") in HOST.agent_keys["memory"].values


def _check_memory(agent: Document) -> Iterator[Finding]:
    is_read_only = HOST.writing_tools.isdisjoint(_get_granted_tools(agent))
    if _has_memory(agent) and is_read_only and _remove_denied_tools(agent, HOST.writing_tools):
        message = "`memory` gives this read-only agent Write and Edit, for any path"
        fix = "remove `memory`, or list Write and Edit in `tools` to accept that"
        yield agent.make_finding("memory", "memory-grants-writing", message, fix)


def _check_required_tools(agent: Document) -> Iterator[Finding]:
    """Report each tool that the prompt of `agent` requires but its frontmatter does not grant, once per tool."""
    memory_tools = ("Read", *HOST.writing_tools) if _has_memory(agent) else ()
    granted = _get_granted_tools(agent) | _remove_denied_tools(agent, memory_tools)
    for line in (line for line in agent.body if line.fence is None):
        needed = _NAMED_TOOL.findall(line.text) if " tool" in line.text else []
        commands = find_code_spans(line.text)[:1] if _RUN_INSTRUCTION.match(line.text) else []
        if any(" " in command and command[0] != "/" for command in commands):
            needed.append("Bash")
        for tool in needed:
            is_missing = tool in HOST.tools and granted.isdisjoint((tool, *HOST.substitutes.get(tool, ())))
            if is_missing and not re.search(HEURISTICS.negation_pattern, line.text):
                granted.add(tool)
                message = f"the prompt needs {tool}, which this agent lacks"
                yield Finding(agent.path, line.number, "lacks-tool", message, f"add {tool} to `tools`, or reword this")
