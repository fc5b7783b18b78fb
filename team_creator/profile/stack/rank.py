"""Rank technologies by their importance to a developer, and infer the languages that each applies to."""

from team_creator.catalog.entry import CatalogEntry
from team_creator.ecosystem_specs import SPECS
from team_creator.model.stack import Capability, Technology

# Frameworks rank first, then the libraries and services that the code calls, then development tools.
_TIERS: tuple[tuple[Capability, ...], ...] = (
    ("api", "ui-framework", "mobile", "desktop", "game", "embedded"),
    ("ml", "llm", "pipelines", "orm", "database", "iac", "cli", "terminal-ui"),
    ("runtime", "jobs", "messaging", "cache", "search", "migrations", "data", "validation", "styling"),
    ("ui-library", "templating", "auth", "payments", "orchestration", "cloud"),
    ("library", "serialization", "http-client", "web-server", "uploads", "crypto", "i18n", "email", "observability"),
    ("test", "e2e"),
    ("build", "package-manager", "codegen", "typecheck", "lint", "format", "containers"),
)
_TIER_BY_CAPABILITY = {capability: rank for rank, tier in enumerate(_TIERS) for capability in tier}
_FIRST_TOOL_TIER = _TIER_BY_CAPABILITY["test"]

# A version lookup may read a lockfile, so it is limited to capabilities whose version affects how code is written.
VERSIONED_CAPABILITIES = frozenset({*_TIERS[0], "ml", "llm", "pipelines", "orm", "validation", "styling", "ui-library"})

_LANGUAGE_NEUTRAL_CAPABILITIES = frozenset({"ci", "containers", "hooks", "hosting", "task-runner", "styling"})


def is_development_tool(capabilities: tuple[Capability, ...]) -> bool:
    """Return whether `capabilities[0]` is a development-tool capability rather than a runtime capability."""
    return _get_tier(capabilities) >= _FIRST_TOOL_TIER


def get_importance_key(technology: Technology) -> tuple[int, bool, int, int, str]:
    """Return a sort key for `technology`: by capability tier, runtime use, importer count, use count and id."""
    is_dev_library = not is_development_tool(technology.capabilities) and not any(
        use.runtime for use in technology.uses
    )
    tier = len(_TIERS) if is_dev_library and not technology.importers else _get_tier(technology.capabilities)
    return tier, is_dev_library, -len(technology.importers), -len(technology.uses), technology.id


def _get_tier(capabilities: tuple[Capability, ...]) -> int:
    return _TIER_BY_CAPABILITY.get(capabilities[0], len(_TIERS))


def infer_languages(
    entry: CatalogEntry, declaring_ecosystems: set[str], importer_languages: set[str]
) -> tuple[str, ...]:
    """Return the languages in which the technology `entry` is used, or () if it is language-neutral.

    Combine `importer_languages` with the languages of `declaring_ecosystems`, or of the entry's only ecosystem.
    """
    if entry.does[0] in _LANGUAGE_NEUTRAL_CAPABILITIES:
        return ()
    ecosystems = declaring_ecosystems or (entry.ecosystems if len(entry.ecosystems) == 1 else ())
    return tuple(sorted(importer_languages.union(*(SPECS[ecosystem].languages for ecosystem in ecosystems))))
