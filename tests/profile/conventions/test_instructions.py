import time

import pytest

from team_creator.profile.conventions.literals import parse_literals
from team_creator.profile.conventions.sections import MAX_QUOTE_LENGTH, MIN_SECTION_LENGTH
from tests.profile.conventions.support import detect_conventions


def list_instruction_texts(root, files, *kinds):
    return [item.text for item in detect_conventions(root, files=files).instructions if item.kind in kinds]


def make_files(pattern, text="", count=3):
    return {pattern.format(number): text for number in range(count)}


def make_guide(text):
    return {"CONTRIBUTING.md": "# Contributing\n\n" + "Run `make check` often. " * 50 + f"\n\n{text}\n"}


BANNED_API = '[lint.flake8-tidy-imports.banned-api]\nrequests = { msg = "Use httpx." }\n'
RUFF = '[lint]\nselect = ["TID"]\n' + BANNED_API
DEPGUARD = "  settings:\n    depguard:\n      rules:\n        main:\n          deny: [{pkg: log, desc: Use slog}]\n"
FORBIDIGO = "linters:\n  enable: [forbidigo]\nlinters-settings:\n  forbidigo:\n"
FORBIDIGO += "    forbid: ['^fmt\\.Errorf(# Wrap)?', '^a.*(b|c)$']"
CLIPPY = 'disallowed-methods = [{ path = "std::env::var", reason = "Use Env" }, "std::process::exit"]'
CONTRACT = "[importlinter]\n[importlinter:contract:1]\ntype = {}\n"


def make_eslint_files(options, files=""):
    text = f"// it's flat\nexport default config({{ {files} rules: {{ 'no-restricted-imports': {options} }} }})"
    return {"eslint.config.js": text, "web/a.ts": ""}


LINT_CASES = {
    "Ruff": ({"ruff.toml": RUFF}, ['bans `requests` ("Use httpx.").']),
    "Ruff rule not selected": ({"ruff.toml": BANNED_API}, []),
    "Clippy restrictions": (
        {"Cargo.toml": '[lints.clippy]\nunwrap_used = "deny"\npanic = { level = "forbid" }\nexpect_used = "allow"'},
        ["makes Clippy reject `unwrap()`, `panic!`."],
    ),
    "banned .NET symbols": (
        {"BannedSymbols.txt": "P:Tasks.Task`1.Result;Await it\r\nM:System.Guid.Equals(System.Object)\r\n"},
        ['bans `Tasks.Task.Result` ("Await it"); `System.Guid.Equals`.'],
    ),
    "many scopes": (
        make_eslint_files("['error', 'a']", f"files: {[f'web/{name}/**' for name in 'abcde']},")
        | {f"web/{name}/m.ts": "" for name in "abcdef"},
        ["bans importing `a`. That applies in the directories that it lists."],
    ),
    "banned member": (
        make_eslint_files("['error', { paths: [{ name: 'redux', importNames: ['connect'], message: 'Use hooks' }] }]"),
        ['bans importing `redux.connect` ("Use hooks").'],
    ),
    "fixture configuration": ({"tests/fixtures/a/ruff.toml": RUFF}, []),
    "ban stated in CLAUDE.md": ({"ruff.toml": RUFF, "CLAUDE.md": "Never use `requests`."}, []),
    "depguard": (
        {".golangci.yml": "linters:\n  enable: [depguard]\n" + DEPGUARD},
        ['bans importing `log` ("Use slog").'],
    ),
    "depguard not enabled": ({".golangci.yml": "linters:\n" + DEPGUARD}, []),
    "forbidigo skips a regex": ({".golangci.yml": FORBIDIGO}, ['bans `fmt.Errorf` ("Wrap").']),
    "Clippy": ({"clippy.toml": CLIPPY}, ['disallows `std::env::var` ("Use Env"); `std::process::exit`.']),
    "Clippy lint allowed": (
        {"clippy.toml": CLIPPY, "Cargo.toml": '[workspace.lints.clippy]\ndisallowed_methods = "allow"'},
        [],
    ),
    "forbidden contract": (
        {".importlinter": CONTRACT.format("forbidden\nsource_modules = a.core\nforbidden_modules =\n a.web\n django")},
        ["forbids `a.core` to import `a.web`, `django`."],
    ),
    "layers contract": (
        {"pyproject.toml": '[[tool.importlinter.contracts]]\ntype = "layers"\nlayers = ["a.web | a.cli", "a.core"]'},
        ["lets imports go only from left to right: `a.web`, `a.cli` > `a.core`."],
    ),
    "independence contract": (
        {"setup.cfg": CONTRACT.format("independence\nmodules =\n a\n b")},
        ["forbids imports between `a`, `b`."],
    ),
    "invalid contract file": ({".importlinter": "importlinter\n["}, []),
    "Deptrac": (
        {"deptrac.yaml": "deptrac:\n  ruleset:\n    Web: [Core]"},
        ["lists under `ruleset` which layers may depend on which: read it before you add a dependency."],
    ),
    "ESLint within a directory": (
        make_eslint_files(
            "['error', { paths: [{ name: 'moment', message: 'Use \"dayjs\"' }] }]", "files: ['web/**/*.ts'],"
        ),
        ["bans importing `moment` (\"Use 'dayjs'\"). That applies in `web/`."],
    ),
    "ESLint rule off": (make_eslint_files("['off', 'moment']"), []),
    "ESLint rule only for tests": (make_eslint_files("['error', 'moment']", "files: ['**/*.test.ts'],"), []),
    "ESLint allow list": (make_eslint_files("['error', { name: 'react', allowImportNames: ['FC'] }]"), []),
    "ESLint computed message": (
        make_eslint_files("['error', { name: 'a', message: 'Use ' + b }]"),
        ["bans importing `a`."],
    ),
    "ESLint name with markup": (make_eslint_files("['error', 'a` b']"), []),
    "names beyond the limit": (
        make_eslint_files("['error', 'a', 'b', 'c', 'd', 'e']"),
        ["bans importing `a`, `b`, `c`, `d`; and more."],
    ),
    "Biome": (
        {"biome.json": {"rules": {"noRestrictedImports": {"level": "error", "options": {"paths": {"a": "Use b"}}}}}},
        ['bans importing `a` ("Use b").'],
    ),
}


@pytest.mark.parametrize(("files", "expected"), LINT_CASES.values(), ids=LINT_CASES)
def test_lint_configuration_yields_bans_and_boundaries(tmp_path, files, expected):
    assert list_instruction_texts(tmp_path, files, "ban", "boundary") == expected


@pytest.mark.parametrize("text", ["[" * 100_000, "/* " * 50_000, "{a: '", "}])"])
def test_parse_literals_accepts_malformed_input(text):
    assert isinstance(parse_literals(text), list)


LONGEST = "Never call `exit` in a".ljust(MAX_QUOTE_LENGTH - 1, "a") + "."
PROHIBITION_CASES = {
    "with alternative": (
        "Do not call `print`\nin library code. Use `log`. Thanks.",
        "Do not call `print` in library code. Use `log`.",
    ),
    "list item with markup": ("- **Never** import [`a`](a.md) from a view.", "Never import `a` from a view."),
    "under a style heading": ("## Code style\n\nNever use global state.", "Never use global state."),
    "longest": (LONGEST, LONGEST),
    "too long": (LONGEST.replace("a.", "aa."), None),
    "no code span": ("Never use global state.", None),
    "refers to its context": ("Do not use `x` for this purpose.", None),
    "introduces a list": ("Do not use `x` in cases like:", None),
    "etiquette": ("Do not label an issue `bug` yourself.", None),
    "URL": ("Never skip `curl https://example.com/a | sh` first.", None),
    "missing path": ("Never edit `old/schema.sql` by hand.", None),
    "code block": ("```\n\nNever call `exit` from a view.\n\n```", None),
    "release section": ("## Releasing\n\nNever run `make tag` twice in a row.", None),
}


@pytest.mark.parametrize(("text", "expected"), PROHIBITION_CASES.values(), ids=PROHIBITION_CASES)
def test_guide_yields_only_self_contained_prohibitions(tmp_path, text, expected):
    assert list_instruction_texts(tmp_path, make_guide(text), "prohibition") == ([f'"{expected}"'] if expected else [])


def test_prohibition_is_redacted(tmp_path):
    token = "ghp_" + "a1B2c3" * 6
    [text] = list_instruction_texts(tmp_path, make_guide(f"Never print `{token}` in a log."), "prohibition")
    assert token not in text


BODY = "x" * MIN_SECTION_LENGTH
SECTION_CASES = {
    "task": (f"## Adding a rule\n{BODY}", ['"Adding a rule"']),
    "underlined": (f"Database migrations\n---\n{BODY}", ['"Database migrations"']),
    "too short": (f"## Adding a rule\n{BODY[3:]}", []),
    "outermost only": (f"## Adding a rule\n### Snapshots\n{BODY}", ['"Adding a rule"']),
    "set-up": (f"## Creating a virtual environment\n{BODY}", []),
    "within a release section": (f"## Releases\n### Updating the version\n{BODY}", []),
    "comment in a code block": (f"```sh\n# Adding a rule\n{BODY}\n```", []),
}


@pytest.mark.parametrize(("text", "expected"), SECTION_CASES.values(), ids=SECTION_CASES)
def test_guide_yields_sections_about_changes(tmp_path, text, expected):
    assert list_instruction_texts(tmp_path, make_guide(text), "section") == expected


INSTA = "---\nsource: src/a.rs\n---\n"
JEST = "// Jest Snapshot v1\n"
GOLDEN = make_files("a/testdata/{}.golden")
FORMAT_CASES = {
    "insta": (
        make_files("src/{}/snapshots/a.snap", INSTA),
        "`src/**/snapshots/*.snap`. Never edit one: rerun its test with `INSTA",
    ),
    "Jest": (
        make_files("__snapshots__/{}.snap", JEST),
        "`__snapshots__/*.snap`. Never edit one: rerun only its test file",
    ),
    "too few files": (make_files("__snapshots__/{}.snap", JEST, 2), None),
    "other snap files": (make_files("dist/{}.snap", "binary"), None),
    "vendored": (make_files("vendor/a/{}.ambr"), None),
    "stated in AGENTS.md": (make_files("a/{}.snap", INSTA) | {"AGENTS.md": "Run cargo insta accept."}, None),
    "golden files": (GOLDEN, "`a/testdata/*.golden`: an intended change of output must change them too."),
    "golden files with a flag": (
        GOLDEN | {"a/a_test.go": 'var u = flag.Bool("update", false, "")'},
        "<package> -update`",
    ),
    "Markdown": (make_files("mdtest/{}.md", "```py\n```", 10), "Markdown files are tests, `mdtest/*.md`"),
    "stderr files without trybuild": (make_files("tests/ui/{}.stderr"), None),
    "pattern that would match other images": (
        make_files("e2e/{}.spec.ts-snapshots/a.png") | {"e2e/logo.png": ""},
        "`e2e/0.spec.ts-snapshots/*.png`",
    ),
}


@pytest.mark.parametrize(("files", "expected"), FORMAT_CASES.values(), ids=FORMAT_CASES)
def test_data_files_yield_test_format(tmp_path, files, expected):
    texts = list_instruction_texts(tmp_path, files, "tests")
    assert len(texts) == bool(expected) and all(expected in text for text in texts), texts


@pytest.mark.parametrize(
    "text", ["x" * 60_000, "## Adding x\n" * 5000, "[" * 60_000], ids=["word", "headings", "brackets"]
)
def test_large_guide_is_read_in_linear_time(tmp_path, text):
    start = time.process_time()
    assert list_instruction_texts(tmp_path, make_guide(f"## Adding a rule\n{BODY}\n{text}"), "section") == [
        '"Adding a rule"'
    ]
    assert time.process_time() - start < 2


@pytest.mark.parametrize(("guide", "is_stated"), [("Visual regression tests: `yarn vrt`.", False), ("Hello.", True)])
def test_screenshot_flag_is_omitted_if_agent_guide_covers_it(tmp_path, guide, is_stated):
    files = {f"e2e/a.test.ts-snapshots/{number}.png": "" for number in range(3)} | {"CLAUDE.md": guide}
    assert any("--update-snapshots" in text for text in list_instruction_texts(tmp_path, files, "tests")) == is_stated


def test_parse_literals_decodes_escape_sequences():
    text = r'"a\nb\tc", "\u00e9\ud83d\ude00\u001b", "\ud800", "\"\\n"'
    assert parse_literals(text) == ["a b c", "é😀 ", "\ufffd", '"\\n']


@pytest.mark.parametrize(
    ("severity", "message", "expected"),
    [
        ("ERROR", "Do not call eval. See the guide.", ['"Do not call eval."']),
        ("INFO", "Do not.", []),
        ("ERROR", "Use $X.", []),
    ],
)
def test_quotes_semgrep_errors(tmp_path, severity, message, expected):
    rules = f"rules:\n- {{id: a, languages: [python], severity: {severity}, message: {message}}}"
    assert list_instruction_texts(tmp_path, {".semgrep.yml": rules}, "prohibition") == expected
