"""Render an agent's prompt, which is the same for every host."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from team_creator.hook.patterns import matches_pattern
from team_creator.model.commands import Command, Generated
from team_creator.model.paths import get_pattern_directory
from team_creator.model.team import Agent, Link, Team
from team_creator.render.templating import render_template
from team_creator.util.redact import redact_text

MAX_BODY_BYTES = 4500
_MAX_GENERATORS = 6
_MAX_SOURCES = 3  # for the files of one directory that have no known command
# Limits on the items per list, tried in order until the body fits MAX_BODY_BYTES.
_LIST_LENGTHS = (12, 8, 5, 3, 2, 1)


def render_body(team: Team, agent: Agent, overrides: Mapping[str, str], impact_command: str = "") -> str:
    brief = agent.brief
    follow_ups = [command for command in agent.commands if command.triggers and command.writes and agent.owns]
    follow_ups += brief.follow_ups
    commands = [command for command in agent.commands if command not in follow_ups]
    # A test format's line says how to update its files.
    test_suffixes = tuple(suffix for item in brief.instructions if item.kind == "tests" for suffix in item.suffixes)
    entries = (item for item in brief.generated if not (item.pattern.endswith(test_suffixes) or _repeats_header(item)))
    generated = group_by_generator(entries)[:_MAX_GENERATORS]
    generators = {(group[0].run, group[0].cwd) for group in generated if agent.owns}  # named beside their outputs
    commands = [
        command for command in commands if command.kind != "codegen" or (command.run, command.cwd) not in generators
    ]
    values = {
        "team": team,
        "agent": agent,
        "brief": brief,
        "impact": impact_command,
        "owner": lambda path: "",  # only users' templates call it
        "follow_ups": follow_ups,
        "commands": group_commands(commands),
        "generated": generated,
        "ownership_levels": list(split_ownership(agent.owns, brief.handovers)),
    }
    for max_items in _LIST_LENGTHS:
        body = render_template(f"agents/{agent.template}.md.j2", overrides, most=max_items, **values).strip() + "\n"
        # The user's notes do not count towards the limit.
        if len(body.encode()) - sum(len(note.encode()) for note in agent.brief.notes) <= MAX_BODY_BYTES:
            break
    # The values are already redacted, but a template override has text of its own.
    return redact_text(body) if overrides else body


def _repeats_header(entry: Generated) -> bool:
    """Return whether `entry` has no command, and its evidence is the marker in the file itself."""
    return not (entry.run or entry.translated) and matches_pattern(entry.pattern, entry.evidence.path)


def split_ownership(owns: Sequence[str], handovers: Sequence[Link]) -> Iterator[tuple[list[str], list[Link]]]:
    """Yield (patterns, their exceptions) for each nesting level, since an owned directory can lie in an exception."""
    exceptions = [pattern for link in handovers for pattern in link.items]
    inner = [pattern for pattern in owns if _is_nested(pattern, exceptions)]
    inner = inner if len(inner) < len(owns) else []

    def select_links(is_inner: bool) -> list[Link]:
        groups = ((link, [item for item in link.items if _is_nested(item, inner) == is_inner]) for link in handovers)
        return [Link(link.subject, tuple(items)) for link, items in groups if items]

    yield [pattern for pattern in owns if pattern not in inner], select_links(False)
    if inner:
        yield from split_ownership(inner, select_links(True))


def _is_nested(pattern: str, others: Iterable[str]) -> bool:
    return any(pattern != other and other.endswith("/**") and pattern.startswith(other[:-2]) for other in others)


def group_commands(commands: Sequence[Command]) -> dict[str, list[list[Command]]]:
    """Group `commands` by directory, then into rows by kind and label. Setup commands are in the test row."""
    test_directory = next((command.cwd for command in commands if command.kind in ("test-one", "test")), None)
    rows: dict[str, dict[tuple[str, str], list[Command]]] = defaultdict(lambda: defaultdict(list))
    for command in commands:
        directory = test_directory if test_directory and command.kind == "setup" else command.cwd
        rows[directory][command.kind, command.label].append(command)
    # A directory's only command has no heading, so it must not follow the heading of another directory.
    directories = sorted(rows, key=lambda directory: sum(map(len, rows[directory].values())) > 1)
    return {directory: list(rows[directory].values()) for directory in directories}


def group_by_generator(entries: Iterable[Generated]) -> list[list[Generated]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.run, entry.cwd, entry.translated, "" if entry.run else entry.source].append(entry)
    # Many groups that differ only in their source repeat the header of each page that one generator writes.
    counts = Counter(get_pattern_directory(group[0].pattern) for group in grouped.values() if not group[0].run)
    return [
        group
        for group in grouped.values()
        if group[0].run or counts[get_pattern_directory(group[0].pattern)] <= _MAX_SOURCES
    ]
