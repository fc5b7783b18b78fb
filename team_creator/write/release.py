"""Compute an exported plugin's version. It must increase when the content changes, or installations are not updated."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from team_creator.model.output import Output
from team_creator.write.baseline import Baseline
from team_creator.write.canonical import canonicalize_text
from team_creator.write.decide import Change
from team_creator.write.disk import read_text_or_empty
from team_creator.write.layout import PLUGIN, PLUGIN_MANIFEST, PLUGIN_RELEASE
from team_creator.write.text import decode_document, hash_text
from team_creator.write.update import decide_obsolete_files

_FIRST_VERSION = "1.0.0"

# The user may add these to the plugin.
_OTHER_CONTENT = ("commands/", "scripts/", "bin/", ".mcp.json", ".lsp.json")
_VERSION = re.compile(r'"version"\s*:\s*"([\w.+-]{1,64})"', re.ASCII)
_RELEASE = re.compile(r"([\w.+-]{1,64}) (\w+)", re.ASCII)
_LAST_NUMBER = re.compile(r"[0-9]+(?=[^0-9]*$)")


def read_last_version(root: Path) -> str:
    return _parse_version(read_text_or_empty(root, PLUGIN_MANIFEST)) or _FIRST_VERSION


def _parse_version(manifest: str) -> str:
    match = _VERSION.search(manifest)
    return match[1] if match else ""


def compute_release(baseline: Baseline, changes: Sequence[Change]) -> tuple[str, Output]:
    """Return the plugin's version after `changes`, and the output file that stores the version and content digest."""
    root = baseline.root
    content_digest = _hash_content(root, [*changes, *decide_obsolete_files(baseline, changes, baseline.entries)])
    declared = _parse_version(read_text_or_empty(root, PLUGIN_MANIFEST))
    entry = baseline.previous.files.get(PLUGIN_MANIFEST)
    match = _RELEASE.match(read_text_or_empty(root, PLUGIN_RELEASE))
    last_version, last_digest = match.groups() if match else (declared, "")
    if declared not in ("", last_version, _parse_version("".join(entry.base or ())) if entry else ""):  # set by hand
        version = declared
    elif content_digest == last_digest:
        version = last_version
    else:
        version = _LAST_NUMBER.sub(lambda number: str(int(number[0]) + 1), last_version)
        version = _FIRST_VERSION if version == last_version else version
    return version, Output(PLUGIN_RELEASE, f"{version} {content_digest}\n", "replace")


def _hash_content(root: Path, changes: Sequence[Change]) -> str:
    """Return a digest of the plugin in `root` after `changes`, including the user's files but not the version."""
    written = {change.path: change.after for change in changes if change.writes}
    texts = {path: read_text_or_empty(root, path) for path in _list_files(root) if path not in written}
    texts |= {path: decode_document(data).text for path, data in written.items() if data is not None}
    texts[PLUGIN_MANIFEST] = _strip_version(texts.get(PLUGIN_MANIFEST, ""))
    digests = {path: _hash_file(path, text) for path, text in texts.items() if path != PLUGIN_RELEASE}
    return hash_text("".join(f"{hash_text(path)} {digests[path]}\n" for path in sorted(digests)))


def _hash_file(path: str, text: str) -> str:
    """Return a digest of `text`, the content of `path`, that ignores formatting except in Python files.

    A Python syntax tree varies with the interpreter version, so it cannot give a stable digest.
    """
    return hash_text(text if path.endswith(".py") else canonicalize_text(path, text))


def _strip_version(manifest: str) -> str:
    """Return the JSON `manifest` in a normalized format and without its `version` key, for hashing."""
    try:
        return json.dumps(json.loads(manifest) | {"version": ""}, sort_keys=True)
    except ValueError, TypeError, RecursionError:
        return manifest


def _list_files(root: Path) -> Iterator[str]:
    for prefix in (*PLUGIN.whole, *_OTHER_CONTENT):
        candidates = (root / prefix).rglob("[!.]*") if prefix.endswith("/") else [root / prefix]
        yield from (
            file.relative_to(root).as_posix() for file in candidates if file.is_file() and file.suffix != ".pyc"
        )
