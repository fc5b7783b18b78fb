import pytest

from team_creator.model.output import LOCK_FILE
from team_creator.render.outputs import HOSTS
from tests.cli.shop import AGENT, create_shop, create_team, get_actions, replace_in_file, run_analyze
from tests.support import run_cli, write_files
from tests.write.support import read_tree

USER_FILES = {
    ".claude/settings.json": '{\r\n    "model" : "opus"\r\n}',
    ".claude/agents/mine.md": "---\nname: mine\ndescription: Mine\n---\n",
    "AGENTS.md": "# Ours",
}


def test_remove_restores_repository(tmp_path):
    root = write_files(create_shop(tmp_path), USER_FILES)
    before, paths = read_tree(root), set(root.rglob("*"))
    run_analyze(root, *(f"--host={host}" for host in HOSTS))
    written = read_tree(root)
    assert "Would remove" in run_cli("remove", root, "--dry-run").out
    assert read_tree(root) == written
    assert run_cli("remove", root).code == 0
    assert (read_tree(root), set(root.rglob("*"))) == (before, paths)
    again = run_cli("remove", root)
    assert (again.code, again.out.startswith("Nothing to remove")) == (0, True)


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_remove_detaches_guard_from_edited_agent(tmp_path, newline):
    root = create_team(tmp_path)
    replace_in_file(root / AGENT, "First fact.", "My fact.")
    lines = (root / AGENT).read_bytes().splitlines()
    (root / AGENT).write_bytes(newline.join([*lines, b""]))
    result = run_cli("remove", root, "--json")
    assert (result.code, get_actions(result)[AGENT], result.err) == (0, "left", "")
    del lines[lines.index(b"hooks:") : lines.index(b"---", 1)]
    assert (root / AGENT).read_bytes() == newline.join([*lines, b""])


def test_remove_keeps_edited_hook_and_warns(tmp_path):
    root = create_team(tmp_path)
    replace_in_file(root / AGENT, "|Write", "|Write|Read")
    edited = read_tree(root)[AGENT]
    result = run_cli("remove", root, "--json")
    assert (result.code, get_actions(result)[AGENT], get_actions(result)[LOCK_FILE]) == (0, "left", "removed")
    assert read_tree(root / ".claude") == {"agents/shop-billing.md": edited}
    assert "still calls the guard" in result.err


def test_remove_force_backs_up_edited_agent(tmp_path):
    root = create_team(tmp_path)
    replace_in_file(root / AGENT, "First fact.", "My fact.")
    edited = read_tree(root)[AGENT]
    run_cli("remove", root, "--force")
    assert not (root / AGENT).exists()
    assert edited in read_tree(root).values()


def test_remove_rejects_damaged_lock_file(tmp_path):
    root = write_files(create_team(tmp_path), {LOCK_FILE: "{"})
    before = read_tree(root)
    result = run_cli("remove", root)
    assert (result.code, "is damaged" in result.err, read_tree(root)) == (2, True, before)
