"""Select an area's main technologies, and the catalog's notes on their versions."""

from collections.abc import Sequence

from team_creator.model.stack import Technology, TechnologyUse
from team_creator.model.team import StackItem
from team_creator.plan.context import Work
from team_creator.plan.roles import load_roles

MAX_TECHNOLOGIES = 5
MAX_VERSION_NOTES = 2
MIN_PACKAGE_SHARE = 0.25  # of the area's files, in packages that declare the technology
MIN_IMPORTER_SHARE = 0.25  # of a technology's importers, for its notes to concern the area
MIN_LANGUAGE_SHARE = 0.1  # of the area's files, in a language that can use it


def select_technologies(
    stack: Sequence[Technology], work: Work, domains: Sequence[str]
) -> tuple[tuple[StackItem, ...], tuple[str, ...]]:
    """Return the technologies in `stack` that are relevant to `work` and `domains`, and their version notes."""
    entries = [load_roles().domains[domain] for domain in domains]
    capabilities = {capability for entry in entries for capability in (*entry.capabilities, *entry.stack)}
    counts, file_count = work.files.language_counts, len(work.files)
    items, notes = [], []
    for technology in stack:
        uses = [use for use in technology.uses if use.package in work.packages]
        package_size = sum(work.packages[path] for path in {use.package for use in uses})
        language_size = sum(counts[name] for name in technology.languages) if technology.languages else file_count
        if (
            _is_technology_used(technology, uses)
            and package_size >= MIN_PACKAGE_SHARE * file_count
            and language_size >= MIN_LANGUAGE_SHARE * file_count
        ):
            item, shared_notes = create_stack_item(technology, uses), _find_shared_notes(uses)
            if len(technology.importers & work.files.paths) < MIN_IMPORTER_SHARE * len(technology.importers):
                shared_notes = []
            if shared_notes or technology.capabilities[0] in capabilities:
                items.append((not shared_notes, item))
                label = f"{item.name} {item.version}".strip()  # `check` finds the line by it
                notes += [note if label in note else f"{label}: {note}" for note in shared_notes]
    ranked = [item for _, item in sorted(items, key=lambda pair: pair[0])]
    return tuple(ranked[:MAX_TECHNOLOGIES]), tuple(notes[:MAX_VERSION_NOTES])


def _is_technology_used(technology: Technology, uses: Sequence[TechnologyUse]) -> bool:
    """Return whether `uses` is non-empty, except for an LLM or ML `technology` with no associated language."""
    return bool(uses and (technology.languages or technology.capabilities[0] not in ("llm", "ml")))


def create_stack_item(technology: Technology, uses: Sequence[TechnologyUse]) -> StackItem:
    """Return a StackItem for `technology`. Include a version only if all versioned `uses` share a release series."""
    versions = {_get_release_series(use.version) for use in uses if use.version}
    return StackItem(technology.id, technology.name, versions.pop() if len(versions) == 1 else "")


def _get_release_series(version: str) -> str:
    """Return the major number of `version`, or `0.minor` below 1.0. Return "" for major version 1 or invalid input."""
    numbers = version.split(".")
    series = ".".join(numbers[:2]) if numbers[0] == "0" else numbers[0]
    return series if series.replace(".", "").isdecimal() and series.strip("0.") and series != "1" else ""


def _find_shared_notes(uses: Sequence[TechnologyUse]) -> list[str]:
    """Return the version notes common to all versioned `uses`, or to all `uses` if none has a version."""
    versioned = [use for use in uses if use.version] or uses
    return [note for note in versioned[0].notes if all(note in use.notes for use in versioned)]
