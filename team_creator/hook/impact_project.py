"""The state of a checkout that one impact query reads."""

from __future__ import annotations

import os
import re
import zlib
from contextlib import closing
from functools import cached_property

from team_creator.hook.git import GitProcess, run_git, split_git_paths
from team_creator.hook.impact_changes import ChangeSet, resolve_commit
from team_creator.hook.impact_history import load_history
from team_creator.hook.impact_policy import ImpactPolicy
from team_creator.hook.impact_references import MAX_SCANNED_BYTES, load_references
from team_creator.hook.impact_storage import read_project_file
from team_creator.hook.patterns import matches_pattern
from team_creator.hook.storage import find_storage_directory


def get_suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


class Project:
    """The files, history and tests under the resolved directory `root`."""

    def __init__(self, root: str, policy: ImpactPolicy) -> None:
        self.root, self.policy = root, policy
        self._code_suffixes = set(policy["code_suffixes"].split())
        self._test_name, self._test_path = re.compile(policy["test_name"]), re.compile(policy["test_path"])
        self._data_directory = re.compile(rf"(?:^|/)(?:{policy['data_directory']})/")
        with closing(GitProcess(root, "ls-files", "-z", "--others", "--exclude-standard")) as untracked:
            self.head = resolve_commit(root, "HEAD")
            self.tracked = set(split_git_paths(run_git(root, "ls-files", "-z")))
            self.files = sorted(self.tracked.union(split_git_paths(untracked.read_output())))

    def _get_cache_path(self, name: str) -> str:
        """Return this project's path for the cache file `name`, or "" if no storage directory is available.

        The path is specific to the project, because one checkout can contain several projects.
        """
        directory = find_storage_directory(os.path.join(self.root, name))
        return os.path.join(directory, f"{name}-{zlib.crc32(os.fsencode(self.root)):x}.json") if directory else ""

    @cached_property
    def history(self) -> list[ChangeSet]:
        return load_history(self.root, self.head, self._get_cache_path("history")) if self.head else []

    @cached_property
    def tests(self) -> list[str]:
        return list(filter(self.is_test, self.files))

    @cached_property
    def references(self) -> dict[str, tuple[str, str]]:
        return load_references(self.root, self.tests, self._get_cache_path("references"))

    def is_test(self, path: str) -> bool:
        is_named = self._test_name.fullmatch(path.rpartition("/")[2]) or self._test_path.search(path)
        return bool(is_named) and self.is_code(path) and not self._is_product_module(path)

    def _is_product_module(self, path: str) -> bool:
        """Return whether `path` is a Python product module with a test's name, such as a library's `test_client.py`."""
        is_in_product = path.endswith(".py") and "test" not in os.path.dirname(path)
        content = self.read_file(path) if is_in_product else b""
        return b"def " in content and not re.search(rb"\bdef test|\bclass \w+\(.*Test|\bpytest\b", content)

    def is_code(self, path: str) -> bool:
        """Return whether `path` is first-party code, excluding the hook scripts that team-creator generates."""
        is_foreign = path.startswith(".claude/") or self._data_directory.search(path)
        return get_suffix(path) in self._code_suffixes and not is_foreign

    def is_generated(self, path: str) -> bool:
        return any(matches_pattern(pattern, path) for pattern in self.policy["generated"])

    def has_file(self, path: str) -> bool:
        return os.path.isfile(os.path.join(self.root, path))

    def read_file(self, path: str) -> bytes:
        return read_project_file(self.root, path, MAX_SCANNED_BYTES)
