"""Keep the best candidate for each job (kind, label, directory and family), with the main commands first."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from team_creator.model.paths import ROOT, is_within
from team_creator.profile.commands.candidate import Candidate
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.references import Reference
from team_creator.profile.commands.tables import FAMILIES

AGREEMENT = 0.75  # the share of a tool's own weight that goes to a well-named task which runs it
WELL_NAMED = 2.5  # the minimum score of such a task
MAX_GENERATORS = 3  # in one directory
MAIN_SHARE = 0.5

_MEMBER_KINDS = ("test", "typecheck", "codegen", "migrate", "docs")


def rank_candidates(
    index: PackageIndex, candidates: Sequence[Candidate], prohibitions: Sequence[Reference]
) -> list[Candidate]:
    scored = [
        _add_agreement_score(candidate, candidates)
        for candidate in _remove_prohibited_candidates(candidates, prohibitions)
    ]
    scored.sort(
        key=lambda candidate: (
            -candidate.score,
            len(candidate.command.run),
            candidate.command.run,
            candidate.command.cwd,
        )
    )
    taken: Counter[tuple[str, ...]] = Counter()
    selected: list[Candidate] = []
    for candidate in scored:
        command = candidate.command
        directory = command.cwd if command.kind == "docs" else candidate.directory
        slots = [(command.kind, command.label, directory, family) for family in _list_families(index, candidate)]
        capacity = MAX_GENERATORS if command.kind == "codegen" else 1
        if any(taken[slot] < capacity for slot in slots) and not any(
            _is_duplicate_candidate(candidate, other) for other in selected
        ):
            taken.update(slots)
            selected.append(candidate)
    kept = [candidate for candidate in selected if not _is_covered_by_workspace(index, candidate, selected)]
    return sorted(kept, key=lambda candidate: _get_sort_key(index, candidate))


def find_prohibition(candidate: Candidate, prohibitions: Sequence[Reference]) -> Reference | None:
    """Return the first reference in `prohibitions` that forbids `candidate`, or None.

    Prohibitions with arguments are ignored, because they forbid only that specific invocation.
    """
    target = candidate.resolved and candidate.resolved.target
    for prohibition in prohibitions:
        resolved = prohibition.resolved
        if candidate.resolved and resolved.target == candidate.resolved.target and not resolved.args:
            return prohibition
        is_unresolved = not resolved.target and not resolved.effect.actions
        if is_unresolved and target and target.runner and _names_task(prohibition, target.name):
            return prohibition  # the document names a package's task without its directory
        for action in () if resolved.target or candidate.resolved else resolved.effect.actions:
            same = (other for other in candidate.effect.actions if other.tool == action.tool)
            if not action.args and any(other.head[-1] == action.head[-1] for other in same):
                return prohibition
    return None


def _names_task(reference: Reference, name: str) -> bool:
    """Return whether the last argument of `reference` is the task `name`, or the task of which `name` is a variant."""
    return any(f"{name}:".startswith(f"{token}:") for token in reference.argv[1:][-1:])


def _remove_prohibited_candidates(
    candidates: Sequence[Candidate], prohibitions: Sequence[Reference]
) -> Iterator[Candidate]:
    for candidate in candidates:
        prohibition = find_prohibition(candidate, prohibitions)
        if not prohibition:
            yield candidate
        elif candidate.is_documented and candidate.command.kind in ("format", "lint"):
            yield candidate  # the prohibition is an exception, such as during a rebase
        elif candidate.is_documented:
            # The documents both recommend and forbid it.
            yield replace(
                candidate,
                command=replace(candidate.command, remark=f"`{prohibition.location.path}` limits when to run it"),
            )


def _add_agreement_score(candidate: Candidate, candidates: Sequence[Candidate]) -> Candidate:
    if not candidate.resolved or candidate.score < WELL_NAMED or candidate.command.kind == "install":
        return candidate
    if candidate.qualifiers and not (candidate.resolved.task or candidate.is_documented):
        return candidate  # a script such as `check-complexity.sh` runs only a part of its tool
    tools = {action.tool.key for action in candidate.effect.actions}
    # If the documents give the tool itself and nothing references the task, the task is not in common use.
    is_usual = bool(candidate.references) or _is_package_script(candidate)
    direct = [
        other.score
        for other in candidates
        if other.prefix and other.directory == candidate.directory and other.command.kind == candidate.command.kind
        if other.effect.actions[0].tool.key in tools and (is_usual or not other.is_documented)
    ]
    return replace(candidate, score=candidate.score + AGREEMENT * max(direct, default=0) / (1 + candidate.qualifiers))


def _is_package_script(candidate: Candidate) -> bool:
    return bool(candidate.resolved and candidate.resolved.target and candidate.resolved.target.runner == "npm")


def _list_families(index: PackageIndex, candidate: Candidate) -> list[str]:
    """Return the tool families of `candidate`. If they are unknown, return the main family of its directory."""
    is_general = candidate.resolved or all(reference.minor for reference in candidate.references)
    if (
        candidate.families != ("any",)
        or not is_general
        or (candidate.command.kind == "lint" and candidate.effect.actions)
    ):
        return list(candidate.families)
    return [
        max(
            FAMILIES,
            key=lambda name: (
                bool(FAMILIES[name].languages) and index.count_files(candidate.directory, FAMILIES[name].languages)
            ),
        )
    ]


def _is_duplicate_candidate(candidate: Candidate, selected: Candidate) -> bool:
    """Return whether `candidate` duplicates `selected`: same command, same type-check scope or same generator."""
    if (candidate.command.run, candidate.command.cwd) == (selected.command.run, selected.command.cwd):
        return True
    if candidate.command.kind == selected.command.kind == "typecheck" and candidate.prefix and selected.prefix:
        is_same_tool = candidate.effect.actions[0].tool == selected.effect.actions[0].tool
        return is_same_tool and () != candidate.command.scope == selected.command.scope
    if candidate.command.kind != "codegen" or selected.command.kind != "codegen":
        return False
    if candidate.resolved and selected.resolved:
        return (
            candidate.resolved.target in selected.effect.targets or selected.resolved.target in candidate.effect.targets
        )
    tools = [{action.tool.key for action in item.effect.actions} for item in (candidate, selected)]
    return candidate.directory == selected.directory and bool(tools[0] & tools[1])


def _is_covered_by_workspace(index: PackageIndex, candidate: Candidate, selected: list[Candidate]) -> bool:
    """Return whether a workspace-root command in `selected` makes the member package's `candidate` redundant."""
    command = candidate.command
    package = index.find_package(command.cwd, candidate.families[0])
    is_default_typecheck = command.kind == "typecheck" and {item.source for item in candidate.references} == {"default"}
    if (
        (command.kind in _MEMBER_KINDS and not is_default_typecheck)
        or not package
        or (candidate.resolved and not _is_package_script(candidate))
    ):
        return False
    workspace = package.workspace or (package.path if command.kind == "install" else command.cwd)
    return any(
        other.command.cwd == workspace != command.cwd
        and other.command.kind == command.kind
        and (other.command.label == command.label or other.command.run == command.run)
        and candidate.families[0] in other.families
        and is_within(candidate.directory, other.directory)
        for other in selected
    )


def _get_sort_key(index: PackageIndex, candidate: Candidate) -> tuple[bool, bool, float, int]:
    """Return a sort key for `candidate`: unlabelled first, then repository-wide by score, then by file count."""
    file_count = index.count_files(candidate.directory, candidate.command.languages)
    is_main = file_count >= MAIN_SHARE * index.count_files(ROOT) and not candidate.command.domains
    return bool(candidate.command.label), not is_main, -candidate.score * is_main, -file_count
