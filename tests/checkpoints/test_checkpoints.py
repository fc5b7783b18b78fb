import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from team_creator.checkpoints.create import create_checkpoint
from tests.support import commit_files, run_cli, run_git, write_files

NOTES = ("notes", "--ref=agent-checkpoints")
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def root(claude_directory):
    root = commit_files(Path.cwd(), {"a.py": "1", "b.py": "1"}, "Start")
    run_git(root, "config", "user.name", "Test")
    run_git(root, "config", "user.email", "test@example.com")
    return root


def run_checkpoint_create(agent, *arguments):
    (checkpoint,) = run_cli("checkpoint", "create", "--agent", agent, *arguments, "--json").json["checkpoints"]
    return checkpoint


def list_agents(*arguments):
    return [item["agent"] for item in run_cli("checkpoint", *arguments, "--json").json["checkpoints"]]


def write_tasks(claude_directory, *statuses, subject="Schema"):
    tasks = {f"{n}.json": {"id": str(n), "subject": subject, "status": item} for n, item in enumerate(statuses, 1)}
    write_files(claude_directory / "tasks/shop", tasks)


def test_create_annotates_head_without_other_changes(root, claude_directory, monkeypatch):
    commit_files(root, {"a.py": "2", "src/é.py": ""}, "Work")
    run_git(root, "config", "diff.relative", "true")
    write_tasks(claude_directory, "completed", subject=f"Use {TOKEN}")
    head = run_git(root, "rev-parse", "HEAD")
    monkeypatch.chdir("src")
    run_checkpoint_create("shop-api", "--team", "shop", "--model", "opus", "-m", "Because\nit broke")
    stored = json.loads(run_git(root, *NOTES, "show"))
    assert stored.pop("created").endswith("+00:00")
    assert stored == {
        "version": 1,
        "agent": "shop-api",
        "model": "opus",
        "team": "shop",
        "branch": "main",
        "message": "Because it broke",
        "files": ["a.py", "src/é.py"],
        "files_omitted": 0,
        "tasks": [{"id": "1", "subject": "Use [REDACTED]", "status": "completed", "owner": None}],
        "tasks_omitted": 0,
        "usage": None,
    }
    assert (run_git(root, "rev-parse", "HEAD"), run_git(root, "status", "--short")) == (head, "")
    output = run_cli("checkpoint", "show").out
    assert output.startswith(f"{head[:10]} Work\n  agent    shop-api\n")
    assert output.endswith("  files    a.py\n           src/é.py\n  tasks    #1 Use [REDACTED] [completed]\n")


def test_create_records_changed_files_of_root_merge_and_detached_commits(root):
    assert run_checkpoint_create("one")["files"] == ["a.py", "b.py"]
    run_git(root, "checkout", "-q", "-b", "side")
    commit_files(root, {"side.py": ""})
    run_git(root, "checkout", "-q", "--detach", "main")
    commit_files(root, {"main.py": ""})
    run_git(root, "merge", "-q", "side")
    merged = run_checkpoint_create("two")
    assert (merged["files"], merged["branch"]) == (["side.py"], None)


def test_create_truncates_large_record_and_counts_omissions(root, claude_directory):
    commit_files(root, {f"src/a_rather_long_name_{n}.py": "" for n in range(600)})
    write_tasks(claude_directory, *["pending"] * 300, subject="語" * 500)
    checkpoint = run_checkpoint_create("語" * 5000, "--team", "shop", "-m", '"' * 5000)
    assert len(run_git(root, *NOTES, "show").encode()) < 10_000
    assert checkpoint["files"] and len(checkpoint["files"]) + checkpoint["files_omitted"] == 600
    assert checkpoint["tasks"] and len(checkpoint["tasks"]) + checkpoint["tasks_omitted"] == 300


def test_list_keeps_and_filters_earlier_checkpoints(root):
    run_checkpoint_create("one")
    run_checkpoint_create("two")
    run_git(root, "checkout", "-q", "-b", "side")
    commit_files(root, {"a.py": "2"}, "Work")
    run_checkpoint_create("one")
    assert list_agents("show", "main") == ["two", "one"]
    assert list_agents("list") == ["one", "two", "one"]
    assert list_agents("list", "--branch", "main") == ["two", "one"]
    assert list_agents("list", "--branch", "main", "--agent", "one") == ["one"]
    assert run_cli("checkpoint", "list").out.splitlines()[0].endswith("  one  side  Work")


def test_concurrent_creates_are_all_stored(root):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda agent: create_checkpoint(root, agent), "abcdef"))
    assert sorted(list_agents("show")) == list("abcdef")


@pytest.mark.parametrize(
    ("invalid_line", "reason"),
    [("not JSON", "JSON is malformed"), ('{"version": 2}', "it has version 2"), ('{"version": 1}', "missing required")],
)
def test_invalid_note_line_is_reported_and_preserved(root, invalid_line, reason):
    run_git(root, *NOTES, "add", "-m", invalid_line)
    run_checkpoint_create("one")
    result = run_cli("checkpoint", "list")
    assert "line 1, is not a checkpoint" in result.err and reason in result.err
    assert "one" in result.out and run_git(root, *NOTES, "show").startswith(invalid_line)


def test_create_adds_rewrite_ref_once_beside_others(root):
    run_git(root, "config", "notes.rewriteRef", "refs/notes/commits")
    run_checkpoint_create("one")
    run_checkpoint_create("two")
    values = run_git(root, "config", "--get-all", "notes.rewriteRef").split()
    assert values == ["refs/notes/commits", "refs/notes/agent-checkpoints"]


def test_amend_preserves_checkpoints(root, monkeypatch):
    run_checkpoint_create("one")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2099-01-01T00:00:00Z")
    run_git(root, "commit", "-q", "--amend", "-m", "Reworded")
    assert [item["subject"] for item in run_cli("checkpoint", "list", "--json").json["checkpoints"]] == ["Reworded"]


def test_notes_merge_combines_two_clones(root, tmp_path):
    run_git(tmp_path, "clone", "-q", "-c", "user.name=B", "-c", "user.email=b@example.com", str(root), "other")
    run_cli("checkpoint", "create", "--agent", "theirs", cwd=tmp_path / "other")
    run_checkpoint_create("ours")
    run_git(root, "fetch", "-q", str(tmp_path / "other"), "+refs/notes/agent-checkpoints:refs/notes/their-checkpoints")
    run_git(root, *NOTES, "merge", "-s", "cat_sort_uniq", "their-checkpoints")
    assert list_agents("show") == ["ours", "theirs"]


def test_diff_lists_changed_fields_tasks_and_files(root, claude_directory):
    write_tasks(claude_directory, "pending")
    run_checkpoint_create("one", "--team", "shop")
    commit_files(root, {"a.py": "2", "c.py": ""})
    write_tasks(claude_directory, "completed", "pending")
    run_checkpoint_create("two", "--team", "shop")
    assert run_cli("checkpoint", "diff", "HEAD~", "HEAD").out.splitlines()[1:] == [
        "  agent: one -> two",
        "  task #1: Schema [pending] -> Schema [completed]",
        "  task #2: none -> Schema [pending]",
        "  - b.py",
        "  + c.py",
    ]
    assert run_cli("checkpoint", "diff", "HEAD~", "HEAD", "--json").json["fields"] == {
        "agent": {"before": "one", "after": "two"}
    }


def format_reply(reply_id, block, output):
    usage = {"input_tokens": 10, "output_tokens": output, "cache_read_input_tokens": 100}
    return json.dumps(
        {"type": "assistant", "message": {"id": reply_id, "model": "m", "content": [block], "usage": usage}}
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_transcript_contributes_only_totals(root, tmp_path, encoding):
    lines = [
        format_reply("a", {"type": "text", "text": "private"}, 1),
        format_reply("a", {"type": "tool_use", "id": "1", "name": "Edit", "input": {"new": "private"}}, 5),
        json.dumps({"type": "user", "message": {"content": "private"}}),
        format_reply("b", {"type": "tool_use", "id": "2", "name": "private words"}, 2),
        '{"type": "assis',
    ]
    write_files(tmp_path, {"log.jsonl": "\r\n".join(lines).encode(encoding)})
    result = run_cli("checkpoint", "create", "--agent", "one", "--extended", "--transcript", tmp_path / "log.jsonl")
    assert result.out.endswith("2: Edit 1, other 1\n  tokens   input 20, output 7, cache read 200, cache write 0\n")
    assert "could not read line 5" in result.err and "private" not in run_git(root, *NOTES, "show")


@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        ("show", 1, "HEAD has no checkpoint"),
        ("list", 0, "No checkpoints"),
        ("show nothing", 2, "nothing does not name a commit"),
        ("show -- --all", 2, "--all does not name a commit"),
        ("show ^HEAD", 2, "does not name a commit"),
        ("diff HEAD HEAD", 2, "HEAD has no checkpoint"),
        ("create --agent=", 2, "--agent must not be empty"),
        ("create --agent a --extended", 2, "must be used together"),
        ("create --agent a --extended --transcript a.py", 2, "contains no assistant message"),
        ("create --agent a --extended --transcript none", 2, "does not exist"),
    ],
)
def test_invalid_input_writes_no_note(root, command, code, message):
    result = run_cli("checkpoint", *command.split())
    assert (result.code, run_git(root, *NOTES, "list")) == (code, "") and message in result.err


def test_commands_fail_outside_git_and_without_commits():
    assert "is not in a git repository" in run_cli("checkpoint", "list").err
    run_git(Path(), "init", "-q")
    assert "HEAD has no commit yet" in run_cli("checkpoint", "create", "--agent", "a").err
