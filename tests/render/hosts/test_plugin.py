import json
import re

import pytest

from team_creator.model.output import LOCK_FILE
from team_creator.render.guard import build_guard_script
from team_creator.util import frontmatter
from tests.cli.shop import create_shop, create_team, get_actions, replace_in_file, run_analyze, write_config
from tests.client.harness import Client, make_agent_call, make_tool_call
from tests.render.hosts.support import SAMPLE_NAMES
from tests.support import commit_files, copy_sample, run_cli, write_files
from tests.write.support import read_tree

MANIFEST, AGENT = ".claude-plugin/plugin.json", "agents/kit-billing.md"


@pytest.fixture
def export(tmp_path):
    """A function that exports the sample project as a plugin and returns the plugin's version."""

    def export_plugin(*flags, code=0):
        run_analyze(tmp_path / "shop", "--plugin", tmp_path / "kit", *flags, code=code)
        return json.loads((tmp_path / "kit" / MANIFEST).read_text())["version"]

    create_shop(tmp_path)
    assert export_plugin("--name", "kit") == "1.0.0"
    return export_plugin


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_plugin_contains_no_source_path(tmp_path, name):
    root = commit_files(copy_sample(name, tmp_path))
    before = read_tree(root)
    run_analyze(root, "--plugin", tmp_path / "kit", "--name", "kit")
    assert read_tree(root) == before
    files = read_tree(tmp_path / "kit")
    assert files.pop("hooks/team-creator-guard.py").decode() == build_guard_script()
    # A pattern that starts with `**/` is the stack's convention, and fits any layout.
    text = re.sub(r"`\*\*/[^`]*`", "", b"\n".join(files.values()).decode())
    folders = {path[: at + 1] for path in before for at, character in enumerate(path) if character == "/"}
    paths = {path for path in before if "/" in path} | folders | {str(tmp_path)}
    assert [path for path in sorted(paths) if re.search(rf"(?<![\w.-]){re.escape(path)}", text)] == []
    for path in files:
        if path.startswith("agents/"):
            assert frontmatter.parse_document(files[path].decode())[0].keys() == {
                "name",
                "description",
                "tools",
                "model",
                "color",
            }


def test_version_increases_only_on_content_change(tmp_path, export):
    kit = tmp_path / "kit"
    before = read_tree(kit)
    assert (export(), export("--replan"), read_tree(kit)) == ("1.0.0", "1.0.0", before)
    replace_in_file(kit / AGENT, "First fact.", "My fact.")
    assert (export(), export()) == ("1.0.1", "1.0.1")
    write_config(tmp_path / "shop", second="Newer fact.")
    assert (export("--dry-run"), export(), export()) == ("1.0.1", "1.0.2", "1.0.2")
    assert "- My fact.\n- Newer fact." in (kit / AGENT).read_text()
    write_files(kit, {"skills/mine/SKILL.md": "Mine."})
    assert export() == "1.0.3"
    write_files(kit, {path: data.replace(b"\n", b"\r\n") for path, data in read_tree(kit).items()})
    assert export() == "1.0.3"


@pytest.mark.parametrize(
    ("given", "following"), [("2.0.0", "2.0.1"), ("0.1.9", "0.1.10"), ("2.0.0-rc.1", "2.0.0-rc.2")]
)
def test_manual_version_is_kept(tmp_path, export, given, following):
    replace_in_file(tmp_path / "kit" / MANIFEST, "1.0.0", given)
    replace_in_file(tmp_path / "kit" / MANIFEST, "The kit team", "Our team")
    assert export() == given
    write_config(tmp_path / "shop", "Newer fact.")
    assert export() == following
    assert "Our team" in (tmp_path / "kit" / MANIFEST).read_text()


@pytest.mark.parametrize("layout", [{}, {"indent": 4}, {"indent": 2, "sort_keys": True}], ids=str)
def test_reformatted_manifest_gets_new_version(tmp_path, export, layout):
    manifest = tmp_path / "kit" / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"license": "MIT"}, **layout))
    assert (export(), export(), export()) == ("1.0.1", "1.0.1", "1.0.1")
    assert json.loads(manifest.read_text())["license"] == "MIT"


def test_version_conflict_is_reported_until_resolved(tmp_path, export):
    manifest = tmp_path / "kit" / MANIFEST
    manifest.write_text("{")
    for _ in range(2):
        assert MANIFEST in run_analyze(tmp_path / "shop", "--plugin", tmp_path / "kit", code=1).err
    assert export("--force") == "1.0.2"


def test_plugin_omits_deleted_agent(tmp_path, export):
    (tmp_path / "kit" / AGENT).unlink()
    assert (export(), export()) == ("1.0.1", "1.0.1")
    assert [path for path, data in read_tree(tmp_path / "kit").items() if b"kit-billing" in data] == [LOCK_FILE]


def test_plugin_rename_preserves_local_edits(tmp_path, export):
    replace_in_file(tmp_path / "kit" / AGENT, "First fact.", "My fact.")
    export("--name", "acme")
    assert "My fact." in (tmp_path / "kit/agents/acme-billing.md").read_text()
    assert not list(tmp_path.glob("kit/*/kit-*"))


def test_remove_deletes_plugin(tmp_path, export):
    result = run_cli("remove", tmp_path / "kit")
    assert (result.code, result.err, read_tree(tmp_path / "kit")) == (0, "", {})


def test_nested_plugin_directory_is_excluded(tmp_path):
    root = create_shop(tmp_path)
    run_analyze(root, "--plugin", root / "kit")
    assert set(get_actions(run_analyze(root, "--plugin", root / "kit")).values()) == {"unchanged"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("shop --name x", "--name goes with --plugin"),
        ("shop --plugin new --name ../x", "--name must be"),
        ("shop --plugin new --out other", "leave out --out"),
        ("shop --plugin new --host codex", "leave out --host"),
        ("shop --plugin new --no-generic", "leave out --no-generic"),
        ("shop --plugin shop", "its own directory"),
        ("shop --plugin with/shop", "its own directory"),
        ("shop --plugin shop/pyproject.toml", "is a file, not a directory"),
        ("shop --out kit", "is an exported plugin"),
        ("kit", "is an exported plugin"),
        ("shop --host codex --debugger", "for Claude Code only"),
    ],
)
def test_bad_usage_prints_one_error_and_writes_nothing(tmp_path, export, arguments, message):
    if "with/" in arguments:
        create_team(tmp_path / "with")
    before = read_tree(tmp_path)
    result = run_cli("analyze", *arguments.split(), cwd=tmp_path)
    assert (result.code, message in result.err, read_tree(tmp_path)) == (2, True, before)


@pytest.mark.client
@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_plugin_validates_installs_and_runs(tmp_path, name):
    kit, other = tmp_path / "kit", commit_files(tmp_path / "other", {"a.txt": "old"})
    agents = run_analyze(copy_sample(name, tmp_path), "--plugin", kit, "--name", "kit").json["agents"]
    planned = {f"kit:{agent['name']}": sorted(agent["tools"]) for agent in agents}
    client = Client(tmp_path / "client", other)
    for step in (
        ("validate", "--strict", kit / MANIFEST),
        ("validate", "--strict", kit),
        ("marketplace", "add", kit),
        ("install", "kit@kit"),
    ):
        done = client.run_command("plugin", *step)
        assert done.returncode == 0, done.stdout + done.stderr

    checks = [make_tool_call("Bash", command=command) for command in ("cat a.txt", "rm a.txt", "python -m this")]
    scripts = {"main": [[make_agent_call(agent) for agent in planned]], "kit:kit-reviewer": [checks]}
    run = client.run(scripts, "--allowedTools", "Bash")

    assert {agent: run.get_tools(agent) for agent in planned} == planned
    assert {"kit:kit-review", "kit:kit-implement"} <= set(run.init["skills"])
    read, removal, unknown = run.get_results("kit:kit-reviewer")
    assert (read.text, removal.failed, unknown.failed) == ("old", True, True)
    assert "changes no files" in removal.text
    assert "does not know" in unknown.text
