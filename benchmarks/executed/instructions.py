"""Parses the commands out of agent files."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

TEST_KINDS = ("test", "test-one")

_SPAN = r"(?P<fence>`+) ?(?P<run>.+?) ?(?P=fence)(?!`)"
_DIRECTORY = r"(?:the root|`(?P<directory>[^`]+)/`)"
_HEADING = re.compile(rf"From {_DIRECTORY}:")
_ROW = re.compile(r"- (?P<label>[^`]+?): (?P<commands>.*`.*)")
_NEXT_LABEL = re.compile(r"(?<=[`)t]); (?=[a-z][\w -]*: `)")  # after a command, its remark or "from the root"
_REMARK = r"(?: \((?P<remark>(?:`[^`]*`|\([^()]*\)|[^()`])*)\))?"
_COMMAND = re.compile(rf"{_SPAN}(?P<location> from {_DIRECTORY})?{_REMARK}")
_PREREQUISITE = re.compile(rf"\b(?:after|run) {_SPAN}(?P<location> from {_DIRECTORY})?", re.IGNORECASE)
_SECTION = re.compile(r"(?ms)^<commands>$(.*?)^</commands>$")
# For a line that the report does not list. The first match wins.
_LABEL_KINDS = (("install", "install"), ("before", "setup"), ("one .*test", "test-one"), (".*tests$", "test"))


@dataclass(frozen=True)
class Instruction:
    kind: str
    run: str
    cwd: str = "."
    label: str = ""
    remark: str = ""
    side_effect: str = "none"
    prerequisites: tuple[Instruction, ...] = ()
    agents: tuple[str, ...] = ()


def parse_team(texts: Mapping[str, str], commands: Sequence[Mapping[str, Any]]) -> list[Instruction]:
    """Return the distinct commands in `texts` (agent name to file text), with install and setup commands first.

    `commands` is the `commands` list of the JSON report, which supplies kinds, side effects and omitted install
    commands.
    """
    reported = {(command["run"], command["cwd"]): command for command in reversed(commands)}
    merged: dict[object, Instruction] = {}
    for agent, text in texts.items():
        for instruction in _parse_agent(text, reported):
            key = (instruction.run, instruction.cwd, tuple((step.run, step.cwd) for step in instruction.prerequisites))
            first = merged.get(key, instruction)
            merged[key] = replace(first, agents=tuple(dict.fromkeys((*first.agents, agent))))
    # The text omits an install command that an agent can infer, so the report supplies it.
    stated = {(instruction.run, instruction.cwd) for instruction in merged.values()}
    implied = [
        Instruction("install", command["run"], command["cwd"], "Install (implied)", side_effect=command["side_effect"])
        for command in commands
        if command["kind"] == "install" and (command["run"], command["cwd"]) not in stated
    ]
    return sorted(
        [*implied, *merged.values()], key=lambda instruction: {"install": 0, "setup": 1}.get(instruction.kind, 2)
    )


def _parse_agent(text: str, reported: Mapping[tuple[str, str], Mapping[str, Any]]) -> Iterator[Instruction]:
    rows = list(_parse_rows("".join(_SECTION.findall(text)).splitlines(), reported))
    for index, (section, instruction) in enumerate(rows):
        # A setup step follows only the steps above it; any other command follows all that apply.
        candidates = rows[:index] if instruction.kind == "setup" else rows
        steps = [
            step
            for step_section, step in candidates
            if step.kind == "setup" and step_section in (".", section) and _is_preceded_by_step(instruction, step)
        ]
        yield replace(instruction, prerequisites=(*steps, *instruction.prerequisites))
    for match in _COMMAND.finditer(_SECTION.sub("", text)):
        if match["location"] and (match["run"], match["directory"] or ".") in reported:
            yield _create_instruction(match, "", ".", reported)


def _is_preceded_by_step(instruction: Instruction, step: Instruction) -> bool:
    if instruction.kind == "install" or instruction.run == step.run:
        return False
    return step.label != "Before tests" or instruction.kind in ("setup", *TEST_KINDS)


def _parse_rows(
    lines: Iterable[str], reported: Mapping[tuple[str, str], Mapping[str, Any]]
) -> Iterator[tuple[str, Instruction]]:
    """Yield (directory, instruction) for each command in `lines`. The directory comes from the preceding heading."""
    section = "."
    for line in lines:
        if heading := _HEADING.fullmatch(line):
            section = heading["directory"] or "."
        elif _ROW.fullmatch(line):
            for label, _, commands in (part.partition(": ") for part in _NEXT_LABEL.split(line.removeprefix("- "))):
                for match in _COMMAND.finditer(commands):
                    yield section, _create_instruction(match, label[0].upper() + label[1:], section, reported)
        elif "`" in line:
            raise ValueError(f"cannot parse this line of <commands>: {line}")


def _create_instruction(
    match: re.Match[str], label: str, section: str, reported: Mapping[tuple[str, str], Mapping[str, Any]]
) -> Instruction:
    run, cwd, remark = match["run"], _get_directory(match, section), match["remark"] or ""
    command = reported.get((run, cwd), {})
    label_kind = next((kind for pattern, kind in _LABEL_KINDS if re.match(pattern, label.lower())), "other")
    kind = label_kind if label_kind in ("install", "setup") else command.get("kind", label_kind)
    stated_effect = re.search(r"destroys data|\bships\b", remark)
    side_effect = stated_effect[0].replace(" ", "-") if stated_effect else command.get("side_effect", "none")
    steps = [(step["run"], _get_directory(step, cwd)) for step in _PREREQUISITE.finditer(remark)]
    prerequisites = tuple(
        Instruction("setup", *step, side_effect=reported.get(step, {}).get("side_effect", "none"))
        for step in steps
        if "<" not in step[0] and re.search(r"(?i)\b(after|first)\b", remark)
    )
    return Instruction(kind, run, cwd, label, remark, side_effect, prerequisites)


def _get_directory(match: re.Match[str], default: str) -> str:
    return (match["directory"] or ".") if match["location"] else default
