"""Find the contributor documentation that agents should read."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile

from team_creator.model.conventions import Guide
from team_creator.model.output import blank_managed_block
from team_creator.model.paths import ROOT, get_basename, get_parent, get_stem, join_path, make_relative
from team_creator.profile.conventions.documents import infer_suffixes
from team_creator.profile.conventions.heuristics import GuideTopic, load_heuristics
from team_creator.scan.classify import File
from team_creator.scan.git import GitError, run_git
from team_creator.scan.repository import Repository

MIN_GUIDE_LENGTH = 1000  # a shorter document is a stub or only a link
MIN_AGENTS_FILE_LENGTH = 200  # an AGENTS.md can be short and still useful
MIN_CODE_SPANS = 6
HEAD_BYTES = 64_000
MAX_GUIDES = 100

AGENTS_FILE = "AGENTS.md"
_CLAUDE_FILE = "CLAUDE.md"


def read_user_text(repo: Repository, path: str) -> str:
    return blank_managed_block(repo.read_head(path, HEAD_BYTES)).strip()


def _read_autoloaded_files(repo: Repository, paths: Sequence[str]) -> dict[str, str]:
    """Map the path of each instruction file that Claude Code loads automatically to its text.

    These are CLAUDE.md in the root and the directories of `paths`, the AGENTS.md fallback, and their `@` imports.
    """
    candidates = {_CLAUDE_FILE, *(join_path(get_parent(path), _CLAUDE_FILE) for path in paths)}
    sources = {path: path for path in sorted(candidates) if path in repo.files}
    sources |= _resolve_symlinks(repo, {AGENTS_FILE, *candidates})
    if _CLAUDE_FILE in sources:
        sources.pop(AGENTS_FILE, None)
    else:
        sources.setdefault(AGENTS_FILE, AGENTS_FILE)
    texts = {path: read_user_text(repo, source) for path, source in sources.items()}
    imports = [(path, name) for path, text in texts.items() for name in re.findall(r"(?<!\S)@(\S+)", text)]
    imported_paths = (join_path(get_parent(path), name.rstrip(".,")) for path, name in imports)
    return {path: read_user_text(repo, path) for path in imported_paths} | texts


def read_loaded_text(repo: Repository) -> str:
    """Return the concatenated text of the root instruction files that Claude Code loads automatically in `repo`."""
    return "\n".join(text for _, text in sorted(_read_autoloaded_files(repo, ()).items()))


def _resolve_symlinks(repo: Repository, paths: set[str]) -> dict[str, str]:
    """Map each symlink among `paths` to its target. Skip git-ignored symlinks, which other clones do not have."""
    links = sorted(path for path in paths if os.path.islink(repo.root / path))
    if links and repo.in_git:
        with suppress(GitError):
            pathspecs = [f":(literal){path}" for path in links]
            links = run_git(repo.root, "ls-files", "-zco", "--exclude-standard", "--", *pathspecs).split("\0")
    return {path: join_path(get_parent(path), os.readlink(repo.root / path)) for path in paths.intersection(links)}


def _get_scope(directory: str) -> str:
    """Return the directory that a guide stored in `directory` applies to: `web` for `web/docs/dev`."""
    heuristics = load_heuristics().guides
    docs_names = heuristics.docs_directories | heuristics.contributor_directories
    return "/".join(takewhile(lambda name: name not in docs_names, directory.split("/"))) or ROOT


def _is_contributor_guide(file: File, topic: GuideTopic) -> bool:
    """Return whether the location of `file` marks it as a contributor guide on `topic`, not an end-user manual."""
    heuristics, directory = load_heuristics().guides, file.directory
    is_outside_manual = heuristics.docs_directories.isdisjoint(get_parent(directory).split("/"))
    if directory == ROOT or (get_stem(file.name).isupper() and is_outside_manual):
        return True
    segments = set(make_relative(directory, _get_scope(directory)).split("/"))
    if not segments <= heuristics.docs_directories | heuristics.contributor_directories:
        return False
    return topic.allow_in_docs or not segments.isdisjoint(heuristics.contributor_directories)


def _has_required_content(repo: Repository, path: str, topic: GuideTopic) -> bool:
    text = read_user_text(repo, path)
    if topic.requires_code and text.count("`") < 2 * MIN_CODE_SPANS:
        return False
    return len(text) >= MIN_GUIDE_LENGTH and bool(re.search(topic.content_regex, text.lower()))


def _find_topic_guides(repo: Repository) -> Iterator[tuple[int, Guide]]:
    """Yield (topic rank, guide) for each contributor document whose name matches a topic in heuristics.toml."""
    topics = load_heuristics().guides.topics
    name_regex = re.compile("|".join(f"(?P<_{rank}>{topic.name_regex})" for rank, topic in enumerate(topics)))
    match_group = cache(lambda name: (match := name_regex.fullmatch(get_stem(name).lower())) and match.lastgroup)
    for suffix in load_heuristics().document_suffixes:
        for file in repo.by_suffix.get(suffix, ()):
            # A README in a test directory takes its topic from the directory name.
            name = (
                get_basename(file.directory) if file.kind == "test" and get_stem(file.name) == "README" else file.name
            )
            if (group := match_group(name)) and file.kind in ("source", "docs", "test") and file.name.count(".") == 1:
                topic, directory = topics[rank := int(group[1:])], file.directory
                if _is_contributor_guide(file, topic) and _has_required_content(repo, file.path, topic):
                    scope = _get_scope(directory if name == file.name else get_parent(directory))
                    text = read_user_text(repo, file.path) if topic.topic == "style" else ""
                    yield rank, Guide(file.path, scope, topic.topic, infer_suffixes(f"{topic.topic} {file.name}", text))


def _find_agents_files(repo: Repository) -> Iterator[Guide]:
    for file in repo.find_files_by_name(AGENTS_FILE):
        if file.kind in ("source", "docs", "test") and len(read_user_text(repo, file.path)) >= MIN_AGENTS_FILE_LENGTH:
            if not file.directory.startswith("."):
                yield Guide(file.path, file.directory, "agents")
            elif "/" not in file.directory:  # deeper in a hidden directory, the file belongs to a skill or a template
                yield Guide(file.path, ROOT, "agents")


def find_guides(repo: Repository) -> tuple[Guide, ...]:
    """Return the guides in `repo` that Claude Code does not autoload: AGENTS.md first, then by topic and depth."""
    ranked = [*((-1, guide) for guide in _find_agents_files(repo)), *_find_topic_guides(repo)]
    ranked.sort(key=lambda pair: (pair[0], pair[1].path.count("/"), pair[1].path))
    guides = [guide for _, guide in ranked[:MAX_GUIDES]]
    loaded_texts = set(_read_autoloaded_files(repo, [guide.path for guide in guides]).values())
    unique_guides: dict[tuple[str, str], Guide] = {}
    for guide in guides:
        unique_guides.setdefault((guide.directory, read_user_text(repo, guide.path)), guide)
    return tuple(guide for (_, text), guide in unique_guides.items() if text not in loaded_texts)
