"""A guard, policy or hook that is not ours."""

from collections.abc import Iterator

from team_creator.check.drift.recorded import Recorded, TeamFile
from team_creator.check.finding import REGENERATE, Finding, failure_if
from team_creator.check.lint.document import Document, read_document
from team_creator.check.markdown import line_of
from team_creator.errors import InputError
from team_creator.model.output import CONFIG_FILE, GUARD_FILE
from team_creator.model.paths import basename, parent
from team_creator.render.guard import guard_script
from team_creator.write.parts import find_part
from team_creator.write.recorded import recorded_entries
from team_creator.write.text import digest, plain, text_of

_RESTORE = f"run `team-creator analyze --force`; what the guard permits is set in {CONFIG_FILE}"


def guard_faults(team: Recorded) -> Iterator[Finding]:
    for path, entry in recorded_entries(team.root, team.lock).items():
        file = team.files.get(path)
        if entry.mode != "hook-entry" and basename(parent(path)) != "hooks":
            continue
        if file is None:
            is_foreign = (team.root / path).exists() and not (entry.digest or entry.base)
            fault = "is not the one that team-creator writes" if is_foreign else "is missing"
            yield Finding(path, 1, "guard-differs", f"this file of the guard {fault}", _RESTORE)
        elif entry.mode == "hook-entry":
            yield from _hook_entry(file)
        elif digest(file.text) != entry.digest:
            yield Finding(path, 1, "guard-differs", "this file of the guard was changed by hand", _RESTORE)
        elif basename(path) == basename(GUARD_FILE) and plain(file.text) != guard_script():
            message = "the guard is not the one that this version of team-creator writes"
            yield Finding(path, 1, "guard-differs", message, REGENERATE, failure_if(team.is_from_this_version))
    for file in team.files.values():
        if file.entry.agent and _lost_its_hook(file):
            fix = f"run `team-creator analyze --force --only {file.entry.agent}`, or use `--no-guard`"
            yield Finding(
                file.path,
                line_of(file.text, "hooks:"),
                "guard-differs",
                "this agent's frontmatter no longer calls the guard as it did",
                fix,
            )


def _lost_its_hook(file: TeamFile) -> bool:
    """The user may add hooks, and have the file formatted, but not change ours."""
    base = text_of(file.entry.base or ())
    if GUARD_FILE not in base or plain(file.text) == base:
        return False
    ours, theirs = (read_document(file.path, "agent", text) for text in (base, file.text))
    return not theirs.fault and any(entry not in _hooks(theirs) for entry in _hooks(ours))


def _hooks(agent: Document) -> list[object]:
    events = agent.keys.get("hooks")
    entries = events.get("PreToolUse") if isinstance(events, dict) else None
    return entries if isinstance(entries, list) else []


def _hook_entry(file: TeamFile) -> Iterator[Finding]:
    ours = text_of(file.entry.base or ())
    try:
        found = find_part("hook-entry", file.text.encode(), [ours])
    except InputError as error:
        yield Finding(file.path, 1, "guard-differs", f"the guard's entry cannot load: {error}", "mend the file")
        return
    if found != ours:
        message = f"the guard's entry {'was changed' if found else 'is missing'}"
        yield Finding(file.path, line_of(file.text, GUARD_FILE), "guard-differs", message, _RESTORE)
