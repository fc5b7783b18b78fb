"""Validate the `hooks` key of an agent or skill against the schema of Claude Code."""

from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec

from team_creator.check.finding import Finding, get_severity
from team_creator.check.lint.document import Document
from team_creator.check.lint.spelling import find_close_match
from team_creator.check.lint.tables import HOST

_STRUCTURE_FIX = "give each event a list of entries, each with a list `hooks` of `{type: command, command: ...}`"


class _Hook(msgspec.Struct, tag_field="type", kw_only=True):
    timeout: Annotated[float, msgspec.Meta(gt=0)] = 1


class _CommandHook(_Hook, tag="command"):
    command: str
    args: tuple[str, ...] = ()
    shell: Literal["bash", "powershell"] = "bash"
    is_async: bool = msgspec.field(default=False, name="async")


class _PromptHook(_Hook, tag="prompt"):
    prompt: str


class _AgentHook(_Hook, tag="agent"):
    prompt: str


class _HttpHook(_Hook, tag="http"):
    url: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z][\w+.-]*:")]


class _McpToolHook(_Hook, tag="mcp_tool"):
    server: str
    tool: str


class _Entry(msgspec.Struct):
    hooks: list[_CommandHook | _PromptHook | _AgentHook | _HttpHook | _McpToolHook]
    matcher: str = ""


def check_hooks(document: Document) -> Iterator[Finding]:
    def make_hook_finding(problem: str, *, drops_agent: bool) -> Finding:
        effect = "skips this agent" if drops_agent and document.kind == "agent" else "ignores it"
        return document.make_finding("hooks", "frontmatter", f"{problem}, so Claude Code {effect}", _STRUCTURE_FIX)

    events = document.keys["hooks"]
    if not isinstance(events, dict):
        yield make_hook_finding("`hooks` is not a mapping of events", drops_agent=True)
        return
    for event, entries in events.items():
        if event not in HOST.hook_events:
            # A later version may have more events, so only a close misspelling is a failure.
            suggestion = find_close_match(event, HOST.hook_events)
            fix = f"write `{suggestion}`" if suggestion else "use an event such as `PreToolUse` or `Stop`"
            message = f"Claude Code has no hook event `{event}`"
            yield document.make_finding("hooks", "unknown-value", message, fix, get_severity(suggestion))
            continue
        try:
            msgspec.convert(entries, list[_Entry])
        except msgspec.ValidationError as error:
            problem = f"a `{event}` hook is invalid ({str(error).replace('`$', f'`{event}')})"
            yield make_hook_finding(problem, drops_agent=event in HOST.permission_events)
