"""Find the pytest fixtures that an area's tests share."""

import re
from collections import Counter
from collections.abc import Sequence
from heapq import nsmallest

from team_creator.extract.syntax.sampling import hash_path
from team_creator.model.code import Helper
from team_creator.model.paths import is_within
from team_creator.scan.classify import File
from team_creator.scan.file_set import FileSet
from team_creator.scan.repository import Repository

MAX_NAMES = 4
SAMPLE_SIZE = 16
MIN_USERS = 3  # sampled test files that take a fixture
MAX_CANDIDATES = 2
MIN_TEST_SHARE = 0.3  # of the area's test files, below the conftest.py
HEAD_BYTES = 20_000

_FIXTURE = re.compile(r"(?m)^@[\w.]*fixture\b(?P<options>\([^()]*\))?\s*(?:async )?def (?P<name>[a-z]\w*)")
_TEST_NAME = re.compile(r"test_.*\.py|.*_test\.py")
_PARAMETERS = re.compile(r"def test\w*\(([^()]*)\)")


def find_fixtures(repo: Repository, files: FileSet, saved: Sequence[Helper] = ()) -> tuple[Helper, ...]:
    """Return the most used pytest fixtures of the main `conftest.py` in `files`, or `saved` if all still exist."""
    if saved and all(item.names and {*item.names} <= {*_list_fixtures(repo, item.path)} for item in saved):
        return tuple(saved)
    setups = [
        file for file in repo.find_files_by_name("conftest.py") if file.path in files.paths and file.kind != "fixture"
    ]
    tests = [file.path for file in files if _TEST_NAME.fullmatch(file.name)] if setups else []
    for setup in sorted(setups, key=lambda file: -repo.count_files_under(file.directory))[:MAX_CANDIDATES]:
        covered = [path for path in tests if is_within(path, setup.directory)]
        if len(covered) >= MIN_TEST_SHARE * len(tests) and (names := _rank_fixtures(repo, setup, covered)):
            return (Helper(setup.path, names),)
    return ()


def _list_fixtures(repo: Repository, path: str) -> list[str]:
    """Return the names of the pytest fixtures in the file `path`, omitting autouse and renamed fixtures."""
    matches = _FIXTURE.finditer(repo.read_text(path))
    return [match["name"] for match in matches if not re.search("autouse=True|name=", match["options"] or "")]


def _rank_fixtures(repo: Repository, setup: File, tests: Sequence[str]) -> tuple[str, ...]:
    if not (names := _list_fixtures(repo, setup.path)):
        return ()
    user_counts: Counter[str] = Counter()
    for path in nsmallest(SAMPLE_SIZE, tests, key=hash_path):
        parameters = set(re.findall(r"\w+", " ".join(_PARAMETERS.findall(repo.read_head(path, HEAD_BYTES)))))
        user_counts.update(name for name in dict.fromkeys(names) if name in parameters)
    return tuple(name for name, count in user_counts.most_common(MAX_NAMES) if count >= MIN_USERS)
