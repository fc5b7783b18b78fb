"""Decode files losslessly, and normalize text for comparison."""

import codecs
lazy from hashlib import sha256

from team_creator.model.base import Value

_CODECS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}
_DIGEST_LENGTH = 16


class Document(Value, frozen=True):
    text: str = ""  # with the original line endings; undecodable bytes are lone surrogates
    bom: bytes = b""

    @property
    def newline(self) -> str:
        return "\r\n" if 2 * self.text.count("\r\n") > self.text.count("\n") else "\n"

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(_CODECS[self.bom], "surrogateescape")


def decode_document(data: bytes | None) -> Document:
    """Decode `data` by its byte-order mark, or as UTF-8. Return an empty document if `data` is None."""
    data = data or b""
    bom = next(bom for bom in _CODECS if data.startswith(bom))
    try:
        return Document(data[len(bom) :].decode(_CODECS[bom], "surrogateescape"), bom)
    except UnicodeDecodeError:
        return Document(data.decode("utf-8", "surrogateescape"))


def normalize_newlines(text: str) -> str:
    """Return `text` with every line terminated by a single LF, the canonical form for comparing and merging."""
    return text.replace("\r\n", "\n").removesuffix("\n") + "\n" if text else ""


def decode_normalized(data: bytes | None) -> str:
    return normalize_newlines(decode_document(data).text)


def split_lines(text: str) -> tuple[str, ...]:
    return tuple(normalize_newlines(text).split("\n")[:-1])


def join_lines(lines: tuple[str, ...] | list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def hash_text(text: str) -> str:
    """Return a short SHA-256 digest of `text` that ignores its line endings."""
    return sha256(normalize_newlines(text).encode("utf-8", "surrogateescape")).hexdigest()[:_DIGEST_LENGTH]


def hash_bytes(data: bytes) -> str:
    return hash_text(decode_document(data).text)


def replace_surrogates(text: str) -> str:
    """Return `text` with undecodable bytes replaced by U+FFFD, so that it can be printed or put in JSON."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
