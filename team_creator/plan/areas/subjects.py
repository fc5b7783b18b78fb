"""Say what an area is for, in a phrase such as "the FastAPI back end"."""

import re
from collections import Counter

from team_creator.model.paths import ROOT, get_basename, join_path
from team_creator.plan.areas.candidate import AreaCandidate
from team_creator.plan.areas.naming import CLIENT_DOMAINS, MIN_NAME_SHARE, is_backend
from team_creator.plan.roles import load_roles
from team_creator.plan.slugs import slugify
from team_creator.profile.build import Profile
from team_creator.util.redact import redact_text

MAIN_LANGUAGE_SHARE = 0.6  # below this, no one language or framework describes a back end
SECOND_LANGUAGE_SHARE = 0.2
FRAMEWORK_SHARE = 2 / 3  # a subject names a framework with more than this share of the framework imports
MIN_SUMMARY_LENGTH, MAX_SUMMARY_LENGTH = 11, 80
MIN_SECOND_INTERFACE_FILES = 20  # with this many components of another framework, neither describes the area
_COMPONENT_LANGUAGES = ("Vue", "Svelte")
_HEAD_BYTES = 1500
# Each file that can introduce a directory, with the pattern of its first sentence.
_SENTENCE = r"([A-Z][^\n.]*+)(?:\.\s|\.?\n\n|\.?\"\"\")"
_SUMMARY_SOURCES = (
    ("README.md", rf"\A# .*\n\n{_SENTENCE}"),
    ("__init__.py", rf'\A"""\n?{_SENTENCE}'),
    ("src/lib.rs", rf"\A//! {_SENTENCE}"),
    ("doc.go", rf"(?m)^// (?=Package ){_SENTENCE}"),
)
# A summary is plain prose: no markup, and no instruction or scaffolding text.
_PLAIN_SUMMARY = re.compile(r"[A-Za-z][\w ,'/&+-]*", re.ASCII)
_BOILERPLATE = re.compile(r"(?i)\b(?:this|you|your|see|template|generated|bootstrapped|internal component|todo)\b")


def describe_subject(role: str, area: AreaCandidate, profile: Profile, is_largest: bool = True) -> str:
    language = next((name for name, _ in area.language_counts.most_common(1)), "")
    if is_backend(role, area):
        is_polyglot = area.language_counts[language] < MAIN_LANGUAGE_SHARE * area.language_counts.total()
        framework = _find_framework(area, profile, ("api",))
        # A lower-case name such as `chi` does not read as a technology.
        qualifier = "" if is_polyglot else framework if framework[:1].isupper() else language
        return _join_words("the", qualifier, "back end")
    if area.purpose in CLIENT_DOMAINS and role in (area.purpose, "core"):
        framework = _find_framework(area, profile, load_roles().domains[area.purpose].capabilities)
        framework = "" if _has_second_framework(area, framework) else framework
        return _join_words("the", framework, load_roles().domains[area.purpose].subject.removeprefix("the "))
    if area.purpose == "infrastructure":
        return load_roles().domains[area.purpose].subject
    summary = _find_summary(area, profile) if role != "core" else ""
    counts = area.language_counts
    languages = [
        name
        for name, count in counts.most_common(2)
        if name == language or count >= SECOND_LANGUAGE_SHARE * counts.total()
    ]
    if _is_name_pair(role, area):
        return _join_words("the", role.replace("-", " and "), "code", language and f"({', '.join(languages)})")
    qualifier = role if role not in ("core", language.lower()) else "main" if is_largest else "remaining"
    return _join_words("the", qualifier, " and ".join(languages), "code", summary and f"({summary})")


def _has_second_framework(area: AreaCandidate, framework: str) -> bool:
    counts = Counter(file.language for unit in area.units for file in unit.files)
    others = (name for name in _COMPONENT_LANGUAGES if not framework.startswith(name))
    return any(counts[name] >= MIN_SECOND_INTERFACE_FILES for name in others)


def _is_name_pair(role: str, area: AreaCandidate) -> bool:
    """Return whether `role` joins the names of two directories of `area`, instead of being the name of one."""
    is_pair = role.count("-") == 1 and not role.startswith("core-")
    return is_pair and not any(role in slugify(get_basename(path)) for path in area.subtree_sizes)


def _join_words(*tokens: str) -> str:
    return " ".join(filter(None, tokens))


def _find_framework(area: AreaCandidate, profile: Profile, capabilities: tuple[str, ...]) -> str:
    """Return the name of the technology of kind `capabilities[0]` that the files of `area` import most.

    Return "" unless it has more than FRAMEWORK_SHARE of the area's imports of that kind.
    """
    paths = {file.path for unit in area.units for file in unit.files}
    technologies = (entry for entry in profile.stack if entry.capabilities[0] == capabilities[0])
    counts = Counter({entry.name: len(paths.intersection(entry.importers)) for entry in technologies})
    return next((name for name, count in counts.most_common(1) if count > FRAMEWORK_SHARE * counts.total()), "")


def _find_summary(area: AreaCandidate, profile: Profile) -> str:
    """Return a one-line description of the largest root directory of `area` from its manifest or docs, or ""."""
    directory = max(area.roots, key=area.subtree_sizes.__getitem__)
    if directory == ROOT or area.subtree_sizes[directory] < MIN_NAME_SHARE * area.file_count:
        return ""
    summaries = [package.description.rstrip(".") for package in profile.packages if package.path == directory]
    for name, pattern in _SUMMARY_SOURCES:
        if (path := join_path(directory, name)) in profile.repo.files:
            summaries += re.findall(pattern, profile.repo.read_head(path, _HEAD_BYTES))[:1]
    return next(
        (
            summary
            for summary in map(redact_text, summaries)
            if MIN_SUMMARY_LENGTH <= len(summary) <= MAX_SUMMARY_LENGTH
            and summary.lower() != get_basename(directory).lower()
            if _PLAIN_SUMMARY.fullmatch(summary) and not _BOILERPLATE.search(summary)
        ),
        "",
    )
