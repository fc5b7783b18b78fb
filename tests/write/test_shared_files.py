import codecs
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from team_creator.model.output import BLOCK_END, BLOCK_START, Output
from team_creator.write.regions import find_region, normalize_region, put_region, remove_region
from tests.support import write_files
from tests.write.support import read_tree, write_outputs

SETTINGS, AGENTS = ".claude/settings.json", "AGENTS.md"
USER_ENTRY = {"matcher": "Bash", "hooks": [{"type": "command", "command": "mine.sh"}]}


def make_entry(matcher="Edit"):
    return {"matcher": matcher, "hooks": [{"type": "command", "command": "python .claude/hooks/guard.py"}]}


def make_hook_output(matcher="Edit"):
    return Output(SETTINGS, json.dumps(make_entry(matcher)), "hook-entry")


def make_block_output(first="- Test: `pytest`"):
    return Output(AGENTS, f"{BLOCK_START}\n{first}\n- Lint: `ruff`\n{BLOCK_END}\n", "block")


def encode_variants(text):
    crlf = text.replace("\n", "\r\n")
    return [text.encode(), crlf.encode(), codecs.BOM_UTF8 + text.encode(), crlf.encode("utf-16")]


SETTINGS_TEXTS = [
    "",
    "{}",
    "{\n}\n",
    '{"model":"opus"}',
    '{\n\t"env": {"A": "é } ] \\" ,"},\n\t"n": 1.50\n}\n\n',
    '{\n    "hooks": {},\n    "z": [1,2]\n}\n',
    '{ "hooks": { "Stop": [] } }',
    '{\n  "hooks": {\n    "PreToolUse": [ ]\n  }\n}',
    json.dumps({"hooks": {"PreToolUse": [USER_ENTRY]}, "model": "opus"}, indent=4),
]


@pytest.mark.parametrize("text", SETTINGS_TEXTS)
def test_hook_entry_round_trip_preserves_bytes(tmp_path, text):
    for data in encode_variants(text):
        write_files(tmp_path, {SETTINGS: data})
        expected = json.loads(text or "{}")
        entries = expected.setdefault("hooks", {}).setdefault("PreToolUse", [])
        assert write_outputs(tmp_path, make_hook_output()) == {SETTINGS: "created"}
        assert write_outputs(tmp_path, make_hook_output("Write")) == {SETTINGS: "updated"}
        assert write_outputs(tmp_path, make_hook_output("Write")) == {SETTINGS: "unchanged"}
        entries.append(make_entry("Write"))
        assert json.loads((tmp_path / SETTINGS).read_bytes()) == expected
        write_outputs(tmp_path)
        assert read_tree(tmp_path) == {SETTINGS: data}


values = st.recursive(
    st.none() | st.integers() | st.text(' ,:"{}[]\\aé', max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("ab:", max_size=2), inner, max_size=2),
    max_leaves=4,
)
hooks = st.fixed_dictionaries({}, optional={"PreToolUse": st.lists(values, max_size=2), "Stop": values})


@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@given(st.fixed_dictionaries({}, optional={"a": values, "hooks": hooks, "z": values}), st.sampled_from([None, 0, 4]))
def test_hook_entry_round_trip_restores_arbitrary_json(value, indent):
    data, generated = json.dumps(value, indent=indent).encode(), normalize_region("hook-entry", make_hook_output().text)
    added, scaffold = put_region("hook-entry", data, None, generated, None)
    assert find_region("hook-entry", added, [generated]) == generated
    assert remove_region("hook-entry", added, generated, scaffold) == data


def test_hook_entry_uses_file_indentation(tmp_path):
    write_files(tmp_path, {SETTINGS: '{\n\t"a": 1\n}\n'})
    write_outputs(tmp_path, make_hook_output())
    expected = json.dumps({"a": 1, "hooks": {"PreToolUse": [make_entry()]}}, indent="\t", sort_keys=True)
    assert (tmp_path / SETTINGS).read_text() == expected + "\n"


def test_removal_keeps_later_user_settings(tmp_path):
    write_outputs(tmp_path, make_hook_output())
    write_files(tmp_path, {SETTINGS: {"hooks": {"PreToolUse": [make_entry(), USER_ENTRY]}, "model": "opus"}})
    assert write_outputs(tmp_path, make_hook_output()) == {SETTINGS: "unchanged"}
    write_outputs(tmp_path)
    assert json.loads((tmp_path / SETTINGS).read_text()) == {"hooks": {"PreToolUse": [USER_ENTRY]}, "model": "opus"}


def test_hook_entry_edit_is_merged(tmp_path):
    write_outputs(tmp_path, make_hook_output())
    write_files(tmp_path, {SETTINGS: {"hooks": {"PreToolUse": [{"description": "mine"} | make_entry()]}}})
    assert write_outputs(tmp_path, make_hook_output("Write")) == {SETTINGS: "merged"}
    entries = json.loads((tmp_path / SETTINGS).read_text())["hooks"]["PreToolUse"]
    assert entries == [{"description": "mine"} | make_entry("Write")]


@pytest.mark.parametrize(
    ("output", "text"),
    [
        (make_hook_output(), '{"a": 1,}'),
        (make_hook_output(), "// note\n{}"),
        (make_hook_output(), "[]"),
        (make_hook_output(), '{"hooks": []}'),
        (make_hook_output(), '{"hooks": {"PreToolUse": null}}'),
        (make_hook_output(), "[" * 5000),
        (make_block_output(), f"{BLOCK_START}\nmine\n"),
        (make_block_output(), f"{BLOCK_END}\nmine\n{BLOCK_START}\n"),
        (make_block_output(), make_block_output().text * 2),
    ],
    ids=range(9),
)
def test_malformed_shared_file_is_blocked_despite_force(tmp_path, output, text):
    write_files(tmp_path, {output.path: text})
    assert write_outputs(tmp_path, output, force=True) == {output.path: "blocked"}
    assert (tmp_path / output.path).read_text() == text


def test_removal_completes_after_settings_are_repaired(tmp_path):
    write_outputs(tmp_path, make_hook_output())
    valid_text = (tmp_path / SETTINGS).read_text()
    write_files(tmp_path, {SETTINGS: valid_text + ","})
    assert write_outputs(tmp_path) == {SETTINGS: "blocked"}
    write_files(tmp_path, {SETTINGS: valid_text})
    write_outputs(tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "data", [b"", b"no newline", b"caf\xe9\r\nmixed\nends\r\n", *encode_variants("# Ours\n\né\n\n")]
)
def test_block_round_trip_preserves_bytes(tmp_path, data):
    write_files(tmp_path, {AGENTS: data})
    write_outputs(tmp_path, make_block_output())
    assert write_outputs(tmp_path, make_block_output("- Test: `tox`")) == {AGENTS: "updated"}
    assert (tmp_path / AGENTS).read_bytes().startswith(data)
    assert find_region("block", (tmp_path / AGENTS).read_bytes(), ()) == make_block_output("- Test: `tox`").text
    write_outputs(tmp_path)
    assert read_tree(tmp_path) == {AGENTS: data}


def test_moved_block_is_merged_through_symlink(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": "Prose.\n"})
    (tmp_path / AGENTS).symlink_to("CLAUDE.md")
    write_outputs(tmp_path, make_block_output())
    write_files(tmp_path, {"CLAUDE.md": f"Above.\n{make_block_output().text.replace('ruff', 'mine')}Below."})
    assert write_outputs(tmp_path, make_block_output("- Test: `tox`")) == {AGENTS: "merged"}
    assert (tmp_path / AGENTS).is_symlink()
    merged = make_block_output("- Test: `tox`").text.replace("ruff", "mine")
    assert (tmp_path / "CLAUDE.md").read_text() == f"Above.\n{merged}Below."


def test_deleted_block_is_not_recreated(tmp_path):
    write_outputs(tmp_path, make_block_output())
    write_files(tmp_path, {AGENTS: "Mine.\n"})
    assert write_outputs(tmp_path, make_block_output()) == {AGENTS: "deleted"}


def test_removal_deletes_created_shared_files(tmp_path):
    write_outputs(tmp_path, make_hook_output(), make_block_output())
    write_outputs(tmp_path)
    assert list(tmp_path.iterdir()) == []
