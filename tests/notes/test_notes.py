import json

import pytest

from team_creator.config.citations import find_invalid_citations
from team_creator.notes.store import read_notes
from team_creator.scan.repository import scan_repository
from tests.support import commit_files, run_cli, write_files

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    ".gitignore": ".env\n",
    ".env": "SETTING=a private value\n",
    "shop/cart.py": "def total(prices):\n    # Prices are whole\n    # cents.\n    return sum(prices)\n",
}
NOTE = {"role": "reviewer", "text": "Money is in cents.", "path": "shop/cart.py", "quote": "Prices are whole"}
AGENT = ".claude/agents/shop-reviewer.md"


@pytest.fixture
def root(tmp_path):
    run_cli("analyze", commit_files(tmp_path, FILES))
    return tmp_path


def add_notes(root, *notes):
    return run_cli("note", "add", "--json", cwd=root, stdin=json.dumps(notes))


def test_note_is_rendered_survives_replan_and_is_removable(root):
    write_files(root, {"team-creator.toml": "# Ours\n[guard]\nstrict = true\n"})
    result = run_cli(
        "note", "add", "Shop-Reviewer", NOTE["text"], "--file", "./shop/cart.py:2", "--quote", NOTE["quote"], cwd=root
    )
    assert result.code == 0
    run_cli("analyze", root, "--replan")
    assert "- Money is in cents.\n" in (root / AGENT).read_text()
    assert run_cli("note", "list", "--json", cwd=root).json == {"notes": [NOTE | {"number": 1, "fault": ""}]}

    assert run_cli("note", "remove", "2", cwd=root).code == 2
    assert run_cli("note", "remove", "1", cwd=root).code == 0
    assert "cents" not in (root / AGENT).read_text()
    assert (root / "team-creator.toml").read_text().strip() == "# Ours\n[guard]\nstrict = true"


def test_add_rejects_invalid_and_duplicate_notes(root):
    other = NOTE | {"text": "Sum them.", "quote": "return sum(prices)"}
    rejections = {
        "shop/cart.py does not hold the quotation": other | {"quote": "Prices are floats"},
        "shop/gone.py is not a file": other | {"path": "shop/gone.py"},
        ".env is not a file": other | {"path": ".env", "quote": "a private value"},
        "the quotation must have 8 to 200": other | {"quote": "sum"},
        "the text must have 1 to 300": other | {"text": "long " * 80},
        "the note contains a secret": other | {"text": "Use API_KEY=abc"},
        "the team has no role or agent 'reveiwer'": other | {"role": "reveiwer"},
        "shop-reviewer already has this note": other | {"text": "money is in CENTS"},
        "shop-reviewer already has a note on this quotation": NOTE | {"text": "Cents, always."},
    }
    result = add_notes(root, NOTE, *rejections.values())
    assert (result.code, result.json["added"]) == (1, [NOTE])
    reasons = [entry["reason"] for entry in result.json["refused"]]
    assert [reason[: len(start)] for reason, start in zip(reasons, rejections, strict=True)] == list(rejections)
    assert "abc" not in result.out
    assert add_notes(root, NOTE).json["added"] == []


def test_quotation_matches_after_reformatting_but_not_removal(root):
    add_notes(root, NOTE)
    write_files(root, {"shop/cart.py": '"""Prices are\r\n   whole."""\r\n'})
    assert find_invalid_citations(scan_repository(root), read_notes(root)) == []
    write_files(root, {"shop/cart.py": "prices = []\n"})
    assert [reason for _, reason in find_invalid_citations(scan_repository(root), read_notes(root))] == [
        "shop/cart.py does not hold the quotation"
    ]
    assert "evidence gone" in run_cli("note", "list", cwd=root).out


def test_add_appends_to_inline_array(root):
    write_files(root, {"team-creator.toml": "notes = []\n"})
    add_notes(root, NOTE)
    assert [note.text for note in read_notes(root)] == [NOTE["text"]]


@pytest.mark.parametrize("text", ["Here are the notes", '[{"role": "reviewer"}]'])
def test_add_rejects_malformed_json(root, text):
    result = run_cli("note", "add", cwd=root, stdin=text)
    assert (result.code, "expected a JSON list of notes" in result.err) == (2, True)
    assert not (root / "team-creator.toml").exists()
