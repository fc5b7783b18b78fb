import pytest

from team_creator.write.merge import MAX_LINES, merge_file
from team_creator.write.text import join_lines, split_lines

BASE = """\
---
name: shop-api
description: "Builds the API."
# tools: why
tools: Read, Edit
model: inherit
hooks:
  PreToolUse:
  - matcher: Bash
    command: guard
---
<role>
You build the API with FastAPI 0.1.
You own `api/**`.
</role>

<commands>
- One test: `pytest <file>`
- Tests: `pytest`
- Lint: `ruff check`
</commands>
"""
HOOKS = "hooks:\n  PreToolUse:\n  - matcher: Bash\n    command: guard\n"
COMMANDS = BASE[BASE.index("<commands>") :]
ROLE = BASE[BASE.index("<role>") : BASE.index("<commands>")]


def apply_edits(*edits, text=BASE):
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


def merge_texts(base, local, generated, path="a.md"):
    merged = merge_file(path, split_lines(base), split_lines(local), split_lines(generated))
    return join_lines(merged.lines), merged


INDEPENDENT_EDITS = {
    "adjacent lines": (("api/**", "app/**"), ("0.1", "0.2")),
    "adjacent keys": (("model: inherit", "model: opus"), ("Read, Edit", "Read, Edit, Bash")),
    "a new key and a changed one": (("model:", "effort: high\nmodel:"), ("Builds", "Fixes")),
    "a line added under one that changes": (("`pytest`\n", "`pytest`\n- Mine\n"), ("Tests", "Every test")),
    "a line added above one that changes": (("- Lint", "- Mine\n- Lint"), ("ruff check", "ruff check .")),
    "a line deleted beside one that changes": (("- Lint: `ruff check`\n", ""), ("`pytest`", "`uv run pytest`")),
    "a generated deletion beside a local edit": (("Tests", "Slow tests"), ("- Lint: `ruff check`\n", "")),
    "a local section": (("</commands>\n", "</commands>\n\n## Mine\nBe kind.\n"), ("ruff", "flake8")),
    "a new generated section": (("You own", "You alone own"), ("<commands>", "<reading>\nx\n</reading>\n\n<commands>")),
    "a section deleted locally": ((ROLE, ""), ("ruff", "flake8")),
    "a heading inserted in a generated section": (("- Lint", "## Static\n- Lint"), ("ruff", "flake8")),
    "a local hook": (("guard\n", "guard\n  Stop:\n  - command: mine\n"), ("matcher: Bash", "matcher: Edit")),
    "the guard switched off": (("model: inherit", "model: opus"), (HOOKS, "")),
    "a local comment": (("name:", "# keep this name\nname:"), ("shop-api", "store-api")),
}


@pytest.mark.parametrize(("local_edit", "generated_edit"), INDEPENDENT_EDITS.values(), ids=INDEPENDENT_EDITS)
def test_merge_keeps_independent_changes(local_edit, generated_edit):
    text, merged = merge_texts(BASE, apply_edits(local_edit), apply_edits(generated_edit))
    assert (text, merged.conflicts) == (apply_edits(local_edit, generated_edit), ())
    assert join_lines(merged.base) == apply_edits(generated_edit)


CONFLICTS = {
    "the same line": (("ruff check", "make lint"), ("ruff", "flake8")),
    "the same key": (("Builds the API", "Mine"), ("Builds", "Fixes")),
    "a key that both add": (("model:", "effort: low\nmodel:"), ("hooks:", "effort: high\nhooks:")),
    "an edited line is no longer generated": (("ruff check", "ruff check src"), ("- Lint: `ruff check`\n", "")),
    "a deleted line is regenerated": (("- Lint: `ruff check`\n", ""), ("ruff", "flake8")),
    "a deleted section is regenerated": ((ROLE, ""), ("0.1", "0.2")),
    "an extended key is no longer generated": (("guard\n", "guard\n  Stop: []\n"), (HOOKS, "")),
    "a list in place of a string": (("tools: Read, Edit", "tools:\n- Read"), ("Read, Edit", "Read, Edit, Bash")),
}


@pytest.mark.parametrize(("local_edit", "generated_edit"), CONFLICTS.values(), ids=CONFLICTS)
def test_merge_conflict_keeps_local_lines_and_recurs(local_edit, generated_edit):
    unrelated_edit = ("shop-api", "store-api")
    generated = apply_edits(generated_edit, unrelated_edit)
    text, merged = merge_texts(BASE, apply_edits(local_edit), generated)
    assert text == apply_edits(local_edit, unrelated_edit)
    assert len(merged.conflicts) == 1
    again_text, again = merge_texts(join_lines(merged.base), text, generated)
    assert (again_text, again.conflicts, again.base) == (text, merged.conflicts, merged.base)


def test_merge_keeps_both_insertions_at_same_index():
    local, generated = (apply_edits(("</commands>", f"- {line}\n- Shared\n</commands>")) for line in ("Mine", "Ours"))
    assert merge_texts(BASE, local, generated)[0] == apply_edits(
        ("</commands>", "- Mine\n- Shared\n- Ours\n</commands>")
    )


def test_merge_keeps_local_section_order():
    local = apply_edits((ROLE, "")) + ROLE
    assert merge_texts(BASE, local, apply_edits(("0.1", "0.2")))[0] == apply_edits(("0.1", "0.2"), text=local)


def test_merge_keeps_section_with_local_lines():
    local = apply_edits(("</commands>", "- Mine\n</commands>"))
    assert merge_texts(BASE, local, apply_edits((COMMANDS, "")))[0] == apply_edits(
        (COMMANDS, "<commands>\n- Mine\n</commands>\n")
    )


def test_merge_deduplicates_added_section():
    local, generated = (f"{BASE}<constraints>\n- {line}\n</constraints>\n" for line in ("Mine", "Ours"))
    assert merge_texts(BASE, local, generated)[0] == f"{BASE}<constraints>\n- Mine\n- Ours\n</constraints>\n"


def test_merge_ignores_yaml_quote_style():
    generated = apply_edits(("Builds", "Fixes"))
    text, merged = merge_texts(BASE, apply_edits(('"Builds the API."', "'Builds the API.'")), generated)
    assert (text, merged.conflicts) == (generated, ())


UNPARSEABLE_MERGES = {
    "a.md": (BASE, apply_edits(("model: inherit", "model: [")), apply_edits(("0.1", "0.2"))),
    "no-header.md": (BASE, ROLE + COMMANDS, apply_edits(("0.1", "0.2"))),
    "a.toml": ("a = 1\nb = 2\n", "c = 3\na = 1\nb = 2\n", "a = 1\nb = 2\nc = 4\n"),
    "a.json": ('{\n"a": 1\n}\n', '{\n"a": 1,\n"b": 2\n}\n', '{\n"a": 1,\n"c": 3\n}\n'),
}


@pytest.mark.parametrize("path", UNPARSEABLE_MERGES)
def test_merge_rejects_unparseable_result(path):
    base, local, generated = UNPARSEABLE_MERGES[path]
    text, merged = merge_texts(base, local, generated, path)
    assert (text, join_lines(merged.base), len(merged.conflicts)) == (local, base, 1)
    assert "would not load" in merged.reason


def test_merge_ignores_trailing_whitespace():
    generated = apply_edits(("0.1", "0.2"))
    assert merge_texts(BASE, BASE.replace("\n", "  \n"), generated)[0] == generated


def test_merge_rejects_file_over_line_limit():
    local = BASE + "mine\n" * MAX_LINES
    text, merged = merge_texts(BASE, local, apply_edits(("0.1", "0.2")))
    assert (text, "too many to merge" in merged.reason) == (local, True)


def test_merge_combines_edits_within_toml_multiline_string():
    base = f'name = "shop-api"\ndeveloper_instructions = """\n{ROLE}{COMMANDS}"""\n'
    edits = ("You own", "You alone own"), ("0.1", "0.2")
    assert merge_texts(base, *(apply_edits(edit, text=base) for edit in edits), "a.toml")[0] == apply_edits(
        *edits, text=base
    )
