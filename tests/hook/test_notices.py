"""Writes in another builder's area."""

import json
import os
import time

import pytest
from msgspec.structs import replace

from team_creator.hook.hook import handle_request
from team_creator.hook.notices import MARKER_LIFETIME_SECONDS, MAX_NOTICE_RULES_LENGTH, MAX_NOTICES
from team_creator.model.output import GUARD_FILE
from team_creator.model.team import Ownership
from team_creator.schemas.config import Config, GuardConfig
from tests.hook.shop import API, REVIEWER, TEAM, WEB, build_request, get_verdict, install_team
from tests.support import run_git


@pytest.fixture
def root(tmp_path):
    return install_team(tmp_path, config=Config())


def get_notice(root, command, agent=WEB, **keys):
    call = json.loads(build_request(agent, root, command)) | {"session_id": "s", "agent_id": "a"} | keys
    output = handle_request(str(root / GUARD_FILE), json.dumps(call).encode())
    return json.loads(output)["hookSpecificOutput"].get("additionalContext", "") if output else ""


def test_notice_names_owner_rules_and_checks(root):
    with (root / f".claude/agents/{API}.md").open("a") as file:
        file.write("- Money is stored in cents.\n")
    notice = get_notice(root, "touch api/app.py")
    assert notice.startswith("`api/app.py` is in shop-api's area.")
    assert "\n- Money is stored in cents.\n" in notice
    assert notice.endswith("run its checks: `make test`; `uv run ruff check .` from api/.")
    assert "matcher" not in notice
    assert "ruff format" not in notice


def test_notice_is_emitted_once_per_agent_and_area(root):
    assert get_notice(root, "touch web/own.ts notes.txt") == ""
    assert get_notice(root, "touch api/a.py")
    assert get_notice(root, "touch api/b.py") == ""
    assert get_notice(root, "touch api/b.py", agent_id="b")
    assert get_notice(root, "touch api/b.py", session_id="../t")
    assert get_notice(root, "touch web/own.ts", API)
    assert run_git(root, "status", "--porcelain", "--ignored") == ""


def test_denied_or_asked_call_does_not_mark_notice_as_sent(root):
    assert get_notice(root, "touch api/a.py web/client/sdk.ts") == ""
    assert get_notice(root, "touch api/a.py && git push")
    assert get_notice(root, "touch api/a.py")


@pytest.mark.parametrize(("excess", "expected"), [(0, True), (1, False)])
def test_notice_limits_length_of_rules(root, excess, expected):
    (root / f".claude/agents/{API}.md").write_text(f"- first\n- {'x' * (MAX_NOTICE_RULES_LENGTH - 9 + excess)}\n")
    assert ("- first" in get_notice(root, "touch api/a.py")) == expected


def test_notices_beyond_limit_are_deferred_to_next_call(tmp_path):
    names = [f"area{index}" for index in range(MAX_NOTICES + 1)]
    root = install_team(
        tmp_path, replace(TEAM, ownership=tuple(Ownership(f"/{name}", name) for name in names)), Config()
    )
    assert [get_notice(root, f"touch {' '.join(names)}").count("'s area") for _ in range(3)] == [MAX_NOTICES, 1, 0]


@pytest.mark.parametrize(("excess", "expected_count"), [(-60, 2), (60, 1)])
def test_expired_markers_are_removed(root, excess, expected_count):
    get_notice(root, "touch api/a.py")
    (marker,) = root.glob(".git/*/notices/*")
    os.utime(marker, (0, time.time() - MARKER_LIFETIME_SECONDS - excess))
    get_notice(root, "touch api/a.py", agent_id="b")
    assert len(list(marker.parent.iterdir())) == expected_count


@pytest.mark.parametrize(
    ("guard", "expected"),
    [
        ({}, "none"),
        ({"cross_area": "ask"}, "ask"),
        ({"strict": True}, "ask"),
        ({"strict": True, "cross_area": "allow"}, "none"),
    ],
)
def test_cross_area_setting_does_not_disable_other_restrictions(tmp_path, guard, expected):
    root = install_team(tmp_path, config=Config(guard=GuardConfig(**guard)))
    assert get_verdict(root, API, write="web/app.ts")[0] == expected
    assert get_verdict(root, API, write="web/client/sdk.ts")[0] == "deny"
    assert get_verdict(root, REVIEWER, write="web/app.ts")[0] == "deny"
