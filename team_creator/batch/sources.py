"""Resolve command-line and list-file entries to repositories."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from team_creator.batch.urls import Remote, parse_url, strip_credentials
from team_creator.errors import InputError
from team_creator.model.base import Value
from team_creator.scan.git import is_bare_repository
from team_creator.scan.reading import decode_text

MAX_LIST_BYTES = 16 * 2**20

_COMMENT = re.compile(r"(?:^|\s)#.*")
_QUOTED = re.compile(r"""(["'])(.*?)\1(?:\s+#.*)?""")
_SKIPPED_DIRECTORIES = ("node_modules",)


class Source(Value, frozen=True):
    label: str  # for display, without credentials
    location: Path | Remote | None  # a resolved directory or a URL; None if `error` is set
    error: str = ""

    @property
    def identity(self) -> str:
        """The canonical path or URL, which is the same for all equivalent references to the repository."""
        return self.location.identity if isinstance(self.location, Remote) else str(self.location or self.label)

    @property
    def path_segments(self) -> list[str]:
        """The segments of the repository's path or URL, ending with its base name."""
        if isinstance(self.location, Remote):
            return self.location.path_segments
        return list(Path(self.identity).parts) or [self.label]


def read_source_list(file: Path) -> list[str]:
    """Return the entries of `file`, one per line, without comments or quotes. `-` reads standard input."""
    with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
        data = stream.read(MAX_LIST_BYTES + 1)
    if len(data) > MAX_LIST_BYTES:
        raise InputError(f"{file} is larger than {MAX_LIST_BYTES // 2**20} MB")
    text = decode_text(data)
    if "\0" in text:
        raise InputError(f"{file} is not a list of sources: save it as UTF-8 text, one source per line")
    lines = (line.strip().lstrip("\N{ZERO WIDTH NO-BREAK SPACE}") for line in text.splitlines())
    entries = (quoted[2] if (quoted := _QUOTED.fullmatch(line)) else _COMMENT.sub("", line).strip() for line in lines)
    return [os.path.expanduser(entry) for entry in entries if entry]


def find_sources(entries: Iterable[str], excluded: Iterable[Path] = ()) -> list[Source]:
    """Return the unique repositories for the paths and URLs `entries`, in order, skipping `excluded` directories."""
    sources: dict[str, Source] = {}
    excluded_paths = set(excluded)
    for entry in entries:
        for source in _expand_entry(entry, excluded_paths):
            sources.setdefault(source.identity, source)
    if not sources:
        raise InputError("no SOURCE: pass a repository, a directory of repositories, a git URL or --from FILE")
    if not any(source.location for source in sources.values()):
        first = next(iter(sources.values()))
        raise InputError(f"{first.label}: {first.error}")
    return list(sources.values())


def escape_surrogates(text: str) -> str:
    """Backslash-escape the lone surrogates in `text`, which come from non-UTF-8 file names and are invalid in JSON."""
    return text.encode(errors="backslashreplace").decode()


def _expand_entry(entry: str, excluded: set[Path]) -> list[Source]:
    if os.path.isdir(entry):
        sources = list(_find_repositories(Path(entry), excluded))
        if sources or _has_visible_files(entry):
            return sources or [_make_local_source(Path(entry))]
        return [Source(escape_surrogates(entry), None, "the directory contains no repositories")]
    try:
        if remote := parse_url(entry):
            return [Source(escape_surrogates(remote.url), remote)]
        message = "is a file; pass a source list with --from" if os.path.exists(entry) else "no such directory"
    except InputError as error:
        message = str(error)
    return [Source(escape_surrogates(strip_credentials(entry)), None, message)]


def _make_local_source(directory: Path) -> Source:
    return Source(escape_surrogates(str(directory)), directory.resolve())


def _has_visible_files(directory: str) -> bool:
    """Return whether `directory` directly contains a non-hidden file, as an unpacked source archive does."""
    return any(path.is_file() for path in Path(directory).glob("[!.]*"))


def _find_repositories(root: Path, excluded: set[Path]) -> Iterator[Source]:
    """Yield the repositories under `root`, skipping `excluded`.

    Symlinks and hidden directories are not recursed into.
    """
    pending = [root]
    while pending:
        directory = pending.pop()
        if is_bare_repository(directory) or os.path.lexists(directory / ".git"):
            yield _make_local_source(directory)
        elif directory == root or not (_is_skipped_directory(directory) or directory.resolve() in excluded):
            try:
                pending += sorted(filter(os.path.isdir, directory.iterdir()), reverse=True)
            except OSError as error:
                yield Source(escape_surrogates(str(directory)), None, f"not searched: {error.strerror}")


def _is_skipped_directory(directory: Path) -> bool:
    return directory.name.startswith(".") or directory.name in _SKIPPED_DIRECTORIES or directory.is_symlink()
