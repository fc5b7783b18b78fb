import pytest


@pytest.fixture(autouse=True)
def claude_directory(tmp_path, monkeypatch):
    """An empty Claude Code config directory. The working directory is also set to an empty one."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    for name in ("CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_TASK_LIST_ID"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "claude"
