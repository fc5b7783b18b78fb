"""A small hand-built team, with helpers that install and query its guard."""

import json

from team_creator.hook.hook import handle_request
from team_creator.model.base import Location
from team_creator.model.commands import Command, CommandEffect, Generated
from team_creator.model.plan_state import SavedOptions
from team_creator.model.team import Agent, Ownership, Team
from team_creator.render.context import RenderContext
from team_creator.render.guard import GUARD_FILE, SETTINGS_FILE
from team_creator.render.outputs import render_guard_files, render_team
from team_creator.schemas.config import Config, GuardConfig, RoleConfig
from tests.support import commit_files

API, WEB, REVIEWER, GUIDE = "shop-api", "shop-web", "shop-reviewer", "shop-guide"
_BUILDER = ("Read", "Edit", "Write", "Bash")
_COMMANDS = tuple(
    Command(kind, run, cwd, writes, ())
    for kind, run, cwd, writes in [
        ("test-one", "APP_ENV=test uv run pytest <file>::<test>", "api", False),
        ("test-one", "go test <package> -run <test>", ".", False),
        ("test-one", "./gradlew :<module>:test --tests <test>", ".", False),
        ("test", "make test", ".", False),
        ("test", "sh check.sh", ".", False),
        ("lint", "uv run ruff check .", "api", False),
        ("lint", "pnpm run lint", "web", False),
        ("lint", "cargo fmt -p <crate> --check && cargo clippy", ".", False),
        ("format", "uv run ruff format .", "api", True),
    ]
)
TEAM = Team(
    project="shop",
    agents=(
        Agent("api", API, "builder", _BUILDER, "API", "", shares=("/tests/**", "/CHANGELOG.md"), commands=_COMMANDS),
        Agent("web", WEB, "builder", _BUILDER, "Web", "", allowed_commands=("git push origin",)),
        Agent("reviewer", REVIEWER, "checker", ("Read", "Bash"), "Review", "", commands=_COMMANDS),
        Agent("guide", GUIDE, "advisor", ("Read", "Grep", "Glob"), "Guide", ""),
    ),
    ownership=tuple(
        Ownership(*line)
        for line in [("/api/**", API), ("/web/**", WEB), ("/tests/**", WEB), ("*.md", WEB), ("/api/static/**", WEB)]
    ),
    command_effects=(
        CommandEffect("make", ".", "lint", "none", is_check=True),
        CommandEffect("make", ".", "lint-docs", "none", is_check=False),
        CommandEffect("make", ".", "release", "none", is_check=False),
        CommandEffect("make", ".", "test-all", "destroys-data", is_check=False),
        CommandEffect("make", ".", "tidy", "rewrites-files", is_check=False),
        CommandEffect("npm", "web", "types", "none", is_check=True),
        CommandEffect("npm", "web", "test", "rewrites-files", is_check=False),
        CommandEffect("npm", "web", "go-live", "ships", is_check=False),
        CommandEffect("pdm", "api", "test", "discards-work", is_check=False),
        CommandEffect("script", ".", "scripts/ci.sh", "none", is_check=True),
        CommandEffect("script", ".", "scripts/fresh.sh", "discards-work", is_check=False),
        CommandEffect("tool", "tools", "ruff", "rewrites-files", is_check=False, override="--no-fix"),
        CommandEffect("tool", "blog", "phpunit", "destroys-data", is_check=False),
    ),
    generated=(
        Generated("/web/client/**", Location("web/package.json"), run="pnpm run generate", cwd="web"),
        Generated("*_pb2.py", Location("api/order_pb2.py"), declared=False),
    ),
)
CONFIG = Config(
    guard=GuardConfig(cross_area="ask"),
    roles={"web": RoleConfig(allow_paths=("/api/schema.json", "/web/client/patched.ts"))},
)
STRICT = Config(guard=GuardConfig(strict=True))
FILES = {
    **dict.fromkeys(["api/app.py", "api/order_pb2.py", "api/static/a.css", "api/old/a.py", "CHANGELOG.md"], "old\n"),
    **dict.fromkeys(["web/app.ts", "web/client/sdk.ts", "web/[id]/page.tsx", "notes.txt", "tools/a.py"], "old\n"),
    **dict.fromkeys(["package.json", "web/package.json"], "{}\n"),
    ".team-creator.lock": "old\n",
    "check.sh": 'touch "checked$1"\n',
}


def install_team(root, team=TEAM, config=CONFIG):
    job = RenderContext(team, SavedOptions(), config, {})
    files = {output.path: output.text for output in (*render_team(job), *render_guard_files(job))}
    files[SETTINGS_FILE] = {"hooks": {event: [entry] for event, entry in json.loads(files[SETTINGS_FILE]).items()}}
    return commit_files(root, FILES | files).resolve()


def build_request(agent, cwd, command=None, *, write=None):
    call = {"tool_name": "Write", "tool_input": {"file_path": str(cwd / write)}} if write else {}
    call = call or {"tool_name": "Bash", "tool_input": {"command": command}}
    return json.dumps(call | {"cwd": str(cwd)} | ({"agent_type": agent} if agent else {}))


def parse_verdict(output):
    """Return the decision and its reason from the hook's `output`."""
    decision = json.loads(output)["hookSpecificOutput"] if output.strip() else {}
    return decision.get("permissionDecision", "none"), decision.get("permissionDecisionReason", "")


def get_verdict(root, agent, command=None, *, write=None, cwd=None):
    return parse_verdict(
        handle_request(str(root / GUARD_FILE), build_request(agent, cwd or root, command, write=write).encode())
    )
