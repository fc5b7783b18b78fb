"""Find the agents and skills that Claude Code would load from a directory."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from team_creator.check.finding import Finding
from team_creator.check.lint.document import Document, Kind, read_document
from team_creator.check.lint.manifests import ManifestReader
from team_creator.check.target import PROJECT_DIRECTORY
from team_creator.model.base import Value
from team_creator.model.output import LOCK_FILE
from team_creator.model.paths import ROOT, get_basename, get_parent, join_path, make_relative
from team_creator.scan.reading import clear_directory_cache, read_text

MAX_DOCUMENT_BYTES = 2**20

_SKILL_FILE = "SKILL.md"
_FLAT_KINDS: tuple[Kind, ...] = ("agent", "command")

# `standalone` is a directory of agents that users copy into their projects.
CollectionKind = Literal["project", "plugin", "standalone"]


class Collection(Value, frozen=True):
    """Documents that are loaded together, and so share a namespace and a description budget."""

    kind: CollectionKind
    directory: str
    documents: tuple[Document, ...]


def discover_collections(root: Path, subpath: str) -> tuple[list[Collection], list[Finding]]:
    """Return the collections under `root`, and the layout and manifest errors found during discovery."""
    clear_directory_cache()
    finder, manifests = _DocumentFinder(root), ManifestReader(root)
    documents = tuple(finder.find_layout_documents(PROJECT_DIRECTORY, {}, is_plugin=False))
    collections = [Collection("project", PROJECT_DIRECTORY, documents)] if documents else []
    for directory, manifest in manifests.find_plugins():
        documents = tuple(finder.find_layout_documents(directory, manifest, is_plugin=True))
        collections.append(Collection("plugin", directory, documents))
    if not collections and not os.path.lexists(root / LOCK_FILE):
        documents = tuple(finder.find_standalone_documents(subpath))
        collections = [Collection("standalone", ROOT, documents)] if documents else []
    return collections, [*manifests.findings, *finder.findings]


class _DocumentFinder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.findings: list[Finding] = []

    def find_layout_documents(
        self, directory: str, manifest: dict[str, list[str]], is_plugin: bool
    ) -> Iterator[Document]:
        """Yield the agents, commands and skills in the project or plugin `directory`.

        `manifest` overrides the default agent and command paths, and adds skill paths.
        """
        for kind in _FLAT_KINDS:
            for path in self._list_unique_files(manifest.get(f"{kind}s", [join_path(directory, f"{kind}s")])):
                yield from self._read_document(path, kind)
        default, declared = join_path(directory, "skills"), manifest.get("skills", [])
        for path in self._list_unique_files([default, *declared]):
            if get_basename(path) == _SKILL_FILE and not self._is_skill_nested_too_deeply(
                path, default, declared, is_plugin
            ):
                yield from self._read_document(path, "skill")
            elif self._is_misplaced_skill(path, default):
                message, fix = "Claude Code does not load a skill at this path", f"move it to skills/NAME/{_SKILL_FILE}"
                self.findings.append(Finding(path, 1, "skill-layout", message, fix))

    def find_standalone_documents(self, subpath: str) -> Iterator[Document]:
        """Yield the agent and skill documents under `subpath` that are in no standard directory layout.

        If `subpath` is the root, yield only skills and documents with an agent's frontmatter keys, such as
        `description`.
        """
        locations = [name for name in ("agents", "skills") if (self.root / name).is_dir()]
        is_repository = not locations and os.path.lexists(self.root / ".git")
        for path in self._list_unique_files([subpath] if subpath != ROOT else locations or [ROOT]):
            for document in self._read_document(path, "skill" if get_basename(path) == _SKILL_FILE else "agent"):
                if subpath != ROOT or _has_identifying_keys(document, is_deep=is_repository and "/" in path):
                    yield document

    def _is_skill_nested_too_deeply(self, path: str, default: str, declared: list[str], is_plugin: bool) -> bool:
        """Return whether `is_plugin` is true and the skill file `path` is nested too deeply for Claude Code to load.

        A plugin skill's directory must be one of the `declared` directories, or a child of one or of `default`.
        """
        return (
            is_plugin and get_parent(get_parent(path)) not in (default, *declared) and get_parent(path) not in declared
        )

    def _is_misplaced_skill(self, path: str, default: str) -> bool:
        """Return whether `path`, under the skills directory `default`, is a skill definition at an invalid location."""
        names = make_relative(path, default).split("/")
        if len(names) == 1:
            return any("description" in document.keys for document in self._read_document(path, "skill"))
        is_skill_name = get_basename(path).upper() == _SKILL_FILE.upper()
        return is_skill_name and not (self.root / default / names[0] / _SKILL_FILE).is_file()

    def _list_unique_files(self, locations: list[str]) -> dict[str, None]:
        return dict.fromkeys(path for location in locations for path in self._list_markdown_files(location))

    def _list_markdown_files(self, location: str) -> list[str]:
        start = self.root / location
        if not Path(os.path.realpath(start)).is_relative_to(self.root):
            return []
        if not start.is_dir():
            return [location] if os.path.lexists(start) else []
        paths = []
        for directory, subdirectories, names in os.walk(start):
            subdirectories[:] = [name for name in subdirectories if not name.startswith(".") and name != "node_modules"]
            # A skill directory is often a symlink to one that several hosts share.
            names += [f"{name}/{_SKILL_FILE}" for name in subdirectories if _is_linked_skill(Path(directory, name))]
            prefix = Path(directory).relative_to(self.root).as_posix()
            paths += [join_path(prefix, name) for name in names if name.endswith(".md")]
        return sorted(paths)

    def _read_document(self, path: str, kind: Kind) -> Iterator[Document]:
        try:
            text = read_text(self.root, path, MAX_DOCUMENT_BYTES)
        except OSError as error:
            fix = "make it a readable file inside this directory"
            self.findings.append(Finding(path, 1, "unreadable", f"not checked: {error.strerror}", fix, "notice"))
        else:
            yield read_document(path, kind, text)


def _is_linked_skill(directory: Path) -> bool:
    return directory.is_symlink() and os.path.lexists(directory / _SKILL_FILE)


def _has_identifying_keys(document: Document, is_deep: bool) -> bool:
    """Return whether `document` is a skill or has an agent's `name` and `description` keys.

    With `is_deep`, also require a `tools` key, because web pages have similar frontmatter.
    """
    header = document.text.partition("\n---\n")[0]
    is_agent = all(f"\n{key}:" in header for key in ("name", "description"))
    if is_deep and not (is_agent and "\ntools:" in header):
        return False
    return document.kind == "skill" or (is_agent and "---" in document.text)
