"""The schema of the JSON policy next to the impact script. Patterns are in gitignore syntax."""

from typing import TypedDict


class CommandForm(TypedDict):
    kind: str
    run: str
    cwd: str
    per_file: str  # `run` limited to given files; see `placeholders`
    equivalents: list[str]  # other spellings, which the completion check accepts
    suffixes: str  # the space-separated suffixes of the files that it works on; empty for all code
    scope: list[str]  # the directories that it works on
    triggers: list[str]  # patterns; if there are any, they replace `suffixes` and `scope`
    outputs: list[str]
    packages: dict[str, str]  # directory to package name, for the `<packages>` placeholder
    label: str
    remark: str
    writes: bool
    duration: str


class CompanionRule(TypedDict):
    trigger: str
    partner: str  # a pattern for one file, or for a directory that receives a new file
    on_add: bool


class ImpactPolicy(TypedDict):
    builders: list[str]
    ownership: dict[str, str]  # pattern to agent, in order
    code_suffixes: str  # space-separated
    test_name: str  # a regular expression for the whole name of a test file
    test_path: str  # a regular expression that occurs in the path of a test file without such a name
    data_directory: str  # a regular expression for the whole name of a directory of fixtures or vendored code
    generated: list[str]
    rules: list[CompanionRule]
    commands: list[CommandForm]


class FileReason(TypedDict):
    path: str
    reason: str
