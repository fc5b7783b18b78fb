"""With default settings, an update destroys nothing."""

import json
import shutil

import pytest

import team_creator
from team_creator.model.output import CONFIG_FILE, LOCK_FILE, POLICY_FILE
from team_creator.write import disk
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
from tests.support import commit_files, copy_sample, run_cli, write_files
from tests.write.support import read_tree

REVIEWER = ".claude/agents/shop-reviewer.md"
DROP_REVIEWER = "[roles.reviewer]\ndrop = true\n"
CONFLICT = "<<<<<<< HEAD\n=======\n>>>>>>> topic\n"


def read_policy_agents(root):
    return json.loads((root / POLICY_FILE).read_text())["agents"]


def append_text(file, text):
    file.write_text(file.read_text() + text)


def delete_lock_key(root, key):
    write_files(root, {LOCK_FILE: {name: value for name, value in load_lock(root).items() if name != key}})


@pytest.fixture
def monorepo(tmp_path):
    root = write_files(
        copy_sample("fullstack-monorepo", tmp_path), {"Makefile": "test:\n\tcd backend && uv run pytest\n"}
    )
    run_analyze(root)
    return root


def test_host_flag_selects_only_that_host_for_new_team(tmp_path):
    run_analyze(root := create_shop(tmp_path), "--host", "gemini")
    assert not (root / ".claude").exists()


def test_host_flag_adds_and_no_host_flag_removes(tmp_path):
    root = create_team(tmp_path)
    before = read_tree(root / ".claude")
    run_analyze(root, "--host", "gemini")
    assert read_tree(root / ".claude") == before
    assert run_cli("batch", root, "--no-host", "claude").code == 0
    assert (load_lock(root)["choices"]["hosts"], (root / ".claude").exists()) == (["gemini"], False)


def test_no_host_flag_removes_host_of_newer_version(tmp_path):
    root = create_team(tmp_path)
    replace_in_file(root / LOCK_FILE, '["claude"]', '["claude", "future"]')
    assert "--no-host" in run_cli("analyze", root).err
    run_analyze(root, "--no-host", "future")


def test_removing_guard_detaches_it_from_retained_agent(tmp_path):
    root = create_team(tmp_path)
    append_text(root / REVIEWER, "Check rounding.\n")
    run_analyze(root, "--host", "gemini", "--no-host", "claude")
    text = (root / REVIEWER).read_text()
    assert ("hooks:" in text, "Check rounding." in text) == (False, True)


@pytest.mark.parametrize(
    ("path", "suffix"),
    [
        ("frontend/package.json", "{"),
        ("frontend/package.json", CONFLICT),
        ("backend/pyproject.toml", "["),
        ("pnpm-lock.yaml", CONFLICT),
        ("Makefile", CONFLICT),
        (".github/workflows/ci.yml", "\n]: ["),
        ("compose.yaml", CONFLICT),
    ],
)
def test_input_that_stops_parsing_blocks_update(monorepo, path, suffix):
    append_text(monorepo / path, suffix)
    before = read_tree(monorepo)
    for flags in ([], ["--force"]):
        result = run_analyze(monorepo, *flags, code=1)
        assert get_actions(result) == {path: "blocked", LOCK_FILE: "unchanged"}
        assert result.err.startswith(f"{path}: ")
    assert read_tree(monorepo) == before
    run_analyze(monorepo, "--accept", "--only", path)
    run_analyze(monorepo)


@pytest.mark.parametrize("has_inputs", [True, False])
def test_only_previously_valid_input_blocks_update(monorepo, has_inputs):
    broken = ["tools/starter/package.json", "backend/tests/fixtures/imported-site/package.json"]
    for paths, code in ((broken, 0), (["frontend/package.json"], 1)):
        if not has_inputs:
            delete_lock_key(monorepo, "inputs")
        run_analyze(write_files(monorepo, dict.fromkeys(paths, "{{ name }}")), code=code)


def test_deleted_manifest_or_new_package_manager_does_not_block_update(monorepo):
    (commit_files(monorepo) / "Makefile").unlink()
    write_files(monorepo, {"package.json": {"name": "pantry", "packageManager": "yarn@4.0.0"}})
    run_analyze(monorepo)


def test_retained_agent_stays_in_policy_while_it_calls_guard(tmp_path):
    root = create_team(tmp_path)
    expected = read_policy_agents(root)["shop-reviewer"]
    append_text(root / REVIEWER, "Check rounding.\n")
    write_config(root, more=DROP_REVIEWER)
    for flags in ([], [], ["--accept"], []):
        run_analyze(root, *flags)
        assert read_policy_agents(root)["shop-reviewer"] == expected
    (root / REVIEWER).unlink()
    run_analyze(root)
    assert "shop-reviewer" not in read_policy_agents(root)


def test_retained_agents_without_records_keep_their_class(tmp_path):
    docs_role = '[roles.manual]\npaths = ["/docs/**"]\n'
    root = write_config(write_files(create_shop(tmp_path), {"docs/index.md": ""}), more=docs_role)
    run_analyze(root)
    for path in (REVIEWER, ".claude/agents/shop-manual.md"):
        append_text(root / path, "Check rounding.\n")
    (root / "docs/index.md").unlink()  # an area without files has no successor that could take the edit
    run_analyze(write_config(root, more=DROP_REVIEWER))
    delete_lock_key(root, "retained")
    run_analyze(root)
    agents = read_policy_agents(root)
    assert (agents["shop-reviewer"]["builds"], agents["shop-manual"]["builds"]) == (False, True)


@pytest.mark.parametrize("next_prefix", ["store", "shop", "mart"])
def test_rename_interrupted_at_any_step_is_completed(tmp_path, next_prefix):
    def set_prefix(root, prefix):
        return write_files(root, {CONFIG_FILE: f'prefix = "{prefix}"\n{config}'})

    original = create_team(tmp_path)
    config = (original / CONFIG_FILE).read_text()
    append_text(original / AGENT, "Check rounding.\n")
    steps = team_creator.analyze(set_prefix(original, "store")).update.steps
    expected = shutil.copytree(original, tmp_path / "expected/shop")
    run_analyze(set_prefix(expected, next_prefix))
    for count in range(1, len(steps)):
        root = shutil.copytree(original, tmp_path / f"{count}/shop")
        disk.write_files(root, steps[:count])
        run_analyze(set_prefix(root, next_prefix))
        assert read_tree(root) == read_tree(expected), steps[count][0]


def test_ignored_team_is_reported_with_its_rule(tmp_path):
    root = commit_files(create_shop(tmp_path), {".gitignore": "*.pyc\n.claude/\n*.lock\n!.team-creator.lock\n"})
    (warning,) = run_analyze(root, "--host", "claude", "--host", "codex").json["warnings"]
    assert "delete `.claude/` at .gitignore:2" in warning
    shutil.rmtree(root / ".claude")
    result = run_cli("check", root)
    assert (result.code, "delete `.claude/` at .gitignore:2" in result.out) == (1, True)
