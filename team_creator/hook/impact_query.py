"""Answer which tests and commands a change requires, and which other files must change with it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from team_creator.hook.impact_changes import ChangeSet, list_staged_changes
from team_creator.hook.impact_commands import is_within_directory, plan_commands
from team_creator.hook.impact_companions import find_companions
from team_creator.hook.impact_policy import FileReason
from team_creator.hook.impact_project import Project, get_suffix
from team_creator.hook.impact_ranking import Ranking
from team_creator.hook.ownership import find_owner

_DOCUMENT_SUFFIXES = (".md", ".mdx", ".rst", ".adoc", ".txt", "")


def build_change_set(project: Project, paths: Iterable[str]) -> ChangeSet:
    """Convert `paths` to a change set. Directories expand to their files, and files not in HEAD are marked as added."""
    staged, files = list_staged_changes(project.root, project.head), []
    for path in paths:
        is_directory = os.path.isdir(os.path.join(project.root, path))
        files += [file for file in project.files if is_within_directory(file, path)] if is_directory else [path]
    return {path: staged.get(path, path not in project.tracked) for path in files}


class Impact:
    """The consequences of `changes` in `project`."""

    def __init__(self, project: Project, changes: ChangeSet) -> None:
        self._project, self.changes = project, changes
        paths = [path for path in changes if not path.startswith((".claude/", ".team-creator"))]
        self._changed_tests = [path for path in paths if project.is_test(path) and project.has_file(path)]
        sources = [path for path in paths if not project.is_test(path) and get_suffix(path) not in _DOCUMENT_SUFFIXES]
        self._ranking = Ranking(project, sources)
        self.commands = plan_commands(project, self._ranking, paths)
        self.companions = find_companions(project, changes)

    def list_tests(self) -> list[FileReason]:
        selected = {path for command in self.commands if command.form["kind"] == "test" for path in command.targets}
        changed: list[FileReason] = [{"path": path, "reason": "is changed"} for path in self._changed_tests]
        return changed + [test for test in self._ranking.explain_tests(selected) if test["path"] not in self.changes]

    def build_report(self) -> dict[str, Any]:
        """Return the JSON-compatible impact report that `impact --json` prints."""
        owners = (find_owner(self._project.policy["ownership"], path) for path in self.changes)
        commands = [
            {
                "kind": command.form["kind"],
                "run": command.run,
                "cwd": command.form["cwd"],
                "required": command.is_required,
                "writes": command.writes,
                "duration": command.duration,
                "label": command.form["label"],
                "remark": command.form["remark"],
            }
            for command in self.commands
        ]
        return {
            "version": 1,
            "paths": list(self.changes),
            "agents": list(dict.fromkeys(filter(None, owners))),
            "tests": self.list_tests(),
            "companions": self.companions,
            "commands": commands,
        }
