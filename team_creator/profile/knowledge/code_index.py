"""An index of a profile's definitions and imports by file, which parses files outside the sample on demand."""

from collections import defaultdict
from functools import cached_property

from team_creator.extract.syntax.reader import SHALLOW_LIMITS, read_module
from team_creator.hook.patterns import matches_pattern
from team_creator.model.code import Definition, DefinitionKind, ImportEdge
from team_creator.profile.build import Profile
from team_creator.profile.imports.resolve import ImportResolver


class CodeIndex:
    def __init__(self, profile: Profile) -> None:
        self.profile, self.repo = profile, profile.repo
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        for definition in profile.definitions:
            self.definitions[definition.location.path].append(definition)
        self._edges: dict[str, list[ImportEdge]] = {path: [] for path in profile.modules}
        for edge in profile.edges:
            self._edges[edge.source.path].append(edge)

    @cached_property
    def _resolver(self) -> ImportResolver:
        return ImportResolver(self.repo, self.profile.packages, self.profile.modules)

    def get_edges(self, path: str) -> list[ImportEdge]:
        """Return the first-party imports of the file `path`, parsing the file if its imports are not cached."""
        if path not in self._edges:
            module = read_module(self.repo, self.repo.files[path], SHALLOW_LIMITS)
            self._edges[path] = self._resolver.resolve_edges(module) if module else []
        return self._edges[path]

    def get_kinds(self, path: str) -> set[DefinitionKind]:
        """Return the definition kinds that the profile records for `path`, without parsing the file."""
        return {definition.kind for definition in self.definitions.get(path, ())}

    def is_generated(self, path: str) -> bool:
        file = self.repo.files.get(path)
        if file and file.kind in ("generated", "vendored"):
            return True
        return any(matches_pattern(generated.pattern, path) for generated in self.profile.generated)
