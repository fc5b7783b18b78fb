"""Search file headers for generated-code markers: likely paths, then a sample per directory, then each hit's peers."""

import re
from collections import defaultdict
from collections.abc import Iterable

from team_creator.model.paths import get_parent
from team_creator.profile.generated.evidence import EvidenceByPath
from team_creator.profile.generated.markers import HEADER_BYTES, is_hand_maintained, parse_marker
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

MAX_SAMPLED = 900
MAX_EXPANSION_READS = 3000  # additional reads among the peers of marked files
# If this many files with one suffix in a directory are all marked, the rest are assumed to be marked too.
GROUP_SAMPLE_SIZE = 40
MAX_FULLY_READ_GROUP = 200  # up to this size all are read, since hand-written files may lie among them

_LIKELY_NAME = re.compile(
    r"gen(?!t|er[ai][lc])|mock|schema|proto|_string\.|[Ss]napshot|types?\.|\.d\.|bindings|tables?\.|api\."
    r"|[._](?:pb|connect|sql|grpc|templ)\.(?:go|[jt]s)|db\.go|output\.css"
)
_LIKELY_DIRECTORY = re.compile(r"(?:gen|generated|mocks?|proto|pb|api|client|sdk|types|graphql)$")
_LIKELY_SAMPLE_SIZE = 8  # files per suffix in a likely directory
# A generator's template contains the marker for its output, but is written by hand.
_TEMPLATE_PATH = re.compile(
    r"templates?/|\.(?:j2|jinja2?|erb|ejs|hbs|mustache|liquid|njk|twig)$|[._](?:tmpl|template)\b|boilerplate"
)
_SKIPPED_FORMATS = ("CSV", "SVG", "Gettext", "Jupyter Notebook")


class _MarkerSearch:
    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.evidence: EvidenceByPath = {}
        self.read_paths: set[str] = set()
        self.editable_paths: set[str] = set()

    def group_by_suffix(self, directory: str) -> dict[str, list[File]]:
        groups = defaultdict(list)
        for file in filter(_may_have_marker, self.repo.by_directory[directory]):
            groups[file.suffix].append(file)
        return groups

    def check_file(self, file: File) -> bool:
        """Record the generated-file marker in the header of `file`. Return True only if a new marker was found."""
        if file.path in self.read_paths or not _may_have_marker(file):
            return False
        self.read_paths.add(file.path)
        head = self.repo.read_head(file.path, HEADER_BYTES)
        evidence = parse_marker(file.path, head)
        if file.kind == "generated" and not evidence and is_hand_maintained(head):
            self.editable_paths.add(file.path)
        if evidence and (file.kind == "generated" or file.suffix == ".css" or not _TEMPLATE_PATH.search(file.path)):
            self.evidence[file.path] = evidence
        return file.path in self.evidence

    def search_related_files(self, hits: list[File]) -> None:
        """Search for markers in files related to `hits` by directory and suffix or by name, and append new hits."""
        visited_groups: set[tuple[str, str]] = set()
        visited_names: set[str] = set()
        read_limit = len(self.read_paths) + MAX_EXPANSION_READS
        for hit in hits:  # `hits` is a work queue: newly found files are appended
            if (hit.directory, hit.suffix) not in visited_groups and len(self.read_paths) < read_limit:
                visited_groups.add((hit.directory, hit.suffix))
                hits += self._check_group(self.group_by_suffix(hit.directory)[hit.suffix])
                hits += filter(self.check_file, self._sample_subdirectories(hit))
            if hit.name not in visited_names and len(self.read_paths) < read_limit:
                visited_names.add(hit.name)
                hits += self._check_group(self.repo.by_name[hit.name], extrapolate=False)

    def _sample_subdirectories(self, hit: File) -> list[File]:
        """Return a sample of files with the suffix of `hit`, at most one per directory under `hit.directory`."""
        files = self.repo.list_files_under(hit.directory)
        by_directory = {file.directory: file for file in files[:MAX_EXPANSION_READS] if file.suffix == hit.suffix}
        return _sample_items_evenly(list(by_directory.values()), _LIKELY_SAMPLE_SIZE)

    def _check_group(self, group: list[File], extrapolate: bool = True) -> list[File]:
        sample = _sample_items_evenly(group, GROUP_SAMPLE_SIZE)
        hits = [file for file in sample if self.check_file(file)]
        markers = [self.evidence[file.path] for file in sample if file.path in self.evidence]
        if extrapolate and len(markers) == GROUP_SAMPLE_SIZE and len(group) > MAX_FULLY_READ_GROUP:
            self.evidence |= {file.path: markers[0] for file in group if file.path not in self.read_paths}
        elif extrapolate or len(markers) > 1:
            hits += [file for file in group[:MAX_EXPANSION_READS] if self.check_file(file)]
        return hits


def _may_have_marker(file: File) -> bool:
    is_text = file.language not in _SKIPPED_FORMATS and (file.language or file.suffix in ("", ".txt", ".rd", ".bazel"))
    is_scaffold = file.name.endswith(("ignore", "Pluginfile"))  # created by a generator, then maintained by hand
    return bool(is_text) and not is_scaffold and file.kind in ("source", "test", "docs", "generated")


def _sample_items_evenly[Item](items: list[Item], count: int) -> list[Item]:
    """Return at most `count` evenly spaced elements of `items`."""
    return items if len(items) <= count else [items[index * len(items) // count] for index in range(count)]


def find_marked_files(repo: Repository, candidate_paths: Iterable[str]) -> tuple[EvidenceByPath, set[str]]:
    """Return the evidence for files with a generated-file header, and the paths whose header says hand-maintained.

    The number of files read is limited, and `candidate_paths` are read first.
    """
    search = _MarkerSearch(repo)
    likely_directories = dict.fromkeys(filter(_LIKELY_DIRECTORY.search, repo.by_directory))
    directories = likely_directories | dict.fromkeys(_sample_items_evenly(list(repo.by_directory), MAX_SAMPLED))
    groups = [group for directory in directories for group in search.group_by_suffix(directory).values()]
    candidates = sorted(candidate_paths)
    if len(candidates) > MAX_SAMPLED:  # one per directory leaves reads for the other files; a hit finds its peers
        candidates = _sample_items_evenly(list({get_parent(path): path for path in candidates}.values()), MAX_SAMPLED)
    hits = [repo.files[path] for path in candidates if search.check_file(repo.files[path])]
    likely_groups = [group for group in groups if group[0].directory in likely_directories]
    named = [file for file in repo.files.values() if file.kind == "generated"]
    unconfirmed = {file.directory: file for file in named if (file.path, "generated") not in repo.attributes}
    rounds = (
        (_sample_items_evenly(list(unconfirmed.values()), MAX_SAMPLED // 8), MAX_SAMPLED),
        (named, MAX_SAMPLED // 4),
        ([file for group in groups for file in group if _LIKELY_NAME.search(file.name)], MAX_SAMPLED // 3),
        (
            [file for group in likely_groups for file in _sample_items_evenly(group, _LIKELY_SAMPLE_SIZE)],
            MAX_SAMPLED // 2,
        ),
        ([group[len(group) // 2] for group in groups], MAX_SAMPLED),
        ([file for group in groups for file in group if file.kind == "source"], MAX_SAMPLED),
    )
    for files, read_limit in rounds:
        unread = [file for file in files if file.path not in search.read_paths]
        hits += filter(search.check_file, _sample_items_evenly(unread, max(0, read_limit - len(search.read_paths))))
    if any(hit.kind == "test" and "mock" not in hit.path for hit in hits):  # most repositories generate no tests
        tests = [file for group in groups for file in group if file.kind == "test"]
        hits += filter(search.check_file, _sample_items_evenly(tests, MAX_SAMPLED // 6))
    search.search_related_files(hits)
    return search.evidence, search.editable_paths
