from team_creator.history.log import Commit
from team_creator.model.plan_state import PlanState
from team_creator.profile.conventions.find import exclude_routine_commits, find_conventions
from tests.support import scan_files

WEEK = 7 * 24 * 3600


def make_change(*paths, subject="Change", signed_off=False):
    """Return the fields of a `Commit` except `time`. A `+` prefix marks one of `paths` as added."""
    added = frozenset(path[1:] for path in paths if path[0] == "+")
    return subject, signed_off, tuple(path.lstrip("+") for path in paths), added


def detect_conventions(root, changes=(), files=None, state=None, interval=WEEK):
    """Return the conventions detected from `files` and the commits `changes` (oldest first) in `root`."""
    commits = tuple(Commit(index * interval, *fields) for index, fields in enumerate(changes))[::-1]
    changed_files = {path: "" for commit in commits for path in commit.paths}
    repo = scan_files(root, {"main.py": ""} | changed_files | (files or {}))
    return find_conventions(repo, exclude_routine_commits(commits), state or PlanState())
