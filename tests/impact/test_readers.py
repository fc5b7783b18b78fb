"""The readers of history, caches and transcripts, on generated and damaged input."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from team_creator.hook import completion_transcript, impact_history
from team_creator.hook.completion import Activity
from team_creator.hook.completion_transcript import read_tool_calls
from team_creator.hook.impact_history import MAX_COMMIT_FILES, load_history, parse_history
from team_creator.hook.impact_storage import load_cache, save_cache
from tests.impact.support import format_transcript, make_bash_call, make_edit_call
from tests.support import commit_files, run_git

QUICK = settings(max_examples=40, deadline=None, derandomize=True, database=None)
PATHS = st.text(st.characters(exclude_characters="\0"), min_size=1, max_size=6)
KEYS = "type message content id name input command file_path tool_use_id is_error cwd text"
JSON_VALUES = st.recursive(
    st.sampled_from([None, True, 1, "Bash", "Edit", "user", "id0", "a\0 > '\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5),
    max_leaves=12,
)


def format_log(commits):
    records = ("".join(f"{status}\0{path}\0" for path, status in changes.items()) for changes in commits)
    return "".join(f"\0:p q\0{'\n' * bool(record)}{record}" for record in records)


@QUICK
@given(st.lists(st.dictionaries(PATHS, st.sampled_from("AMD"), max_size=4), max_size=4))
def test_parse_history_round_trips_any_paths(commits):
    expected = [{path: status == "A" for path, status in changes.items() if status != "D"} for changes in commits]
    assert parse_history(format_log(commits)) == [("p", changes) for changes in expected]


@QUICK
@given(st.text("\0:AM\n p"))
def test_parse_history_returns_only_paths_in_log(log):
    assert all(path in log for _, changes in parse_history(log) for path in changes)


@pytest.mark.parametrize(("count", "expected"), [(MAX_COMMIT_FILES, MAX_COMMIT_FILES), (MAX_COMMIT_FILES + 1, 0)])
def test_parse_history_skips_bulk_commit(count, expected):
    assert len(parse_history(format_log([dict.fromkeys(map(str, range(count)), "M")]))[0][1]) == expected


def test_cached_history_equals_fresh_history_after_commit_merge_and_reset(root, tmp_path, monkeypatch):
    monkeypatch.setattr(impact_history, "MAX_HISTORY_COMMITS", 3)

    def load_checked_history():
        head = run_git(root, "rev-parse", "HEAD").strip()
        history = load_history(str(root), head, str(tmp_path / "cache"))
        assert history == load_history(str(root), head, "")
        return history

    assert load_checked_history() == [{}]
    run_git(root, "checkout", "-qb", "topic")
    commit_files(commit_files(root, {"a": ""}), {"b": ""})
    assert load_checked_history() == [{"b": True}, {"a": True}, {}]
    run_git(root, "checkout", "-q", "main")
    run_git(root, "merge", "-q", "--no-ff", "topic")
    assert load_checked_history() == [{"a": True, "b": True}, {}]
    commit_files(commit_files(root, {"a": "1"}), {"c": ""})
    assert load_checked_history() == [{"c": True}, {"a": False}, {"a": True, "b": True}]
    run_git(root, "reset", "-q", "--hard", "HEAD~1")
    assert load_checked_history()[0] == {"a": False}


def test_cache_rejects_every_truncation(tmp_path):
    save_cache(str(path := tmp_path / "cache"), [10, 20])
    data = path.read_bytes()
    assert load_cache(str(path)) == [10, 20]
    for damaged in (*(data[:size] for size in range(len(data))), data.replace(b"20]", b"21]")):
        path.write_bytes(damaged)
        assert load_cache(str(path)) is None


def test_cache_stays_valid_under_concurrent_writers(tmp_path):
    def save_and_load(index):
        save_cache(str(tmp_path / "cache"), [index] * 5000)
        return load_cache(str(tmp_path / "cache"))

    with ThreadPoolExecutor(8) as pool:
        assert all(value and len(set(value)) == 1 for value in pool.map(save_and_load, range(40)))
    assert [path.name for path in tmp_path.iterdir()] == ["cache"]


@pytest.fixture(scope="module")
def transcript(tmp_path_factory):
    return tmp_path_factory.mktemp("transcript") / "agent.jsonl"


@QUICK
@given(st.lists(JSON_VALUES.map(lambda value: json.dumps({"message": {"content": [value]}}).encode()) | st.binary()))
def test_read_tool_calls_keeps_valid_calls_among_any_lines(transcript, lines):
    transcript.write_bytes(b"\n".join([*lines, format_transcript("/a", ["go", make_bash_call("last")]).encode()]))
    calls = read_tool_calls(str(transcript), "/a")
    assert Activity("/a", calls).executions[-1][1].program == "last"


@QUICK
@given(st.text("ab>|;&$()'\"\\ \n\0-/*<cd"))
def test_activity_records_only_project_paths(transcript, command):
    transcript.write_text(format_transcript("/a", [make_edit_call("/b/c"), make_bash_call(command)]))
    assert not any(
        path.startswith(("/", "../")) for path in Activity("/a", read_tool_calls(str(transcript), "/")).edits
    )


def test_read_tool_calls_reads_only_end_of_huge_transcript(transcript, monkeypatch):
    transcript.write_text(format_transcript("/a", [make_bash_call("first", "x" * 1000), make_bash_call("last")]))
    assert [call.command for call in read_tool_calls(str(transcript), "/a")] == ["first", "last"]
    monkeypatch.setattr(completion_transcript, "MAX_TRANSCRIPT_BYTES", 1000)
    assert [call.command for call in read_tool_calls(str(transcript), "/a")] == ["last"]
