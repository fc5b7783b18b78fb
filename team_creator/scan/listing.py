"""List the regular files and symlinks that git does not ignore, with or without git."""

import os
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from team_creator.errors import InputError
from team_creator.hook.patterns import compile_pattern
from team_creator.model.base import Diagnostic, Value
from team_creator.model.characters import NON_INLINE_CHARACTERS
from team_creator.model.paths import ROOT
from team_creator.scan.git import GitError, GitProcess, enlarge_pipe_buffer, find_work_tree, is_bare_repository
from team_creator.scan.reading import read_text

_LINK, _SUBMODULE = "120000", "160000"
_SPARSE, _UNTRACKED, _DELETED = "S", "?", "R"
_LS_FILES_OPTIONS = ("-z", "-t", "--stage", "--others", "--exclude-standard")
_REGULAR_ENTRY = re.compile(r"\0H 100[^\t]+\t([^\0]+)")
_OTHER_ENTRY = re.compile(r"\0(?!H 100)([^\0]+)")
_LARGE_INDEX_BYTES = 2**20  # about 10,000 files
# A name with one of these characters cannot be written in a pattern or a code span.
_UNSAFE_CHARACTER = f"[`{NON_INLINE_CHARACTERS}]"

# (path prefix of the .gitignore file, expression, is not negated, matches only directories)
_IgnoreRule = tuple[str, re.Pattern[str], bool, bool]


class Listing(Value, frozen=True):
    paths: list[str]
    links: list[str]
    in_git: bool
    diagnostics: list[Diagnostic]


def list_files(root: Path) -> Listing:
    *_, listing = start_listing(root)
    return listing


def start_listing(root: Path) -> Iterator[Listing]:
    """Start listing the files of `root`, and return an iterator of successive listings. Only the last is final.

    Git runs in the background, so the caller can process a preliminary listing while git checks for deleted files.
    """
    drafts = _generate_listings(root)
    next(drafts)
    return (_drop_unsafe_paths(draft) for draft in drafts if draft)


def _is_safe_name(text: str) -> bool:
    return (text.isprintable() and "`" not in text) or not re.search(_UNSAFE_CHARACTER, text)


def _drop_unsafe_paths(listing: Listing) -> Listing:
    if _is_safe_name("".join(listing.paths)):
        return listing
    unsafe_paths = {path for path in listing.paths if not _is_safe_name(path)}
    reason = "left out: its name holds a control character, a backtick or bytes that are not UTF-8"
    diagnostics = [Diagnostic(_escape_path(path), reason) for path in unsafe_paths]
    return replace(_remove_paths(listing, unsafe_paths), diagnostics=listing.diagnostics + diagnostics)


def _remove_paths(listing: Listing, paths: set[str]) -> Listing:
    return replace(listing, paths=[path for path in listing.paths if path not in paths]) if paths else listing


def resolve_links(root: Path, links: list[str]) -> dict[str, str]:
    """Map each symlink in `links` to its resolved target relative to `root`, omitting targets outside `root`."""
    prefix = os.path.join(root, "")
    targets = {path: os.path.realpath(prefix + path) for path in links if _is_safe_name(path)}
    internal = {path: target.removeprefix(prefix) for path, target in targets.items() if target.startswith(prefix)}
    return {path: target.replace(os.sep, "/") for path, target in internal.items()}


def _generate_listings(root: Path) -> Iterator[Listing | None]:
    """Yield None after starting git, then successive listings of `root`. Without git, walk the file system."""
    if is_bare_repository(root):
        yield None
        raise InputError(f"{root} is a git directory without a work tree; analyse a clone of it")
    diagnostics, has_files = [], False
    try:
        # A directory that its enclosing work tree ignores has no files in git, and is treated as its own project.
        for listing in _list_with_git(root) if find_work_tree(root) else ():
            has_files = bool(listing and listing.paths)
            yield listing if has_files else None
        if has_files:
            return
    except GitError as error:
        cause = str(error).replace(str(find_work_tree(root)), ROOT)  # output must not contain absolute paths
        diagnostics.append(Diagnostic(ROOT, f"read without git, so with no history: {cause}"))
    yield None
    links: list[str] = []
    yield Listing(list(_walk_files(root, links, diagnostics)), links, False, diagnostics)


def _list_with_git(root: Path) -> Iterator[Listing | None]:
    # A second git process for deleted files is faster only in a large checkout.
    is_small = _get_index_size(root) <= _LARGE_INDEX_BYTES
    with closing(GitProcess(root, "ls-files", *_LS_FILES_OPTIONS, *(["--deleted"] if is_small else []))) as process:
        enlarge_pipe_buffer(process)
        yield None
        output = process.read_output()
    if is_small:
        yield _parse_ls_files(root, output)
        return
    with closing(GitProcess(root, "ls-files", "-z", "--deleted")) as deleted:
        yield (listing := _parse_ls_files(root, output))
        if deleted_paths := set(deleted.read_output().split("\0")[:-1]):
            yield _remove_paths(listing, deleted_paths)


def _parse_ls_files(root: Path, output: str) -> Listing:
    """Parse the `git ls-files` `output` into a Listing.

    An entry is `TAG MODE ID STAGE<tab>PATH` for a tracked file, and `TAG PATH` for an untracked file.
    """
    output = "\0" + output
    entries = _OTHER_ENTRY.findall(output)
    # A nested checkout is listed as one entry that ends in a slash.
    untracked = [entry[2:] for entry in entries if entry[0] == _UNTRACKED and not entry.endswith("/")]
    tracked = [(entry[0], entry[2:8], entry.partition("\t")[2]) for entry in entries if entry[0] != _UNTRACKED]
    links = [path for path in untracked if os.path.islink(f"{root}/{path}")]
    links += [path for tag, mode, path in tracked if mode == _LINK and tag != _DELETED]
    submodules = [path for tag, mode, path in tracked if mode == _SUBMODULE and tag != _DELETED]
    other_paths = {*untracked, *(path for *_, path in tracked)}.difference(links, submodules)
    reason = "left out: a submodule is a repository of its own"
    diagnostics = [Diagnostic(_escape_path(path), reason) for path in submodules]
    if absent_count := sum(not os.path.lexists(f"{root}/{path}") for tag, _, path in tracked if tag == _SPARSE):
        diagnostics.append(Diagnostic(ROOT, f"sparse checkout: files known by name only: {absent_count}"))
    listing = Listing(_REGULAR_ENTRY.findall(output) + sorted(other_paths), links, True, diagnostics)
    return _remove_paths(listing, {path for tag, _, path in tracked if tag == _DELETED})


def _get_index_size(root: Path) -> int:
    try:
        return os.path.getsize(root / ".git/index")
    except OSError:
        return 0


def _escape_path(path: str) -> str:
    return path if _is_safe_name(path) else ascii(path)[1:-1]


def _walk_files(root: Path, links: list[str], diagnostics: list[Diagnostic]) -> Iterator[str]:
    pending: list[tuple[str, tuple[_IgnoreRule, ...]]] = [("", ())]
    while pending:
        prefix, rules = pending.pop()
        try:
            entries = list(os.scandir(root / prefix))
        except OSError as error:
            diagnostics.append(Diagnostic(_escape_path(prefix.rstrip("/")) or ROOT, f"not listed: {error.strerror}"))
            continue
        names = {entry.name for entry in entries}
        if prefix and ".git" in names:
            continue
        rules += tuple(_read_ignore_rules(root, prefix)) if ".gitignore" in names else ()
        for entry in entries:
            path, is_directory = prefix + entry.name, entry.is_dir(follow_symlinks=False)
            if entry.name == ".git" or _is_path_ignored(path, is_directory, rules):
                continue
            if is_directory:
                pending.append((path + "/", rules))
            elif entry.is_file(follow_symlinks=False):
                yield path
            elif entry.is_symlink():
                links.append(path)


def _read_ignore_rules(root: Path, prefix: str) -> Iterator[_IgnoreRule]:
    try:
        lines = read_text(root, prefix + ".gitignore").split("\n")
    except OSError:
        return
    for line in lines:
        pattern = line.removeprefix("!")
        if expression := compile_pattern(re.sub(r"/ *$", "", pattern), exact=True):
            yield prefix, expression, not line.startswith("!"), pattern.rstrip(" ").endswith("/")


def _is_path_ignored(path: str, is_directory: bool, rules: tuple[_IgnoreRule, ...]) -> bool:
    """Return whether the gitignore `rules` exclude `path`. The last matching rule takes precedence."""
    for prefix, expression, is_ignore_rule, directories_only in reversed(rules):
        if (is_directory or not directories_only) and expression.match(path[len(prefix) :]):
            return is_ignore_rule
    return False
