import shutil
import subprocess

import pytest

from team_creator.model.output import CONFIG_FILE, LOCK_FILE
from tests.cli.shop import (
    AGENT,
    create_shop,
    create_team,
    get_actions,
    load_lock,
    replace_in_file,
    run_analyze,
    write_config,
)
from tests.support import commit_files, run_git, write_files
from tests.write.support import read_tree


@pytest.fixture
def root(tmp_path):
    return create_team(tmp_path)


@pytest.fixture
def conflicted_root(root):
    replace_in_file(root / AGENT, "First fact.", "My fact.")
    return write_config(root, "Newer fact.")


def read_agent(root):
    return (root / AGENT).read_text()


def list_agent_names(result):
    return [agent["name"] for agent in result.json["agents"]]


def test_update_merges_edits_with_new_facts(root):
    replace_in_file(root / AGENT, "First fact.", "My fact.")
    replace_in_file(root / AGENT, "model: inherit", "model: opus")
    write_files(root, {AGENT: read_agent(root) + "\n## Mine\nAsk first.\n"})
    expected = read_agent(root).replace("Second fact.", "Newer fact.")
    assert get_actions(run_analyze(write_config(root, second="Newer fact.")))[AGENT] == "merged"
    assert read_agent(root) == expected
    assert get_actions(run_analyze(root))[AGENT] == "edited"


def test_conflict_keeps_local_line_and_recurs(conflicted_root):
    before = read_agent(conflicted_root)
    for _ in range(2):
        result = run_analyze(conflicted_root, code=1)
        assert "yours: - My fact.\n  ours:  - Newer fact." in result.err
        assert (get_actions(result)[AGENT], read_agent(conflicted_root)) == ("conflict", before)


def test_conflict_output_is_redacted(root):
    replace_in_file(root / AGENT, "First fact.", "Use DB_PASSWORD=hunter2x42")
    result = run_analyze(write_config(root, "Newer fact."), code=1)
    assert "hunter2x42" not in result.out + result.err + (root / LOCK_FILE).read_text()


def test_force_replaces_file_after_backup(conflicted_root):
    before = read_agent(conflicted_root)
    (saved,) = [
        change["saved"] for change in run_analyze(conflicted_root, "--force").json["changes"] if "saved" in change
    ]
    assert "Newer fact." in read_agent(conflicted_root)
    assert (conflicted_root / saved).read_text() == before
    assert saved.endswith(".bak")
    assert not saved.startswith((".claude/agents", ".claude/skills"))


def test_accept_resolves_conflict(conflicted_root):
    run_analyze(conflicted_root, "--accept")
    run_analyze(write_config(conflicted_root, "Newer fact.", "Third fact."))
    assert "- My fact.\n- Third fact." in read_agent(conflicted_root)


def test_force_with_only_flag_overwrites_just_the_named_agent(conflicted_root):
    other = next(
        path for path in sorted((conflicted_root / ".claude/agents").iterdir()) if path != conflicted_root / AGENT
    )
    other.write_text(other.read_text() + "Mine.\n")
    run_analyze(conflicted_root, "--force", "--only", "shop-billing")
    assert "Newer fact." in read_agent(conflicted_root)
    assert other.read_text().endswith("Mine.\n")


def test_deleted_agent_is_restored_only_on_request(root):
    (root / AGENT).unlink()
    for flags in ([], ["--force"], ["--replan"]):
        assert get_actions(run_analyze(root, *flags))[AGENT] == "deleted"
    assert not (root / AGENT).exists()
    assert get_actions(run_analyze(root, "--force", "--only", "shop-billing"))[AGENT] == "created"


def test_ignored_team_is_recreated_without_deleted_agent(root):
    (root / AGENT).unlink()
    assert "git ignores .claude/" in run_analyze(commit_files(root, {".gitignore": ".claude/\n"})).err
    before = read_tree(root)
    shutil.rmtree(root / ".claude")
    run_analyze(root)
    assert read_tree(root) == before


def test_obsolete_agent_is_removed_only_if_unedited(root):
    (root / CONFIG_FILE).unlink()
    assert get_actions(run_analyze(root, "--dry-run"))[AGENT] == "removed"
    replace_in_file(root / AGENT, "First fact.", "My fact.")
    assert get_actions(run_analyze(root))[AGENT] == get_actions(run_analyze(root, "--accept"))[AGENT] == "left"
    assert AGENT not in get_actions(run_analyze(root))
    assert "My fact." in read_agent(root)


def test_agent_rename_preserves_local_edits(root):
    replace_in_file(root / AGENT, "First fact.", "My fact.")
    replace_in_file(root / CONFIG_FILE, "[roles", 'prefix = "store"\n[roles')
    run_analyze(root)
    renamed = (root / AGENT.replace("shop", "store")).read_text()
    assert "name: store-billing" in renamed
    assert "My fact." in renamed
    assert not list(root.glob(".claude/agents/shop-*"))


@pytest.mark.parametrize("lock", [None, "", "{", "[]", '{"version": 1, "files": 3}', "[" * 5000], ids=range(6))
def test_invalid_lock_file_does_not_duplicate_team(root, lock):
    agents = sorted((root / ".claude/agents").iterdir())
    replace_in_file(root / AGENT, "First fact.", "My fact.")
    before = read_agent(root)
    (root / LOCK_FILE).unlink() if lock is None else write_files(root, {LOCK_FILE: lock})
    first, second = run_analyze(root, code=1), run_analyze(root, code=1)
    assert ("is damaged" in first.err) == (lock is not None)
    assert {path: action for path, action in get_actions(second).items() if action != "unchanged"} == {AGENT: "yours"}
    assert (read_agent(root), sorted((root / ".claude/agents").iterdir())) == (before, agents)


def test_lost_lock_file_is_rebuilt_with_accepted_edits(root):
    run_analyze(root, "--debugger")
    before = read_tree(root)
    (root / LOCK_FILE).unlink()
    run_analyze(root, "--debugger")
    assert read_tree(root) == before
    (root / LOCK_FILE).unlink()
    replace_in_file(root / AGENT, "First fact.", "My fact.")
    run_analyze(root, "--accept", "--debugger")
    run_analyze(write_config(root, second="Newer fact."))
    assert "- My fact.\n- Newer fact." in read_agent(root)


def test_user_agent_at_generated_path_is_unchanged(tmp_path):
    mine = "---\nname: shop-billing\ndescription: Mine\n---\nMine.\n"
    root = write_files(create_shop(tmp_path), {AGENT: mine})
    run_analyze(root, code=1)
    run_analyze(root, "--accept")
    run_analyze(write_config(root, "Newer fact."))
    assert read_agent(root) == mine


def test_new_role_avoids_user_agent_name(root):
    mine = {".claude/agents/mine/x.md": "---\nname: shop-extra\ndescription: Mine\n---\n"}
    write_config(write_files(root, mine), more='[roles.extra]\npaths = ["/shop/cart.py"]')
    (extra,) = [agent for agent in run_analyze(root).json["agents"] if agent["role"] == "extra"]
    assert extra["name"] != "shop-extra"


def test_newer_lock_format_is_rejected(root):
    write_files(root, {LOCK_FILE: {"version": 99, "files": "another shape"}})
    before = read_tree(root)
    assert "from a newer team-creator" in run_analyze(root, code=2).err
    assert read_tree(root) == before


def test_lock_entry_outside_layout_is_ignored(root, tmp_path):
    paths = ["notes.txt", "../notes.txt", ".claude/agents/../../notes.txt", str(tmp_path / "notes.txt"), "AGENTS.md"]
    write_files(root, dict.fromkeys(paths, "keep\n"))
    lock = load_lock(root)
    write_files(
        root,
        {LOCK_FILE: lock | {"files": lock["files"] | {path: {"mode": "merge", "base": ["keep"]} for path in paths}}},
    )
    assert run_analyze(root, "--force").err.count("not a managed path") == len(paths)
    assert [(root / path).read_text() for path in paths] == ["keep\n"] * len(paths)


def test_conflicted_lock_file_is_merged(root):
    run_git(commit_files(root), "switch", "-qc", "other")
    run_analyze(write_config(root, "Their fact."))
    run_git(commit_files(root), "switch", "-q", "main")
    run_analyze(write_config(root, "Our fact."))
    with pytest.raises(subprocess.CalledProcessError):
        run_git(commit_files(root), "merge", "other")
    write_config(root, "Joint fact.")
    assert "holds git's conflict markers" in run_analyze(root, "--dry-run", code=1).err
    run_git(root, "checkout", "--theirs", AGENT)
    run_analyze(root)
    assert "Joint fact." in read_agent(root)
    assert any("Joint fact." in line for line in load_lock(root)["files"][AGENT]["base"])


def test_shallow_crlf_clone_is_unchanged(tmp_path):
    root = create_shop(tmp_path)
    write_files(root, {"pyproject.toml": "[tool.pytest.ini_options]\n"})  # so that the name comes from the directory
    run_analyze(commit_files(root))
    run_git(commit_files(root), "clone", "-q", "--depth=1", "-c", "core.autocrlf=true", root.as_uri(), "../other")
    clone = tmp_path / "other"
    assert set(get_actions(run_analyze(clone)).values()) == {"unchanged"}
    run_analyze(write_config(clone, "Newer fact."))
    for path in (AGENT, LOCK_FILE):
        assert read_tree(clone)[path].count(b"\r\n") == read_tree(clone)[path].count(b"\n")
    assert "other-billing" in list_agent_names(run_analyze(clone, "--replan"))


def test_small_repository_change_preserves_agent_names_and_areas(root):
    before = load_lock(root)
    run_analyze(write_files(root, {"shop/discount.py": "def apply():\n    pass\n"}))
    assert load_lock(root)["ownership"] == before["ownership"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_update_preserves_local_edit_in_any_encoding(root, encoding):
    write_files(root, {AGENT: read_agent(root).replace("First fact.", "Café.").rstrip().encode(encoding)})
    assert get_actions(run_analyze(write_config(root, second="Newer fact.")))[AGENT] == "merged"
    assert "- Café.\n- Newer fact.".encode("cp1252" if encoding == "cp1252" else "utf-8") in read_tree(root)[AGENT]
    assert read_tree(root)[AGENT].startswith(b"---\n")
