"""Count tool calls and tokens in a Claude Code transcript, without decoding tool arguments or results."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec
import webencodings

from team_creator.errors import InputError
from team_creator.model.base import Value
from team_creator.schemas.checkpoint import Usage

MAX_TOOLS = 25
MAX_MODELS = 5
MAX_LINE_LENGTH = 64 * 2**20  # characters; a longer line is reported as invalid

_NAME = re.compile(r"[\w.:@/\[\]-]{1,80}", re.ASCII)


class _Block(Value, frozen=True):
    type: str = ""
    id: str = ""
    name: str = ""


class _Tokens(Value, frozen=True):
    input: int | None = msgspec.field(default=0, name="input_tokens")
    output: int | None = msgspec.field(default=0, name="output_tokens")
    cache_read: int | None = msgspec.field(default=0, name="cache_read_input_tokens")
    cache_write: int | None = msgspec.field(default=0, name="cache_creation_input_tokens")


class _Message(Value, frozen=True):
    id: str = ""
    model: str = ""
    content: tuple[_Block, ...] | str = ()
    usage: _Tokens | None = None


class _Line(Value, frozen=True):
    type: str = ""
    message: msgspec.Raw = msgspec.Raw(b"{}")


def _read_assistant_messages(path: Path, warnings: list[str]) -> Iterator[_Message]:
    with path.open("rb") as file:
        encoding = webencodings.decode(file.read(3), webencodings.UTF8)[1].codec_info.name
    invalid_lines = []
    with path.open(encoding=encoding, errors="replace") as file:
        for number, text in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), ""), start=1):
            try:
                line = msgspec.json.decode(text.lstrip("\ufeff"), type=_Line) if text.strip() else _Line()
                if line.type == "assistant":
                    yield msgspec.json.decode(line.message, type=_Message)
            except msgspec.DecodeError, RecursionError:
                invalid_lines.append(number)
    if invalid_lines:
        suffix = f" and {len(invalid_lines) - 1} more" if invalid_lines[1:] else ""
        warnings.append(f"{path}: could not read line {invalid_lines[0]}{suffix}; the totals leave that out")


def read_usage(path: Path) -> tuple[Usage, list[str]]:
    """Return the usage totals of the transcript at `path` and its subagents, and warnings about invalid lines."""
    if not path.is_file():
        raise InputError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    warnings: list[str] = []
    # Each content block of a reply has its own line with cumulative token counts, so the last line per ID wins.
    replies: dict[str | int, tuple[str, _Tokens]] = {}
    calls: dict[str | int, str] = {}
    for file in [path, *sorted(filter(Path.is_file, (path.parent / path.stem).glob("subagents/**/*.jsonl")))]:
        for reply in _read_assistant_messages(file, warnings):
            replies[reply.id or len(replies)] = reply.model, reply.usage or _Tokens()
            for block in () if isinstance(reply.content, str) else reply.content:
                if block.type == "tool_use":
                    calls[block.id or len(calls)] = block.name if _NAME.fullmatch(block.name) else "other"
    if not replies:
        raise InputError(f"{path} contains no assistant message: expected a Claude Code transcript (.jsonl)")
    models = Counter(model for model, _ in replies.values() if _NAME.fullmatch(model))
    counts = [msgspec.structs.asdict(usage) for _, usage in replies.values()]
    tokens = {kind: sum(count[kind] or 0 for count in counts) for kind in _Tokens.__struct_fields__}
    tools = dict(Counter(calls.values()).most_common(MAX_TOOLS))
    return Usage(len(calls), tools, tokens, tuple(model for model, _ in models.most_common(MAX_MODELS))), warnings
