"""Every file that version 0.1.0 stores opens without loss.

That version wrote the files in `v0_1_0/`: never edit or regenerate them. Each `*_files.json` maps paths to contents.
"""

import json
import re
import tomllib
from pathlib import Path

import msgspec
import pytest

import team_creator
from team_creator.write.layout import PLUGIN, PROJECT
from team_creator.write.lock import format_lock, read_lock
from tests.support import commit_files, run_cli, run_git, write_files

FIXTURES = Path(__file__).with_name("v0_1_0")
LOCK_FILE = ".team-creator.lock"
EDITED_AGENT = ".claude/agents/pantry-invoices.md"
DELETED_AGENT = ".codex/agents/pantry-invoices.toml"
# Analysis results that were kept only to stabilise lines which agents no longer have.
RETIRED_CACHES = re.compile(
    r"/memory/(model_files|technologies|stacks|entities|entry_points|knowledge/[\w-]+/(?!fixtures|registries)\w+)"
)


def read_fixture(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def load_fixture(name):
    return json.loads(read_fixture(name))


def find_lost_values(stored, actual, pointer=""):
    """Return the JSON pointers of the values in `stored` that are missing or different in `actual`."""
    if isinstance(stored, dict) and isinstance(actual, dict):
        pairs = [(key, value, actual.get(key, ...)) for key, value in stored.items()]
    elif isinstance(stored, list) and isinstance(actual, list) and len(stored) == len(actual):
        pairs = zip(range(len(stored)), stored, actual, strict=True)
    else:
        return [] if stored == actual else [pointer]
    return [lost for key, old, new in pairs for lost in find_lost_values(old, new, f"{pointer}/{key}")]


def collect_key_paths(value, prefix=""):
    """Return the path of every object key in `value`, ignoring array indexes."""
    if isinstance(value, list):
        return {path for item in value for path in collect_key_paths(item, prefix)}
    members = [(f"{prefix}/{key}", item) for key, item in value.items()] if isinstance(value, dict) else []
    return {path for key, item in members for path in (key, *collect_key_paths(item, key))}


@pytest.fixture
def project(tmp_path):
    """The sample repository with its 0.1.0 team, committed without its original git history."""
    files = {LOCK_FILE: read_fixture("project.lock.json"), "team-creator.toml": read_fixture("config.toml")}
    return commit_files(tmp_path / "pantry", load_fixture("project_files.json") | files)


@pytest.mark.parametrize(("name", "layout"), [("project.lock.json", PROJECT), ("plugin.lock.json", PLUGIN)])
def test_lock_file_round_trip_keeps_every_value(tmp_path, name, layout):
    stored = read_lock(write_files(tmp_path, {LOCK_FILE: read_fixture(name)}), layout)
    assert stored.warnings == ()
    actual = json.loads(format_lock(stored.lock))
    if settings := actual["files"].get(".claude/settings.json"):  # the guard's entry is now recorded under its event
        settings["base"] = json.dumps(json.loads("".join(settings["base"]))["PreToolUse"], indent=2).splitlines()
    lost = find_lost_values(load_fixture(name), actual)
    assert [pointer for pointer in lost if not RETIRED_CACHES.fullmatch(pointer)] == []


def test_update_keeps_options_names_and_mined_rules(project):
    assert run_cli("analyze", project).code == 0
    stored, updated = load_fixture("project.lock.json"), json.loads((project / LOCK_FILE).read_text())
    for key in ("choices", "guard_setting", "defaults"):
        assert find_lost_values(stored[key], updated[key]) == []
    for key in ("project", "rules", "conventions"):
        assert find_lost_values(stored["memory"][key], updated["memory"][key]) == []
    assert [agent["name"] for agent in updated["agents"]] == [agent["name"] for agent in stored["agents"]]
    assert "Reject commented-out code." in (project / ".claude/agents/pantry-reviewer.md").read_text()


def test_update_keeps_local_edits_and_deletions(project):
    config = read_fixture("config.toml").replace("maxTurns = 30", "maxTurns = 40")
    assert run_cli("analyze", write_files(project, {"team-creator.toml": config})).code == 0
    text = (project / EDITED_AGENT).read_text()
    for expected in ("maxTurns: 40", "model: sonnet", "Round half up.", "Ask before changing a tax rate."):
        assert expected in text
    assert not (project / DELETED_AGENT).exists()
    write_files(
        project, {".claude/skills/ledger/SKILL.md": "---\nname: ledger\ndescription: Use for ledgers.\n---\nPost.\n"}
    )
    assert run_cli("check", project).code == 0


def test_remove_restores_shared_files(project):
    assert run_cli("remove", project).code == 0
    assert (project / "AGENTS.md").read_text() == "# Pantry\n\nKeep changes small.\n"
    assert (project / ".claude/settings.json").read_text() == '{\n  "env": {"TZ": "UTC"}\n}\n'
    assert [file.name for file in project.glob(".c*/agents/*")] == [Path(EDITED_AGENT).name]


def test_plugin_update_keeps_name_options_and_local_edit(project, tmp_path):
    plugin = write_files(
        tmp_path / "out", load_fixture("plugin_files.json") | {LOCK_FILE: read_fixture("plugin.lock.json")}
    )
    assert run_cli("analyze", project, "--plugin", plugin).code == 0
    updated = json.loads((plugin / LOCK_FILE).read_text())
    assert find_lost_values(load_fixture("plugin.lock.json")["choices"], updated["choices"]) == []
    assert json.loads((plugin / ".claude-plugin/plugin.json").read_text())["name"] == "kit"
    assert "Answer in English." in (plugin / "agents/kit-core.md").read_text()


def test_config_keeps_every_key(project):
    config = json.loads(msgspec.json.encode(team_creator.analyze(project).config))
    assert find_lost_values(tomllib.loads(read_fixture("config.toml")), config) == []


def test_report_keeps_every_key(project):
    conflicting = read_fixture("config.toml").replace("half to even", "half down")
    report = run_cli("analyze", write_files(project, {"team-creator.toml": conflicting}), "--json").json
    stored = load_fixture("report.json")
    assert report["version"] == stored["version"]
    assert collect_key_paths(stored) - collect_key_paths(report) == set()


def test_batch_keeps_every_key_and_column(project, tmp_path):
    row = run_cli("batch", "pantry", "--out", "teams", "--json", "--report", "batch.csv", cwd=tmp_path).json
    assert collect_key_paths(load_fixture("batch.jsonl")) - collect_key_paths(row) == set()
    stored_header = read_fixture("batch.csv").partition("\n")[0]
    assert (tmp_path / "batch.csv").read_text(encoding="utf-8").startswith(stored_header)


def test_batch_replays_cached_row(project, tmp_path):
    arguments = ("batch", "pantry", "--out", "teams", "--json", "--cache", "cache")
    assert run_cli(*arguments, cwd=tmp_path).code == 0
    (stamp_file,) = tmp_path.glob("cache/stamps/*.json")
    current, stored = json.loads(stamp_file.read_text()), load_fixture("batch_stamp.json")
    # The digests cover inode numbers and absolute paths, so they must come from this run.
    stored["settings"] = current["settings"]
    stored["stamp"] |= {key: current["stamp"][key] for key in ("since", "content", "team")}
    stamp_file.write_text(json.dumps(stored))
    row = run_cli(*arguments, cwd=tmp_path).json
    assert row["status"] == "unchanged"
    assert set(find_lost_values(stored["stamp"]["row"], row)) <= {"/status", "/reason", "/seconds", "/changed"}


def test_debug_report_and_jira_receipt_yield_same_issue(tmp_path):
    root = commit_files(tmp_path, load_fixture("debug_report_files.json"))
    issue = run_cli("jira", "prepare", "--json", cwd=root).json
    assert find_lost_values(load_fixture("jira_issue.json"), issue) == []
    assert run_cli("jira", "claim", cwd=root).code == 1


def test_checkpoint_keeps_every_value(tmp_path):
    run_git(commit_files(tmp_path), "notes", "--ref=agent-checkpoints", "add", "-F", FIXTURES / "checkpoint.json")
    (checkpoint,) = run_cli("checkpoint", "show", "--json", cwd=tmp_path).json["checkpoints"]
    assert find_lost_values(load_fixture("checkpoint.json"), checkpoint) == []
