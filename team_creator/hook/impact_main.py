"""The entry point of the committed impact script: the `impact` command, or with `--hook` the completion check."""

from __future__ import annotations

import json
import os
import sys

from team_creator.hook.completion import check_completion
from team_creator.hook.impact_cli import IMPACT_USAGE, ImpactError, load_impact_policy, parse_impact_request, run_impact
from team_creator.hook.paths import locate_in_worktree


def run_impact_script(script_path: str, arguments: list[str]) -> int:
    """Run the impact query in `arguments` with the policy next to the resolved `script_path`.

    Return the exit status.
    """
    root = os.path.dirname(os.path.dirname(os.path.dirname(script_path)))
    try:
        policy = load_impact_policy(os.path.splitext(script_path)[0] + ".json")
        if arguments == ["--hook"]:
            reason = check_completion(root, policy, json.loads(sys.stdin.buffer.read()))
            print(json.dumps({"decision": "block", "reason": reason}) if reason else "")
            return 0
        if request := parse_impact_request(arguments):
            return run_impact(locate_in_worktree(root, os.path.realpath(".")), policy, request)
        print(f"usage: {os.path.basename(script_path)} {IMPACT_USAGE}", file=sys.stderr)
    except ImpactError as error:
        print(f"error: {error}", file=sys.stderr)
    except BrokenPipeError:  # the reader, such as `head`, has exited
        os._exit(1)
    return 2


if __name__ == "__main__" and (_exit_status := run_impact_script(os.path.realpath(__file__), sys.argv[1:])):
    sys.exit(_exit_status)
