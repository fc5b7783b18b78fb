"""The guard's decisions on events in the forms that the real Codex and Copilot clients send."""

import json

import pytest

from team_creator.hook.hook import handle_request
from team_creator.hook.host_input import AGENT_VARIABLE
from team_creator.model.output import GUARD_FILE
from tests.hook.shop import API, REVIEWER, WEB, parse_verdict

CODEX = {"turn_id": "1"}


def format_patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def get_decision(root, tool_name, tool_input, **keys):
    request = json.dumps({"cwd": str(root), "tool_name": tool_name, "tool_input": tool_input, **keys})
    return parse_verdict(handle_request(str(root / GUARD_FILE), request.encode()))[0]


@pytest.mark.parametrize(
    ("agent", "lines", "expected"),
    [
        (API, ["*** Update File: api/app.py", "+*** Add File: web/client/a.ts"], "none"),
        (API, ["*** Add File: api/a.py", "+a", "*** Update File: web/client/sdk.ts"], "deny"),
        (API, ["*** Update File: api/app.py", "*** Move to: web/client/app.py"], "deny"),
        (API, ["  *** Delete File: api/../.team-creator.lock \r"], "deny"),
        (API, ["*** Delete File: api/shop.sqlite3"], "ask"),
        (API, ["*** Update File: web/app.ts"], "ask"),
        (API, ["*** Update File: .codex/hooks.json"], "ask"),
        (API, ["*** Update File: .github/agents/shop-api.agent.md"], "ask"),
        (REVIEWER, ["*** Add File: my notes.txt"], "deny"),
        ("default", ["*** Update File: web/client/sdk.ts"], "none"),
    ],
)
def test_guard_checks_each_path_in_patch(shop, agent, lines, expected):
    patch = format_patch(*lines)
    assert get_decision(shop, "Edit", patch, agent_type=agent) == expected
    assert get_decision(shop, "Edit", {"input": patch}, agent_type=agent) == expected
    in_codex = get_decision(shop, "apply_patch", {"command": patch}, agent_type=agent, **CODEX)
    assert in_codex == expected.replace("ask", "deny")


@pytest.mark.parametrize(("path", "expected"), [("api/new.py", "none"), ("web/client/new.ts", "deny")])
def test_guard_checks_path_of_copilot_edit(shop, path, expected):
    assert get_decision(shop, "Write", {"path": str(shop / path), "file_text": ""}, agent_type=API) == expected


def test_event_agent_type_overrides_environment_variable(shop, monkeypatch):
    call = (shop, "Bash", {"command": "touch web/new.ts"})
    assert get_decision(*call) == "none"
    monkeypatch.setenv(AGENT_VARIABLE, REVIEWER)
    assert (get_decision(*call), get_decision(*call, agent_type=WEB)) == ("deny", "none")
