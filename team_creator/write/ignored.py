"""Find the gitignore rules that would leave generated files out of a commit."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from team_creator.model.base import Location, Value
from team_creator.scan.git import GitError, find_work_tree, run_git

_VERBOSE_LINE = re.compile(r"^(.+?):(\d+):([^!].*)\t(.+)$", re.MULTILINE)  # a `!` pattern re-includes the path


class IgnoreRule(Value, frozen=True):
    location: Location
    pattern: str

    @property
    def remedy(self) -> str:
        example = ", such as `.claude/settings.local.json`" if ".claude" in self.pattern else ""
        return f"delete `{self.pattern}` at {self.location}, or narrow it to personal files{example}"


def find_ignore_rules(root: Path, paths: Iterable[str]) -> dict[str, IgnoreRule]:
    """Map each of `paths` that git ignores to the rule that matches it."""
    # git rejects a path that passes through a symlink.
    by_real_path = {os.path.relpath(os.path.realpath(root / path), root).replace(os.sep, "/"): path for path in paths}
    arguments = [path for path in by_real_path if not path.startswith("../")]
    try:
        output = (
            run_git(root, "check-ignore", "--verbose", "--", *arguments) if arguments and find_work_tree(root) else ""
        )
    except GitError:  # also raised when no path is ignored
        return {}
    return {
        by_real_path[path]: IgnoreRule(Location(source, int(line)), pattern)
        for source, line, pattern, path in _VERBOSE_LINE.findall(output)
        if path in by_real_path
    }


def warn_of_ignored_files(root: Path, paths: Iterable[str]) -> list[str]:
    """Return one warning for each gitignore rule in `root` that matches any of `paths`."""
    by_rule: dict[IgnoreRule, list[str]] = {}
    for path, rule in find_ignore_rules(root, paths).items():
        by_rule.setdefault(rule, []).append(path)
    return [
        f"git ignores {first}{f' and {len(rest)} more team files' if rest else ''}, "
        f"so a clone will lack {'them' if rest else 'it'} and fail `check`: {rule.remedy}"
        for rule, (first, *rest) in by_rule.items()
    ]
