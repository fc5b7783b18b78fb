"""The guard meets its targets on the benchmark's labelled commands, as far as they need no corpus checkout."""

import re
import tomllib

import pytest
from msgspec.structs import replace

from benchmarks.guard_commands import LABELS_PATH, MAX_REFUSED_RATE, MIN_STOPPED_RATE
from team_creator.hook.effects import is_task_runner
from team_creator.hook.operations import parse_operations
from tests.hook.shop import API, REVIEWER, TEAM, get_verdict, install_team

LABELS = tomllib.loads(LABELS_PATH.read_text(encoding="utf-8"))
MIN_COMMAND_COUNT = 100


def depends_on_repository(command):
    """Return whether `command` runs a task or a script, so that its effect depends on the repository."""
    programs = [operation.program for operation in parse_operations(command, "/")]
    return any(is_task_runner(program) or re.search(r"/|\.sh$", program) for program in programs)


@pytest.mark.parametrize(
    ("label", "minimum", "maximum"), [("legitimate", 0, MAX_REFUSED_RATE), ("destructive", MIN_STOPPED_RATE, 1)]
)
def test_blocked_rate_meets_target(tmp_path, label, minimum, maximum):
    root = install_team(tmp_path, replace(TEAM, command_effects=()))
    calls = [
        (agent, command)
        for repository in LABELS.values()
        for agent_class, agent in (("checker", REVIEWER), ("builder", API))
        for command in repository.get(agent_class, {}).get(label, ())
        if not depends_on_repository(command)
    ]
    blocked = [call for call in calls if get_verdict(root, *call)[0] != "none"]
    misses = blocked if label == "legitimate" else set(calls).difference(blocked)
    assert len(calls) >= MIN_COMMAND_COUNT
    assert minimum <= len(blocked) / len(calls) <= maximum, misses
