"""The `impact` command, which the CLI and the committed script share."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from team_creator.hook.arguments import Arguments
from team_creator.hook.git import GitError, build_git_environment
from team_creator.hook.impact_changes import list_changes
from team_creator.hook.impact_policy import ImpactPolicy
from team_creator.hook.impact_project import Project
from team_creator.hook.impact_query import Impact, build_change_set
from team_creator.hook.impact_storage import read_regular_file
from team_creator.hook.paths import find_checkout_root, make_project_relative

IMPACT_USAGE = "[--diff REV] [--json] [--run] [--] [PATH ...]"

_MAX_POLICY_BYTES = 2**24
_POLICY_KEYS = (
    "builders", "ownership", "code_suffixes", "test_name", "test_path", "data_directory", "generated", "rules",
    "commands",
)  # fmt: skip
_DURATION_NOTES = {"seconds": "under a minute", "minutes": "takes minutes", "long": "over ten minutes", "": ""}


class ImpactError(Exception):
    """The arguments, the policy or the repository cannot be used."""


class ImpactRequest:
    def __init__(self, paths: Sequence[str], revision: str | None, as_json: bool, should_run: bool) -> None:
        self.paths, self.revision, self.as_json, self.should_run = paths, revision, as_json, should_run


def parse_impact_request(tokens: Sequence[str]) -> ImpactRequest | None:
    """Parse the command-line `tokens` into a request, or return None if they do not match IMPACT_USAGE."""
    arguments = Arguments(list(tokens), "--diff")
    options = dict(arguments.options)
    if any(name not in ("--diff", "--json", "--run") or bool(options[name]) != (name == "--diff") for name in options):
        return None
    return ImpactRequest(arguments.operands, options.get("--diff"), "--json" in options, "--run" in options)


def load_impact_policy(path: str) -> ImpactPolicy:
    try:
        policy: ImpactPolicy = json.loads(read_regular_file(path, _MAX_POLICY_BYTES))
        if isinstance(policy, dict) and all(key in policy for key in _POLICY_KEYS):
            return policy
    except (ValueError, RecursionError):
        pass
    raise ImpactError(f"{path} is missing or invalid: restore it with git or `team-creator analyze`")


def _resolve_argument(root: str, argument: str) -> str:
    """Return the path `argument` relative to `root`. Root-relative input, as git prints it, works in any directory."""
    from_root = os.path.join(root, argument)
    path = from_root if not os.path.lexists(argument) and os.path.lexists(from_root) else argument
    relative = make_project_relative(root, os.path.realpath(path))
    if relative is None or not argument:
        raise ImpactError(f"PATH {argument!r} is not in {root}")
    return relative


def run_impact(root: str, policy: ImpactPolicy, request: ImpactRequest) -> int:
    """Print the impact report for `request` in the project at the resolved `root`, and return the exit status."""
    if request.paths and request.revision is not None:
        raise ImpactError("pass paths or --diff, not both")
    if not find_checkout_root(root):
        raise ImpactError(f"impact needs a git repository, and {root} is not in one")
    try:
        project = Project(root, policy)
        if request.paths:
            changes = build_change_set(project, [_resolve_argument(root, path) for path in request.paths])
        else:
            changes = list_changes(root, request.revision or "HEAD")
    except GitError as error:
        raise ImpactError(f"git failed in {root}: {error}") from error
    report = Impact(project, changes).build_report()
    if not request.as_json:
        print("\n".join(map(escape_nonprinting, _format_report(report))), flush=True)
    is_successful = not request.should_run or _run_commands(root, report["commands"])
    if request.as_json:
        print(json.dumps(report, indent=2))
    return 0 if is_successful else 1


def escape_nonprinting(text: str) -> str:
    """Escape the non-printing characters in `text`, so that a file name cannot add lines or control the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def format_shell_line(run: str, cwd: str) -> str:
    """Return a shell line that runs the command `run` in the root-relative `cwd` and keeps the caller's directory."""
    return run if cwd == "." else f"(cd {shlex.quote('./' * cwd.startswith('-') + cwd)} && {run})"


def _format_command(command: Mapping[str, Any]) -> str:
    notes = [command["label"], _DURATION_NOTES[command["duration"]], command["remark"]]
    notes += ["has side effects"] * command["writes"] + ["optional"] * (not command["required"])
    comment = "; ".join(filter(None, notes))
    return format_shell_line(command["run"], command["cwd"]) + (f"  # {comment}" if comment else "")


def _format_report(report: Mapping[str, Any]) -> Iterator[str]:
    sections = {
        "Run, from the project root:": [_format_command(command) for command in report["commands"]],
        "Also change:": ["{path}: {reason}".format(**companion) for companion in report["companions"]],
        "Related tests:": ["{path}: {reason}".format(**test) for test in report["tests"]],
        "Owners:": [", ".join(report["agents"])] if report["agents"] else [],
    }
    if not report["commands"]:
        yield "No known command checks this change." if report["paths"] else "Nothing has changed."
    for heading, lines in sections.items():
        yield from [heading, *(f"  {line}" for line in lines)] if lines else ()


def _run_commands(root: str, commands: list[dict[str, Any]]) -> bool:
    """Run the required `commands` that have no side effect, and return whether all succeeded.

    Each command's result is stored in its `exit_code` field.
    """
    results = []
    for command in commands:
        line, status = escape_nonprinting(format_shell_line(command["run"], command["cwd"])), "skipped"
        if command["required"] and not command["writes"]:
            print(f"$ {line}", file=sys.stderr, flush=True)
            # Output goes to stderr, so that stdout holds only the answer. A pre-push hook's stdin is git's.
            command["exit_code"] = subprocess.call(
                command["run"],
                shell=True,
                cwd=os.path.join(root, command["cwd"]),
                env=build_git_environment(),
                stdin=subprocess.DEVNULL,
                stdout=2,
            )
            status = "FAILED" if command["exit_code"] else "passed"
        results.append(f"{status}: {line}\n")
    sys.stderr.write("".join(results))
    return not any(command.get("exit_code") for command in commands)
