"""Read and write the managed region of a file: the whole file, hook entries or a marked block."""

from collections.abc import Iterable
from typing import Protocol

from team_creator.model.output import Mode
from team_creator.schemas.lock import Scaffold
from team_creator.write import block, settings
from team_creator.write.text import Document, decode_document, normalize_newlines


class _RegionHandler(Protocol):
    NEW_FILE_SCAFFOLD: Scaffold

    def normalize_region(self, text: str, /) -> str: ...
    def find_region(self, document: Document, known_texts: Iterable[str], /) -> str | None: ...
    def put_region(
        self, document: Document, old: str | None, new: str, scaffold: Scaffold | None, /
    ) -> tuple[str, Scaffold | None]: ...
    def remove_region(self, document: Document, old: str, scaffold: Scaffold, /) -> str: ...


_HANDLERS: dict[Mode, _RegionHandler] = {"hook-entry": settings, "block": block}


def normalize_region(mode: Mode, text: str) -> str:
    return _HANDLERS[mode].normalize_region(text) if mode in _HANDLERS else normalize_newlines(text)


def fill_region(mode: Mode, region: str, base: str) -> str:
    """Return the managed `region` with the parts of the recorded `base` restored that `mode` forbids deleting."""
    return settings.fill_region(region, base) if mode == "hook-entry" else region


def find_region(mode: Mode, data: bytes | None, known_texts: Iterable[str]) -> str | None:
    """Return the managed region in the file content `data`, or None if absent.

    Raise InputError if `data` is malformed.
    """
    if data is None:
        return None
    document = decode_document(data)
    return (
        _HANDLERS[mode].find_region(document, known_texts) if mode in _HANDLERS else normalize_newlines(document.text)
    )


def put_region(
    mode: Mode, data: bytes | None, old: str | None, new: str, scaffold: Scaffold | None
) -> tuple[bytes, Scaffold | None]:
    """Replace the managed region `old` in `data` with `new`, and return the new content and the updated `scaffold`.

    A scaffold records the surrounding text that was added with the region, so that `remove_region` can delete it.
    """
    document = decode_document(data)
    if mode not in _HANDLERS:
        if data is not None and old == new:
            return data, None
        # No byte-order mark: some hosts fail to load an agent that has one.
        return Document().encode(new.replace("\n", document.newline)), None
    handler = _HANDLERS[mode]
    text, added = (document.text, None) if old == new else handler.put_region(document, old, new, scaffold)
    return document.encode(
        text
    ), handler.NEW_FILE_SCAFFOLD if data is None else added or scaffold or handler.NEW_FILE_SCAFFOLD


def remove_region(mode: Mode, data: bytes, old: str, scaffold: Scaffold | None) -> bytes | None:
    """Return `data` without the managed region `old` and its `scaffold`, or None if the file should be deleted."""
    if mode not in _HANDLERS:
        return None
    document, scaffold = decode_document(data), scaffold or Scaffold()
    text = _HANDLERS[mode].remove_region(document, old, scaffold)
    return None if scaffold.file and not text else document.encode(text)
