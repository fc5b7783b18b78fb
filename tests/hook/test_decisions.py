import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from team_creator.render.guard import GUARD_FILE, POLICY_FILE
from tests.hook.shop import API, GUIDE, REVIEWER, STRICT, TEAM, WEB, get_verdict, install_team
from tests.support import commit_files, run_git

_, *SECTIONS = re.split(
    r"^\[(\S+) (\w+)\]\n", Path(__file__).with_name("decisions.txt").read_text(), flags=re.MULTILINE
)
ROWS = [
    (agent, decision, line)
    for agent, decision, lines in zip(SECTIONS[::3], SECTIONS[1::3], SECTIONS[2::3], strict=True)
    for line in lines.strip().splitlines()
]


@pytest.mark.parametrize(("agent", "expected", "line"), ROWS)
def test_command_line_gets_expected_decision(shop, agent, expected, line):
    decision, reason = get_verdict(shop, agent, line.replace("\\n", "\n"))
    assert decision == expected, reason
    assert (decision == "none") != ("team-creator.toml" in reason)


@pytest.mark.parametrize(
    ("agent", "path", "expected", "expected_text"),
    [
        (API, "api/app.py", "none", ""),
        (API, "tests/test_new.py", "none", ""),
        (API, "notes.txt", "none", ""),
        (API, "../outside.md", "none", ""),
        (API, "web/app.ts", "ask", "belongs to shop-web"),
        (API, "web/app.ts", "ask", "`allow_paths` under [roles.api]"),
        (API, "api/order_pb2.py", "ask", "looks generated"),
        (WEB, "web/client/new.ts", "deny", "run `pnpm run generate` from web/"),
        (API, GUARD_FILE, "deny", "`enabled = false` under [guard]"),
        (API, POLICY_FILE, "deny", "team-creator analyze"),
        (WEB, ".team-creator.lock", "deny", "team-creator analyze"),
        (GUIDE, "notes.txt", "deny", "changes no files"),
        (GUIDE, "api/order_pb2.py", "deny", "changes no files"),
        (GUIDE, ".claude/agent-memory/shop-guide/MEMORY.md", "none", ""),
        (None, GUARD_FILE, "none", ""),
    ],
)
def test_file_write_gets_expected_decision(shop, agent, path, expected, expected_text):
    decision, reason = get_verdict(shop, agent, write=path)
    assert decision == expected
    assert expected_text in reason


def test_confirmation_prompt_lists_each_reason_code_once(shop):
    reason = get_verdict(shop, API, "rm web/app.ts web/package.json && git push")[1]
    assert [line.split("`")[1] for line in reason.splitlines()] == ["web/app.ts", "git push"]


def test_redirect_is_detected_before_oversized_here_document(shop):
    assert get_verdict(shop, API, "cat > web/app.ts <<'EOF'\n" + "x\n" * 100_000 + "EOF")[0] == "ask"


def test_checker_denial_lists_permitted_commands(shop):
    reason = get_verdict(shop, REVIEWER, "python x.py")[1]
    assert "`pnpm run lint` from web/" in reason
    assert "`allow_commands` under [roles.reviewer]" in reason
    assert "ruff format" not in reason


def test_strict_mode_asks_about_unlisted_commands(tmp_path):
    expected = {
        "grep -r x . | head": "none",
        "cd api && uv run ruff format . && uv run ruff check --fix": "none",
        "echo x > api/new.py && rm api/app.py && sed -i s/a/b/ api/old/a.py": "none",
        "git ls-files | xargs rm": "ask",
        "python x.py": "ask",
        "make test deploy": "ask",
        "echo 'unclosed": "ask",
    }
    root = install_team(tmp_path, config=STRICT)
    assert {line: get_verdict(root, API, line)[0] for line in expected} == expected


def test_generic_policy_has_no_paths_and_asks_about_unknown_commands(tmp_path):
    expected = {
        "git diff | head": "none",
        "make test": "ask",
        "uv run pytest": "none",
        "echo x > notes.txt": "deny",
        "git ls-files | xargs sed -i s/a/b/": "deny",
        "npx eslint --fix .": "deny",
        "git commit -am x": "deny",
    }
    root = install_team(tmp_path, replace(TEAM, generic=True))
    assert {line: get_verdict(root, REVIEWER, line)[0] for line in expected} == expected
    assert [get_verdict(root, API, line)[0] for line in ("rm -r web", "git push", "rm .team*")] == [
        "none",
        "ask",
        "deny",
    ]
    assert not re.search(r"/(api|web|tests)\b|CHANGELOG|check\.sh|_pb2", (root / POLICY_FILE).read_text())


def test_symlink_resolves_to_target_owner(tmp_path):
    root = install_team(tmp_path / "shop")
    (root / "api/to-web").symlink_to("../web")
    (root / "api/dangling.ts").symlink_to("../web/missing.ts")
    (tmp_path / "alias").symlink_to(root)
    assert get_verdict(root, API, write="api/to-web/app.ts")[0] == "ask"
    assert get_verdict(root, API, write="api/dangling.ts")[0] == "ask"
    assert get_verdict(root, API, "rm api/to-web")[0] == "none"
    assert get_verdict(root, API, "rm -r api/to-web/")[0] == "deny"
    assert get_verdict(tmp_path / "alias", API, write="web/app.ts")[0] == "ask"


@pytest.mark.parametrize("team_directory", [".", "apps/shop"])
@pytest.mark.parametrize("worktree", ["repo/.claude/worktrees/agent-1", "beside"])
def test_worktree_inherits_ownership_and_isolates_main_checkout(tmp_path, team_directory, worktree):
    root = install_team(tmp_path / "shop")
    (root / ".git").rename(tmp_path / "set-aside")
    (tmp_path / "repo" / team_directory).parent.mkdir(parents=True, exist_ok=True)
    root = root.rename(tmp_path / "repo" / team_directory)
    run_git(commit_files(tmp_path / "repo"), "worktree", "add", "-q", tmp_path / worktree)
    cwd = tmp_path / worktree / team_directory
    decisions = [get_verdict(root, API, write=path, cwd=cwd)[0] for path in ("api/app.py", "web/app.ts", GUARD_FILE)]
    assert decisions == ["none", "ask", "deny"]
    assert get_verdict(root, REVIEWER, "cd web && pnpm run lint && pnpm types", cwd=cwd)[0] == "none"
    assert "outside shop-api's worktree" in get_verdict(root, API, write=root / "api/app.py", cwd=cwd)[1]
    assert get_verdict(root, API, f"git -C {root} commit -am x", cwd=cwd)[0] == "ask"
    assert get_verdict(root, API, f"git commit -am x && git -C {root} log", cwd=cwd)[0] == "none"
    assert get_verdict(root, REVIEWER, f"touch {cwd}/new.txt")[0] == "deny"


def test_checker_writes_to_temporary_directory_that_contains_the_project(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    root = install_team(tmp_path / "projects/shop")
    (root / ".git").rename(tmp_path / "git-directory")
    (tmp_path / "link").symlink_to(root)
    for index in range(100):
        (tmp_path / f"log-{index}").touch()
    expected = {
        "git diff > $TMPDIR/change.diff": "none",
        "rm $TMPDIR/log-1": "none",
        "touch $TMPDIR/projects/shop/new.txt": "deny",
        "touch $TMPDIR/link/new.txt": "deny",
        "rm -r $TMPDIR/projects": "deny",
        "rm -r $TMPDIR/[lp][or]*": "deny",
    }
    assert {line: get_verdict(root, REVIEWER, line)[0] for line in expected} == expected


def test_checker_denial_names_option_that_cancels_configured_effect(shop):
    assert "rewrites files. Add `--no-fix`." in get_verdict(shop, REVIEWER, "cd tools && ruff check")[1]


def test_file_in_other_repository_has_no_owner(shop, tmp_path):
    assert get_verdict(shop, API, write="web/app.ts", cwd=commit_files(tmp_path, {"web/app.ts": ""}))[0] == "none"
