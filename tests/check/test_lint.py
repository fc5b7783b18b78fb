import json

import pytest

from tests.check.support import format_agent, run_check
from tests.support import PROJECT_ROOT, SAMPLES_DIRECTORY, commit_files, copy_sample, run_cli, write_files

DEV = ".claude/agents/dev.md"
REPOSITORY = {
    "package.json": {"name": "shop", "scripts": {"test": "vitest"}},
    "Makefile": "lint:\n\ttrue\n",
    "src/cart.ts": "",
    "web/lib/api.ts": "",
    "scripts/setup.sh": "",
    ".gitignore": "src/built/\n",
    ".claude/skills/style/SKILL.md": "---\nname: style\ndescription: How we write.\n---\n",
    ".claude/skills/deploy/SKILL.md": "---\ndescription: Deploy.\ndisable-model-invocation: Yes\n---\n",
    ".claude/skills/ship/SKILL.md": "---\ndescription: Ship.\ndisable-model-invocation: true\n---\n",
}
TOKEN = "ghp_" + "q8Zr4Lm0Vt7Kc2Xn9Bw5Hd3Js6Fy1Pg4Ua7E"
SHELL = "tools: Read, Bash"

AGENT_CASES = {
    "valid agent": (format_agent(), []),
    "value with a leading quoted string": (format_agent('tools: Read\ninitialPrompt: "Hi" and then: go'), []),
    "tools with spaces, and MCP tools": (format_agent("tools: Read Grep mcp__jira__* Task"), []),
    "tools as a list indented with tabs": (format_agent("tools:\n\t- Read\n\t- Grep"), []),
    "explicit wildcard tools": (format_agent('tools: "*"'), []),
    "only disallowedTools": (format_agent("disallowedTools: Write"), []),
    "colon in a plain value": ("---\nname: dev\ndescription: Use when: asked\ntools: Read\n---\n", []),
    "BOM and CRLF": (b"\xef\xbb\xbf" + format_agent().replace("\n", "\r\n").encode(), []),
    "comment before frontmatter": ("<!-- ours -->\n" + format_agent(), ["failure frontmatter 1"]),
    "unclosed frontmatter": ("---\nname: dev\n", ["failure frontmatter 1"]),
    "dashes in a value": (format_agent('tools: Read\ncolor: "a --- b"'), ["failure frontmatter 5"]),
    "invalid YAML": (format_agent("tools: Read\n  effort: high: low"), ["failure frontmatter 5"]),
    "excessive nesting": (format_agent("tools:\n " + "[" * 100_000), ["failure frontmatter 5"]),
    "non-agent Markdown file": ("# Notes\n", ["notice frontmatter 1"]),
    "invalid hooks structure": (format_agent("tools: Read\nhooks:\n  Stop: echo"), ["failure frontmatter 5"]),
    "no description": ("---\nname: dev\ntools: Read\n---\n", ["failure missing-key 1"]),
    "colon in the name": (format_agent(name="a:b"), ["failure unknown-value 2"]),
    "no tools": (format_agent("model: opus"), ["failure missing-tools 2"]),
    "misspelled tools key": (format_agent("tool: Read"), ["failure misspelled-key 4"]),
    "skill's key": (format_agent("allowed-tools: Read"), ["failure misspelled-key 4"]),
    "snake case": (format_agent("tools: Read\nmax_turns: 3"), ["failure misspelled-key 5"]),
    "another program's key": (format_agent("tools: Read\nauthor: me"), ["notice unknown-key 5"]),
    "repeated key": (format_agent("tools: Read\ntools: Grep"), ["failure repeated-key 5"]),
    "lower-case tool": (format_agent("tools: read, Grep"), ["failure unknown-tool 4"]),
    "tool unavailable to subagents": (format_agent("tools: Read, TodoWrite"), ["notice dropped-tool 4"]),
    "pattern in tools": (format_agent("tools: Read, Bash(git add:*, git diff:*)"), ["failure tool-pattern 4"]),
    "pattern in disallowedTools": (format_agent("disallowedTools: Bash(rm:*)"), ["failure tool-pattern 4"]),
    "Agent tool pattern": (format_agent("tools: Agent(dev)"), ["notice tool-pattern 4"]),
    "valid values": (format_agent("tools: Read\neffort: 8\nmaxTurns: 5\nbackground: True\nmodel: claude-opus-4-1"), []),
    "invalid effort": (format_agent("tools: Read\neffort: huge"), ["failure unknown-value 5"]),
    "invalid maxTurns": (format_agent("tools: Read\nmaxTurns: 0"), ["failure unknown-value 5"]),
    "misspelled model": (format_agent("tools: Read\nmodel: sonet"), ["failure unknown-value 5"]),
    "gateway's model": (format_agent("tools: Read\nmodel: house-large"), ["notice unknown-value 5"]),
    "memory on a read-only agent": (format_agent("tools: Read\nmemory: project"), ["failure memory-grants-writing 5"]),
    "memory on an agent with Edit": (format_agent("tools: Read, Edit\nmemory: project"), []),
    "memory with write tools denied": (format_agent("tools: Read\nmemory: user\ndisallowedTools: Write, Edit"), []),
    "preloaded skill": (format_agent("tools: Read\nskills: [style]"), []),
    "missing skill": (format_agent("tools: Read\nskills: [styles]"), ["failure missing-skill 5"]),
    "plugin's skill": (format_agent("tools: Read\nskills: [kit:style]"), ["notice missing-skill 5"]),
    "skill disabled with `Yes`": (format_agent("tools: Read\nskills: deploy"), ["failure hidden-skill 5"]),
    "skill with model invocation disabled": (format_agent("tools: Read\nskills: ship"), ["failure hidden-skill 5"]),
    "run instruction without Bash": (format_agent(body="1. Run `npm run test`."), ["failure lacks-tool 6"]),
    "instruction to use a missing tool": (format_agent(body="Save it with the Write tool."), ["failure lacks-tool 6"]),
    "negated tool instruction": (format_agent(body="Never use the Write tool."), []),
    "Bash substitutes for Grep": (format_agent(SHELL, "Use the Grep tool."), []),
    "home directory": (format_agent(body="Read /Users/kim/shop/notes.md"), ["failure absolute-path 6"]),
    "Windows home directory": (format_agent(body=r"Read C:\Users\kim\notes.md"), ["failure absolute-path 6"]),
    "generic home directory": (format_agent(body="Such as /home/user/shop"), ["notice absolute-path 6"]),
    "URL containing home": (format_agent(body="See https://example.com/home/kim/page"), []),
    "token": (format_agent(body=f"Sign in with {TOKEN}"), ["failure secret 6"]),
    "possible password": (format_agent(body='password = "s3cr3t-Pw9"'), ["notice secret 6"]),
    "existing paths": (format_agent(body="Read `src/cart.ts:12`, `lib/api.ts`, `src/**/*.ts` and `and/or`."), []),
    "missing path": (format_agent(body="Read `src/basket.ts` first."), ["failure dead-path 6"]),
    "file to be created": (format_agent(body="Create `src/basket.ts`."), ["notice dead-path 6"]),
    "unanchored path": (format_agent(body="Read `app/main.py`."), ["notice dead-path 6"]),
    "placeholder": (format_agent(body="Read `src/<name>.ts` and `src/foo.ts`."), []),
    "ignored path": (format_agent(body="Read `src/built/out.js`."), []),
    "existing commands": (
        format_agent(SHELL, "`npm run test && make lint`, `npm run <task>`, `bash scripts/setup.sh`"),
        [],
    ),
    "missing script": (format_agent(SHELL, "Run `npm run tests`."), ["failure dead-command 6"]),
    "missing target in a block": (format_agent(SHELL, "```sh\nmake check\n```"), ["failure dead-command 7"]),
    "missing shell script": (format_agent(SHELL, "Run `bash scripts/seed.sh`."), ["failure dead-path 6"]),
    "runner that is not used": (format_agent(SHELL, "Run `just test`."), ["notice dead-command 6"]),
    "long description": (format_agent().replace("Helps.", "word " * 13_000), ["failure description-budget 3"]),
}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return commit_files(tmp_path_factory.mktemp("shop"), REPOSITORY)


@pytest.mark.parametrize(("text", "expected"), AGENT_CASES.values(), ids=AGENT_CASES.keys())
def test_lint_reports_expected_findings_for_agent(repository, text, expected):
    assert [line.replace(f"{DEV}:", "") for line in run_check(write_files(repository, {DEV: text}))] == expected


MANIFEST = {".claude-plugin/plugin.json": {"name": "kit"}}
SKILL = "---\ndescription: Helps.\n---\n"
MARKETPLACE = ".claude-plugin/marketplace.json"


def make_marketplace(*plugins):
    return {MARKETPLACE: json.dumps({"name": "m", "owner": {"name": "o"}, "plugins": plugins})}


LAYOUT_CASES = {
    "duplicate name": (
        {DEV: format_agent(), ".claude/agents/more/b.md": format_agent()},
        ["failure duplicate-name .claude/agents/more/b.md:2"],
    ),
    "README in a project": ({DEV: format_agent(), ".claude/agents/README.md": "# Agents"}, []),
    "skill without a directory": ({".claude/skills/x.md": SKILL}, ["failure skill-layout .claude/skills/x.md:1"]),
    "skill in lower case": (
        {".claude/skills/x/skill.md": SKILL},
        ["failure skill-layout .claude/skills/x/skill.md:1"],
    ),
    "agent's key in a skill": (
        {".claude/skills/x/SKILL.md": "---\ndescription: Helps.\ntools: Read\n---\n"},
        ["failure misspelled-key .claude/skills/x/SKILL.md:3"],
    ),
    "files bundled with a skill": (
        {".claude/skills/x/SKILL.md": SKILL + "See [a](a.md).\nSee [b](b.md).", ".claude/skills/x/a.md": ""},
        ["failure dead-path .claude/skills/x/SKILL.md:5"],
    ),
    "plain command": ({".claude/commands/go.md": "Go on.\n"}, []),
    "README in a plugin": (MANIFEST | {"agents/README.md": "# Agents"}, ["failure frontmatter agents/README.md:1"]),
    "key that plugins ignore": (
        MANIFEST | {"agents/a.md": format_agent("tools: Read\npermissionMode: plan")},
        ["failure ignored-key agents/a.md:5"],
    ),
    "subdirectories in a plugin": (MANIFEST | {"agents/a.md": format_agent(), "agents/b/a.md": format_agent()}, []),
    "plugin paths are not resolved": (
        MANIFEST | {"agents/a.md": format_agent(body="Read `src/x1.py`."), "src/main.py": ""},
        [],
    ),
    "file bundled with a plugin": (
        MANIFEST | {"agents/a.md": format_agent(body="Read ${CLAUDE_PLUGIN_ROOT}/rules.md.")},
        ["failure dead-path agents/a.md:6"],
    ),
    "hook's script": (
        MANIFEST | {"hooks/hooks.json": '{"hooks":\n"sh \\"${CLAUDE_PLUGIN_ROOT}/hooks/go.sh\\""}'},
        ["failure dead-path hooks/hooks.json:2"],
    ),
    "skill nested too deeply": (
        MANIFEST | {"skills/group/x/SKILL.md": SKILL},
        ["failure skill-layout skills/group/x/SKILL.md:1"],
    ),
    "list of agents replaces the directory": (
        {
            ".claude-plugin/plugin.json": {"name": "kit", "agents": ["./a.md"]},
            "a.md": format_agent("tool: x"),
            "agents/b.md": "",
        },
        ["failure misspelled-key a.md:4"],
    ),
    "invalid manifest": (
        {".claude-plugin/plugin.json": '{\n"name": }'},
        ["failure manifest .claude-plugin/plugin.json:2"],
    ),
    "marketplace's plugins": (
        make_marketplace({"name": "a", "source": "./a"}, {"name": "b", "source": {"source": "github", "repo": "o/b"}})
        | {"a/agents/a.md": format_agent("tools: Nope")},
        ["failure unknown-tool a/agents/a.md:4"],
    ),
    "source outside the root": (
        make_marketplace({"name": "a", "source": "../"}),
        [f"failure dead-path {MARKETPLACE}:1"],
    ),
    "directory of agents": (
        {"web/a.md": format_agent("tools: Nope"), "README.md": "# Agents"},
        ["failure unknown-tool web/a.md:4"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), LAYOUT_CASES.values(), ids=LAYOUT_CASES.keys())
def test_lint_reports_expected_findings_for_directory_layout(tmp_path, files, expected):
    assert run_check(write_files(tmp_path, files)) == expected


@pytest.mark.parametrize(
    ("subpath", "names"), [(".claude", "ab"), (".claude/agents", "ab"), (".claude/agents/b.md", "b")]
)
def test_check_limits_findings_to_subpath(tmp_path, subpath, names):
    write_files(tmp_path, {f".claude/agents/{name}.md": format_agent("tools: Nope", name=name) for name in "ab"})
    assert run_check(tmp_path / subpath) == [f"failure unknown-tool .claude/agents/{name}.md:4" for name in names]


def test_check_does_not_follow_escaping_symlink(tmp_path):
    root = write_files(tmp_path / "shop", {DEV: format_agent()})
    (root / ".claude/agents/out.md").symlink_to(
        write_files(tmp_path, {"out.md": format_agent("tools: Nope")}) / "out.md"
    )
    assert run_check(root) == ["notice unreadable .claude/agents/out.md:1"]


def test_check_redacts_secrets(tmp_path):
    result = run_cli("check", write_files(tmp_path, {DEV: format_agent(f"tools: {TOKEN}")}))
    assert "[secret]" in result.out
    assert TOKEN not in result.out


@pytest.mark.parametrize("directory", [".", "plugin"])
def test_bundled_plugin_and_marketplace_pass(directory):
    result = run_cli("check", PROJECT_ROOT / directory, "--json").json
    assert (result["failures"], result["notices"]) == ([], [])
    assert (
        result["files"]
        >= len([*PROJECT_ROOT.glob("plugin/agents/*.md"), *PROJECT_ROOT.glob("plugin/skills/*/SKILL.md")])
        > 0
    )


@pytest.mark.parametrize("flags", [("--debugger",), ("--generic",), ("--read-only",)], ids=" ".join)
@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES_DIRECTORY.iterdir() if path.is_dir()))
def test_generated_teams_pass(tmp_path, name, flags):
    root = copy_sample(name, tmp_path)
    assert run_cli("analyze", root, *flags).code == 0
    assert run_check(root) == []
    (root / ".team-creator.lock").unlink()  # without the lock file, the agents are linted as hand-written
    assert run_check(root) == []


def test_standalone_agents_are_distinguished_from_web_pages(tmp_path):
    web_page = "---\nname: A page\ndescription: Of the website.\n---\n"
    commit_files(tmp_path, {"design/dev.md": format_agent("tools: Raed"), "site/page.md": web_page})
    result = run_cli("check", tmp_path, "--json").json
    assert (result["files"], [finding["code"] for finding in result["failures"]]) == (1, ["unknown-tool"])
