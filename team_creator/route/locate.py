"""Map stack frames to repository files. A frame's path may come from a container or another machine."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from team_creator.hook.paths import make_project_relative
from team_creator.model.paths import get_basename
from team_creator.route.frames import Frame
from team_creator.scan.reading import decode_text, read_bytes

_HEAD_BYTES = 8192
# The project itself may be installed in site-packages, under its import path.
_INSTALLED = re.compile(r".*/(?:site|dist)-packages/(.+/.+)")
_THIRD_PARTY = re.compile(
    r"(?:^|/)(?:node_modules|vendor|gems|pkg/mod|\.cargo|cargo/registry|rustc|rustlib|(?:site|dist)-packages"
    r"|lib(?:64)?/(?:python[\d.]*|ruby|go[\d.-]*)|Python\d+/Lib|(?:local|opt)/go/src|libexec/src)/|^(?:node:|<|internal/.*\.js$)"
)
# Conventional application directories in container images, under which a file name alone is enough to match.
_MOUNT_POINT = re.compile(r"(?:/\w+|/usr/src/\w+|/home/\w+/app|/opt/app|/var/task|/var/www(?:/html)?)")
_COMPILED = re.compile(r"(.*/)?(?:dist|build|out)/(?:src/)?(.+)\.js")


def locate_frames(frames: Sequence[Frame], root: Path, paths: Iterable[str]) -> list[tuple[Frame, list[str]]]:
    """Pair each of `frames` with its matching files in `paths`, omitting frames outside the repository.

    An ambiguous frame has several matches.
    """
    by_name = defaultdict(list)
    for path in paths:
        by_name[get_basename(path)].append(path)
    candidates = {path: _find_candidates(frame, root, by_name) for path, frame in {f.path: f for f in frames}.items()}
    # Frames of one process share a path mapping, so the unambiguous frames disambiguate the rest.
    counts = Counter(_get_prefixes(path, files[0]) for path, files in candidates.items() if len(files) == 1)
    for path, files in candidates.items():
        max_count = max((counts[_get_prefixes(path, file)] for file in files), default=0)
        candidates[path] = sorted(file for file in files if counts[_get_prefixes(path, file)] == max_count)
    return [(frame, candidates[frame.path]) for frame in frames if candidates[frame.path]]


def _get_prefixes(frame_path: str, file: str) -> tuple[str, str]:
    """Return `frame_path` and `file` without their common trailing segments."""
    frame_segments, file_segments = frame_path.split("/"), file.split("/")
    while frame_segments and file_segments and frame_segments[-1] == file_segments[-1]:
        del frame_segments[-1], file_segments[-1]
    return "/".join(frame_segments), "/".join(file_segments)


def _find_candidates(frame: Frame, root: Path, by_name: dict[str, list[str]]) -> list[str]:
    path = posixpath.normpath(frame.path)
    same_name = by_name.get(get_basename(path), [])
    if frame.package is not None:
        # Kotlin and Scala directories need not mirror the package name.
        mirrored = _filter_files_by_path_suffix(path, same_name)
        return mirrored or [file for file in same_name if _declares_package(root, file, frame.package)]
    exact = (
        make_project_relative(str(root), os.path.realpath(path)) if os.path.isabs(path) and "\0" not in path else path
    )
    if exact in same_name and exact != path:
        return [exact]
    if installed := _INSTALLED.fullmatch(path):
        return _filter_files_by_path_suffix(installed[1], same_name)
    if _THIRD_PARTY.search(path):
        return []
    if matches := _match_longest_suffix(path, same_name):
        return matches
    if compiled := _COMPILED.fullmatch(path):
        source = f"{compiled[1] or ''}src/{compiled[2]}.ts"
        return _match_longest_suffix(source, by_name.get(get_basename(source), []))
    return []


def _filter_files_by_path_suffix(path: str, files: list[str]) -> list[str]:
    return [file for file in files if f"/{file}".endswith(f"/{path}")]


def _match_longest_suffix(path: str, files: list[str]) -> list[str]:
    """Return the `files` that share the most trailing segments with `path`.

    A match on the file name alone is accepted only if one of the two paths has no directory, or if `path` is at a known
    mount point.
    """
    ranks = {}
    for file in files:
        path_prefix, file_prefix = _get_prefixes(path, file)
        suffix_length = len(file.removeprefix(file_prefix).strip("/").split("/"))
        if suffix_length > 1 or not path_prefix or not file_prefix or _MOUNT_POINT.fullmatch(path_prefix):
            ranks[file] = (suffix_length, not file_prefix)
    best = max(ranks.values(), default=None)
    return [file for file, rank in ranks.items() if rank == best]


def _declares_package(root: Path, file: str, package: str) -> bool:
    try:
        head = decode_text(read_bytes(root, file, _HEAD_BYTES, whole=False))
    except OSError:
        return False
    return bool(re.search(rf"^package {re.escape(package)}(?![\w.])", head, re.MULTILINE))
