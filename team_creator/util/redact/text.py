"""Find the secrets in a text, and replace them with a marker."""

from collections.abc import Iterator

from team_creator.model.base import Value
from team_creator.util.redact.rules import RULES
from team_creator.util.redact.values import NAME, REDACTED, compile_pattern

__all__ = ["REDACTED", "Secret", "find_secrets", "redact_text"]

_NAME_KEYWORDS = ("pass", "pwd", "secret", "token", "credent", "_auth", "key")


class Secret(Value, frozen=True):
    """The offsets, kind and line number of a secret. Its value is never stored."""

    start: int
    end: int
    kind: str
    line: int = 0


def _find_candidates(text: str) -> Iterator[Secret]:
    folded_text = text.casefold()
    # Compiling a pattern costs more than running it, so rules that cannot match are skipped.
    has_name = any(keyword in folded_text for keyword in _NAME_KEYWORDS) and compile_pattern(NAME).search(text)
    for rule in RULES:
        if any(keyword in folded_text for keyword in rule.keywords) and (has_name or NAME not in rule.pattern):
            for match in compile_pattern(rule.pattern).finditer(text):
                if span := rule.select_span(match):
                    yield Secret(*span, rule.kind)


def find_secrets(text: str) -> list[Secret]:
    """Return the secrets in `text` in order, with overlapping ones merged."""
    secrets: list[Secret] = []
    line_number, offset = 1, 0
    for secret in sorted(_find_candidates(text), key=lambda secret: secret.start):
        if secrets and secret.start < (previous := secrets[-1]).end:
            secrets[-1] = Secret(previous.start, max(previous.end, secret.end), previous.kind, previous.line)
        else:
            line_number, offset = line_number + text.count("\n", offset, secret.start), secret.start
            secrets.append(Secret(secret.start, secret.end, secret.kind, line_number))
    return secrets


def redact_text(text: str) -> str:
    """Replace each secret in `text` with `[REDACTED]`.

    Redact before truncating `text`, because a truncated secret is not recognized.
    """
    pieces, offset = [], 0
    for secret in find_secrets(text):
        pieces += [text[offset : secret.start], REDACTED]
        offset = secret.end
    return "".join(pieces) + text[offset:]
