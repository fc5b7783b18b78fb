"""Read task files and transcripts written by the real Claude Code client."""

from pathlib import Path

import pytest

from tests.client.harness import Client, make_agent_call, make_tool_call
from tests.support import commit_files, run_cli, run_git

pytestmark = pytest.mark.client

TASK_TOOLS = {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}


def test_client_task_files_and_transcript_are_parsed(tmp_path, monkeypatch):
    project = commit_files(Path.cwd(), {"a.txt": "private words"})
    run_git(project, "config", "user.name", "Test")
    run_git(project, "config", "user.email", "test@example.com")
    client = Client(tmp_path / "client", project)
    read = make_tool_call("Read", file_path=str(project / "a.txt"))
    main = [
        *(
            make_tool_call("TaskCreate", subject=subject, description="Edit a.txt")
            for subject in ("Schema", "API", "Docs", "Gone")
        ),
        make_tool_call("TaskUpdate", taskId="2", addBlockedBy=["1", "4"], owner="general-purpose"),
        make_tool_call("TaskUpdate", taskId="4", status="deleted"),
        make_agent_call("general-purpose", "helper"),
        make_tool_call("Bash", command="team-creator tasks critical-path"),
    ]
    run = client.run({"main": main, "helper": [[read, read]]}, "--allowedTools", "Bash", env=TASK_TOOLS)
    assert run.get_results("main")[-1].text.splitlines() == ["1. #1 Schema", "2. #2 API (general-purpose)"]

    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(client.home / ".claude"))
    session = run.init["session_id"]
    findings = run_cli("tasks", "validate", "--team", session, "--json").json["findings"]
    assert [(item["kind"], item["tasks"]) for item in findings] == [
        ("same-file", ["1", "3"]),
        ("same-file", ["3", "2"]),
    ]

    (transcript,) = client.home.glob(f".claude/projects/*/{session}.jsonl")
    result = run_cli(
        "checkpoint", "create", "--agent", "lead", "--team", session, "--extended", "--transcript", transcript, "--json"
    )
    (checkpoint,) = result.json["checkpoints"]
    assert [item["subject"] for item in checkpoint["tasks"]] == ["Schema", "API", "Docs"]
    assert checkpoint["usage"]["tools"] == {"TaskCreate": 4, "TaskUpdate": 2, "Read": 2, "Agent": 1, "Bash": 1}
    replies = len(run.get_requests("main")) + len(run.get_requests("helper"))  # the mock counts one token each way
    assert checkpoint["usage"]["tokens"] == {"input": replies, "output": replies, "cache_read": 0, "cache_write": 0}
    assert checkpoint["model"] == run.get_requests("main")[0]["model"]
    assert result.err == "" and "private" not in result.out
