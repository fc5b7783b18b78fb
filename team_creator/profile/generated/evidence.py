"""Evidence that a file is generated."""

from team_creator.model.base import Location, Value


class Evidence(Value, frozen=True):
    location: Location
    declared: bool = True  # False if inferred, for example from the file name
    command_hints: tuple[str, ...] = ()  # substrings expected in the command that regenerates the file
    inputs: tuple[str, ...] = ()  # anchored patterns of the files that the generator reads
    generator_path: str = ""  # the generator's script or configuration file
    header: str = ""  # the comment lines around the file's marker
    needs_marker: bool = False  # it applies only to a file that has a marker


EvidenceByPath = dict[str, Evidence]


def merge_evidence(stronger: Evidence, weaker: Evidence) -> Evidence:
    """Return `stronger` with its empty fields filled from `weaker`, and the command hints of both."""
    return Evidence(
        stronger.location,
        stronger.declared or weaker.declared,
        (*stronger.command_hints, *weaker.command_hints),
        stronger.inputs or weaker.inputs,
        stronger.generator_path or weaker.generator_path,
        stronger.header or weaker.header,
    )
