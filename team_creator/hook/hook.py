"""Read a tool call from standard input, and print the decision."""

from __future__ import annotations

import os
import sys
from itertools import islice
from types import SimpleNamespace
from typing import Any

from team_creator.hook.decide import ASK, DENY, Verdict, decide_call
from team_creator.hook.host_input import AGENT_VARIABLE, can_ask_user
from team_creator.hook.notices import MAX_NOTICES, claim_notice, format_notice
from team_creator.hook.paths import find_checkout_root, resolve_path


def parse_json(data: bytes) -> Any:
    """Decode the JSON `data` with the C scanner, because importing `json` adds a tenth to the hook's run time."""
    try:
        from _json import make_scanner

        hooks = dict.fromkeys(("object_hook", "object_pairs_hook", "array_hook"))
        numbers = {"parse_float": float, "parse_int": int, "parse_constant": float}
        options: Any = SimpleNamespace(strict=True, **hooks, **numbers)
        text = data.decode().strip()
        value, end = make_scanner(options)(text, 0)
        if end == len(text):
            return value
    except Exception:
        pass  # the scanner is private, and only `json` handles other encodings and reports errors properly
    import json

    return json.loads(data)


def handle_request(script_path: str, request: bytes) -> str:
    """Return the hook's JSON response to `request`, or "" to leave the decision to Claude Code's permission rules.

    The policy is read from the directory of `script_path`.
    """
    call = parse_json(request)
    if not call.setdefault("agent_type", os.environ.get(AGENT_VARIABLE)):
        return ""
    with open(os.path.splitext(script_path)[0] + ".json", "rb") as file:
        policy = parse_json(file.read())
    if policy["plugin"]:
        cwd = resolve_path(call["cwd"])
        root = find_checkout_root(cwd) or cwd
        policy["protected"] += [entry.path for entry in os.scandir(os.path.dirname(script_path))]
    else:
        root = resolve_path(os.path.dirname(os.path.dirname(os.path.dirname(script_path))))
    verdict, crossed_areas = decide_call(policy, root, call)
    if verdict and verdict.decision == ASK and not can_ask_user(call):
        reason = f"{verdict.reason}\nThis host cannot ask the user. Report the step, so that the user can decide on it."
        verdict = Verdict(DENY, verdict.code, reason)
    output = {"permissionDecision": verdict.decision, "permissionDecisionReason": verdict.reason} if verdict else {}
    if not (verdict and verdict.decision == DENY):
        # The user may reject a call that is asked about, so its notice does not count as delivered.
        owners = islice(
            (owner for owner in crossed_areas if verdict or claim_notice(script_path, call, owner)), MAX_NOTICES
        )
        if notices := [format_notice(policy, root, owner, crossed_areas[owner]) for owner in owners]:
            output["additionalContext"] = "\n\n".join(notices)
    if not output:
        return ""
    import json

    return json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **output}})


if __name__ == "__main__":
    # Print one line, even an empty one: the loader treats no output as a broken guard.
    print(handle_request(os.path.abspath(__file__), sys.stdin.buffer.read()))
