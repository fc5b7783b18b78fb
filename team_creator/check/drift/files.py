"""Check the integrity of the team's own files, which needs no repository scan."""

from collections.abc import Iterator

from team_creator.check.drift.guard import check_guard
from team_creator.check.drift.recorded import RecordedTeam
from team_creator.check.finding import REGENERATE_FIX, Finding
from team_creator.check.markdown import find_line_number
from team_creator.model.output import LOCK_FILE
from team_creator.write.baseline import reconcile_entries
from team_creator.write.ignored import find_ignore_rules

_CONFLICT_MARKER = "\n<<<<<<< "


def check_team_files(team: RecordedTeam) -> Iterator[Finding]:
    yield from check_guard(team)
    if not team.is_from_this_version:
        message = f"team-creator {team.lock.generator} generated this team; this version's output may differ"
        yield Finding(LOCK_FILE, 1, "other-version", message, REGENERATE_FIX, "notice")
    if team.lock.pending:
        yield Finding(LOCK_FILE, 1, "lock-file", "the last update did not complete", REGENERATE_FIX)
    missing = []
    for path, entry in team.lock.files.items():
        if path in team.files and _CONFLICT_MARKER in (text := f"\n{team.files[path].text}"):
            message, fix = "the file contains git conflict markers", "resolve them, or use `analyze --force`"
            yield Finding(path, find_line_number(text, _CONFLICT_MARKER), "conflict", message, fix)
        elif path not in team.files and entry.base is not None and entry.mode != "hook-entry" and not entry.deleted:
            missing.append(path)
    yield from _report_missing_files(team, missing) if missing else ()


def _report_missing_files(team: RecordedTeam, paths: list[str]) -> Iterator[Finding]:
    """Yield a finding for each of the missing `paths`.

    It is a failure if git ignores the path or no agent file of the same host remains, and otherwise a notice.
    """
    rules, deletable = find_ignore_rules(team.root, paths), reconcile_entries(team.root, team.lock)
    for path in paths:
        if rule := rules.get(path):
            message = "this team file is missing, because git ignores it"
            yield Finding(path, 1, "missing-file", message, f"{rule.remedy}; then {REGENERATE_FIX}")
        elif path in deletable:
            fix = "restore it, or run `team-creator analyze` to record the deletion"
            yield Finding(path, 1, "missing-file", "this team file is missing or unreadable", fix, "notice")
        else:
            yield Finding(path, 1, "missing-file", "this file and all agents of its host are missing", REGENERATE_FIX)
