"""Read an agent's edits and shell commands from its transcript, a JSON Lines file."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

MAX_TRANSCRIPT_BYTES = 2**25  # this much of the end is parsed in full
MAX_SEARCHED_BYTES = 2**29  # this much of the end is searched for edits
MAX_OUTPUT_CHARACTERS = 20_000  # of the end of a command's output, where runners print their summary

_EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_BACKGROUND_RESULT = r"Command (?:running in|.{0,80} moved to the) background|Command was manually backgrounded"
_NOTIFICATION_TAG = "<task-notification>"
_NOTIFICATION = r"<tool-use-id>(.*)</tool-use-id>\s*<output-file>(.*)</output-file>\s*<status>(\w+)</status>"
_NOTIFIED_STATUSES = {"completed": "passed", "failed": "failed"}  # a killed command has no result


class ToolCall:
    """An edit of `path`, or a shell `command`. `status` is "passed", "failed", "refused" or "background"."""

    def __init__(self, cwd: str, path: str = "", command: str = "") -> None:
        self.cwd, self.path, self.command = cwd, path, command
        self.status, self.output = "passed", ""
        self.start_time = self.end_time = ""  # ISO 8601 in UTC, so they can be compared as strings


def _get_field(record: object, key: str, expected_type: type) -> Any:
    """Return `record[key]`, or an empty `expected_type` if the value is missing or has another type."""
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, expected_type) else expected_type()


def _iter_records(path: str, max_bytes: int) -> Iterator[object]:
    """Yield the records in the last `max_bytes` of `path`. Before the last MAX_TRANSCRIPT_BYTES, only file tools'."""
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        offset = file.seek(max(0, size - max_bytes))
        for line in file:
            is_old, offset = offset < size - MAX_TRANSCRIPT_BYTES, offset + len(line)
            if is_old and b'_path":' not in line:
                continue
            try:
                yield json.loads(line)
            except (ValueError, RecursionError):
                continue  # a partial first line, or one that is still being written


def _parse_tool_use(block: object, cwd: str) -> ToolCall | None:
    name, arguments = _get_field(block, "name", str), _get_field(block, "input", dict)
    if name == "Bash":
        return ToolCall(cwd, command=_get_field(arguments, "command", str))
    path = _get_field(arguments, "file_path", str) or _get_field(arguments, "notebook_path", str)
    return ToolCall(cwd, path=path) if name in _EDIT_TOOLS and path else None


def _record_result(call: ToolCall, block: object) -> None:
    parts = (_get_field(part, "text", str) for part in _get_field(block, "content", list))
    text = _get_field(block, "content", str) or "\n".join(parts)
    if _get_field(block, "is_error", bool):
        # Any other error comes from a hook or the permission system, and means that the tool did not run.
        call.status = "failed" if call.command and text.startswith("Exit code") else "refused"
    elif call.command and re.match(_BACKGROUND_RESULT, text):
        call.status = "background"
    call.output = text[-MAX_OUTPUT_CHARACTERS:] if call.command else ""


def _get_notification(record: object) -> str:
    """Return the text with which `record` tells the agent that background tasks have ended, or "" if it has none."""
    text = _get_field(_get_field(record, "attachment", dict), "prompt", str)
    text = text or _get_field(_get_field(record, "message", dict), "content", str)
    return str(text) if _NOTIFICATION_TAG in text else ""


def _record_notification(calls: Mapping[str, ToolCall], text: str, timestamp: str) -> None:
    for call_id, output_path, status in re.findall(_NOTIFICATION, text):
        if (call := calls.get(call_id)) and call.status == "background":
            call.status, call.end_time = _NOTIFIED_STATUSES.get(status, call.status), timestamp
            call.output = _read_output_tail(output_path)


def _read_output_tail(path: str) -> str:
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - MAX_OUTPUT_CHARACTERS))
            return file.read(MAX_OUTPUT_CHARACTERS).decode(errors="replace")
    return ""


def _is_user_prompt(record: object, blocks: list[object]) -> bool:
    is_synthetic = any(_get_field(record, key, bool) for key in ("isMeta", "isCompactSummary"))
    has_result = any(_get_field(block, "type", str) == "tool_result" for block in blocks)
    return bool(_get_field(record, "type", str) == "user" and not (is_synthetic or has_result))


def read_tool_calls(path: str, cwd: str, *, is_main: bool = False) -> list[ToolCall]:
    """Return the executed tool calls in the transcript at `path`, in order.

    With `is_main`, return only the calls after the user's last prompt.
    """
    calls: dict[str, ToolCall] = {}
    for record in _iter_records(path, MAX_TRANSCRIPT_BYTES if is_main else MAX_SEARCHED_BYTES):
        if is_main and _get_field(record, "isSidechain", bool):
            continue
        blocks = _get_field(_get_field(record, "message", dict), "content", list)
        timestamp = _get_field(record, "timestamp", str)
        if notification := _get_notification(record):
            _record_notification(calls, notification, timestamp)
        elif is_main and _is_user_prompt(record, blocks):
            calls.clear()
        for block in blocks:
            if call := calls.get(_get_field(block, "tool_use_id", str)):
                _record_result(call, block)
                call.end_time = timestamp
            elif _get_field(block, "id", str) and (
                call := _parse_tool_use(block, _get_field(record, "cwd", str) or cwd)
            ):
                calls[block["id"]], call.start_time = call, timestamp
    return [call for call in calls.values() if call.status != "refused"]
