"""`check` and the real client reach the same verdict on frontmatter variants. One client start loads them all."""

import json
import re
from itertools import batched

import pytest

from team_creator.check.lint.tables import HOST
from tests.client.harness import Client, make_agent_call
from tests.support import commit_files, run_cli

pytestmark = pytest.mark.client

HONOURED, IGNORED, DROPPED = "honoured", "ignored", "dropped"
INSTRUCTIONS = "Marker of the instruction file"
BOOLEANS = ("true", "True", '"true"', '"True"', "yes", "Yes", "on", "1", "y", "2", "maybe")
FALSE_VALUES = ("false", "FALSE", "no", "Off", "0")
HOOKS = (
    "type: command, command: a", 'type: command, command: ""', 'type: command, command: "5"', "type: command",
    "type: command, command: 5", "type: command, command: true", "type: command, command: [a]", "command: a",
    "type: Command, command: a", "type: prompt", "type: prompt, prompt: a", "type: agent", "type: agent, prompt: a",
    "type: http", "type: http, url: a", 'type: http, url: "http://localhost/a"', "type: mcp_tool, server: a",
    "type: mcp_tool, server: a, tool: b",
    *(f"type: command, command: a, {option}" for option in (
        "timeout: 5", "timeout: 1.5", "timeout: 0", 'timeout: "5"', "async: true", "async: yes", "args: [b]", "args: b",
        "shell: bash", "shell: zsh", "other: 1",
    )),
)  # fmt: skip
VALUES = {
    "effort": ("High", "LOW", "med", "8", "0", "huge", "auto", ""),
    "maxTurns": ("3", '"3"', "+3", "3.0", "1e2", "3 turns", "0", "-1", "2.5", "many"),
    "background": (*BOOLEANS, *FALSE_VALUES),
    "memory": ("Project",),
    "isolation": ("Worktree",),
    "permissionMode": ("Plan",),
    "autoCompactWindow": ("99999", "100000"),
    "hooks": (
        "",
        "{}",
        "[]",
        "a",
        "{Stop: a}",
        "{PreToolUse: a}",
        "{Stop: [{matcher: a}]}",
        "{Stopp: []}",
        "{Xyz: []}",
    ),
}
# Variants that the client drops or logs a warning about, unless it honours them.
LOGGED_VARIANTS = [
    *(f"{key}: {value}" for key, values in VALUES.items() for value in values),
    *(f"{key}: {value}" for key, spec in HOST.agent_keys.items() for value in spec.values),
    *(f"{key}: a" for key in ("observer", "observerMessage", "initialPrompt", "cacheTtl", "author")),
    *(f"{key}: false" for key in ("observeSubagents", "observeToolResults")),
    *(f"hooks: {{{event}: [{{hooks: [{{{hook}}}]}}]}}" for event in ("PreToolUse", "Stop") for hook in HOOKS),
    *(f"hooks: {{{event}: [{{hooks: [{{{hook}}}]}}]}}" for event in HOST.hook_events for hook in (HOOKS[0], HOOKS[3])),
    "hooks: {PreToolUse: [{matcher: [a], hooks: []}]}",
    "PreToolUse: [{hooks: [{type: command, command: a}]}]",
    *(f"description: {value}" for value in ("5", '"5"', "true", "yes", "[a]", "[a] b", "{a: b}", '""', "2020-01-01")),
    *(f"name: {value}" for value in ("-dash", '"-a"', "b-", "a b", "a/b", "é", "1", '"2"', "null", "yes", "a:b")),
    *(f"name: {'x' * length}" for length in (HOST.max_name_length, HOST.max_name_length + 1)),
    "name: a\N{FULLWIDTH COLON}b",
]  # fmt: skip
# Variants that are never logged, each with a function of the agent's request that tells whether it had its effect.
OBSERVED_VARIANTS = {
    **{f"omitClaudeMd: {value}": lambda request: INSTRUCTIONS not in request for value in BOOLEANS[:5]},
    **{
        f"experimental: {value}": lambda request: '"ttl": "1h"' in request
        for value in ("{cacheTtl: 1h}", "{cachettl: 1h}", "{cacheTtl: 1H}", "{cacheTtl: 2h}", "{ttl: 1h}", "1h")
    },
    "effort: Low": lambda request: '"effort": "low"' in request,
    "model: Haiku": lambda request: '"model": "claude-haiku' in request,
}
AGENTS = {
    f"agent{index}": variant for index, variant in enumerate(dict.fromkeys([*LOGGED_VARIANTS, *OBSERVED_VARIANTS]))
}
FLAGS = [
    (key, value) for key in ("disable-model-invocation", "user-invocable") for value in (*BOOLEANS, *FALSE_VALUES, "")
]
SKILLS = {f"skill{index}": flag for index, flag in enumerate(FLAGS)}


def format_variant(name, variant):
    keys = {"name": f"name: {name}", "description": "description: Helps.", "tools": "tools: Read"}
    return "---\n" + "\n".join((keys | {variant.partition(":")[0]: variant}).values()) + "\n---\nHelp.\n"


@pytest.fixture
def project(tmp_path):
    files = {f".claude/agents/{name}.md": format_variant(name, variant) for name, variant in AGENTS.items()}
    for name, (key, value) in SKILLS.items():
        files[f".claude/skills/{name}/SKILL.md"] = f"---\ndescription: About {name}.\n{key}: {value}\n---\nHelp.\n"
    return commit_files(tmp_path / "project", files | {"CLAUDE.md": INSTRUCTIONS})


@pytest.fixture
def messages(project):
    """The messages of `check`, by agent or skill name."""
    report, by_name = run_cli("check", project, "--json").json, dict.fromkeys([*AGENTS, *SKILLS], "")
    for finding in report["failures"] + report["notices"]:
        if finding["code"] != "memory-grants-writing":  # about a value that is honoured
            by_name[re.search(r"(?:agent|skill)\d+", finding["file"])[0]] += finding["message"]
    return by_name


def test_check_and_client_accept_same_frontmatter(project, messages, tmp_path):
    calls = [make_agent_call(name) for name, variant in AGENTS.items() if variant in OBSERVED_VARIANTS]
    steps = [list(step) for step in batched(calls, 8, strict=False)]
    run = Client(tmp_path / "client", project).run({"main": steps}, "--debug-file", tmp_path / "log")
    log = (tmp_path / "log").read_text()
    warned = set(re.findall(r"(?:Agent '|agents/)(agent\d+)(?:': hooks|\.md has (?:invalid|a frontmatter key))", log))
    loaded, commands, prompt = run.init["agents"], run.init["slash_commands"], run.get_prompt("main")

    def get_client_verdict(name, variant):
        if (variant[6:].strip('"') if variant.startswith("name: ") else name) not in loaded:
            return DROPPED
        if has_effect := OBSERVED_VARIANTS.get(variant):
            return HONOURED if has_effect(json.dumps(run.get_requests(name)[0])) else IGNORED
        return IGNORED if name in warned else HONOURED

    def get_check_verdict(name):
        return DROPPED if "skips this agent" in messages[name] else IGNORED if messages[name] else HONOURED

    expected = {variant: get_client_verdict(name, variant) for name, variant in AGENTS.items()}
    assert set(expected.values()) == {HONOURED, IGNORED, DROPPED}
    assert {variant: get_check_verdict(name) for name, variant in AGENTS.items()} == expected

    for name, (key, value) in SKILLS.items():
        is_true = name in commands if key == "user-invocable" else f"About {name}." not in prompt
        assert bool(messages[name]) == (not is_true and value not in FALSE_VALUES), (key, value)
        assert not (is_true and value in FALSE_VALUES), (key, value)
