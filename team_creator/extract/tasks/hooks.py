"""Read the hooks of `.pre-commit-config.yaml`."""

import re
from collections.abc import Iterator

from team_creator.extract.documents import load_yaml
from team_creator.model.base import Location, Value
from team_creator.scan.repository import Repository

HOOKS_FILE = ".pre-commit-config.yaml"
MAX_PATTERN_CHARACTERS = 2_000
MAX_ALTERNATIVES = 40

_GROUP = re.compile(r"\((?:\?:)?([^()]*)\)(?![*+?{])")
_GLOB = re.compile(r"[\w./*-]+")


class Hook(Value, frozen=True):
    id: str
    location: Location
    entry: str  # empty unless the hook is local
    arguments: tuple[str, ...]
    patterns: tuple[str, ...]  # its `files`, as gitignore patterns
    is_standalone: bool  # `entry` needs neither pre-commit's environment nor file name arguments


def read_hooks(repo: Repository) -> Iterator[Hook]:
    for hook_repository in load_yaml(repo, HOOKS_FILE)["repos"]:
        for hook in hook_repository["hooks"]:
            if not hook["stages"] or {"commit", "pre-commit"} & set(hook["stages"].texts):
                is_system = hook["language"].text in ("system", "script", "unsupported", "unsupported_script")
                standalone = is_system and hook["pass_filenames"].boolean is False
                arguments, patterns = tuple(hook["args"].texts), _convert_regex_to_patterns(hook["files"].text)
                yield Hook(hook["id"].text, hook["id"].location, hook["entry"].text, arguments, patterns, standalone)


def _convert_regex_to_patterns(expression: str) -> tuple[str, ...]:
    """Return gitignore patterns for the alternatives of the regex `expression`, omitting those with no equivalent."""
    pending = [re.sub(r"\s|\(\?x\)", "", expression)] if len(expression) < MAX_PATTERN_CHARACTERS else []
    alternatives: list[str] = []
    while pending and len(pending) + len(alternatives) < MAX_ALTERNATIVES:
        text = pending.pop(0)
        if group := _GROUP.search(text):
            pending += [text[: group.start()] + choice + text[group.end() :] for choice in group[1].split("|")]
        else:
            alternatives += text.split("|")
    return tuple(dict.fromkeys(filter(None, map(_convert_alternative, alternatives))))


def _convert_alternative(text: str) -> str:
    glob = re.sub(r"\.[*+]", "**/*", text.strip("^$")).replace("\\.", ".").replace("\\/", "/")
    if not _GLOB.fullmatch(glob):
        return ""
    glob = re.sub(r"/(\*\*/\*)?$", "/**", glob).replace("**/*/", "**/")
    if text.startswith("^") or "/" in glob:
        return "/" + glob
    return "*" + glob if glob.startswith(".") else glob
