"""Agents that the user deleted, or defined under a generated name."""

import json

import pytest

from team_creator.model.output import LOCK_FILE
from team_creator.render.guard import POLICY_FILE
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
from tests.render.hosts.support import BACKEND, FRONTEND, REVIEWER, create_pantry_team
from tests.support import run_cli, write_files
from tests.write.support import read_tree

USER_AGENT = "---\nname: shop-billing\ndescription: Mine\n---\nMine.\n"


def read_policy_agents(root):
    return json.loads((root / POLICY_FILE).read_text())["agents"].keys()


def find_references(root, agent):
    return [path for path, data in read_tree(root).items() if agent.encode() in data and not path.endswith(".toml")]


@pytest.mark.parametrize("agent", [BACKEND, FRONTEND, REVIEWER, "project-debugger"])
def test_deleted_agent_is_unreferenced_until_restored(tmp_path, agent):
    root, _ = create_pantry_team(tmp_path, "--debugger")
    before = read_tree(root)
    (root / f".claude/agents/{agent}.md").unlink()
    run_analyze(root)
    assert find_references(root, agent) == [LOCK_FILE]
    assert agent not in {line["agent"] for line in load_lock(root)["ownership"]}
    assert set(get_actions(run_analyze(root)).values()) == {"unchanged", "deleted"}
    assert run_cli("check", root).code == 0
    run_analyze(root, "--force", "--only", agent)
    assert read_tree(root) == before


def test_deletion_affects_only_its_host(tmp_path):
    root, _ = create_pantry_team(tmp_path, "--host=claude", "--host=gemini")
    before = read_tree(root / ".gemini")
    (root / f".claude/agents/{FRONTEND}.md").unlink()
    run_analyze(root)
    assert (find_references(root / ".claude", FRONTEND), read_tree(root / ".gemini")) == ([], before)


def test_policy_omits_user_agent_with_generated_name(tmp_path):
    root = write_files(create_shop(tmp_path), {AGENT: USER_AGENT})
    for flags, code in (([], 1), (["--accept"], 0), ([], 0)):
        run_analyze(root, *flags, code=code)
        assert "shop-billing" not in read_policy_agents(root)
        assert "shop-reviewer" in read_policy_agents(root)
    run_analyze(root, "--force")
    assert "shop-billing" in read_policy_agents(root)


def test_policy_omits_user_agent_at_deleted_path(tmp_path):
    root = create_team(tmp_path)
    (root / AGENT).unlink()
    run_analyze(root)
    assert get_actions(run_analyze(write_files(root, {AGENT: USER_AGENT}), code=1))[AGENT] == "yours"
    assert "shop-billing" not in read_policy_agents(root)


def test_policy_keeps_edited_agent_without_lock_file(tmp_path):
    root = create_team(tmp_path)
    replace_in_file(root / AGENT, "First fact.", "My fact.")
    (root / LOCK_FILE).unlink()
    run_analyze(root, code=1)
    assert "shop-billing" in read_policy_agents(root)


def test_generic_summary_shows_finder_patterns(tmp_path):
    root, _ = create_pantry_team(tmp_path, "--generic")
    (row,) = [line for line in run_cli("analyze", root).out.splitlines() if line.startswith(BACKEND)]
    assert "routes/" in row


def test_configured_description_is_kept_when_referenced_agent_is_deleted(tmp_path):
    description = "Builds invoices. Not for the cart (shop-core)."
    root = write_config(create_shop(tmp_path), more=f'description = "{description}"')
    run_analyze(root)
    (root / ".claude/agents/shop-core.md").unlink()
    run_analyze(root)
    assert description in (root / AGENT).read_text()
