"""Link generator commands to their inputs and outputs, and drop those that are not known to generate anything."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from os.path import splitext

from msgspec.structs import replace

from team_creator.hook.patterns import matches_pattern_list
from team_creator.model.commands import Command, Generated
from team_creator.model.paths import make_file_pattern
from team_creator.profile.commands.argv import split_name
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.tables import NAMES
from team_creator.profile.generated.evidence import Evidence
from team_creator.profile.generated.sources import summarize_inputs
from team_creator.scan.repository import Repository

MAX_LISTED_INPUTS = 3  # more inputs of one type are summarized as a glob

_PLAIN_TOKENS = frozenset({*NAMES.kinds["codegen"], "all", "code", "dev", "sh", "scripts", "script", "hack", "bin"})


def add_inputs_and_outputs(
    repo: Repository, command: Command, evidence: list[Evidence], entries: Sequence[Generated]
) -> Command:
    """Return `command` with `triggers` extended by the inputs in `evidence`, and `outputs` taken from `entries`."""
    own = [entry for entry in entries if entry.declared and (entry.run, entry.cwd) == (command.run, command.cwd)]
    outputs = tuple(entry.pattern for entry in own)
    # One step's output may be the next step's input.
    inputs = [pattern for pattern in _summarize_by_suffix(evidence) if not matches_pattern_list(outputs, pattern[1:])]
    scripts = sorted({make_file_pattern(item.generator_path) for item in evidence if item.generator_path})
    # `**/*.proto` is only a guess from the tool's name, so the inputs that the outputs name replace it.
    guesses = tuple(f"/**/*{suffix}" for pattern in inputs if (suffix := splitext(pattern)[1]))
    triggers = [pattern for pattern in command.triggers if not pattern.endswith(guesses)]
    for pattern in (*inputs, *scripts):
        if not all(matches_pattern_list(tuple(triggers), file.path) for file in repo.find_files_by_pattern(pattern)):
            triggers.append(pattern)
    return replace(command, triggers=tuple(triggers), outputs=outputs, scripts=tuple(scripts))


def _summarize_by_suffix(evidence: list[Evidence]) -> Iterator[str]:
    """Yield the input patterns of `evidence`, with one glob in place of many patterns of one suffix where possible."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for item in evidence:
        for pattern in item.inputs:
            groups[splitext(pattern)[1]][pattern] = item.location.path
    for _, outputs in sorted(groups.items()):
        summary = summarize_inputs(outputs, min(outputs.values())) if len(outputs) > MAX_LISTED_INPUTS else ""
        yield from [summary] if summary else sorted(outputs)


def is_evident_generator(get_resolver: Callable[[], Resolver], command: Command) -> bool:
    """Return whether the codegen `command` has inputs or outputs, a plain name such as `generate`, or known tools."""
    if command.triggers or command.outputs or _PLAIN_TOKENS.issuperset(split_name(command.run.rpartition(" ")[2])):
        return True
    effect = get_resolver().resolve_command(command.run, command.cwd)
    return not effect.unknown_programs and any(action.kind == "codegen" for action in effect.actions)
