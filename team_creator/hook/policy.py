"""The schema of the JSON policy next to the guard script. Patterns are in gitignore syntax."""

from typing import TypedDict


class ListedCommand(TypedDict):
    run: str
    cwd: str  # empty for an entry of `allow_commands`, which applies in any directory


class _OwnerDetails(TypedDict, total=False):
    """Optional, because `check` also decodes policies that predate these keys."""

    file: str
    checks: list[ListedCommand]


class AgentPolicy(_OwnerDetails):
    role: str
    builds: bool
    shares: list[str]
    allow_paths: list[str]
    commands: list[ListedCommand]


class GeneratedFiles(TypedDict):
    pattern: str
    declared: bool
    run: str
    cwd: str


class _OptionalKeys(TypedDict, total=False):
    """Optional, because `check` also decodes policies that predate these keys."""

    asks_cross_area: bool  # otherwise a builder gets a notice for a write in another area
    effects: dict[str, dict[str, dict[str, str]]]  # runner, directory, side effect or "check": space-separated names
    overrides: dict[str, str]  # tool to the option that cancels its configured side effect


class Policy(_OptionalKeys):
    strict: bool
    portable: bool  # the policy contains none of the repository's paths or commands
    plugin: bool  # the policy is stored outside the repository
    protected: list[str]
    ownership: dict[str, str]  # pattern to agent, in order
    generated: list[GeneratedFiles]
    agents: dict[str, AgentPolicy]
