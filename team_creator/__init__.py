"""Read a repository and write a team of coding subagents that know it. `docs/api.md` describes these names."""

# Lazy, since every command imports this package and most need no analysis.
lazy from team_creator.config.options import Options
lazy from team_creator.errors import InputError
lazy from team_creator.pipeline import Analysis, analyze, apply

__all__ = ["Analysis", "InputError", "Options", "analyze", "apply"]
