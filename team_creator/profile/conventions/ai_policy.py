"""Detect a policy that bans AI-generated contributions. A false positive is worse than a false negative."""

import re
from collections.abc import Iterator

from team_creator.model.base import Location
from team_creator.model.paths import ROOT, get_stem
from team_creator.profile.conventions.heuristics import load_heuristics
from team_creator.scan.repository import Repository

HEAD_BYTES = 64_000
MAX_SENTENCE_LENGTH = 600

_POLICY_DIRECTORIES = (ROOT, ".github", "doc", "docs", "docs/contributing", "docs/devel", "docs/development")
_POLICY_STEM = (
    r"contributing|readme|agents|claude|pull_request_template|code.of.conduct"
    r"|policy|code.provenance|(.*[-_])?(ai|llms?)[-_](policy|usage|use|contributions?)|(no.?)?(ai|llms?)"
)
_AI_KEYWORDS = ("AI", "LLM", "anguage model", "anguage Model", "rtificial")
# A prefilter: the ban regexes are slow to compile, and few repositories have a sentence that passes it.
_NEGATION = r"\b(?:not|never|no|forbid\w*|prohibit\w*|ban(?:s|ned)?|reject\w*|declin\w*|refus\w*|closed)\b|n.t\b"


def _expand_macros(regex: str) -> str:
    for name, replacement in load_heuristics().ai_policy.macros.items():
        regex = regex.replace(name, replacement)
    return regex


def _iter_candidate_sentences(text: str) -> Iterator[tuple[int, str]]:
    """Yield `(line_number, lowercase_sentence)` for each sentence of `text` with an AI keyword and a negation."""
    line_number = 1
    # Splitting before the newline preserves every character, and therefore the line count.
    for block in re.split(r"(?=\n(?:[ \t>]*\n|[ \t]*(?:[-*]|\d+\.) |#))", text):
        if any(keyword in block for keyword in _AI_KEYWORDS):
            start_line = line_number + block[: len(block) - len(block.lstrip())].count("\n")
            plain_text = " ".join(re.sub(r"[*_`>#]|\]\([^()\s]*\)|\[(?![ x]\])", "", block).split())
            for sentence in re.split(r"[.!?:](?: |$)", plain_text.lstrip("- ")):
                lowercase, mentions_ai = sentence.lower(), any(keyword in sentence for keyword in _AI_KEYWORDS)
                if mentions_ai and len(lowercase) <= MAX_SENTENCE_LENGTH and re.search(_NEGATION, lowercase):
                    yield start_line, lowercase
        line_number += block.count("\n")


def _find_ban_line(text: str) -> int | None:
    """Return the line number of the first unconditional ban on AI contributions in `text`, or None.

    Also return None if `text` explicitly permits AI use.
    """
    policy = load_heuristics().ai_policy
    for line_number, sentence in _iter_candidate_sentences(text):
        is_conditional = re.search(policy.qualifiers, sentence)
        if not is_conditional and any(re.search(_expand_macros(ban), sentence) for ban in policy.bans):
            return None if re.search(_expand_macros(policy.permission), " ".join(text.lower().split())) else line_number
    return None


def find_ai_ban(repo: Repository) -> Location | None:
    suffixes = ("", ".txt", *load_heuristics().document_suffixes)
    for directory in _POLICY_DIRECTORIES:
        for file in repo.by_directory.get(directory, ()):
            is_policy = file.suffix in suffixes and re.fullmatch(_POLICY_STEM, get_stem(file.name).lower())
            if is_policy and (line_number := _find_ban_line(repo.read_head(file.path, HEAD_BYTES))):
                return Location(file.path, line_number)
    return None
