"""The completion check's decisions, from transcripts."""

import os
import time

import pytest

from team_creator.hook import completion, completion_transcript
from team_creator.hook.completion import check_completion
from tests.impact.support import (
    PYTEST,
    VITEST,
    format_transcript,
    make_bash_call,
    make_command_entry,
    make_edit_call,
    make_notification,
    make_policy,
)
from tests.support import commit_files, run_git, write_files

CART, CART_TEST = "shop/cart.py", "uv run pytest tests/test_cart.py"


def get_block_reason(root, calls, policy=None, cwd=None, **event):
    path = root.parent / "transcript.jsonl"
    path.write_text(format_transcript(cwd or root, calls))
    defaults = {"hook_event_name": "SubagentStop", "agent_type": "api", "cwd": str(cwd or root)}
    paths = dict.fromkeys(("agent_transcript_path", "transcript_path"), str(path))
    return check_completion(str(root), policy or make_policy([PYTEST, VITEST]), defaults | paths | event)


def change_file(root, path=CART):
    write_files(root, {path: "changed = 1\n"})
    return make_edit_call(root / path)


GO = make_command_entry("test", "go test ./...", "go test <directories>", suffixes=".go")
CARGO = make_command_entry(
    "test", "cargo nextest run", "cargo nextest run -p <packages>", suffixes=".rs", packages={"a": "one"}
)
MAVEN = make_command_entry("test", "./mvnw test", "./mvnw test -Dtest=<classes>", suffixes=".java")
GRADLE = make_command_entry("test", "./gradlew test", "./gradlew test --tests <names>", suffixes=".java")
DJANGO = make_command_entry("test", "python manage.py test", "python manage.py test <modules>")
MYPY = make_command_entry("typecheck", "uv run mypy shop")
# The form, the changed file, commands that cover it, and commands that do not.
COVERAGE = {
    "pytest": (
        PYTEST,
        CART,
        """pytest; python -m pytest -q -n auto tests/; cd tests && pytest test_cart.py; make test; make ci;
        timeout 60 uv run pytest -p no:warnings {root}/tests/test_cart.py 2>&1 | tail -5; make -C {root} test;
        python3 .claude/hooks/team-creator-impact.py --run; team-creator impact --run shop/cart.py""",
        """pytest tests/test_prices.py; pytest tests/test_cart.py::test_one; pytest -k slow; pytest --collect-only;
        echo pytest; make lint; cd web && pnpm test; cd /tmp && pytest; cd web && pytest; team-creator impact;
        team-creator impact --run shop/tax.py; cat tests/test_cart.py""",
    ),
    "node": (
        VITEST,
        "web/src/menu.ts",
        "cd web && npm run test; pnpm -C web test -- src/page.test.ts; cd web && yarn test page",
        "pnpm run build; cd web && pnpm test other; cd web && pnpm test -t one; pytest",
    ),
    "go": (GO, "a/b_test.go", "go test -race ./...; go test ./a; cd a && go test", "go test ./b; go test -run X ./a"),
    "cargo": (CARGO, "a/src/b.rs", "cargo test; cargo test --package=one", "cargo test -p two; cargo check"),
    "maven": (MAVEN, "src/test/ATest.java", "mvn verify; mvn -q test -Dtest=BTest,ATest", "mvn test -Dtest=BTest"),
    "gradle": (GRADLE, "src/test/ATest.java", "gradle check; ./gradlew :a:test --tests x.ATest", "./gradlew assemble"),
    "django": (DJANGO, CART, "./manage.py test tests; python manage.py test tests.test_cart", "./manage.py test shop"),
    "whole command": (MYPY, CART, "mypy shop; uv run mypy .; mypy shop/cart.py", "mypy tests; ruff check"),
}


@pytest.mark.parametrize(("form", "path", "covering", "other"), COVERAGE.values(), ids=COVERAGE.keys())
def test_only_equivalent_or_wider_command_is_accepted(root, form, path, covering, other):
    edit, policy = change_file(root, path), make_policy([form])
    lines = [line.strip() for line in f"{covering};{other}".split(";")]
    accepted = [
        line for line in lines if not get_block_reason(root, [edit, make_bash_call(line.format(root=root))], policy)
    ]
    assert accepted == [line.strip() for line in covering.split(";")]


def test_test_runner_wrapped_by_task_is_detected_from_output(root):
    edit, line = change_file(root, "web/src/menu.ts"), "cd web && npx vitest run src/page.test.ts"
    assert not get_block_reason(root, [edit, make_bash_call(line, "  Tests  2 passed (2)")])
    assert "`(cd web && pnpm test src/page.test.ts)`" in get_block_reason(
        root, [edit, make_bash_call("pytest", "2 passed in 1s")]
    )


@pytest.mark.parametrize(
    ("runs", "problem"),
    [
        ([], "not run since your last edit"),
        ([make_bash_call(CART_TEST, failed=True)], "failed"),
        ([make_bash_call(f"{CART_TEST} | tail", "=== 1 failed, 2 passed in 1s ===")], "failed"),
        ([make_bash_call(CART_TEST, "no tests ran in 0.01s")], "collected no test"),
        ([("Bash", {"command": CART_TEST}, {"is_error": True, "content": "Denied"})], "not run since your last edit"),
        ([make_bash_call(CART_TEST), make_bash_call(f"sed -i s/a/b/ {CART}")], "not run since your last edit"),
        ([make_bash_call(CART_TEST, failed=True), make_bash_call(f"{CART_TEST} | tail", "2 passed, 1 xfailed")], None),
        ([make_bash_call(CART_TEST), make_bash_call("echo more >> README.md")], None),
    ],
)
def test_result_comes_from_last_run_after_last_relevant_edit(root, runs, problem):
    reason = get_block_reason(root, [change_file(root), *runs])
    assert f"- Run `{CART_TEST}` ({problem})." in reason and "whole summary again" in reason if problem else not reason


BACKGROUND_RUN = make_bash_call(CART_TEST, "Command running in background with ID: b1.")
TIMED_OUT_RUN = make_bash_call(
    CART_TEST, "Command did not complete within its 1s timeout and was moved to the background"
)
NO_RESULT = "started in the background, with no result yet"
BACKGROUND_CASES = {
    "still running": ([BACKGROUND_RUN], NO_RESULT),
    "moved after its timeout": ([TIMED_OUT_RUN], NO_RESULT),
    "killed": ([BACKGROUND_RUN, make_notification(1, "killed")], NO_RESULT),
    "failed": ([BACKGROUND_RUN, make_notification(1, "failed")], "failed"),
    "completed": ([BACKGROUND_RUN, {"attachment": {"prompt": make_notification(1, "completed")}}], None),
    "another task completed": ([BACKGROUND_RUN, make_notification(7, "completed")], NO_RESULT),
    "shell job": ([make_bash_call(f"nohup {CART_TEST} > /tmp/log 2>&1 &")], NO_RESULT),
    "list as a job": ([make_bash_call(f"(cd . && {CART_TEST}) | tee /tmp/log && echo done & sleep 1")], NO_RESULT),
    "nested shell as a job": ([make_bash_call(f"sh -c '{CART_TEST}' &")], NO_RESULT),
    "awaited job": ([make_bash_call(f"{CART_TEST} & wait", "1 passed in 1s")], None),
    "awaited job that fails": ([make_bash_call(f"{CART_TEST} & wait", "1 failed in 1s")], "failed"),
    "other jobs": ([make_bash_call(f"serve & {CART_TEST} |& tail && echo '&'; serve &")], None),
}


@pytest.mark.parametrize("hook_event_name", ["SubagentStop", "Stop"])
@pytest.mark.parametrize(("runs", "problem"), BACKGROUND_CASES.values(), ids=BACKGROUND_CASES.keys())
def test_background_run_counts_only_after_its_result(root, runs, problem, hook_event_name):
    reason = get_block_reason(root, [change_file(root), *runs], hook_event_name=hook_event_name)
    assert f"- Run `{CART_TEST}` ({problem})." in reason if problem else not reason


def test_background_run_is_judged_by_its_output_file(root, tmp_path):
    (output_path := tmp_path / "b1.output").write_text("x" * 30_000 + "\nno tests ran in 0.01s")
    calls = [change_file(root), BACKGROUND_RUN, make_notification(1, "completed", output_path)]
    assert "(collected no test)" in get_block_reason(root, calls)


def change_file_at(root, epoch_seconds):
    change_file(root)
    os.utime(root / CART, (epoch_seconds, epoch_seconds))


PATCH = f"--- a/{CART}\n+++ b/{CART}\n"
WRITE_SCRIPT = f"open('{CART}', 'w').write(text)"
# A command during which CART is modified, its output, and whether the agent is responsible.
SCRIPT_CASES = {
    "inline script": (f'python3 -c "{WRITE_SCRIPT}"', "", True),
    "here-document": (f"uv run python - <<'EOF'\n{WRITE_SCRIPT}\nEOF", "", True),
    "joined path": ("python -c \"(Path('shop') / 'cart.py').write_text(text)\"", "", True),
    "subdirectory": ("cd shop && node -e \"fs.writeFileSync('cart.py', text)\"", "", True),
    "script file": ("python ../edit.py", "", True),
    "executable with an operand": (f"../rewrite.sh {CART}", "", True),
    "patch file": ("git apply ../change.patch", "", True),
    "patch on standard input": ("patch -p1 < ../change.patch", "", True),
    "scaffolding tool": ("scaffold cart", f"      create  {CART}", True),
    "script that the agent did not write": ("python ../build.py", "", False),
    "script that only reads": (f"python -c \"print(open('{CART}').read())\"", "", False),
    "script that writes a namesake": ("python -c \"(Path('web') / 'cart.py').write_text(text)\"", "", False),
    "linter after a script": (f"python -c \"open('a', 'w')\" && python -m ruff check {CART}", "", False),
    "path in other output": ("make build; git status", f"\tmodified:   {CART}\n{CART}:1: create failed", False),
}


@pytest.mark.parametrize(("command", "output", "is_own"), SCRIPT_CASES.values(), ids=SCRIPT_CASES.keys())
def test_file_modified_during_command_counts_only_if_command_writes_it(root, command, output, is_own):
    scripts = {"edit.py": WRITE_SCRIPT, "rewrite.sh": 'sed -i s/a/b/ "$1"'}
    write_files(root.parent, scripts | {"build.py": WRITE_SCRIPT, "change.patch": PATCH})
    change_file_at(root, 22)
    calls = [*(make_edit_call(root.parent / name) for name in scripts), make_bash_call(command, output)]
    assert (CART_TEST in get_block_reason(root, calls)) == is_own


@pytest.mark.parametrize(("epoch_seconds", "is_own"), [(9.9, False), (10, True), (15, True), (15.1, False)])
def test_file_named_by_script_counts_only_if_modified_while_script_ran(root, epoch_seconds, is_own):
    change_file_at(root, epoch_seconds)
    calls = [make_bash_call(CART_TEST), make_bash_call(f'python -c "{WRITE_SCRIPT}"')]
    assert bool(get_block_reason(root, calls)) == is_own


def test_run_after_script_in_same_call_is_accepted(root):
    change_file_at(root, 2)
    assert not get_block_reason(root, [make_bash_call(f'python -c "{WRITE_SCRIPT}" && {CART_TEST}')])


@pytest.mark.parametrize(("agent_id", "is_own"), [("a1", True), ("a2", False)])
def test_any_command_edit_counts_in_own_worktree_of_agent(root, agent_id, is_own):
    run_git(root, "worktree", "add", "-q", str(tree := root / ".claude/worktrees/agent-a1"))
    change_file_at(tree, 2)
    assert bool(get_block_reason(root, [make_bash_call("codemod .")], cwd=tree, agent_id=agent_id)) == is_own


def test_denied_reverted_ignored_and_other_agents_edits_require_no_check(root):
    change_file(root, "web/src/menu.ts")  # by the user or another agent
    refused = make_edit_call(root / "web/src/menu.ts", is_error=True, content="Denied")
    reverted, ignored = make_edit_call(root / CART), change_file(root, "a.log")
    assert not get_block_reason(
        root, [refused, reverted, ignored, change_file(root, "README.md"), make_bash_call("touch web")]
    )


def test_committed_change_and_removed_directory_require_checks(root):
    edit = change_file(root)
    commit_files(root)
    assert CART_TEST in get_block_reason(root, [edit, make_bash_call("git commit -am change")])
    run_git(root, "rm", "-rq", "shop")
    assert "make test" in get_block_reason(root, [make_bash_call("rm -r shop")])


def test_agent_in_worktree_is_checked_against_worktree_changes(root, tmp_path):
    run_git(root, "worktree", "add", "-q", str(tree := tmp_path / "tree"))
    assert CART_TEST in get_block_reason(root, [change_file(tree)], cwd=tree)
    assert not get_block_reason(root, [change_file(tree), make_bash_call("pytest")], cwd=tree)


@pytest.mark.parametrize("event", [{"stop_hook_active": True}, {"agent_type": "reviewer"}])
def test_second_stop_and_non_builder_stop_are_not_blocked(root, event):
    assert get_block_reason(root, [change_file(root)])
    assert not get_block_reason(root, [change_file(root)], **event)


def test_main_conversation_is_checked_for_current_turn_only(root):
    event = {"hook_event_name": "Stop", "agent_type": None}
    assert CART_TEST in get_block_reason(root, ["edit", change_file(root)], **event)
    assert not get_block_reason(root, ["edit", change_file(root), "a question"], **event)


def test_pending_generator_and_unchanged_companion_are_reported(root):
    policy = make_policy(rules=[{"trigger": "/api.proto", "partner": "/README.md", "on_add": False}])
    edit = change_file(root, "api.proto")
    reason = get_block_reason(root, [edit], policy)
    assert "- Change README.md: " in reason and "- Run `buf generate`" in reason
    change_file(root, "README.md")
    assert not get_block_reason(root, [edit, make_bash_call("buf generate")], policy)


@pytest.mark.parametrize(("searched_bytes", "is_blocked"), [(10_000, True), (2000, False)])
def test_edit_before_parsed_end_of_transcript_is_checked(root, monkeypatch, searched_bytes, is_blocked):
    monkeypatch.setattr(completion_transcript, "MAX_TRANSCRIPT_BYTES", 1000)
    monkeypatch.setattr(completion_transcript, "MAX_SEARCHED_BYTES", searched_bytes)
    assert (
        CART_TEST in get_block_reason(root, [change_file(root), make_bash_call("cat log", "x" * 3000)])
    ) == is_blocked


@pytest.mark.parametrize(("limit", "is_blocked"), [(4, False), (3, True)])
def test_shell_calls_beyond_operation_limit_are_ignored(root, monkeypatch, limit, is_blocked):
    monkeypatch.setattr(completion, "MAX_SHELL_OPERATIONS", limit)
    assert (
        bool(get_block_reason(root, [change_file(root), make_bash_call(CART_TEST), make_bash_call("ls; ls; ls")]))
        == is_blocked
    )


def test_oversized_activity_is_checked_quickly(root):
    runs = [make_bash_call("git commit -m a; pytest | tail", "\n" * 20_000 + "1 passed")] * 100
    start = time.process_time()
    assert not get_block_reason(root, [change_file(root), *runs])
    assert time.process_time() - start < 2


@pytest.mark.parametrize("path", ["\ud800", "a\0b"], ids=ascii)
def test_invalid_path_in_transcript_does_not_hide_other_edits(root, path):
    assert CART_TEST in get_block_reason(root, [make_edit_call(path), change_file(root)])
