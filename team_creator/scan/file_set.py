"""A subset of a repository's files, with cached indexes and counts."""

from collections import Counter
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from team_creator.scan.classify import File


class FileSet(tuple[File, ...]):
    @cached_property
    def by_directory(self) -> dict[str, list[File]]:
        """The files grouped by their parent directory."""
        index: dict[str, list[File]] = {}
        for directory, run in groupby(self, attrgetter("directory")):  # sorted paths give long runs of one directory
            index.setdefault(directory, []).extend(run)
        return index

    @cached_property
    def directory_counts(self) -> Counter[str]:
        return Counter({directory: len(files) for directory, files in self.by_directory.items()})

    @cached_property
    def language_counts(self) -> Counter[str]:
        return Counter(map(attrgetter("language"), self))

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(map(attrgetter("path"), self))
