"""Find the code that a security auditor should start from. A name alone is no evidence."""

import re
from collections import Counter
from collections.abc import Sequence

from team_creator.model.base import Value
from team_creator.model.paths import get_basename, get_stem, list_ancestors, make_directory_pattern, make_file_pattern
from team_creator.model.stack import Capability, Technology
from team_creator.plan.roles import load_roles
from team_creator.profile.build import Profile
from team_creator.scan.file_set import FileSet

MAX_PATTERNS, MAX_DIRECTORIES = 4, 2
MIN_FILES = 2  # without a directory; a lone file is seldom where the decisions are made

_WORD = re.compile(r"[A-Z]?[a-z\d]+")
_PRESENTATION_SUFFIXES = (".jsx", ".tsx", ".vue", ".svelte", ".html", ".css", ".sql")
_PRESENTATION_DIRECTORY = re.compile(
    r"(?i)(^|/)(assets|components|exceptions|factories|lang|scenes|templates|views|test\w*|\.[^/]+)(/|$)"
)


class Concern(Value, frozen=True):
    capability: Capability
    patterns: tuple[str, ...]
    technologies: tuple[Technology, ...]


def find_concerns(profile: Profile, code: FileSet) -> list[Concern]:
    """Return the security concerns for which `profile` has a runtime library and `code` has matching path names."""
    concerns = []
    for capability, entry in load_roles().concerns.items():
        technologies = tuple(item for item in profile.stack if _provides_capability(item, capability))
        if technologies and (patterns := _find_patterns(code, technologies, entry.keywords)):
            concerns.append(Concern(capability, patterns[:MAX_PATTERNS], technologies))
    return concerns


def _find_patterns(code: FileSet, technologies: Sequence[Technology], keywords: Sequence[str]) -> tuple[str, ...]:
    """Return patterns for the paths in `code` that match `keywords` and use a language of `technologies`."""

    def get_rank(path: str) -> tuple[bool, int]:
        return not get_basename(path).lower().startswith(keywords[0]), path.count("/")  # the topic's own name first

    languages = {language for item in technologies for language in item.languages}
    importers = {path for item in technologies for path in item.importers}
    candidates = [
        file
        for directory, files in code.by_directory.items()
        if not _PRESENTATION_DIRECTORY.search(directory)
        for file in files
        if (not languages or file.language in languages) and file.suffix not in _PRESENTATION_SUFFIXES
    ]
    sizes = Counter(file.directory for file in candidates if get_basename(file.directory).lower() in keywords)
    outermost = [path for path, _ in sizes.most_common() if sizes.keys().isdisjoint(list_ancestors(path)[1:])]
    directories = sorted(outermost, key=get_rank)[:MAX_DIRECTORIES]
    # A TLS or storage client also has importers that make no security decision, so an importer needs a keyword too.
    paths = [
        file.path
        for file in candidates
        if get_stem(file.name).lower() in keywords
        or (file.path in importers and not set(keywords).isdisjoint(map(str.lower, _WORD.findall(file.path))))
    ]
    paths = [path for path in paths if set(directories).isdisjoint(list_ancestors(path))]
    paths.sort(key=get_rank)
    patterns = (*map(make_directory_pattern, directories), *map(make_file_pattern, paths))
    return patterns if directories or len(paths) >= MIN_FILES else ()


def _provides_capability(technology: Technology, capability: Capability) -> bool:
    return technology.capabilities[0] == capability and any(
        use.runtime and not use.location.path.startswith(".") for use in technology.uses
    )
