"""The indexes that the planning of every agent shares."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from team_creator.hook.patterns import matches_pattern
from team_creator.model.base import Value
from team_creator.model.code import Registry
from team_creator.model.commands import Command, Generated
from team_creator.model.conventions import HistoryRule
from team_creator.model.paths import (
    ROOT,
    find_common_directory,
    find_nearest_ancestor,
    get_pattern_directory,
    make_directory_pattern,
    make_file_pattern,
)
from team_creator.model.plan_state import Area, PlanState
from team_creator.plan.history_rules import select_history_rules
from team_creator.plan.ownership_index import OwnershipIndex
from team_creator.plan.roles import SUPPORT_ROLES
from team_creator.profile.build import Profile
from team_creator.scan.classify import File
from team_creator.scan.file_set import FileSet
from team_creator.scan.repository import Repository

# A pattern with a smaller share of an area's files does not describe it.
_MIN_MAIN_SHARE = 0.05
# A role is told about a pattern only if it owns this share of its files.
_MIN_OWNED_SHARE = 0.1
_MAX_TRANSLATION_DIRECTORIES = 3
_FORBIDDEN_COMMAND = re.compile(r"(?i)(?:not|never|n.t) run `([^`]+ [^`]+)`")
_BINARY_SUFFIXES = (".mo", ".png", ".wasm")  # no agent would edit these


class Work(Value, frozen=True):
    """The files of one builder, with their counts by package."""

    files: FileSet  # its source code, or else its tests, or else all of `owned`
    owned: FileSet
    packages: Counter[str]
    patterns: tuple[str, ...]  # the one that matches most of `files` first
    main_paths: tuple[str, ...]  # of the patterns that match a large share of `files`; empty if it owns the root


class Context:
    def __init__(
        self,
        profile: Profile,
        code: FileSet,
        areas: Sequence[Area],
        ownership: OwnershipIndex,
        project: str,
        names: dict[str, str],
        memory: PlanState,
        read_only: bool,
    ) -> None:
        self.profile = profile
        self.code = code
        self.areas = {area.role: area for area in areas}
        self.ownership = ownership
        self.project = project
        self.names = names  # each role's agent name
        self.memory = memory
        self.read_only = read_only
        self._owners: dict[str, Counter[str]] = {}
        self.work = {role: self._build_work(role) for role in self.areas}

    def _select_main_files(self, role: str, groups: list[list[File]]) -> list[list[File]]:
        """Return each of `groups` reduced to the main files of `role`, such as source code or deployment files."""
        if role == "infrastructure":
            selected = [[file for file in group if _is_deployed_file(file)] for group in groups]
        elif role == "docs":
            return groups
        else:
            code = self.code.paths
            selected = [[file for file in group if file.path in code] for group in groups]
            if not any(selected):
                selected = [[file for file in group if file.is_code and file.kind == "test"] for group in groups]
        return selected if any(selected) else groups

    def _build_work(self, role: str) -> Work:
        rule_files = [(rule.pattern, group) for rule, group in self.ownership.runs if rule.role == role]
        groups = [group for _, group in rule_files]
        main_files = self._select_main_files(role, groups)
        files, owned = FileSet(chain(*main_files)), FileSet(chain(*groups))
        package_paths = {package.path for package in self.profile.packages}
        packages: Counter[str] = Counter()
        for directory, count in files.directory_counts.items():
            packages[find_nearest_ancestor(directory, package_paths) or ROOT] += count
        match_counts: Counter[str] = Counter()
        for (pattern, _), group in zip(rule_files, main_files, strict=True):
            match_counts[pattern] += len(group)
        patterns = [rule.pattern for rule in self.ownership.rules if rule.role == role]
        patterns.sort(key=lambda pattern: (_is_hidden_pattern(pattern), -match_counts[pattern]))
        main_patterns = [
            pattern
            for pattern in patterns
            if match_counts[pattern] >= _MIN_MAIN_SHARE * len(files)
            and not _is_hidden_pattern(pattern)
            and not pattern.startswith("/*.")
        ]
        paths = (
            [] if "/**" in patterns[:1] else [_get_pattern_path(pattern) for pattern in main_patterns or patterns[:1]]
        )
        return Work(files, owned, packages, tuple(patterns), tuple(filter(None, paths)))

    @cached_property
    def commands(self) -> list[Command]:
        """The repository's commands, without the detected ones that a quoted prohibition tells agents not to run."""
        texts = (item.text for item in self.profile.conventions.instructions if item.kind == "prohibition")
        prefixes = tuple(match[1] + end for text in texts if (match := _FORBIDDEN_COMMAND.search(text)) for end in " :")
        return [
            command
            for command in self.profile.commands
            if command.is_configured or not f"{command.run} ".startswith(prefixes)
        ]

    @cached_property
    def product_languages(self) -> set[str]:
        """The languages that make up a substantial share of an area other than infrastructure and docs."""
        file_sets = (work.files for role, work in self.work.items() if role not in SUPPORT_ROLES)
        return {
            language
            for files in file_sets
            for language, count in files.language_counts.items()
            if count >= _MIN_MAIN_SHARE * len(files)
        }

    @cached_property
    def imports(self) -> Counter[tuple[str, str]]:
        """The number of imports between roles, keyed by (importing role, imported role)."""
        repo, get_owner = self.profile.repo, self.ownership.get_owner
        counts: Counter[tuple[str, str]] = Counter()
        for edge in self.profile.edges:
            target_files = repo.by_directory.get(edge.target)
            source, target = (
                get_owner(edge.source.path),
                get_owner(target_files[0].path if target_files else edge.target),
            )
            if source and target and source != target and repo.files[edge.source.path].kind == "source":
                counts[source, target] += 1
        package_roles = {path: role for role in reversed(self.areas) for path in self.work[role].packages}
        for package in self.profile.packages:
            for used in package.uses:
                if (
                    package.path in package_roles
                    and used in package_roles
                    and package_roles[package.path] != package_roles[used]
                ):
                    counts[package_roles[package.path], package_roles[used]] += 1
        return counts

    def count_owners(self, pattern: str) -> Counter[str]:
        """Count the files that match `pattern` by owner role."""
        if pattern not in self._owners:
            self._owners[pattern] = Counter(
                self.ownership.get_owner(file.path) for file in self.profile.repo.find_files_by_pattern(pattern)
            )
        return self._owners[pattern]

    def owns_min_file_share(self, role: str, pattern: str) -> bool:
        roles = self.count_owners(pattern)
        return roles[role] > 0 and roles[role] >= _MIN_OWNED_SHARE * roles.total()

    def select_rules(self, registries: Sequence[Registry], role: str = "") -> tuple[HistoryRule, ...]:
        """Return the co-change rules that `registries` do not duplicate. If `role` is given, return only its rules."""
        directories = {make_file_pattern(registry.folder) for registry in registries}
        registry_files = {make_file_pattern(registry.where.path) for registry in registries}
        rules = (
            rule
            for rule in self.rules
            if not (rule.on_add and (rule.partner in registry_files or rule.trigger.rpartition("/")[0] in directories))
        )
        return tuple(rule for rule in rules if not role or self.owns_min_file_share(role, rule.trigger))

    @cached_property
    def rules(self) -> list[HistoryRule]:
        return select_history_rules(self.profile)

    @cached_property
    def generated(self) -> list[Generated]:
        """The declared generated-file entries that the repository's agent instructions do not already mention.

        Entries with a command sort first, then entries with a source.
        """
        lines = [line for line in self.profile.conventions.loaded_text.splitlines() if "generat" in line.lower()]
        stated = {token.rstrip("/*.") for line in lines for token in re.findall(r"[\w.*/-]+", line)}
        entries = [item for item in self.profile.generated if item.declared and item.pattern.strip("/*") not in stated]
        entries = [entry for entry in entries if not entry.pattern.endswith(_BINARY_SUFFIXES)]
        return sorted(
            _merge_translations(self.profile.repo, entries), key=lambda entry: (not entry.run, not entry.source)
        )


def _merge_translations(repo: Repository, entries: Sequence[Generated]) -> Iterator[Generated]:
    """Yield `entries`, merging translation entries into one pattern if they exceed _MAX_TRANSLATION_DIRECTORIES."""
    by_source = defaultdict(list)
    for entry in entries:
        if not entry.translated:
            yield entry
        elif files := repo.find_files_by_pattern(entry.pattern):
            # A source pattern that also matches translations would exempt them, and a distant one is not the only one.
            is_nearby = entry.source.split("/")[1:2] == files[-1].path.split("/")[:1]
            source = entry.source if is_nearby and not matches_pattern(entry.source, files[-1].path) else ""
            by_source[source, files[-1].path.partition("/")[0]].append(
                (replace(entry, source=source), files[-1].suffix)
            )
    for pairs in by_source.values():
        group, suffix = [entry for entry, _ in pairs], pairs[0][1]
        directories = {f"{get_pattern_directory(entry.pattern)}/" for entry in group}
        if len(directories) > _MAX_TRANSLATION_DIRECTORIES:
            group = [
                replace(group[0], pattern=f"{make_directory_pattern(find_common_directory(directories))}/*{suffix}")
            ]
        yield from group


def _is_deployed_file(file: File) -> bool:
    return file.kind == "source" and not file.path.startswith(("test/", "tests/"))


def _is_hidden_pattern(pattern: str) -> bool:
    """Return whether `pattern` starts with a hidden top-level name and is outside a `workflows` directory."""
    return pattern.startswith("/.") and "/workflows/" not in pattern


def _get_pattern_path(pattern: str) -> str:
    return pattern.removeprefix("/").removesuffix("**").removesuffix("/")
