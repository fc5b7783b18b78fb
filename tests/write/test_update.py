import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
from unittest import mock

import pytest

from team_creator.errors import InputError
from team_creator.model.output import LOCK_FILE, Output
from team_creator.schemas.lock import LOCK_VERSION
from team_creator.write import disk
from team_creator.write.layout import Layout
from team_creator.write.lock import read_lock
from team_creator.write.update import apply_update
from tests.support import write_files
from tests.write.support import plan_outputs, read_tree, write_outputs

A, B, C, GUARD = ".claude/agents/a.md", ".claude/agents/b.md", ".claude/agents/c.md", ".claude/hooks/guard.py"


def make_agent_output(path, fact="one"):
    return Output(path, f"---\nname: x\n---\nFact {fact}.\nAdvice.\n", agent=path[-4])


def make_guard_output(text="one"):
    return Output(GUARD, f"{text}\n", "replace")


def read_backups(root):
    return [data for path, data in read_tree(root).items() if path.endswith(".bak")]


def test_edited_guard_is_backed_up_and_replaced(tmp_path):
    write_outputs(tmp_path, make_guard_output())
    write_files(tmp_path, {GUARD: "mine\n"})
    assert write_outputs(tmp_path, make_guard_output()) == {GUARD: "replaced"}
    assert (read_tree(tmp_path)[GUARD], read_backups(tmp_path)) == (b"one\n", [b"mine\n"])


def test_unrecorded_guard_is_kept_until_resolved(tmp_path):
    write_files(tmp_path, {GUARD: "mine\n"})
    assert (
        write_outputs(tmp_path, make_guard_output()) == write_outputs(tmp_path, make_guard_output()) == {GUARD: "yours"}
    )
    assert write_outputs(tmp_path, make_guard_output(), accept=True) == {GUARD: "replaced"}
    assert read_backups(tmp_path) == [b"mine\n"]


def test_deleted_guard_is_recreated(tmp_path):
    write_outputs(tmp_path, make_agent_output(A), make_guard_output())
    (tmp_path / GUARD).unlink()
    assert write_outputs(tmp_path, make_agent_output(A), make_guard_output())[GUARD] == "created"


def test_deleted_host_directory_is_recreated(tmp_path):
    outputs = make_agent_output(A), make_agent_output(".gemini/agents/a.md")
    write_outputs(tmp_path, *outputs)
    shutil.rmtree(tmp_path / ".claude")
    assert write_outputs(tmp_path, *outputs) == {A: "created", ".gemini/agents/a.md": "unchanged"}


def test_write_preserves_mode_and_breaks_hard_link(tmp_path):
    write_outputs(tmp_path / "repo", make_agent_output(A))
    (tmp_path / "repo" / A).chmod(0o600)
    os.link(tmp_path / "repo" / A, tmp_path / "other")
    write_outputs(tmp_path / "repo", make_agent_output(A, "two"))
    assert (tmp_path / "repo" / A).stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "other").read_text() == make_agent_output(A).text


def test_symlinked_host_directories_get_one_output(tmp_path):
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".cursor").symlink_to(".claude")
    assert write_outputs(tmp_path, make_agent_output(A), make_agent_output(".cursor/agents/a.md", "two")) == {
        A: "created"
    }


class Killed(BaseException):
    pass


def kill_at_rename(step):
    """Patch `os.replace` to simulate SIGKILL at call number `step`, with no cleanup."""
    calls, real = itertools.count(), os.replace

    def replace(*arguments):
        if next(calls) == step:
            disk._delete_file.side_effect = None
            raise Killed
        real(*arguments)

    return mock.patch("os.replace", replace)


@pytest.mark.parametrize("start", ["nothing", "team", "clone"])
@pytest.mark.parametrize("step", range(5))
def test_update_recovers_from_kill(tmp_path, start, step):
    def write_outputs_with_fact(root, fact):
        return write_outputs(root, make_agent_output(A, fact), make_agent_output(C, fact), make_guard_output(fact))

    for root in (tmp_path / "killed", tmp_path / "uninterrupted"):
        if start != "nothing":
            write_outputs(root, make_agent_output(A), make_agent_output(B), make_guard_output())
            write_files(root, {A: make_agent_output(A).text + "Mine.\n"})
        if start == "clone":
            shutil.rmtree(root / ".claude")
    with (
        mock.patch.object(disk, "_delete_file", side_effect=disk._delete_file),
        kill_at_rename(step),
        pytest.raises(Killed),
    ):
        write_outputs_with_fact(tmp_path / "killed", "two")
    write_outputs_with_fact(tmp_path / "killed", "three")
    write_outputs_with_fact(tmp_path / "uninterrupted", "three")
    assert read_tree(tmp_path / "killed") == read_tree(tmp_path / "uninterrupted")


def test_full_disk_changes_no_file(tmp_path):
    write_outputs(tmp_path, make_agent_output(A), make_agent_output(B))
    before = read_tree(tmp_path)
    full = [None, None, OSError(errno.ENOSPC, "No space left on device")]
    with mock.patch("os.fsync", side_effect=full), pytest.raises(InputError, match=r"b\.md: No space left"):
        write_outputs(tmp_path, make_agent_output(A, "two"), make_agent_output(B, "two"), make_guard_output())
    assert read_tree(tmp_path) == before


def test_stale_update_is_rejected(tmp_path):
    write_outputs(tmp_path, make_agent_output(A))
    update = plan_outputs(tmp_path, make_agent_output(A, "two"))
    write_files(tmp_path, {A: "mine"})
    with pytest.raises(InputError, match="changed during the run"):
        apply_update(tmp_path, update)
    assert read_tree(tmp_path)[A] == b"mine"


@pytest.mark.parametrize("path", ["src/main.py", "../x.md", ".claude/agents/../../x.md", "/tmp/x.md", "AGENTS.md"])
def test_output_outside_layout_is_rejected(tmp_path, path):
    with pytest.raises(InputError, match="not a path that team-creator writes"):
        write_outputs(tmp_path, Output(path, "x"))


def test_lock_entries_are_filtered_by_layout(tmp_path):
    layout = Layout(("agents/", "README.md"), (), ".saved")
    outputs = [make_agent_output("agents/a.md"), Output("README.md", "Hello.\n")]
    write_outputs(tmp_path, *outputs, layout=layout)
    assert list(read_lock(tmp_path, layout).lock.files) == ["README.md", "agents/a.md"]
    assert read_lock(tmp_path).lock.files == {}


def test_one_line_output_change_alters_one_lock_file_line(tmp_path):
    suffix = " x" * 40  # a short array takes one line
    write_outputs(tmp_path, make_agent_output(A, f"one{suffix}"))
    before = (tmp_path / LOCK_FILE).read_text()
    write_outputs(tmp_path, make_agent_output(A, f"two{suffix}"))
    expected = before.replace(f'"Fact one{suffix}.",\n', f'"Fact two{suffix}.",\n')
    assert (tmp_path / LOCK_FILE).read_text() == expected != before
    assert json.loads(before)["version"] == LOCK_VERSION


def test_write_file_honours_overwrite_and_rejects_escaping_symlink(tmp_path):
    root = tmp_path / "repo"
    assert disk.write_file(root, "reports/a.md", b"one", overwrite=False)
    assert not disk.write_file(root, "reports/a.md", b"two", overwrite=False)
    (root / "out").symlink_to(tmp_path)
    with pytest.raises(InputError, match="through a link"):
        disk.write_file(root, "out/a.md", b"three")
    assert read_tree(tmp_path) == {"repo/reports/a.md": b"one"}


def test_lock_module_imports_no_slow_dependency():
    code = "import sys, team_creator.write.lock; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"jinja2", "tree_sitter", "yaml", "rich", "filelock", "team_creator.catalog"}.isdisjoint(loaded)
