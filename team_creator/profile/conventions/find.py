"""Combine the convention detectors, and define which files and commits history mining considers."""

import re
from collections.abc import Iterable, Sequence

from team_creator.ecosystem_specs import list_manifest_formats
from team_creator.history.candidates import FileFilters
from team_creator.history.log import Commit
from team_creator.history.rules import mine_rules
from team_creator.model.conventions import Guide, Instruction, RepositoryConventions
from team_creator.model.plan_state import PlanState
from team_creator.profile.conventions.ai_policy import find_ai_ban
from team_creator.profile.conventions.changelogs import find_changelog_convention, find_changelog_patterns, is_changelog
from team_creator.profile.conventions.commits import find_commit_conventions
from team_creator.profile.conventions.guides import find_guides, read_loaded_text
from team_creator.profile.conventions.heuristics import load_heuristics
from team_creator.profile.conventions.lint_rules import find_lint_instructions
from team_creator.profile.conventions.parallel_files import find_parallel_files
from team_creator.profile.conventions.requirements import find_requirements
from team_creator.profile.conventions.sections import find_guide_instructions
from team_creator.profile.conventions.suite_formats import find_suite_formats
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

_VOLATILE_MANIFESTS = frozenset(name for entry in list_manifest_formats() if entry.volatile for name in entry.files)


def exclude_routine_commits(commits: Iterable[Commit]) -> list[Commit]:
    """Return `commits` without releases, dependency updates and reverts."""
    routine_subject = re.compile(load_heuristics().routine_subject)
    return [commit for commit in commits if not routine_subject.match(commit.subject)]


def _is_co_change_candidate(file: File) -> bool:
    """Return whether `file` is useful for co-change mining: not a test, manifest, translation or changelog."""
    heuristics, path = load_heuristics(), file.path.lower()
    return (
        file.kind in ("source", "docs", "generated")
        and file.name not in _VOLATILE_MANIFESTS
        and not path.endswith(heuristics.ignored_path_endings)
        and heuristics.translation_directories.isdisjoint(path.split("/"))
        and not is_changelog(file.path)
    )


def create_file_filters() -> FileFilters:
    return FileFilters(
        _is_co_change_candidate, load_heuristics().generated_header, load_heuristics().migration_keywords
    )


def _is_instruction_stated(instruction: Instruction, loaded_text: str) -> bool:
    """Return whether the lowercase `loaded_text` contains a keyword or the quoted prohibition of `instruction`."""
    quotes = [instruction.text.strip('".')] if instruction.kind == "prohibition" else []
    return any(keyword.lower() in loaded_text for keyword in (*instruction.keywords, *quotes))


def _is_guide_cited(guide: Guide, loaded_text: str) -> bool:
    """Return whether `guide` is an AGENTS.md to which `loaded_text` already refers the agent."""
    return guide.topic == "agents" and bool(re.search(rf"(?<![\w/]){re.escape(guide.path)}", loaded_text))


def find_conventions(repo: Repository, commits: Sequence[Commit], state: PlanState) -> RepositoryConventions:
    guides, loaded_text = find_guides(repo), read_loaded_text(repo)
    guides = tuple(guide for guide in guides if not _is_guide_cited(guide, loaded_text))
    instructions = (
        *find_suite_formats(repo),
        *find_requirements(repo),
        *find_parallel_files(repo),
        *find_lint_instructions(repo),
        *find_guide_instructions(repo, guides),
    )
    statements = (*find_commit_conventions(repo, commits, state), find_changelog_convention(repo, commits, state))
    lowercase = " ".join(loaded_text.lower().split())
    stated_topics = {topic for topic, regex in load_heuristics().stated_topics.items() if re.search(regex, lowercase)}
    return RepositoryConventions(
        rules=mine_rules(repo, commits, create_file_filters(), state.rules, is_update=bool(state.project)),
        statements=tuple(item for item in statements if item and item.topic not in stated_topics),
        guides=guides,
        changelogs=find_changelog_patterns(repo),
        forbids_ai=find_ai_ban(repo),
        instructions=tuple(item for item in instructions if not _is_instruction_stated(item, lowercase)),
        loaded_text=loaded_text,
    )
