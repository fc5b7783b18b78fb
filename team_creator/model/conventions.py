"""A repository's development conventions: co-change rules, commit conventions, and contributor guides."""

from typing import Literal

from team_creator.model.base import Location, Value

# A data-driven test format, a requirement that the edited file does not show, an import contract, a lint ban, a guide's
# prohibition, and the title of a guide's section.
InstructionKind = Literal["tests", "requirement", "boundary", "ban", "prohibition", "section"]


class HistoryRule(Value, frozen=True):
    """A co-change rule: commits that add or modify a file matching `trigger` nearly always change `partner` too."""

    trigger: str  # a gitignore pattern
    partner: str  # a gitignore pattern for one file, or for a directory that receives a new file
    on_add: bool  # True if adding a file triggers the rule, False if modifying one does


class Convention(Value, frozen=True):
    topic: str  # `commits`, `changelog` or `sign-off`
    text: str  # one sentence, with repository text only in code spans
    evidence: Location | None = None  # None if the convention was mined from history


class Guide(Value, frozen=True):
    """A document that the maintainers wrote for contributors."""

    path: str
    directory: str  # the directory that the guide applies to
    topic: str = ""  # `tests`, `architecture`, `security`, `style`, `review`, `docs`, `agents`, `task`, or empty
    suffixes: tuple[str, ...] = ()  # of the files that it is about; empty for all code


class Instruction(Value, frozen=True):
    """A fact about working in the repository, for the builders that own the files which it is about."""

    kind: InstructionKind
    text: str  # repository text occurs only in code spans and quotes, redacted
    source: str  # the guide or configuration file; for `tests`, the pattern of the data files
    directories: tuple[str, ...]  # it is about the files under these
    suffixes: tuple[str, ...] = ()  # ...that have one of these suffixes; empty for all code
    keywords: tuple[str, ...] = ()  # it is redundant if a document that the host loads contains one of these


class RepositoryConventions(Value, frozen=True):
    rules: tuple[HistoryRule, ...] = ()
    statements: tuple[Convention, ...] = ()
    guides: tuple[Guide, ...] = ()  # excludes the documents that the host loads automatically
    changelogs: tuple[str, ...] = ()  # patterns for changelog files and fragment directories
    forbids_ai: Location | None = None  # the location of a policy that bans AI contributions
    instructions: tuple[Instruction, ...] = ()
    loaded_text: str = ""  # of the root documents that the host loads automatically
