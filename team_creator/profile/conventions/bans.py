"""Describe the names that a linter bans, and the directories in which it bans them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from team_creator.model.conventions import Instruction
from team_creator.model.paths import ROOT, get_parent, get_pattern_directory, join_path
from team_creator.profile.conventions.documents import quote_text
from team_creator.profile.conventions.literals import Literal
from team_creator.scan.repository import Repository
from team_creator.util.redact import redact_text

MAX_NAMES = 4
MAX_REASONS = 2
MAX_REASON_LENGTH = 170
_NAME = re.compile(r"[\w@~$#*][\w@~$#*./:!-]{0,79}")  # needs no escaping in a code span

type Ban = tuple[str, str]  # a module or function, and the configuration's message about it


def format_names(names: Iterable[str], separator: str = ", ") -> str:
    return separator.join(f"`{redact_text(name)}`" for name in names if _NAME.fullmatch(name))


def describe_bans(
    path: str, verb: str, bans: Iterable[Ban], suffixes: tuple[str, ...], scopes: Sequence[str] = ()
) -> Iterator[Instruction]:
    """Yield one Instruction that lists up to MAX_NAMES `bans` from the linter configuration `path`, if any is valid."""
    reasons = {name: reason for name, reason in bans if _NAME.fullmatch(name)}
    by_reason: dict[str, list[str]] = {}
    for name, reason in list(reasons.items())[:MAX_NAMES]:
        is_quotable = len(reason) <= MAX_REASON_LENGTH and "://" not in reason
        by_reason.setdefault(reason if is_quotable else "", []).append(name)
    groups = list(by_reason.items())[:MAX_REASONS]
    if groups:
        phrases = [format_names(names) + (f" ({quote_text(reason)})" if reason else "") for reason, names in groups]
        more = "; and more" if sum(len(names) for _, names in groups) < len(reasons) else ""
        narrower = format_names(f"{scope}/" for scope in scopes if scope != get_parent(path))
        narrower = "the directories that it lists" if len(scopes) > MAX_NAMES else narrower
        text = f"{verb} {'; '.join(phrases)}{more}." + (f" That applies in {narrower}." if narrower else "")
        yield Instruction("ban", text, path, tuple(scopes) or (get_parent(path),), suffixes, tuple(reasons)[:1])


def find_scopes(repo: Repository, path: str, globs: Iterable[Literal]) -> list[str]:
    """Return the existing directories that `globs` select, resolved relative to the configuration file `path`."""
    patterns = (glob.removeprefix("./") for glob in globs if isinstance(glob, str) and not glob.startswith("!"))
    directories = {join_path(get_parent(path), get_pattern_directory(pattern)) for pattern in patterns}
    return sorted(item for item in directories - {ROOT} if item in repo.directories and _NAME.fullmatch(item))
