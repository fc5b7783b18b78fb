"""The manifests, task files and tool configuration that a team is derived from, and whether each is readable."""

import re
from collections.abc import Iterable

from team_creator.model.output import CONFIG_FILE
from team_creator.profile.build import Profile
from team_creator.scan.reading import MAX_FILE_BYTES
from team_creator.scan.repository import Repository

_CONFLICT_START = re.compile(r"^<{7} ", re.MULTILINE)
_LOCKFILE = re.compile(r"[.-]lock(?:\.json|\.yaml)?$")


def list_inputs(profile: Profile) -> set[str]:
    """Return the paths of the manifests, lockfiles and other non-document files that `profile` was derived from."""
    files = profile.repo.files
    locations = [package.manager_evidence for package in profile.packages]
    locations += [location for command in profile.commands for location in command.evidence]
    paths = {location.path for location in locations if location}
    declarations = (files.get(technology.uses[0].location.path) for technology in profile.stack if technology.uses)
    paths.update(file.path for file in declarations if file and not file.is_code)
    for package in profile.packages:
        siblings = profile.repo.by_directory.get(package.path, ())
        paths.update(package.manifests, (file.path for file in siblings if _LOCKFILE.search(file.name)))
    return {path for path in paths if path in files and path != CONFIG_FILE and not path.endswith((".md", ".rst"))}


def find_parse_errors(repo: Repository, paths: Iterable[str]) -> dict[str, str]:
    """Map each file in `paths` that exists but cannot be parsed to its parse error message."""
    messages = {diagnostic.path: diagnostic.message for diagnostic in sorted(repo.diagnostics)}
    errors = {}
    for path in sorted(repo.files.keys() & paths):
        text = repo.read_head(path, MAX_FILE_BYTES)
        # Line-based formats such as makefiles parse with conflict markers, and would yield both sides.
        if "<<<<<<< " in text and (marker := _CONFLICT_START.search(text)):
            errors[path] = f"line {text.count('\n', 0, marker.start()) + 1}: unresolved merge conflict"
        # A lockfile's diagnostic reports its size or a rival package manager, not a syntax error.
        elif path in messages and not _LOCKFILE.search(path) and (repo.root / path).exists():
            errors[path] = messages[path]
        elif path.endswith(".json") and not text.strip() and (repo.root / path).exists():
            errors[path] = "invalid JSON: the file is empty"
    return errors
