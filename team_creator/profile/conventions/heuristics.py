"""The schema and loader of `heuristics.toml`."""

from functools import cache
from pathlib import Path

import msgspec
import rtoml

from team_creator.model.base import Table


class CommitStyle(Table, frozen=True):
    topic: str
    text: str  # the sentence that agents receive
    subject_regex: str = ""
    signed_off: bool = False
    configs: dict[str, str] = msgspec.field(default_factory=dict)  # path -> substring that enables the style


class GuideTopic(Table, frozen=True):
    topic: str
    name_regex: str
    allow_in_docs: bool = False  # accept the name at the top of a docs directory, where most documents are for users
    content_regex: str = ""
    requires_code: bool = False  # require code spans, to exclude guides that only explain how to open a pull request


class GuideHeuristics(Table, frozen=True):
    contributor_directories: frozenset[str]
    docs_directories: frozenset[str]
    topics: tuple[GuideTopic, ...]


class Subject(Table, frozen=True):
    title_regex: str
    suffixes: tuple[str, ...]
    text_regex: str = ""


class SectionHeuristics(Table, frozen=True):
    tasks: str
    ignored: str
    workflow: str
    rules: str
    negation: str
    prohibition: str
    alternative: str
    dependent: str
    process: str
    subjects: tuple[Subject, ...]


class AiPolicyHeuristics(Table, frozen=True):
    macros: dict[str, str]
    bans: tuple[str, ...]
    qualifiers: str
    permission: str


class Heuristics(Table, frozen=True):
    routine_subject: str
    ignored_path_endings: tuple[str, ...]
    translation_directories: frozenset[str]
    migration_keywords: tuple[str, ...]
    generated_header: str
    changelog_stems: frozenset[str]
    document_suffixes: tuple[str, ...]
    fragment_directories: tuple[str, ...]
    commit_styles: tuple[CommitStyle, ...]
    stated_topics: dict[str, str]
    changelog_automation: dict[str, str]
    sections: SectionHeuristics
    guides: GuideHeuristics
    ai_policy: AiPolicyHeuristics


@cache
def load_heuristics() -> Heuristics:
    return msgspec.convert(rtoml.load(Path(__file__).with_name("heuristics.toml")), Heuristics)
