"""Select the sections of contributor guides that explain a kind of change, and the prohibitions that stand alone."""

import re
from collections.abc import Iterator, Sequence

from team_creator.model.conventions import Guide, Instruction
from team_creator.model.paths import ROOT, get_parent, join_path
from team_creator.profile.conventions.documents import (
    Section,
    infer_suffixes,
    list_code_spans,
    parse_sections,
    quote_text,
    strip_markup,
)
from team_creator.profile.conventions.guides import read_user_text
from team_creator.profile.conventions.heuristics import load_heuristics
from team_creator.scan.repository import Repository

MAX_GUIDES = 12
MAX_SECTIONS = 200  # per guide
MIN_SECTION_LENGTH = 300  # with its subsections; a shorter section holds only a command or a link
MAX_TITLE_LENGTH = 70
MAX_QUOTE_LENGTH = 220

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\n\s*(?:[-*+]|\d+\.) ")
_SENTENCE_BREAK = re.compile(r"(?<=[.!])(?<!e\.g\.)(?<!i\.e\.) (?=[A-Z])")
_PATH = re.compile(r"(?<![\w.-])[\w.-]+(?:/[\w.-]+)+")


def find_guide_instructions(repo: Repository, guides: Sequence[Guide]) -> Iterator[Instruction]:
    """Yield section references and quoted prohibitions from `guides`, skipping AGENTS.md, which agents read in full."""
    for guide in [guide for guide in guides if guide.topic != "agents"][:MAX_GUIDES]:
        heuristics = load_heuristics().sections
        sections = parse_sections(read_user_text(repo, guide.path))[:MAX_SECTIONS]
        sections = [item for item in sections if not re.search(heuristics.ignored, " ".join(item.titles[1:]))]
        if guide.topic in ("", "tests", "task"):
            yield from _find_section_references(repo, guide, sections)
        for section in sections:
            is_about_code = bool(re.search(heuristics.rules, section.titles[-1]))
            for sentence in _find_prohibitions(repo, section.prose, is_about_code):
                suffixes = guide.suffixes or infer_suffixes(_get_heading(section), section.text)
                if ".md" not in suffixes and guide.topic != "security":  # neither prose style nor disclosure policy
                    yield Instruction("prohibition", quote_text(sentence), guide.path, (guide.directory,), suffixes)


def _get_heading(section: Section) -> str:
    return " ".join(section.titles[1:] or section.titles)


def _find_section_references(repo: Repository, guide: Guide, sections: Sequence[Section]) -> Iterator[Instruction]:
    heuristics, selected = load_heuristics().sections, set[tuple[str, ...]]()
    for section in sections:
        titles, title = section.titles, section.titles[-1]
        is_nested = any(titles[:depth] in selected for depth in range(len(titles)))
        is_task = re.search(heuristics.tasks, title) and not re.search(heuristics.workflow, title)
        if is_nested or not is_task or len(title) > MAX_TITLE_LENGTH:
            continue
        text = "".join(other.text for other in sections if other.titles[: len(titles)] == titles)
        if len(text) >= MIN_SECTION_LENGTH:
            selected.add(titles)
            directories = _find_named_directories(repo, text) if guide.directory == ROOT else ()
            suffixes = infer_suffixes(_get_heading(section), "" if directories else text)
            yield Instruction("section", quote_text(title), guide.path, directories or (guide.directory,), suffixes)


def _find_named_directories(repo: Repository, text: str) -> tuple[str, ...]:
    """Return the parent directories of the source files of `repo` whose paths occur in `text`."""
    files = (repo.files.get(join_path(ROOT, path)) for path in _PATH.findall(text))
    return tuple(
        dict.fromkeys(get_parent(file.path) for file in files if file and file.is_code and file.kind == "source")
    )


def _find_prohibitions(repo: Repository, prose: str, is_about_code: bool) -> Iterator[str]:
    """Yield each self-contained prohibition sentence in `prose`, plus the next sentence if it states an alternative."""
    heuristics = load_heuristics().sections
    for paragraph in _PARAGRAPH_BREAK.split(prose) if re.search(heuristics.negation, prose) else ():
        sentences = _SENTENCE_BREAK.split(strip_markup(paragraph).lstrip("-* "))
        for sentence, following in zip(sentences, [*sentences[1:], ""], strict=True):
            if not re.match(heuristics.prohibition, sentence) or re.search(heuristics.dependent, sentence):
                continue
            quote = f"{sentence} {following}" if re.match(heuristics.alternative, following) else sentence
            spans = list_code_spans(quote)
            is_stale = any(_PATH.fullmatch(span) and not repo.has_path(join_path(ROOT, span)) for span in spans)
            is_complete = quote.endswith((".", "!")) and quote.count("`") == 2 * len(spans)
            is_relevant = (spans or is_about_code) and not re.search(heuristics.process, quote)
            if is_relevant and is_complete and not is_stale and len(quote) <= MAX_QUOTE_LENGTH:
                yield quote
