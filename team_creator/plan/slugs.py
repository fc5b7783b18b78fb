"""Split names into words, and convert them to slugs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from team_creator.model.paths import get_basename

_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
MAX_SLUG_LENGTH = 32
# A word that starts this count and this share of the package names is project-wide, and distinguishes no package.
_MIN_PREFIX_COUNT, _MIN_PREFIX_SHARE = 4, 1 / 3


def split_words(name: str) -> list[str]:
    """Return the lower-case words of `name`, split at punctuation and at changes of case."""
    return [word.lower() for word in _WORD.findall(name)]


def slugify(text: str) -> str:
    """Reduce `text` to lower-case letters, digits and hyphens, which are valid in every agent name and file name."""
    ascii_text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", ascii_text))
    if len(slug) <= MAX_SLUG_LENGTH:
        return slug
    return slug[: MAX_SLUG_LENGTH + 1].rpartition("-")[0] or slug[:MAX_SLUG_LENGTH]


def find_shared_prefixes(packages: Iterable[str]) -> frozenset[str]:
    """Return the common first words of the directory names in `packages`, such as `kit` in `crates/kit-parser`.

    A word must start at least _MIN_PREFIX_COUNT of the names, and at least _MIN_PREFIX_SHARE of them.
    """
    counts = Counter(slugify(get_basename(path)).partition("-")[0] for path in packages)
    min_count = max(_MIN_PREFIX_COUNT, _MIN_PREFIX_SHARE * counts.total())
    return frozenset(word for word, count in counts.items() if count >= min_count)


def remove_prefix(slug: str, prefixes: Iterable[str]) -> str:
    """Return `slug` without its longest leading `<prefix>-` from `prefixes`, or unchanged if no prefix matches."""
    return next(
        (slug[len(prefix) + 1 :] for prefix in sorted(prefixes, reverse=True) if slug.startswith(prefix + "-")), slug
    )
