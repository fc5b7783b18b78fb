import os
import shutil
import sys
import time

import pytest

from team_creator.batch.state import hash_work_tree
from team_creator.model.output import CONFIG_FILE, LOCK_FILE
from tests.batch.support import get_statuses, make_repository, read_tree, run_analyze, run_batch
from tests.support import SAMPLES_DIRECTORY, commit_files, copy_sample, run_cli, run_git, write_files

REVIEWER = ".claude/agents/shop-reviewer.md"


def test_batch_output_equals_analyze_output(tmp_path):
    roots = [commit_files(copy_sample(path.name, tmp_path / "fleet")) for path in SAMPLES_DIRECTORY.iterdir()]
    write_files(tmp_path, {"org.toml": 'exclude = ["/docs/"]\n'})
    flags = ("--config", tmp_path / "org.toml", "--max-agents", 4)
    rows = run_batch(tmp_path / "fleet", "--out", tmp_path / "out", "--jobs", 2, *flags)
    assert get_statuses(rows) == {root.name: "ok" for root in roots}
    for root in roots:
        assert read_tree(tmp_path / "out" / root.name) == run_analyze(root, tmp_path / "alone" / root.name, *flags)
        assert run_git(root, "status", "--porcelain") == ""


def test_batch_writes_in_place_without_committing(tmp_path):
    root = make_repository(tmp_path / "shop")
    before, expected = read_tree(root), run_analyze(root, tmp_path / "alone")
    row = run_batch(root)["shop"]
    assert read_tree(root) == before | expected
    assert run_git(root, "rev-list", "--count", "HEAD") == "1\n"
    assert (row["source"], sorted(row["changed"])) == (str(root), sorted(expected))
    assert {entry["id"]: entry["versions"] for entry in row["stack"]}["flask"] == ["3.0.2"]
    assert "pytest" in row["test_command"]
    assert "shop-reviewer" in [agent["name"] for agent in row["agents"]]


def test_text_output_lists_repositories_and_counts(tmp_path):
    make_repository(tmp_path / "shop")
    result = run_cli("batch", "--from", "-", "--dry-run", cwd=tmp_path, stdin="shop\ngone\x1b[2J\n")
    gone, shop = sorted(result.out.splitlines())
    assert gone == "failed    gone\ufffd[2J: no such directory"
    assert shop.startswith("ok        shop: ") and shop.endswith(" files would change")
    assert (result.code, result.err) == (1, "2 repositories: 1 ok, 1 failed\n")


@pytest.mark.parametrize(("flag", "code"), [("--dry-run", 0), ("--check", 1)])
def test_read_only_modes_write_nothing(tmp_path, cache, flag, code):
    before = read_tree(make_repository(tmp_path / "shop").parent)
    run_batch(tmp_path, flag, code=code)
    run_batch(tmp_path, flag, "--out", tmp_path / "out", code=code)
    assert read_tree(tmp_path) == before
    assert not cache.exists() and not (tmp_path / "out").exists()


def test_check_reports_stale_and_missing_teams(tmp_path):
    for name in ("true", "moved"):
        make_repository(tmp_path / name, {"Makefile": "test:\n\tpytest\n"})
    run_batch(tmp_path)
    make_repository(tmp_path / "new")
    (tmp_path / "moved/Makefile").unlink()
    rows = run_batch(tmp_path, "--check", code=1)
    assert get_statuses(rows) == {"true": "ok", "moved": "drifted", "new": "drifted"}
    assert "make test" in " ".join(rows["moved"]["findings"])
    assert rows["new"]["reason"] == "it has no team yet"


def test_check_with_out_reports_pending_changes(tmp_path):
    root, out = make_repository(tmp_path / "shop"), ("--out", tmp_path / "out")
    run_batch(root, *out)
    assert get_statuses(run_batch(root, "--check", *out)) == {"shop": "ok"}
    write_files(root, {"Makefile": "test:\n\tpytest\n"})
    assert f"{REVIEWER}: would be updated" in run_batch(root, "--check", *out, code=1)["shop"]["findings"]


def test_patch_applies_and_is_deleted_once_applied(tmp_path):
    root, file = make_repository(tmp_path / "shop"), tmp_path / "out/shop.patch"
    before, expected = read_tree(root), run_analyze(root, tmp_path / "alone")
    arguments = (root, "--patch", "--out", file.parent)
    assert [run_batch(*arguments)["shop"]["status"] for _ in range(2)] == ["ok", "unchanged"]
    file.unlink()
    assert get_statuses(run_batch(*arguments)) == {"shop": "ok"}
    assert read_tree(root) == before
    run_git(root, "apply", file)
    assert read_tree(root) == before | expected
    assert run_batch(*arguments)["shop"]["changed"] == []
    assert list(file.parent.iterdir()) == []


def test_name_collision_gets_a_separate_output_directory(tmp_path):
    first, second = make_repository(tmp_path / "a/shop"), make_repository(tmp_path / "b/shop")
    assert list(run_batch(first, "--out", tmp_path / "out")) == ["shop"]
    assert list(run_batch(second, "--out", tmp_path / "out")) == ["b-shop"]
    assert get_statuses(run_batch(first, second, "--out", tmp_path / "out")) == {
        "shop": "unchanged",
        "b-shop": "unchanged",
    }


def test_repository_tools_require_trust_flag(tmp_path):
    root = make_repository(tmp_path / "shop", {CONFIG_FILE: '[roles.reviewer]\ntools = ["WebFetch"]\n'})
    result = run_cli("batch", "shop", cwd=tmp_path)
    assert "shop: not applied without --trust-repositories: roles.reviewer.tools" in result.err
    assert "WebFetch" not in (root / REVIEWER).read_text()
    assert run_batch(root, "--trust-repositories")["shop"]["withheld"] == []
    assert "WebFetch" in (root / REVIEWER).read_text()


def test_repository_that_forbids_ai_is_skipped(tmp_path):
    root = make_repository(tmp_path / "shop", {"CONTRIBUTING.md": "We do not accept AI-generated code.\n"})
    row = run_batch(root)["shop"]
    assert (row["status"], row["reason"]) == ("skipped", "CONTRIBUTING.md:1 forbids AI contributions")
    assert not (root / LOCK_FILE).exists()


def test_conflict_is_reported_as_drift_on_every_run(tmp_path):
    root = make_repository(tmp_path / "shop")
    run_batch(root)
    (root / REVIEWER).write_text((root / REVIEWER).read_text().replace("pytest", "pytest -x"))
    write_files(root, {"Makefile": "test:\n\tpytest\n"})
    assert [run_batch(root, code=1)["shop"]["status"] for _ in range(2)] == ["drifted", "drifted"]
    assert get_statuses(run_batch(root, "--accept")) == {"shop": "ok"}


def test_unwritable_output_fails_only_its_repository(tmp_path):
    roots = [make_repository(tmp_path / name) for name in ("blocked", "shop")]
    write_files(tmp_path, {"out/blocked": ""})
    assert get_statuses(run_batch(*roots, "--out", tmp_path / "out", code=1)) == {"blocked": "failed", "shop": "ok"}


CHANGES = {
    "an uncommitted edit of equal size": lambda root, out: write_files(root, {"app/views.py": "import flasK\n"}),
    "an untracked file": lambda root, out: write_files(root, {"Makefile": ""}),
    "a deleted file": lambda root, out: (root / "app/views.py").unlink(),
    "a commit": lambda root, out: run_git(root, "commit", "--allow-empty", "-m", "Nothing"),
    "ignored settings": lambda root, out: write_files(root, {CONFIG_FILE: 'exclude = ["/tests/"]'}),
    "an ignored agent": lambda root, out: write_files(root, {".claude/agents/mine.md": "---\nname: mine\n---\n"}),
    "the organisation's settings": lambda root, out: write_files(root.parent, {"org.toml": 'exclude = ["/tests/"]'}),
    "a deleted agent": lambda root, out: (out / "shop" / REVIEWER).unlink(),
    "deleted output": lambda root, out: shutil.rmtree(out),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_input_change_invalidates_stamp(tmp_path, change):
    root, out = make_repository(tmp_path / "shop", {".gitignore": f"{CONFIG_FILE}\n.claude\n"}), tmp_path / "out"
    arguments = (root, "--out", out, "--config", write_files(tmp_path, {"org.toml": ""}) / "org.toml")
    first, second = run_batch(*arguments)["shop"], run_batch(*arguments)["shop"]
    assert (second["status"], second["stack"], second["agents"]) == ("unchanged", first["stack"], first["agents"])
    change(root, out)
    assert get_statuses(run_batch(*arguments)) == {"shop": "ok"}


def test_changed_options_version_or_corrupt_cache_invalidate_stamp(tmp_path, cache, monkeypatch):
    root = write_files(tmp_path / "shop", {"main.py": ""})  # not a git repository
    assert [run_batch(root, *flags)["shop"]["status"] for flags in ([], [], ["--no-skip"])] == ["ok", "unchanged", "ok"]
    assert [run_batch(root, "--read-only")["shop"]["status"] for _ in range(2)] == ["ok", "unchanged"]
    monkeypatch.setattr("team_creator.batch.run.VERSION", "99")
    assert get_statuses(run_batch(root, "--read-only")) == {"shop": "ok"}
    for stamp in (cache / "stamps").iterdir():
        stamp.write_bytes(stamp.read_bytes()[:50])
    assert get_statuses(run_batch(root, "--read-only")) == {"shop": "ok"}


def test_hash_work_tree_detects_edit_with_unchanged_timestamps(tmp_path, monkeypatch):
    root, since = make_repository(tmp_path), time.time_ns()
    before, lstat = hash_work_tree(root, since), os.lstat
    frozen = {f"{root}/app/views.py": lstat(root / "app/views.py")}
    monkeypatch.setattr(os, "lstat", lambda path: frozen.get(path) or lstat(path))
    assert hash_work_tree(root, since) == before
    write_files(root, {"app/views.py": "import flasK\n"})
    assert hash_work_tree(root, since) != before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_unusual_directory_names_are_sanitized(tmp_path):
    for name in ("caf\udce9", "two\nlines", "[bold]-rf", "\N{ROCKET}", "\U00020000" * 63):
        make_repository(tmp_path / "fleet" / name)
    rows = run_batch(tmp_path / "fleet", "--out", tmp_path / "out", "--report", tmp_path / "fleet.html")
    assert set(get_statuses(rows).values()) == {"ok"}
    assert set(os.listdir(tmp_path / "out")) == {"caf", "two-lines", "bold--rf", "repository", "\U00020000" * 56}


BAD_USAGE = {
    "": "no SOURCE",
    "gone": "gone: no such directory",
    "empty": "empty: the directory contains no repositories",
    "shop/main.py": "pass a source list with --from",
    "--from gone": "gone: No such file",
    "--from binary": "not a list of sources",
    "shop --patch": "--patch needs --out",
    "shop --check --dry-run": "only one of",
    "shop --out binary": "is a file",
    "shop --report fleet.pdf": "must end in .html or .csv",
    "shop --report binary/fleet.csv": "cannot write",
    "shop --timeout nan": "--timeout must be",
    "shop --config shop/main.py": "invalid TOML",
    "shop --host clod": "unknown host",
    "file:///gone": "a URL source has no local directory",
}


@pytest.mark.parametrize(("arguments", "message"), BAD_USAGE.items())
def test_invalid_usage_fails_early_with_one_line(tmp_path, arguments, message):
    write_files(tmp_path, {"shop/main.py": "def", "binary": "\0", "empty/.keep": ""})
    result = run_cli("batch", *arguments.split(), cwd=tmp_path)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err
