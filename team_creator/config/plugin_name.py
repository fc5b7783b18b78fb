"""The names that Claude Code refuses for a plugin or a marketplace. An exported plugin is both."""

import re

from team_creator.errors import InputError

_NAME_PATTERN, _MAX_NAME_LENGTH = "[a-z0-9]+(?:-[a-z0-9]+)*", 32
_BRAND = "(?:claude|anthropics?)"
_RESERVED_PREFIX = "(?:cc-plugin|claudeai)-"
_RESERVED_PATTERN = rf"^{_BRAND}(?:-|$)|^{_RESERVED_PREFIX}|official-?{_BRAND}|{_BRAND}-?official"
_RESERVED_NAMES = frozenset({
    "inline", "builtin", "skills-dir", "synced", "agent-skills", "healthcare", "life-sciences",
    "knowledge-work-plugins", "financial-services-plugins", "first-party-plugins",
})  # fmt: skip


def is_reserved_name(name: str) -> bool:
    return name in _RESERVED_NAMES or re.search(_RESERVED_PATTERN, name) is not None


def validate_plugin_name(name: str) -> None:
    if len(name) > _MAX_NAME_LENGTH or not re.fullmatch(_NAME_PATTERN, name):
        raise InputError(
            f"--name must be at most {_MAX_NAME_LENGTH} lower-case letters, digits and hyphens: `acme-web`"
        )
    if is_reserved_name(name):
        raise InputError(f"--name {name} is reserved by Claude Code; use another, such as `{derive_plugin_name(name)}`")


def derive_plugin_name(project: str) -> str:
    """Derive a valid plugin name from the slug `project`, avoiding the brand names that Claude Code reserves."""
    name = "-".join(
        word for word in project.split("-") if not re.fullmatch(f"(?:official)?{_BRAND}(?:official)?", word)
    )
    name = re.sub(f"^(?:{_RESERVED_PREFIX})+", "", name)
    candidates = (name, f"{name}-team") if name else ()
    return next((candidate for candidate in candidates if not is_reserved_name(candidate)), "agent-team")
