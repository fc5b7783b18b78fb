"""Resolve paths to agents, using the lock file's ownership rules and the hook's pattern matching."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from team_creator.errors import InputError
from team_creator.hook.impact_changes import list_changes
from team_creator.hook.ownership import build_ownership_map, find_owner
from team_creator.hook.paths import make_project_relative
from team_creator.hook.patterns import get_literal_prefix, matches_pattern
from team_creator.model.base import Value
from team_creator.model.output import LOCK_FILE
from team_creator.model.paths import ROOT, is_within, list_ancestors
from team_creator.route.frames import parse_frames
from team_creator.route.locate import locate_frames
from team_creator.scan.git import GitError, find_work_tree
from team_creator.scan.listing import list_files
from team_creator.write.lock import require_lock


class Route(Value, frozen=True):
    path: str  # relative to the team's root; a directory ends in a slash
    agent: str | None
    line: int | None = None
    generated: bool = False
    ambiguous: bool = False  # the frame matches other files equally well


def find_team_root(*starts: Path) -> Path:
    """Search each directory in `starts` and its ancestors in order, and return the first that has a lock file."""
    for start in map(Path.resolve, starts):
        for directory in (start, *start.parents):
            if os.path.lexists(directory / LOCK_FILE):
                return directory
    raise InputError(f"no {LOCK_FILE} in {starts[0]} or above it: run `team-creator analyze` first")


class Router:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        lock = require_lock(self.root)
        self._generated_patterns = [record.pattern for record in lock.generated]
        # Indexed by literal directory prefix, so that a path is tested only against rules that can match it.
        self._rules_by_prefix: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
        for index, rule in enumerate(lock.ownership):
            start = get_literal_prefix(rule.pattern) if rule.pattern.startswith("/") else ""
            self._rules_by_prefix[start or ROOT].append((index, rule.pattern, rule.agent))

    def find_owner(self, path: str) -> str | None:
        rules = sorted(rule for directory in list_ancestors(path) for rule in self._rules_by_prefix.get(directory, ()))
        return find_owner(build_ownership_map((pattern, agent) for _, pattern, agent in rules), path)

    def _make_route(self, path: str, line: int | None = None, ambiguous: bool = False) -> Route:
        generated = any(matches_pattern(pattern, path) for pattern in self._generated_patterns)
        return Route(path, self.find_owner(path), line, generated, ambiguous)

    def route_paths(self, arguments: Sequence[Path]) -> list[Route]:
        """Return the owning agent's route for each path in `arguments`.

        A directory gets one route per owner. The paths need not exist.
        """
        paths = list(dict.fromkeys(map(self._make_relative, arguments)))
        directories = {path for path in paths if os.path.isdir(self.root / path)}
        files = list_files(self.root).paths if directories else []
        routes = []
        for path in paths:
            if path in directories:
                agents = sorted({agent for file in files if is_within(file, path) and (agent := self.find_owner(file))})
                owners: Sequence[str | None] = agents or [self.find_owner(f"{path}/_")]
                routes += [Route(f"{path}/", agent) for agent in owners]
            else:
                routes.append(self._make_route(path))
        return routes

    def _make_relative(self, argument: Path) -> str:
        # Git and team-creator print root-relative paths from any working directory, so accept those too.
        is_root_relative = not os.path.lexists(argument) and os.path.lexists(self.root / argument)
        path = make_project_relative(
            str(self.root), os.path.realpath(self.root / argument if is_root_relative else argument)
        )
        if path is None:
            raise InputError(f"{argument} is outside {self.root}")
        return path

    def route_diff(self, revision: str) -> list[Route]:
        if not find_work_tree(self.root):
            raise InputError(f"--diff needs a git repository, and {self.root} is not in one")
        try:
            return [self._make_route(path) for path in list_changes(str(self.root), revision)]
        except GitError as error:
            raise InputError(f"--diff: {error}") from error

    def route_trace(self, trace: str) -> list[Route]:
        """Return a route for each frame of `trace` that is in the repository, innermost first."""
        frames = parse_frames(trace)
        if not frames:
            raise InputError("no stack frame with a file name in the input; pass a stack trace, paths or --diff REF")
        located = locate_frames(frames, self.root, list_files(self.root).paths)
        routes = (self._make_route(file, frame.line, len(files) > 1) for frame, files in located for file in files)
        return list(dict.fromkeys(routes))


def list_agents(routes: Iterable[Route]) -> list[str]:
    """Return the unique agents of `routes` in order of first appearance."""
    return list(dict.fromkeys(route.agent for route in routes if route.agent))
