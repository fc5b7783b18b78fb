"""Find the version of a dependency. A lockfile can be megabytes long, so it is searched, not parsed."""

import re
from collections.abc import Iterator
from itertools import islice

from team_creator.ecosystem_specs import SPECS, Lockfile
from team_creator.model.packages import Dependency, Package
from team_creator.model.paths import ROOT, join_path, list_ancestors, make_relative
from team_creator.scan.repository import Repository

MAX_LOCKFILE_BYTES = 32 * 2**20
_MAX_ENTRIES = 200
_ENTRY_LENGTH = 2000
_LOWER_BOUND = re.compile(
    r"(?:^|[\s,\[(|])(?:[=~^]=?=?|>=?|~>|\^>=)?\s*v?(\d+(?:\.\d+)*(?:-?(?:a|b|rc|alpha|beta)[.\d]*\d)?)"
)
_SECTION_END = re.compile(r"\n {0,2}\S")
_NOT_A_LOWER_BOUND = re.compile(r"(?:<=?|!=)\s*[\w.*]+|^[(\[],.*")


def find_dependency_version(repo: Repository, package: Package, dependency: Dependency) -> str:
    """Return the locked version of `dependency`, else its pinned version or lower bound, else an empty string."""
    declared = _parse_lower_bound(dependency.requirement)
    for directory in list_ancestors(package.path):
        for lockfile in SPECS[package.ecosystem].lockfiles:
            path = join_path(directory, lockfile.file.replace("{package}", package.name))
            if path in repo.files and (
                locked := list(_find_locked_versions(repo, path, lockfile, package, dependency, directory))
            ):
                return _choose_version(locked, declared) or declared
        if directory == (package.workspace or package.path):
            break
    return declared


def _parse_lower_bound(requirement: str) -> str:
    if ":" in requirement:  # an alias or a protocol
        return ""
    match = _LOWER_BOUND.search(_NOT_A_LOWER_BOUND.sub("", requirement))
    return match[1] if match else ""


def _find_locked_versions(
    repo: Repository, path: str, lockfile: Lockfile, package: Package, dependency: Dependency, directory: str
) -> Iterator[str]:
    text, name = repo.read_text(path, MAX_LOCKFILE_BYTES), dependency.name.partition(":")[2]
    member = make_relative(package.path, directory)
    start, end = 0, len(text)
    if lockfile.section:
        start = text.rfind(lockfile.section.replace("{member}", member))
        ending = _SECTION_END.search(text, start + 1)
        end = ending.start() if ending else end
    version = re.compile(lockfile.version)
    values = {"name": name, "member": "" if member == ROOT else f"{member}/", "requirement": dependency.requirement}
    for template in lockfile.entry if start >= 0 else ():
        entry, prefix = template.format_map(values), template.partition("{name}")[0].format_map(values)
        # The members of a workspace repeat the same searches, and most have no entry under their own prefix.
        key, prefix_key = (path, f"versions {start} {entry}"), (path, f"prefix {prefix}")
        if prefix_key not in repo.documents:
            repo.documents[prefix_key] = text.find(prefix), text.rfind(prefix)
        if key not in repo.documents:
            first, last = repo.documents[prefix_key]
            offsets = _find_end_offsets(text, entry, max(start, first), min(end, last + len(entry)))
            matches = (version.match(text, offset, offset + _ENTRY_LENGTH) for offset in offsets)
            repo.documents[key] = [match[1] for match in islice(matches, _MAX_ENTRIES) if match and match[1]]
        if repo.documents[key]:
            yield from repo.documents[key]
            return


def _find_end_offsets(text: str, substring: str, start: int, end: int) -> Iterator[int]:
    while (start := text.find(substring, start, end)) >= 0:
        start += len(substring)
        yield start


def _parse_version(version: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", version)[:3]]


def _choose_version(locked: list[str], declared: str) -> str:
    """Return the newest `locked` version in the release series of `declared`, else the newest >= `declared`, or "".

    If `locked` has a single distinct version, return that version.
    """
    if len(set(locked)) == 1:
        return locked[0]
    bound = _parse_version(declared)
    series = bound[:2] if bound[:1] == [0] else bound[:1]
    in_series = [version for version in locked if _parse_version(version)[: len(series)] == series]
    return max(
        in_series or [version for version in locked if _parse_version(version) >= bound], key=_parse_version, default=""
    )
