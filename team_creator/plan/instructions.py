"""Select the guides, test formats and prohibitions that apply to an area."""

from collections import Counter
from collections.abc import Iterable

from team_creator.model.conventions import Guide, Instruction, InstructionKind
from team_creator.model.paths import ROOT, get_parent
from team_creator.scan.file_set import FileSet
from team_creator.scan.repository import Repository

MIN_OWNED_SHARE = 0.15  # of the files that an instruction or a guide is about
SAMPLE_SIZE = 200
MAX_PER_KIND = frozendict[InstructionKind, int](tests=3, requirement=4, boundary=3, ban=3, prohibition=4, section=8)


def select_instructions(
    repo: Repository, instructions: Iterable[Instruction], owned: FileSet
) -> tuple[Instruction, ...]:
    """Return the `instructions` that apply to the files in `owned`, with at most MAX_PER_KIND of each kind."""
    return limit_instructions(
        item for item in instructions if _owns_min_file_share(repo, owned, item.directories, item.suffixes)
    )


def limit_instructions(instructions: Iterable[Instruction]) -> tuple[Instruction, ...]:
    """Return `instructions` without repeated texts, and with at most MAX_PER_KIND of each kind."""
    counts: Counter[str] = Counter()
    selected: dict[str, Instruction] = {}
    for instruction in instructions:
        if instruction.text not in selected and counts[instruction.kind] < MAX_PER_KIND[instruction.kind]:
            counts[instruction.kind] += 1
            selected[instruction.text] = instruction
    return tuple(selected.values())


def select_guides(repo: Repository, guides: Iterable[Guide], owned: FileSet) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the paths of the `guides` that apply to `owned`, as `(repository_wide, per_directory)`."""
    by_scope: dict[bool, list[str]] = {True: [], False: []}
    for guide in guides:
        is_global = guide.directory == ROOT
        is_read_whole = guide.topic in ("agents", "style", "docs" if is_global else "")
        if is_read_whole and _owns_min_file_share(repo, owned, (guide.directory,), guide.suffixes):
            by_scope[is_global].append(guide.path)
    largest_first = sorted(by_scope[False], key=lambda path: -repo.count_files_under(get_parent(path)))
    return tuple(by_scope[True]), tuple(largest_first)


def _owns_min_file_share(
    repo: Repository, owned: FileSet, directories: Iterable[str], suffixes: tuple[str, ...]
) -> bool:
    """Return whether `owned` contains at least MIN_OWNED_SHARE of the files in `directories` that match `suffixes`."""
    files = [file for directory in directories for file in _list_sample_files(repo, directory, suffixes)]
    return bool(files) and sum(path in owned.paths for path in files) >= MIN_OWNED_SHARE * len(files)


def _list_sample_files(repo: Repository, directory: str, suffixes: tuple[str, ...]) -> list[str]:
    if suffixes and directory == ROOT:
        files = [file for suffix in suffixes for file in repo.by_suffix.get(suffix, ())]
    else:
        files = repo.list_files_under(directory)
    sample = files[:: len(files) // SAMPLE_SIZE + 1]
    if not suffixes:
        return [file.path for file in sample if file.is_code and file.kind in ("source", "test")]
    return [file.path for file in sample if file.suffix in suffixes and not (file.is_code and file.kind == "fixture")]
