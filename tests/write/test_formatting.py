"""A change of formatting alone is neither an edit nor drift."""

import ast
import json

import pytest

from team_creator.model.output import GUARD_FILE, LAUNCHER_FILE, LOADER_FILE, LOCK_FILE, POLICY_FILE, Output
from team_creator.write.canonical import is_equivalent
from team_creator.write.restyle import MAX_RUN_LINES, undo_formatting
from tests.cli.shop import run_analyze
from tests.render.hosts.support import create_pantry_team
from tests.support import run_cli, write_files
from tests.write.support import read_tree, write_outputs
from tests.write.test_merge import apply_edits

REFORMATTED = [
    ("a.json", '{"a": [1], "b": "é"}', '{\n\t"b": "\\u00e9",\n\t"a": [\n1\n]\n}'),
    ("a.toml", 'a = "x # y" # c\nb = 1', "b=1\n#c\na='x # y'"),
    ("a.py", 'def f():\n    """A.\n    B"""\n    return ("a")', "# Licence\ndef f():\n\t'''A.\n\tB'''\n\treturn 'a'"),
    ("a.sh", "for a in b; do #\n  c && d #\ndone", "for a in b\ndo\n\tc &&\n\t\td\ndone"),
    ("a.md", '---\na: "x"\nb:\n- c\n---\nText', "---\nb: [c]\na: 'x'\n---\n\nText"),
    ("a.md", "A *b*\nc * `d`\n- e\n1. f\n2. g", "A _b_ c \\*\n`d`\n\n*   e\n\n1) f\n1) g"),
]
EDITED = [
    ("a.json", '{"a": 1}', '{"a": true}'),
    ("a.json", '{"ownership": {"*": "a", "b": "b"}}', '{"ownership": {"b": "b", "*": "a"}}'),
    ("a.json", "{", "{ "),
    ("a.toml", "a = 1", "a = 1 # mine"),
    ("a.py", "if a:\n  b\n  c", "if a:\n  b\nc"),
    ("a.py", "a = 'é'", "# coding: latin-1\na = 'é'"),
    ("a.py", "try: a\nexcept (B, C): d", "try: a\nexcept B, C: d"),
    ("a.sh", "a\nb", "a b"),
    ("a.sh", 'a "$b"', "a $b"),
    ("a.md", "---\na: b\n---\n", "---\n# mine\na: b\n---\n"),
    ("a.md", "---\npermission: {'*': deny, a: allow}\n---\n", "---\npermission: {a: allow, '*': deny}\n---\n"),
    ("a.md", "Run `a_b`", "Run `a*b`"),
    ("a.md", "- a\n- b", "- a\n  - b"),
    ("a.md", "- a\n- b", "- a - b"),
    ("a.md", "```\na\nb\n```", "```\na b\n```"),
]


@pytest.mark.parametrize(("path", "left", "right"), REFORMATTED + EDITED)
def test_is_equivalent_ignores_only_formatting(path, left, right):
    assert is_equivalent(path, left, right) == ((path, left, right) in REFORMATTED)


@pytest.mark.parametrize("line_count", [MAX_RUN_LINES, MAX_RUN_LINES + 1])
def test_undo_formatting_limits_run_length(line_count):
    local = ("word",) * line_count
    known = (" ".join(local),)
    assert undo_formatting("a.md", local, known)[0] == (known if line_count == MAX_RUN_LINES else local)


PATH = ".claude/agents/a.md"
GENERATED = """\
---
name: a
description: "Builds: the API."
skills:
  - one
---

<role>
You build the API.
You own `api/`.
</role>

<commands>
- Tests: `pytest` from the root
- Lint: `ruff check`
</commands>
"""
FORMATTED = """\
---
description: 'Builds: the API.'
name: a
skills:
    - one
---

<role>
You build the API. You own
`api/`.
</role>

<commands>

* Tests: `pytest` from
  the root
* Lint: `ruff check`

</commands>
"""


def write_reformatted_output(root, local):
    write_outputs(root, Output(PATH, GENERATED))
    write_files(root, {PATH: local})


UPDATES = {
    "no change": ([], [], [], "unchanged"),
    "changed item": ([], [("ruff check", "flake8")], [("ruff check", "flake8")], "updated"),
    "changed wrapped item": ([], [("pytest", "tox")], [("`pytest` from\n ", "`tox` from")], "updated"),
    "changed wrapped line": ([], [("api/", "app/")], [(" You own\n`api/`", "\nYou own `app/`")], "updated"),
    "changed key": ([], [('the API."', 'it."')], [("'Builds: the API.'", '"Builds: it."')], "updated"),
    "edit alone": ([("ruff", "mine")], [], [], "edited"),
    "edit and change": ([("ruff", "mine")], [("pytest", "tox")], [("`pytest` from\n ", "`tox` from")], "merged"),
    "both extend a reindented list": (
        [("- one\n", "- one\n    - mine\n")],
        [("- one\n", "- one\n  - two\n")],
        [("    - one\n    - mine\n", "  - one\n  - mine\n  - two\n")],
        "merged",
    ),
    "same line": ([("ruff", "mine")], [("ruff", "flake8")], [], "conflict"),
}


@pytest.mark.parametrize(("local_edits", "generated_edits", "result_edits", "action"), UPDATES.values(), ids=UPDATES)
def test_update_merges_into_reformatted_file(tmp_path, local_edits, generated_edits, result_edits, action):
    local = apply_edits(*local_edits, text=FORMATTED)
    write_reformatted_output(tmp_path, local)
    assert write_outputs(tmp_path, Output(PATH, apply_edits(*generated_edits, text=GENERATED))) == {PATH: action}
    assert (tmp_path / PATH).read_text() == apply_edits(*result_edits, text=local)


def test_remove_deletes_reformatted_file(tmp_path):
    write_reformatted_output(tmp_path, FORMATTED)
    assert (write_outputs(tmp_path), read_tree(tmp_path)) == ({PATH: "removed"}, {})


def test_update_keeps_toml_edit_beside_requoted_key(tmp_path):
    path = ".codex/agents/a.toml"
    write_outputs(tmp_path, Output(path, 'name = "a"\n'))
    write_files(tmp_path, {path: "name='a'\nmodel='mine'\n"})
    assert write_outputs(tmp_path, Output(path, 'name = "b"\n')) == {path: "merged"}
    assert (tmp_path / path).read_text() == "name = \"b\"\nmodel='mine'\n"


def test_update_keeps_policy_indentation(tmp_path):
    write_outputs(tmp_path, Output(POLICY_FILE, '{\n  "a": 1\n}\n', "replace"))
    write_files(tmp_path, {POLICY_FILE: '{\n\t"a": 1\n}\n'})
    assert write_outputs(tmp_path, Output(POLICY_FILE, '{\n  "a": 2\n}\n', "replace")) == {POLICY_FILE: "updated"}
    assert (tmp_path / POLICY_FILE).read_text() == '{\n\t"a": 2\n}\n'


def reformat_files(root):
    for path, data in read_tree(root).items():
        text = data.decode(errors="replace")
        if path.endswith(".json") or path == LOCK_FILE:
            write_files(root, {path: json.dumps(json.loads(text), indent="\t")})
        elif path.endswith(".md"):
            write_files(root, {path: text.replace("\n- ", "\n* ")})


def test_check_and_analyze_ignore_formatting_but_not_meaning(tmp_path):
    root, _ = create_pantry_team(tmp_path)
    reformat_files(root / ".claude")
    texts = {path: (root / path).read_text() for path in (LOCK_FILE, LOADER_FILE, LAUNCHER_FILE)}
    write_files(root, {LOCK_FILE: json.dumps(json.loads(texts[LOCK_FILE]), sort_keys=True)})
    write_files(root, {LOADER_FILE: ast.unparse(ast.parse(texts[LOADER_FILE]))})
    write_files(root, {LAUNCHER_FILE: texts[LAUNCHER_FILE].replace("\n  ", "\n\t")})
    formatted = read_tree(root)
    assert {change["action"] for change in run_analyze(root).json["changes"]} == {"unchanged"}
    assert (read_tree(root), run_cli("check", root).code) == (formatted, 0)

    edits = {GUARD_FILE: ("True", "False"), POLICY_FILE: ("false", "true"), LAUNCHER_FILE: ("exit 1", "exit 0")}
    write_files(root, {path: apply_edits(edit, text=formatted[path].decode()) for path, edit in edits.items()})
    findings = run_cli("check", root, "--json").json["failures"]
    assert {finding["file"] for finding in findings if finding["code"] == "guard-differs"} == edits.keys()
    changes = run_analyze(root).json["changes"]
    assert {change["path"] for change in changes if change["action"] == "replaced"} == edits.keys()


def test_plugin_version_ignores_formatting(tmp_path):
    root, _ = create_pantry_team(tmp_path / "repository", "--plugin", str(tmp_path / "plugin"))
    reformat_files(tmp_path / "plugin")
    formatted = read_tree(tmp_path / "plugin")
    run_analyze(root, "--plugin", str(tmp_path / "plugin"))
    assert read_tree(tmp_path / "plugin") == formatted


@pytest.mark.parametrize("quote", "\"'")
def test_folded_yaml_string_with_hash_sign_is_no_comment(quote):
    original, folded = (f"---\nkey:{space}{quote}a #b{space}c{quote}\n---\n" for space in (" ", "\n  "))
    assert is_equivalent("a.md", original, folded)
    assert not is_equivalent("a.md", original, folded.replace(f"c{quote}", f"c{quote} # note"))
