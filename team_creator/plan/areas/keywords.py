"""Find the words that tasks use for an area: the topics of its commit subjects, and the names of its code."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache

from team_creator.model.paths import get_basename, get_parent, get_stem
from team_creator.plan.areas.candidate import AreaCandidate
from team_creator.plan.areas.ownership import make_owner_lookup
from team_creator.plan.roles import load_roles
from team_creator.plan.slugs import split_words
from team_creator.profile.build import Profile

MIN_KEYWORD_LENGTH, MAX_KEYWORD_LENGTH, MIN_TOPIC_LENGTH = 2, 28, 3
KEYWORD = re.compile(rf"(?=[A-Za-z])[\w.+-]{{{MIN_KEYWORD_LENGTH},{MAX_KEYWORD_LENGTH}}}", re.ASCII)
MAX_KEYWORDS = 12
MAX_TOPICS = 8  # the keywords that come from commit subjects
MIN_TOPICS, MAX_ROUTES = 4, 4  # an area with fewer topics also gets the names of its route files
# A topic is in the subject of this many commits to an area, which are this share of the commits that mention it.
MIN_TOPIC_COUNT, MIN_TOPIC_SHARE = 3, 0.7
# A directory with a greater share of an area is its trunk, and names none of its topics.
TRUNK_SHARE = 0.6
# Words of commit subjects and directory names that fit every area.
_FILLER_WORDS = ("test", "test-utils", "check", "list", "data", "extra", "value", "add", "fix", "new", "support")
_ROUTE_FILE_SUFFIX = re.compile(r"[._-]?(?:[Cc]ontroller|[Rr]outer|[Rr]outes?|(?<=[a-z])(?:Resource|Api|Endpoints?))$")
_SUBJECT_WORD = re.compile(rf"[A-Za-z0-9]{{{MIN_TOPIC_LENGTH},}}")
_COMMIT_TYPE = re.compile(r"^(?:feat|fix|chore|refactor|docs|test|perf|build|style|ci)\b", re.IGNORECASE)


def find_keywords(profile: Profile, areas: Mapping[str, AreaCandidate], project: str) -> dict[str, tuple[str, ...]]:
    """Map each role in `areas` to at most MAX_KEYWORDS keywords: commit-subject words, then names in its paths.

    Stop words and the words of the role and `project` names are omitted.
    """
    names = load_roles().names
    stop_words = (
        names.containers | names.namespaces | names.generic | names.tooling | names.structural | names.stop_words
    )
    # The name of another area would attract its tasks.
    stop_words |= {*areas, *_list_common_directory_names(areas.values())}
    topics = _find_commit_topics(profile, areas)
    keywords = {}
    for role, area in areas.items():
        excluded = set(
            map(_normalize_word, (*stop_words, *_FILLER_WORDS, *split_words(role), *split_words(project), project))
        )
        role_topics = [topic for topic in topics[role] if _normalize_word(topic) not in excluded][:MAX_TOPICS]
        unique: dict[str, str] = {}
        for keyword in (
            name.strip("_+") for name in (*role_topics, *_list_code_names(profile, area, len(role_topics) < MIN_TOPICS))
        ):
            if KEYWORD.fullmatch(keyword) and _normalize_word(keyword) not in excluded:
                unique.setdefault(_normalize_word(keyword), keyword)
        keywords[role] = tuple(unique.values())[:MAX_KEYWORDS]
    return keywords


def _list_common_directory_names(areas: Collection[AreaCandidate]) -> list[str]:
    """Return the directory names that occur in several places and in most paths, such as those of a JVM namespace."""
    sizes: dict[str, list[int]] = defaultdict(list)
    for area in areas:
        for directory, size in area.subtree_sizes.items():
            sizes[get_basename(directory)].append(size)
    min_size = TRUNK_SHARE * sum(area.file_count for area in areas)
    return [name for name, counts in sizes.items() if len(counts) > len(areas) and sum(counts) > min_size]


def _normalize_word(word: str) -> str:
    return word.lower().removesuffix("s")


def _list_normalized_words(text: str) -> list[str]:
    return [_normalize_word(word) for word in (*split_words(text), *_SUBJECT_WORD.findall(text))]


def _find_commit_topics(profile: Profile, areas: Mapping[str, AreaCandidate]) -> dict[str, list[str]]:
    """Map each role in `areas` to the commit-subject words that are specific to that role, most frequent first.

    A word counts only if it also occurs in a changed path, which excludes verbs and filler words.
    """
    get_role, list_segment_words = make_owner_lookup(areas), cache(_list_normalized_words)
    counts: dict[str, Counter[str]] = {role: Counter() for role in areas}
    mentions: dict[str, list[str]] = defaultdict(list)  # the role of each commit whose subject has the word
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for commit in profile.commits:
        if len(roles := set(filter(None, map(get_role, commit.paths)))) != 1:
            continue
        role = roles.pop()
        subject_words = {
            _normalize_word(word): word for word in _SUBJECT_WORD.findall(_COMMIT_TYPE.sub("", commit.subject))
        }
        stems = "/".join([path.rpartition(".")[0] for path in commit.paths if get_role(path)])
        path_words = set[str]().union(*map(list_segment_words, set(stems.split("/"))))
        for key, word in subject_words.items():
            mentions[key].append(role)
            if key in path_words:
                counts[role][key] += 1
                spellings[key][word.lower() if word.istitle() else word] += 1
    return {
        role: [
            spellings[key].most_common(1)[0][0]
            for key, count in counts[role].most_common()
            if count >= MIN_TOPIC_COUNT and mentions[key].count(role) >= MIN_TOPIC_SHARE * len(mentions[key])
        ]
        for role in areas
    }


def _list_code_names(profile: Profile, area: AreaCandidate, with_routes: bool) -> Iterator[str]:
    """Yield keyword candidates for `area`: route file names if `with_routes`, then directory names, then file names."""
    sizes, units = area.subtree_sizes, {unit.path: unit for unit in area.active_units}
    route_paths = (entry.location.path for entry in profile.definitions if entry.kind == "route")
    route_counts = Counter(get_stem(path) for path in route_paths if with_routes and get_parent(path) in units)
    yield from (_ROUTE_FILE_SUFFIX.sub("", name) for name, _ in route_counts.most_common(MAX_ROUTES))
    trunk = {directory for directory, size in sizes.items() if size > TRUNK_SHARE * area.file_count}
    for directory in sorted(sizes, key=len):
        if get_basename(directory).lower() in load_roles().names.containers and get_parent(directory) in trunk:
            trunk.add(directory)
    branches = [directory for directory in sizes.keys() - trunk if get_parent(directory) in trunk]
    yield from map(get_basename, sorted(branches, key=lambda directory: (-sizes[directory], directory)))
    import_counts = Counter(edge.target for edge in profile.edges)
    # A name with a second dot is a tool's configuration, or a part of another file.
    files = [file for path in sorted(trunk & units.keys()) for file in units[path].files if file.name.count(".") == 1]
    yield from (get_stem(file.name) for file in sorted(files, key=lambda file: -import_counts[file.path]))
