"""Verify that the real Claude Code client loads the generated agent files."""

import pytest

from tests.client.harness import Client, make_agent_call
from tests.support import SAMPLES_DIRECTORY, commit_files, copy_sample, run_cli

pytestmark = pytest.mark.client


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES_DIRECTORY.iterdir() if path.is_dir()))
def test_client_grants_each_agent_exactly_its_planned_tools(name, tmp_path):
    project = commit_files(copy_sample(name, tmp_path))
    planned = {agent["name"]: sorted(agent["tools"]) for agent in run_cli("analyze", project, "--json").json["agents"]}
    assert planned

    run = Client(tmp_path / "client", project).run({"main": [[make_agent_call(agent) for agent in planned]]})

    assert {agent: run.get_tools(agent) for agent in planned} == planned
